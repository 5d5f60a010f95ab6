package lobby

import (
	"cmp"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// VoidRecord is the match as it is stored if nothing more is ever known of it. It has no seed, because
// a cluster also stores it for a node that is only cut off, where the match is still in play.
func (m *LiveMatch) VoidRecord() store.Match {
	const reason = store.Crashed
	void := m.record.Match
	void.Seed = 0
	void.Void = true
	void.Winner = games.Draw
	void.End, void.Unrated = reason, reason
	void.EndedAt = void.StartedAt
	void.Seats = slices.Clone(void.Seats)
	for i := range void.Seats {
		void.Seats[i].Outcome, void.Seats[i].Unrated = store.Void, reason
		if picks := m.Game.Picks; len(picks) > 0 {
			void.Seats[i].Role = picks[m.Seats[i].Pick]
		}
	}
	return void
}

func (m *LiveMatch) finalRecord(outcome match.Outcome, log *zap.Logger) store.Record {
	record := m.record
	record.Match = Conclude(record.Match, outcome)
	record.Advantage = outcome.Advantage
	var err error
	record.Replay, err = outcome.Replay.Encode()
	if err != nil {
		log.Error("replay not encoded", zap.Error(err))
	}
	return record
}

// Conclude adds how a match ended to what was known of it at its start.
func Conclude(record store.Match, outcome match.Outcome) store.Match {
	record.Winner = outcome.Winner
	record.End = outcome.End
	record.Void = outcome.Void
	record.Unrated = cmp.Or(outcome.Unrated, record.Unrated)
	record.Ticks = outcome.Ticks
	record.EndedAt = time.Now().UnixMilli()
	record.Seats = slices.Clone(record.Seats)
	for i, result := range outcome.Seats {
		seat := &record.Seats[i]
		seat.Side = result.Side
		seat.Role = result.Role
		seat.Score = result.Score
		seat.Stats = result.Stats
		seat.Unrated = result.Unrated
		seat.Health = result.Health
		seat.Left = outcome.Left[i]
		seat.Outcome = record.OutcomeOf(*seat)
	}
	return record
}
