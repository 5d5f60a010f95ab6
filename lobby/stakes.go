package lobby

import (
	"context"
	"math"
	"slices"

	"go.uber.org/zap"
)

// Stakes is what a challenge would do to the receiver's rating, if it were played out.
type Stakes struct {
	TargetID string `json:",omitempty"` // in the answer to Session.AskStakes
	Game     string
	Win      int // Elo points
	Loss     int // 0 or below
	// Unrated is why a win would not be rated. A loss still is, if Loss says so.
	Unrated string `json:",omitempty"`
}

// tellStakes takes the lock itself, and lets go of it while it waits for the database.
func (m *Matchmaker) tellStakes(session string, r Request) error {
	var table Table
	err := m.withMember(session, func(from *member) error {
		t, refusal, err := m.findTarget(from, r)
		switch {
		case err != nil:
			return err
		case refusal != "":
			return &Error{Code: ErrNoTarget.Code, Message: string(refusal)}
		}
		table = m.challengeTable(t.game, from, t.entrant)
		return nil
	})
	if err != nil {
		return err
	}
	stakes := m.readStakes(table, session)
	if stakes == nil {
		return ErrStorage
	}
	stakes.TargetID = r.Text
	return m.withMember(session, func(from *member) error {
		from.notify(*stakes)
		return nil
	})
}

// readStakes is for one of a table's sessions. It returns nil if the database does not answer.
func (m *Matchmaker) readStakes(table Table, session string) *Stakes {
	record := table.record(m.queues[table.Game].game)
	seat := slices.IndexFunc(table.Entrants, func(e Entrant) bool { return e.Session == session })
	record.Seats[0], record.Seats[seat] = record.Seats[seat], record.Seats[0]
	// A challenge reads twice, and a cluster's call must not time out meanwhile.
	ctx, cancel := context.WithTimeout(context.Background(), storePatience/2)
	defer cancel()
	win, loss, err := m.config.Store.Stakes(ctx, record, m.config.Rating)
	if err != nil {
		m.config.Log.Warn("stakes not read", zap.Error(err))
		return nil
	}
	// The ladder shows whole numbers, so a step is the difference of two of them.
	before := table.Entrants[seat].Rating
	step := func(change float64) int { return int(math.Round(before.Mean+change)) - before.Elo() }
	return &Stakes{Game: table.Game, Win: step(win.Mean), Loss: step(loss.Mean), Unrated: win.Unrated}
}
