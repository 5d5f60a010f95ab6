package train

import (
	"errors"
	"fmt"
	"slices"
)

// A State is a moment of one match, hidden parts included. It never changes.
type State struct {
	episode episode
	kind    string
}

var errOtherKind = errors.New(
	"the state is from a batch with another game, observation, action set, reward or number of seats")

// Save copies a match.
func (b *Batch) Save(i int) (*State, error) {
	if err := b.checkMatch(i); err != nil {
		return nil, err
	}
	return b.stateOf(&b.episodes[i]), nil
}

func (b *Batch) stateOf(t *episode) *State { return &State{t.clone(), b.kind()} }

// Restore puts a copy of a state in the place of a match, and writes its rows. The state may come
// from another batch of the same kind. House bots start afresh, so the same actions lead to the
// same future from each restoring, but not to the one that followed the saving.
func (b *Batch) Restore(i int, state *State, out Buffers) error {
	if err := b.checkMatch(i); err != nil {
		return err
	}
	t, err := b.adopt(state)
	if err != nil {
		return err
	}
	b.episodes[i] = t
	b.present(i, out)
	return nil
}

// adopt makes a state's match one of this batch's.
func (b *Batch) adopt(state *State) (t episode, err error) {
	if state.kind != b.kind() {
		return t, errOtherKind
	}
	t = state.episode.clone()
	t.history = history{before: &state.episode.history, config: &b.config}
	if len(t.players) != len(b.Seats()) {
		if err := b.seatPlayers(&t); err != nil {
			return t, err
		}
	}
	return t, b.seatHouse(&t)
}

// clone leaves the house bots behind.
func (t *episode) clone() episode {
	c := episode{Table: *t.Clone(), seed: t.seed, turn: t.turn, history: t.history}
	c.history.actions = slices.Clip(c.history.actions)
	for _, p := range t.players {
		p.Seat = p.MoveTo(c.Match())
		if p.shaper != nil {
			p.shaper = p.shaper.MoveTo(c.Match())
		}
		c.players = append(c.players, p)
	}
	return c
}

// kind is what two batches must have in common to share states.
func (b *Batch) kind() string {
	if b.kindName == "" {
		b.kindName = fmt.Sprintln(b.Game, b.Observation, b.ActionSet, b.reward.Name, len(b.seats))
	}
	return b.kindName
}
