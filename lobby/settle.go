package lobby

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/failure/outage"
	"github.com/arenad/arenad/store"
)

const (
	storePatience = 3 * time.Second // before the database counts as away
	retryEvery    = time.Second
)

// settler gets results onto disk, and tells the arena of them.
type settler struct {
	*environment
	publish func(News)
	storage *outage.Tracker

	// These belong to the one goroutine that watches the database.
	recovered bool   // what the last process left has been settled; no match starts before
	problems  string // the journal's, as last logged
}

func newSettler(env *environment, publish func(News)) *settler {
	const down = "the database cannot be written, so no match starts until it can"
	const up = "the database can be written again"
	return &settler{environment: env, publish: publish, storage: outage.New(env.config.Log, down, up)}
}

// Settle stores the result of a match that was played outside the lobby, and tells the arena. If the
// database is away it is kept in the journal, and is pending.
func (l *Lobby) Settle(ctx context.Context, record store.Record) (MatchEnd, error) {
	end, secured := l.settler.secure(record, l.config.Log.With(zap.String("match", record.ID)), func() {})
	if !secured {
		return end, ErrClosing
	}
	l.settler.announce(ctx, end)
	return end, nil
}

// begin notes a match in the database, with the void that stands for it if this node dies.
func (s *settler) begin(void store.Match, log *zap.Logger) {
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	if err := s.config.Store.Begin(ctx, s.config.Node, void); err != nil {
		s.noteFailedWrite(log, err)
	}
}

// secure tries until a result may be told, and fails only if the lobby closes first. delayed is called
// once if the first try is not enough.
//
// A result may be told once it is in the database, or else in the journal. The journal is not enough for
// a relayed match, because another node may store and tell a void before the journal is applied.
func (s *settler) secure(record store.Record, log *zap.Logger, delayed func()) (end MatchEnd, secured bool) {
	journaled := false
	for try := 0; ; try++ {
		settled, err := s.store(record)
		if err == nil {
			return MatchEnd{Match: settled}, true
		}
		if !journaled {
			s.noteFailedWrite(log, err)
			journaled = s.journal(record, log)
		}
		if journaled && !record.Relayed {
			return MatchEnd{Match: record.Match, Pending: true}, true
		}
		if try == 0 {
			delayed()
		}
		select {
		case <-s.stop:
			return MatchEnd{}, false
		case <-time.After(retryEvery):
		}
	}
}

func (s *settler) journal(record store.Record, log *zap.Logger) (kept bool) {
	err := s.config.Store.Postpone(record)
	if err != nil {
		log.Error("the journal did not take a result", zap.Error(err))
	}
	return err == nil
}

// addClosingScreens gives a secured result its whole replay. If it cannot, the shorter one stays.
func (s *settler) addClosingScreens(secured MatchEnd, whole store.Record, log *zap.Logger) MatchEnd {
	whole.EndedAt = secured.Match.EndedAt
	settled, err := s.store(whole)
	if err != nil {
		s.noteFailedWrite(log, err)
		return secured
	}
	return MatchEnd{Match: settled}
}

func (s *settler) store(record store.Record) (store.Match, error) {
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	return s.config.Store.Settle(ctx, record, s.config.Rating)
}

// announce tells the arena a secured result, after the ratings that come of it.
func (s *settler) announce(ctx context.Context, end MatchEnd) {
	if !end.Pending {
		s.reloadRatings(ctx, end.Match)
	}
	s.metrics.ended.WithLabelValues(end.Match.Game, end.Match.End).Inc()
	s.publish(News{Ended: end.Match.ID, Result: &end.Match})
}

// ReloadRatings tells the arena the stored ratings of a match's players. It must follow whatever
// changes them. The match's own figures will not do, since a later match may have moved them.
func (l *Lobby) ReloadRatings(ctx context.Context, m store.Match) { l.settler.reloadRatings(ctx, m) }

func (s *settler) reloadRatings(ctx context.Context, m store.Match) {
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	var ratings []Rating
	for _, seat := range m.Seats {
		if !seat.Rated() || seat.Further || seat.Version > 0 {
			continue
		}
		standing, err := s.config.Store.Standing(ctx, store.Entry{PlayerID: seat.PlayerID, Game: m.Game})
		if err != nil {
			s.config.Log.Warn("ratings not reloaded", zap.String("match", m.ID), zap.Error(err))
			return
		}
		ratings = append(ratings, Rating{PlayerID: seat.PlayerID, Game: m.Game, Rating: standing.Rating})
	}
	if len(ratings) > 0 {
		s.publish(News{Ratings: ratings})
	}
}

// noteFailedWrite does not blame the database for a write that only waited too long for its turn.
func (s *settler) noteFailedWrite(log *zap.Logger, err error) {
	log.Warn("the database did not take a match", zap.Error(err))
	if !errors.Is(err, context.DeadlineExceeded) {
		s.storage.Note(err)
	}
}
