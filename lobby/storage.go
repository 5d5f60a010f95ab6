package lobby

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/store"
)

// probePatience is long, because the probe waits its turn behind every other write.
const probePatience = 20 * time.Second

// StorageError says why the database takes no writes, or is nil.
func (l *Lobby) StorageError() error { return l.settler.storage.Err() }

// checkStorage notices when the database goes away, and settles postponed results once it is back.
func (s *settler) checkStorage(ctx context.Context) {
	wasDown := s.storage.Err() != nil
	probing, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	err := s.config.Store.Probe(probing, wasDown)
	if err == nil {
		err = s.catchUp(ctx)
	}
	// The quick probe writes nothing, so it must not clear a failure that came meanwhile.
	if ctx.Err() == nil && (err != nil || wasDown) {
		s.storage.Note(err)
	}
}

func (s *settler) catchUp(ctx context.Context) (err error) {
	var done store.CaughtUp
	if s.recovered {
		done, err = s.config.Store.CatchUp(ctx, s.config.Rating)
	} else {
		done, err = s.config.Store.Recover(ctx, s.config.Rating)
		s.recovered = err == nil
	}
	for _, m := range done.Settled {
		s.reloadRatings(ctx, m)
	}
	if problems := errors.Join(done.Problems...); problems != nil && problems.Error() != s.problems {
		s.problems = problems.Error()
		s.config.Log.Error("results in the journal were not settled", zap.Error(problems))
	}
	return err
}
