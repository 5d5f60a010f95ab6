package tree

import (
	"fmt"
	"slices"

	"github.com/arenad/arenad/internal/hint/spell"
)

// use is a key on the bot's own blackboard, or on a shared one.
type use struct {
	slot   Slot
	shared bool
}

// usage is what the nodes do with keys, gathered for the checks that need the whole tree.
type usage struct {
	reads     []use // in the order of their first reader
	firstRead map[use]Where
	written   map[use]bool
	places    []Place
	constants map[Slot][]Place // texts that nodes put in a key, which others may take as positions
	indirect  []Slot           // keys whose text names a key to write
}

func newUsage() usage {
	return usage{firstRead: map[use]Where{}, written: map[use]bool{}, constants: map[Slot][]Place{}}
}

func (u *usage) read(key use, where Where) {
	if _, known := u.firstRead[key]; !known && key.slot != missingSlot {
		u.firstRead[key] = where
		u.reads = append(u.reads, key)
	}
}

// checkUsage warns of keys that nothing writes, and lists the places that the map must explain.
func (c *compiler) checkUsage() {
	u, t := &c.usage, c.tree
	if t.Kind != TreeFile {
		// Any name may be written by the tree that includes a module.
		t.Places = slices.DeleteFunc(u.places, func(place Place) bool { return !place.Word.IsPoint })
		return
	}
	for _, slot := range u.indirect {
		for _, constant := range u.constants[slot] {
			if constant.Word.slot >= GameSlot(t.gameKeys) {
				u.written[use{slot: constant.Word.slot}] = true
			}
		}
		delete(u.constants, slot)
	}
	for key := range u.written {
		if !key.shared {
			t.lists = append(t.lists, key.slot)
		}
	}
	slices.Sort(t.lists)
	for i := range c.library.Keys {
		u.written[use{slot: GameSlot(i)}] = true
	}
	for _, key := range u.reads {
		t.read[key.slot] = true
		if u.written[key] || c.saturated() {
			continue
		}
		hint := spell.Hint(t.names[key.slot], t.Written())
		if u.written[use{key.slot, !key.shared}] {
			hint = "; it is written in another domain"
		}
		c.report(Warning, u.firstRead[key],
			fmt.Sprintf("the key \"%s\" is read but never written, so it is always empty%s", t.names[key.slot], hint))
	}
	for _, place := range u.places {
		slot := place.Word.slot
		t.read[slot] = true
		if !u.written[use{slot: slot}] {
			t.Places = append(t.Places, place)
		}
		for _, constant := range u.constants[slot] {
			constant.Floor = place.Floor
			if !u.written[use{slot: constant.Word.slot}] {
				t.Places = append(t.Places, constant)
			}
		}
		delete(u.constants, slot)
	}
	for _, constants := range u.constants {
		for _, constant := range constants {
			t.read[constant.Word.slot] = true // a number may be looked up through it
		}
	}
}

// Written lists keys that the game or some node writes, as spellings to suggest. Comparing them is
// slow, so a vast tree's list is cut short.
func (t *Tree) Written() []string {
	const most = 200
	names := slices.Clone(t.names[GameSlot(0):GameSlot(t.gameKeys)])
	for _, slot := range t.lists[:min(len(t.lists), most)] {
		names = append(names, t.names[slot])
	}
	return names
}
