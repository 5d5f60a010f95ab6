package house

import "github.com/arenad/arenad/games/crewrift/rules"

// A Witness lends the house bots' memory to other bots. The zero value is ready for one game, and may be copied.
type Witness struct {
	memory memory
	phase  rules.Phase
}

var observant = skill{deduces: true, vouches: true, floorOnly: true}

// Watch takes every tick's view of a seated player.
func (w *Witness) Watch(v *rules.View) {
	entered := v.Phase != w.phase
	w.phase = v.Phase
	switch {
	case v.Phase == rules.Playing:
		if entered {
			w.memory.beginPlay(v)
		}
		w.memory.watch(v, &observant)
	case v.Phase == rules.Voting && entered:
		w.memory.weighDeaths(v, &observant)
	}
}

// Of is what it remembers of a slot. Sightings and clues are those since the last meeting.
func (w *Witness) Of(slot int) *Record { return &w.memory.of[slot] }
