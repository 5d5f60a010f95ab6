package train

import "errors"

// A State is a moment of one match, hidden parts included. It never changes.
type State struct {
	table table
	game  string
	kind  string // of observation and actions
	seats int    // at the table
}

// Save copies a match.
func (b *Batch) Save(i int) (*State, error) {
	if err := b.checkMatch(i); err != nil {
		return nil, err
	}
	return &State{b.tables[i].clone(), b.Game, b.kind(), len(b.seats)}, nil
}

// Restore puts a copy of a state in the place of a match, and writes its rows. The state may come
// from another batch of the same shape. House bots start afresh, so the same actions lead to the
// same future from each restoring, but not to the one that followed the saving.
func (b *Batch) Restore(i int, state *State, out Buffers) error {
	if err := b.checkMatch(i); err != nil {
		return err
	}
	if state.game != b.Game || state.kind != b.kind() || state.seats != len(b.seats) || len(state.table.players) != len(b.Seats()) {
		return errors.New("the state is from a batch with another game, observation, action set or number of seats")
	}
	t := state.table.clone()
	if err := b.seatHouse(&t); err != nil {
		return err
	}
	b.tables[i] = t
	b.present(i, out)
	return nil
}

// clone leaves the house bots behind.
func (t *table) clone() table {
	c := table{match: t.match.Clone(), seed: t.seed}
	for _, p := range t.players {
		c.players = append(c.players, player{p.MoveTo(c.match), p.number})
	}
	return c
}

func (b *Batch) kind() string { return b.Observation + " " + b.ActionSet }
