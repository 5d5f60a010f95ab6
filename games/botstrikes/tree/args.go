package tree

import (
	"maps"
	"slices"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/kv3"
	"github.com/arenad/arenad/internal/hint/spell"
)

// Args gives a node's Build the checked values of its keys, or of one record among them. Asking
// for a key that the definition lacks panics.
type Args struct {
	Node  *Node
	file  File
	table *kv3.Value // nil for a record that is left out
	keys  []Key
}

func (g Args) get(name string) (*kv3.Value, Key) {
	return g.table.Get(name), g.keys[slices.IndexFunc(g.keys, func(key Key) bool { return key.Name == name })]
}

// Has reports whether the file gives a key. An empty string counts as leaving it out.
func (g Args) Has(name string) bool {
	v, _ := g.get(name)
	return v != nil && (v.Kind != kv3.String || v.Text != "")
}

// Report adds a diagnostic at a key, or at the node if the key is left out.
func (g Args) Report(severity Severity, name, format string, args ...any) {
	g.file.Report(severity, g.where(name).Pos, format, args...)
}

// Saturated reports that further warnings are not worth the work of wording them.
func (g Args) Saturated() bool { return g.file.c.saturated() }

func (g Args) where(name string) Where {
	if v := g.table.Get(name); v != nil {
		return g.file.at(v.Pos)
	}
	return g.Node.Where
}

// Float is a literal number, or the key's default.
func (g Args) Float(name string) float64 {
	v, key := g.get(name)
	if v == nil {
		return key.Default
	}
	return Literal(v)
}

// Length is a literal distance.
func (g Args) Length(name string) float32 { return float32(g.Float(name)) }

// Ticks is a literal time in seconds, as ticks.
func (g Args) Ticks(name string) int32 { return Ticks(g.Float(name)) }

// Int is a literal integer.
func (g Args) Int(name string) int32 { return int32(g.Float(name)) }

// Bool is a literal truth value.
func (g Args) Bool(name string) bool { return g.Float(name) != 0 }

// Text is plain text. Single quotes around it are dropped.
func (g Args) Text(name string) string {
	if v, _ := g.get(name); v != nil {
		text, _ := unquote(v.Text)
		return text
	}
	return ""
}

// Enum is the value of an enum as its definition spells it.
func (g Args) Enum(name string) string {
	_, key := g.get(name)
	return key.Values[max(0, indexFold(key.Values, g.Text(name)))]
}

// Record gives the keys of a table.
func (g Args) Record(name string) Args {
	v, key := g.get(name)
	return Args{g.Node, g.file, v, key.Fields}
}

// Each gives the items of an array, each as if it were the value of the same key.
func (g Args) Each(name string) []Args {
	v, key := g.get(name)
	if v == nil {
		return nil
	}
	items := make([]Args, len(v.Items))
	keys := []Key{key}
	for i, item := range v.Items {
		item.Key = name
		items[i] = Args{g.Node, g.file, &kv3.Value{Kind: kv3.Table, Items: []kv3.Value{item}}, keys}
	}
	return items
}

// In is a blackboard key that the node reads. Left out, it is always missing.
func (g Args) In(name string) Slot { return g.read(name, false) }

// Out is a blackboard key that the node writes. Left out, what is written goes nowhere.
func (g Args) Out(name string) Slot { return g.write(name, false) }

// Label is a name that is neither read nor written here, such as a flag's.
func (g Args) Label(name string) Slot {
	if v, _ := g.get(name); !g.Has(name) || v.Kind != kv3.String {
		return missingSlot
	}
	return g.file.c.slot(g.Text(name), g.where(name))
}

func (g Args) read(name string, shared bool) Slot {
	slot := g.Label(name)
	g.file.c.usage.read(use{slot, shared}, g.where(name))
	return slot
}

func (g Args) write(name string, shared bool) Slot {
	slot := g.Label(name)
	if slot == missingSlot || g.ownedByGame(name, slot) {
		return discardSlot
	}
	g.file.c.usage.written[use{slot, shared}] = true
	return slot
}

// ownedByGame reports, with a warning, whether a key that the node would change is read-only.
func (g Args) ownedByGame(name string, slot Slot) bool {
	owned := slot >= GameSlot(0) && slot < GameSlot(g.file.c.tree.gameKeys)
	if owned {
		g.Report(Warning, name, "the key %q belongs to the game, so this does not change it", g.Text(name))
	}
	return owned
}

// constant notes that the node puts a text, from its key called name, in a slot.
func (g Args) constant(slot Slot, name string, word *Word) {
	constants := g.file.c.usage.constants
	constants[slot] = append(constants[slot], Place{Word: word, Where: g.where(name)})
}

// Given reports whether the file gave the key that a slot came from.
func (s Slot) Given() bool { return s > discardSlot }

// Expr is a number, string or value that is worked out when the node runs.
func (g Args) Expr(name string) Expr {
	expr := g.expr(name)
	if !expr.literal {
		g.file.c.usage.read(use{slot: expr.word.slot}, g.where(name))
	}
	return expr
}

// Position is a position that is worked out when the node runs.
func (g Args) Position(name string) Expr { return g.position(name, false) }

// Destination is a Position where a bot is meant to stand.
func (g Args) Destination(name string) Expr { return g.position(name, true) }

func (g Args) position(name string, floor bool) Expr {
	expr := g.expr(name)
	if usage := &g.file.c.usage; g.Has(name) {
		usage.places = append(usage.places, Place{expr.word, floor, g.where(name)})
	}
	return expr
}

func (g Args) expr(name string) Expr {
	v, key := g.get(name)
	switch {
	case !g.Has(name) && key.Type != numberType:
		return Expr{word: &Word{}}
	case v == nil || v.Kind != kv3.String:
		return Expr{&Word{number: g.Float(name), isNumber: true}, true}
	}
	text, quoted := unquote(v.Text)
	word := g.word(name, text)
	if quoted && key.Type == operandType {
		word.isNumber = false
	}
	return Expr{word, quoted || word.isNumber || word.IsPoint}
}

// word reads, once, everything that a text from the key called name could stand for.
func (g Args) word(name, text string) *Word {
	c := g.file.c
	word := &Word{Text: text, Folded: strings.ToLower(text)}
	word.Point, word.IsPoint = parsePoint(text)
	if word.IsPoint {
		return word
	}
	word.number, word.isNumber = parseNumber(text)
	if cvar, is := strings.CutPrefix(word.Folded, "@"); is {
		word.number, word.isNumber = c.library.Cvars[cvar]
		if !word.isNumber {
			g.Report(Warning, name, "unknown cvar %q reads as 0%s",
				text, spell.Hint(cvar, slices.Collect(maps.Keys(c.library.Cvars))))
		}
		word.isNumber = true
	}
	word.slot = c.slot(text, g.where(name))
	return word
}

// Domain names shared state. Left out, it is the zero Expr.
func (g Args) Domain(name string) Expr {
	switch {
	case !g.Has(name):
		return Expr{}
	case strings.EqualFold(g.Text(name), allBots):
		return Expr{g.word(name, allBots), true}
	}
	return g.Expr(name)
}

// listIn is a list that the node reads, in the domain that another key may give.
func (g Args) listIn(name, domain string) listRef {
	return listRef{g.Domain(domain), g.read(name, g.Has(domain))}
}

// listOut is a list that the node writes, in the domain that another key may give.
func (g Args) listOut(name, domain string) listRef {
	return listRef{g.Domain(domain), g.write(name, g.Has(domain))}
}

func unquote(text string) (inner string, quoted bool) {
	if len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return text[1 : len(text)-1], true
	}
	return text, false
}
