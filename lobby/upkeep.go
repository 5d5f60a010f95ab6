package lobby

import (
	"context"
	"time"

	"go.uber.org/zap"
)

const pruneEvery = time.Hour

// every calls work at once and then at intervals, until the lobby closes. That also cancels ctx.
func (l *Lobby) every(interval time.Duration, work func(ctx context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-l.stop
		cancel()
	}()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		work(ctx)
		select {
		case <-l.stop:
			return
		case <-ticker.C:
		}
	}
}

// prune deletes what the operator has asked not to keep.
func (l *Lobby) prune(ctx context.Context) {
	db := l.config.Store
	kinds := []struct {
		name  string
		keep  time.Duration
		prune func(context.Context, time.Time) (int, error)
	}{
		{"replays", time.Duration(l.config.KeepReplays), db.PruneReplays},
		{"chat", time.Duration(l.config.KeepChat), db.PruneChat},
	}
	for _, kind := range kinds {
		if kind.keep <= 0 {
			continue
		}
		count, err := kind.prune(ctx, time.Now().Add(-kind.keep))
		if count > 0 && err == nil {
			err = l.ReloadChat(ctx)
		}
		if count > 0 || err != nil {
			l.config.Log.Info("old records deleted",
				zap.String("kind", kind.name), zap.Int("count", count), zap.Error(err))
		}
	}
}
