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

	// The result is on disk before anybody sees it, so anything may cut the closing screens short.
	record := m.finalRecord(m.Run.Decision(), log)
	record.Relayed = m.relayed.Load()
	end := l.secure(record, log)
	if end != nil && end.Pending && record.Relayed {
		l.Publish(News{Journaled: &end.Match})
	}
	m.Run.Release()
	outcome := m.Run.Outcome()
	if end == nil {
		end = &MatchEnd{Match: crashed} // which is how the next start will settle it
	} else if outcome.Ticks > record.Ticks && end.Match.End != store.Crashed {
		end = l.addClosingScreens(end, m.finalRecord(outcome, log), log)
	}
	if !end.Pending {
		l.ReloadRatings(context.Background(), end.Match)
	}
	l.metrics.ended.WithLabelValues(m.Game.Name, end.Match.End).Inc()
	log.Info("match ended", zap.String("end", end.Match.End), zap.Int("winner", end.Match.Winner),
		zap.Int("ticks", end.Match.Ticks), zap.Bool("pending", end.Pending))

	l.Publish(News{Ended: m.ID, Result: &end.Match})

	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.matches, m.ID)
	l.releaseSeats(m, len(record.Replay))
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

func (m *LiveMatch) finalRecord(outcome match.Outcome, log *zap.Logger) store.Record {
	record := m.record
	record.Match, record.Advantage = Conclude(record.Match, outcome), outcome.Advantage
	var err error
	if record.Replay, err = outcome.Replay.Encode(); err != nil {
		log.Error("replay not encoded", zap.Error(err))
	}
	return record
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
		seat.Outcome = record.OutcomeOf(*seat)
	}
	return record
}

// secure gets a result onto disk, in the database or else the journal. It tries until it has, and
// returns nil only if the lobby closes first.
func (l *Lobby) secure(record store.Record, log *zap.Logger) *MatchEnd {
	for {
		settled, err := l.settle(record)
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

// addClosingScreens gives a secured result its whole replay. If it cannot, the shorter one stays.
func (l *Lobby) addClosingScreens(secured *MatchEnd, whole store.Record, log *zap.Logger) *MatchEnd {
	whole.EndedAt = secured.Match.EndedAt
	settled, err := l.settle(whole)
	if err != nil {
		l.noteFailedWrite(log, err)
		return secured
	}
	return &MatchEnd{Match: settled}
}

func (l *Lobby) settle(record store.Record) (store.Match, error) {
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	return l.config.Store.Settle(ctx, record, l.config.Rating)
}

// ReloadRatings tells every lobby the stored ratings of a match's players. It must follow whatever
// changes them. The match's own figures will not do, since a later match may have moved them.
func (l *Lobby) ReloadRatings(ctx context.Context, m store.Match) {
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	var ratings []Rating
	for _, seat := range m.Seats {
		if !seat.Rated() || seat.Further || seat.Version > 0 {
			continue
		}
		standing, err := l.config.Store.Standing(ctx, store.Entry{PlayerID: seat.PlayerID, Game: m.Game})
		if err != nil {
			l.config.Log.Warn("ratings not reloaded", zap.String("match", m.ID), zap.Error(err))
			return
		}
		ratings = append(ratings, Rating{PlayerID: seat.PlayerID, Game: m.Game, Rating: standing.Rating})
	}
	if len(ratings) > 0 {
		l.Publish(News{Ratings: ratings})
	}
}

// noteFailedWrite does not blame the database for a write that only waited too long for its turn.
func (l *Lobby) noteFailedWrite(log *zap.Logger, err error) {
	log.Warn("the database did not take a match", zap.Error(err))
	if !errors.Is(err, context.DeadlineExceeded) {
		l.storage.Note(err)
	}
}
