package lobby

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

const (
	storePatience = 3 * time.Second // before the database counts as away
	retryEvery    = time.Second
)

// supervise sees a match through, from its start to its players' being told the result.
func (l *Lobby) supervise(m *LiveMatch) {
	log := l.config.Log.With(zap.String("match", m.ID), zap.String("game", m.Game.Name))
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	crashed := m.VoidRecord()
	if err := l.config.Store.Begin(ctx, l.config.Node, crashed); err != nil {
		l.noteFailedWrite(log, err)
	}
	cancel()

	record, err := m.finalRecord(m.Run.Outcome())
	if err != nil {
		log.Error("replay not encoded", zap.Error(err))
	}
	end := l.secure(record, log)
	if end == nil {
		end = &MatchEnd{Match: crashed} // which is how the next start will settle it
	}
	l.metrics.ended.WithLabelValues(m.Game.Name, end.Match.End).Inc()
	log.Info("match ended", zap.String("end", end.Match.End), zap.Int("winner", end.Match.Winner),
		zap.Int("ticks", end.Match.Ticks), zap.Bool("pending", end.Pending))

	l.Publish(News{Ended: m.ID, Result: &end.Match, Pending: end.Pending})

	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.matches, m.ID)
	l.seats -= len(m.Seats)
	for _, p := range m.places {
		for _, s := range []*Session{p.holder, p.follower} {
			if s != nil {
				p.dismiss(s)
				s.client.Notify(MatchEnd{Match: end.Match, Seat: p.seat, Pending: end.Pending})
			}
		}
		p.vacate()
		delete(l.passes, p.pass)
		l.release(p.person)
	}
}

// VoidRecord is the match as it is stored if nothing more is ever known of it. It has no seed, because
// a cluster also stores it for a node that is only cut off, where the match is still in play.
func (m *LiveMatch) VoidRecord() store.Match {
	const reason = store.Crashed
	void := m.record.Match
	void.Seed = 0
	void.Winner, void.End, void.Void, void.Unrated, void.EndedAt = games.Draw, reason, true, reason, void.StartedAt
	void.Seats = slices.Clone(void.Seats)
	for i := range void.Seats {
		void.Seats[i].Outcome, void.Seats[i].Unrated = store.Void, reason
		if picks := m.Game.Picks; len(picks) > 0 {
			void.Seats[i].Role = picks[m.Seats[i].Pick]
		}
	}
	return void
}

func (m *LiveMatch) finalRecord(outcome match.Outcome) (record store.Record, err error) {
	record = m.record
	record.Match, record.Advantage = Conclude(record.Match, outcome), outcome.Advantage
	record.Replay, err = outcome.Replay.Encode()
	return record, err
}

// Conclude adds how a match ended to what was known of it at its start.
func Conclude(record store.Match, outcome match.Outcome) store.Match {
	record.Winner, record.End, record.Void = outcome.Winner, outcome.End, outcome.Void
	record.Unrated = cmp.Or(outcome.Unrated, record.Unrated)
	record.Ticks, record.EndedAt = outcome.Ticks, time.Now().UnixMilli()
	record.Seats = slices.Clone(record.Seats)
	for i, result := range outcome.Seats {
		seat := &record.Seats[i]
		seat.Side, seat.Role, seat.Score, seat.Stats = result.Side, result.Role, result.Score, result.Stats
		seat.Unrated, seat.Left, seat.Health = result.Unrated, outcome.Left[i], result.Health
		switch {
		case outcome.Void:
			seat.Outcome = store.Void
		case seat.Left: // whatever the substitute went on to do
			seat.Outcome = store.Loss
		case outcome.Winner == games.Draw:
			seat.Outcome = store.Draw
		case outcome.Winner == seat.Side:
			seat.Outcome = store.Win
		default:
			seat.Outcome = store.Loss
		}
	}
	return record
}

// secure gets a result onto disk, in the database or else the journal. It tries until it has, and
// returns nil only if the lobby closes first.
func (l *Lobby) secure(record store.Record, log *zap.Logger) *MatchEnd {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), storePatience)
		settled, err := l.config.Store.Settle(ctx, record, l.config.Rating)
		cancel()
		if err == nil {
			return &MatchEnd{Match: settled}
		}
		l.noteFailedWrite(log, err)
		if err = l.config.Store.Postpone(record); err == nil {
			return &MatchEnd{Match: record.Match, Pending: true}
		}
		log.Error("the journal did not take a result", zap.Error(err))
		select {
		case <-l.stop:
			return nil
		case <-time.After(retryEvery):
		}
	}
}

// noteFailedWrite does not blame the database for a write that only waited too long for its turn.
func (l *Lobby) noteFailedWrite(log *zap.Logger, err error) {
	log.Warn("the database did not take a match", zap.Error(err))
	if !errors.Is(err, context.DeadlineExceeded) {
		l.noteStorage(err)
	}
}
