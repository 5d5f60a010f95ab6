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
	maxWatchedBytes  = 256 << 20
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
	memory  *share.Pool // of the reels that are being watched

	mu      sync.Mutex
	reels   []keptReel              // the latest to be asked for is last
	watched map[string]*watchedReel // by id
}

// watchedReel stays in memory for its viewers, at the cost of the first.
type watchedReel struct {
	reel    *reel
	viewers int
	hold    *share.Hold
}

type keptReel struct {
	id   string
	reel *reel
}

func newTheatre(catalog games.Catalog, load loader, shares *share.Registry, cpu *share.CPU, closing <-chan struct{}) *theatre {
	return &theatre{
		catalog: catalog, load: load, cpu: cpu, closing: closing, watched: map[string]*watchedReel{},
		viewers: shares.Pool(share.Limit{Name: "replay_viewers", What: "replay viewers", Total: maxReplayViewers}),
		memory:  shares.Pool(share.Limit{Name: "replay_bytes", What: "open replays", Total: maxWatchedBytes}),
	}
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
	if watched := t.watched[id]; watched != nil {
		return watched.reel
	}
	if i := slices.IndexFunc(t.reels, func(kept keptReel) bool { return kept.id == id }); i >= 0 {
		fresh = t.reels[i].reel
		t.reels = slices.Delete(t.reels, i, i+1)
	}
	if fresh != nil {
		t.reels = append(slices.Delete(t.reels, 0, max(0, len(t.reels)+1-keptReels)), keptReel{id, fresh})
	}
	return fresh
}

// watch adds a viewer to a match's reel, which all its viewers share. The caller must unwatch.
func (t *theatre) watch(id string, found *reel, viewer share.Client) (*reel, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watched[id] == nil {
		hold, err := t.memory.Take(viewer, int64(found.bytes))
		if err != nil {
			return nil, err
		}
		t.watched[id] = &watchedReel{reel: found, hold: hold}
	}
	t.watched[id].viewers++
	return t.watched[id].reel, nil
}

func (t *theatre) unwatch(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	watched := t.watched[id]
	watched.viewers--
	if watched.viewers == 0 {
		watched.hold.Release()
		delete(t.watched, id)
	}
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
	if reel, err = t.watch(r.PathValue("id"), reel, viewer); err != nil {
		return err
	}
	defer t.unwatch(r.PathValue("id"))
	if socket := upgrade(w, r); socket != nil {
		ration := func(work func()) error { return t.cpu.DoNow(viewer, work) }
		newProjector(reel, socket, ration).serve(t.closing)
	}
	return nil
}
