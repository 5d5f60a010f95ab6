package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
)

const (
	keptReels = 8
	// Each viewer of a replay has a simulation of its own.
	maxReplayViewers = 256
)

// A loader finds a replay file.
type loader func(ctx context.Context, id string) ([]byte, error)

// theatre shows replays. It needs no lobby and no store.
type theatre struct {
	catalog games.Catalog
	load    loader
	cpu     *share.CPU
	closing <-chan struct{}
	viewers *share.Pool

	mu    sync.Mutex
	reels []keptReel // the latest to be asked for is last
}

type keptReel struct {
	id   string
	reel *reel
}

func newTheatre(catalog games.Catalog, load loader, shares *share.Registry, cpu *share.CPU, closing <-chan struct{}) *theatre {
	viewers := shares.Pool(share.Limit{Name: "replay_viewers", What: "replay viewers", Total: maxReplayViewers})
	return &theatre{catalog: catalog, load: load, cpu: cpu, closing: closing, viewers: viewers}
}

func (t *theatre) register(mux *http.ServeMux, log *zap.Logger) {
	mux.Handle("GET /matches/{id}/reel", failing(t.describe).logTo(log))
	mux.Handle("GET /matches/{id}/thoughts/{seat}", failing(t.thoughts).logTo(log))
	mux.Handle("GET /ws/replay/{id}", failing(t.socket).logTo(log))
}

// reel is that of the request's match.
func (t *theatre) reel(r *http.Request) (found *reel, err error) {
	id := r.PathValue("id")
	if found = t.keep(id, nil); found != nil {
		return found, nil
	}
	busy := t.cpu.Do(r.Context(), share.From(r.RemoteAddr), func() {
		// Many people follow one link at once, and then one of them has made it by now.
		if found = t.keep(id, nil); found == nil {
			found, err = t.wind(r.Context(), id)
		}
	})
	return found, cmp.Or(busy, err)
}

func (t *theatre) wind(ctx context.Context, id string) (*reel, error) {
	file, err := t.load(ctx, id)
	if err != nil {
		return nil, orNotFound(err, "This match has no replay.")
	}
	fresh, err := newReel(file, t.catalog)
	if err != nil {
		return nil, &problem{http.StatusConflict, "This replay cannot be played: " + err.Error() + "."}
	}
	return t.keep(id, fresh), nil
}

// keep returns the kept reel with this id. If there is none it keeps and returns fresh, which may be nil.
func (t *theatre) keep(id string, fresh *reel) *reel {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.reels, func(kept keptReel) bool { return kept.id == id }); i >= 0 {
		fresh = t.reels[i].reel
		t.reels = slices.Delete(t.reels, i, i+1)
	}
	if fresh != nil {
		t.reels = append(slices.Delete(t.reels, 0, max(0, len(t.reels)+1-keptReels)), keptReel{id, fresh})
	}
	return fresh
}

func (t *theatre) describe(w http.ResponseWriter, r *http.Request) error {
	reel, err := t.reel(r)
	if err != nil {
		return err
	}
	return serveJSON(w, r, reel)
}

func (t *theatre) mapFile(w http.ResponseWriter, r *http.Request) error {
	reel, err := t.reel(r)
	if err != nil {
		return err
	}
	return serveMap(w, r, reel.setup.Map)
}

func (t *theatre) socket(w http.ResponseWriter, r *http.Request) error {
	viewer := share.From(r.RemoteAddr)
	hold, err := t.viewers.Take(viewer, 1)
	if err != nil {
		return err
	}
	defer hold.Release()
	reel, err := t.reel(r)
	if err != nil {
		return err
	}
	if socket := upgrade(w, r); socket != nil {
		ration := func(work func()) error { return t.cpu.DoNow(viewer, work) }
		newProjector(reel, socket, ration).serve(t.closing)
	}
	return nil
}
