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
func (l *Lobby) StorageError() error { return l.storage.Err() }

// storageWatch is the state of the one goroutine that watches the database.
type storageWatch struct {
	*Lobby
	recovered bool   // what the last process left has been settled; no match starts before
	problems  string // the journal's, as last logged
}

// check notices when the database goes away, and settles postponed results once it is back.
func (w *storageWatch) check(ctx context.Context) {
	wasDown := w.StorageError() != nil
	probing, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	err := w.config.Store.Probe(probing, wasDown)
	if err == nil {
		err = w.catchUp(ctx)
	}
	// The quick probe writes nothing, so it must not clear a failure that came meanwhile.
	if ctx.Err() == nil && (err != nil || wasDown) {
		w.storage.Note(err)
	}
}

func (w *storageWatch) catchUp(ctx context.Context) (err error) {
	var done store.CaughtUp
	if w.recovered {
		done, err = w.config.Store.CatchUp(ctx, w.config.Rating)
	} else {
		done, err = w.config.Store.Recover(ctx, w.config.Rating)
		w.recovered = err == nil
	}
	for _, m := range done.Settled {
		w.ReloadRatings(ctx, m)
	}
	if problems := errors.Join(done.Problems...); problems != nil && problems.Error() != w.problems {
		w.problems = problems.Error()
		w.config.Log.Error("results in the journal were not settled", zap.Error(problems))
	}
	return err
}
