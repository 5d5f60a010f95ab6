package train

import "errors"

// A State is a moment of one match, hidden parts included. It never changes.
type State struct {
	episode episode
	game    string
	kind    string // of observation, actions and reward
	seats   int    // at the table
}

// Save copies a match.
func (b *Batch) Save(i int) (*State, error) {
	if err := b.checkMatch(i); err != nil {
		return nil, err
	}
	return &State{b.episodes[i].clone(), b.Game, b.kind(), len(b.seats)}, nil
}

// Restore puts a copy of a state in the place of a match, and writes its rows. The state may come
// from another batch of the same shape. House bots start afresh, so the same actions lead to the
// same future from each restoring, but not to the one that followed the saving.
func (b *Batch) Restore(i int, state *State, out Buffers) error {
	if err := b.checkMatch(i); err != nil {
		return err
	}
	if state.game != b.Game || state.kind != b.kind() || state.seats != len(b.seats) ||
		len(state.episode.players) != len(b.Seats()) {
		return errors.New(
			"the state is from a batch with another game, observation, action set, reward or number of seats")
	}
	t := state.episode.clone()
	if err := b.seatHouse(&t); err != nil {
		return err
	}
	b.episodes[i] = t
	b.present(i, out)
	return nil
}

// clone leaves the house bots behind.
func (t *episode) clone() episode {
	c := episode{Table: *t.Clone(), seed: t.seed}
	for _, p := range t.players {
		p.Seat = p.MoveTo(c.Match())
		if p.shaper != nil {
			p.shaper = p.shaper.MoveTo(c.Match())
		}
		c.players = append(c.players, p)
	}
	return c
}

func (b *Batch) kind() string { return b.Observation + " " + b.ActionSet + " " + b.reward.Name }
