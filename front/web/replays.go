package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	cachedReplays = 8
	// Each viewer of a replay has a simulation of its own.
	maxReplayViewers = 256
	maxWatchedBytes  = 256 << 20
)

// A loader finds a replay file.
type loader func(ctx context.Context, id string) ([]byte, error)

// replayServer shows replays. It needs no lobby and no store.
type replayServer struct {
	catalog games.Catalog
	games   Games
	load    loader
	// ownView makes a seat's view for the owner of the tree that held it, or returns store.ErrNotFound. It may be nil.
	ownView func(*http.Request, runner.View) ([]byte, error)
	cpu     *share.CPU
	closing <-chan struct{}
	viewers *share.Pool
	memory  *share.Pool // of the replays that are being watched

	mu      sync.Mutex
	cached  []cachedReplay            // the latest to be asked for is last
	watched map[string]*watchedReplay // by id
}

// watchedReplay stays in memory for its viewers, at the cost of the first.
type watchedReplay struct {
	indexed *indexedReplay
	viewers int
	hold    *share.Hold
}

type cachedReplay struct {
	id      string
	indexed *indexedReplay
}

func newReplayServer(
	catalog games.Catalog, views Games, load loader, shares *share.Registry, cpu *share.CPU, closing <-chan struct{},
) *replayServer {
	return &replayServer{
		catalog: catalog, games: views, load: load, cpu: cpu, closing: closing, watched: map[string]*watchedReplay{},
		viewers: shares.Pool(share.Limit{Name: "replay_viewers", What: "replay viewers", Total: maxReplayViewers}),
		memory:  shares.Pool(share.Limit{Name: "replay_bytes", What: "open replays", Total: maxWatchedBytes}),
	}
}

func (s *replayServer) register(mux *http.ServeMux, log *zap.Logger) {
	mux.Handle("GET /matches/{id}/index", Handler(s.describe).logTo(log))
	mux.Handle("GET /matches/{id}/{view}/{seat}", Handler(s.seatView).logTo(log))
	mux.Handle("GET /ws/replay/{id}", Handler(s.socket).logTo(log))
}

// find is the replay of the request's match.
func (s *replayServer) find(r *http.Request) (found *indexedReplay, err error) {
	id := r.PathValue("id")
	found = s.cache(id, nil)
	if found != nil {
		return found, nil
	}
	busy := s.cpu.Do(r.Context(), share.From(r.RemoteAddr), func() {
		// Many people follow one link at once, and then one of them has made it by now.
		found = s.cache(id, nil)
		if found == nil {
			found, err = s.open(r.Context(), id)
		}
	})
	return found, cmp.Or(busy, err)
}

func (s *replayServer) open(ctx context.Context, id string) (*indexedReplay, error) {
	file, err := s.load(ctx, id)
	if err != nil {
		return nil, orNotFound(err, "This match has no replay.")
	}
	fresh, err := indexReplay(file, s.catalog)
	if err != nil {
		return nil, &problem{http.StatusConflict, "This replay cannot be played: " + err.Error() + "."}
	}
	return s.cache(id, fresh), nil
}

// cache returns the kept replay with this id. If there is none it keeps and returns fresh, which may be nil.
func (s *replayServer) cache(id string, fresh *indexedReplay) *indexedReplay {
	s.mu.Lock()
	defer s.mu.Unlock()
	if watched := s.watched[id]; watched != nil {
		return watched.indexed
	}
	if i := slices.IndexFunc(s.cached, func(kept cachedReplay) bool { return kept.id == id }); i >= 0 {
		fresh = s.cached[i].indexed
		s.cached = slices.Delete(s.cached, i, i+1)
	}
	if fresh != nil {
		s.cached = append(slices.Delete(s.cached, 0, max(0, len(s.cached)+1-cachedReplays)), cachedReplay{id, fresh})
	}
	return fresh
}

// watch adds a viewer to a match's replay, which all its viewers share. The caller must unwatch.
func (s *replayServer) watch(id string, found *indexedReplay, viewer share.Client) (*indexedReplay, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watched[id] == nil {
		hold, err := s.memory.Take(viewer, int64(found.bytes))
		if err != nil {
			return nil, err
		}
		s.watched[id] = &watchedReplay{indexed: found, hold: hold}
	}
	s.watched[id].viewers++
	return s.watched[id].indexed, nil
}

func (s *replayServer) unwatch(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	watched := s.watched[id]
	watched.viewers--
	if watched.viewers == 0 {
		watched.hold.Release()
		delete(s.watched, id)
	}
}

func (s *replayServer) describe(w http.ResponseWriter, r *http.Request) error {
	indexed, err := s.find(r)
	if err != nil {
		return err
	}
	return serveJSON(w, r, indexed)
}

func (s *replayServer) mapFile(w http.ResponseWriter, r *http.Request) error {
	indexed, err := s.find(r)
	if err != nil {
		return err
	}
	return serveMap(w, r, s.games[indexed.game.Name], indexed.setup.Map)
}

func (s *replayServer) socket(w http.ResponseWriter, r *http.Request) error {
	viewer := share.From(r.RemoteAddr)
	hold, err := s.viewers.Take(viewer, 1)
	if err != nil {
		return err
	}
	defer hold.Release()
	indexed, err := s.find(r)
	if err != nil {
		return err
	}
	if indexed, err = s.watch(r.PathValue("id"), indexed, viewer); err != nil {
		return err
	}
	defer s.unwatch(r.PathValue("id"))
	if socket := upgrade(w, r); socket != nil {
		withinShare := func(work func()) error { return s.cpu.DoNow(viewer, work) }
		newReplayStream(indexed, socket, withinShare).serve(s.closing)
	}
	return nil
}

// seatView serves one of a game's SeatViews.
func (s *replayServer) seatView(w http.ResponseWriter, r *http.Request) error {
	indexed, err := s.find(r)
	if err != nil {
		return err
	}
	makeView := s.games[indexed.game.Name].SeatViews[r.PathValue("view")]
	if makeView == nil {
		return NotFound("This game has no such view of a seat.")
	}
	seat, err := strconv.Atoi(r.PathValue("seat"))
	if err != nil || seat < 0 || seat >= len(indexed.setup.Seats) {
		return NotFound("Only a seat of the match has this view.")
	}
	if s.ownView != nil {
		own, err := s.ownView(r, runner.View{Name: r.PathValue("view"), Ticks: indexed.Ticks, Seat: seat})
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-store")
			_, _ = w.Write(own) // the visitor may have gone
		}
		if !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	var view any
	err = s.cpu.Do(r.Context(), share.From(r.RemoteAddr), func() {
		view = makeView(indexed.at(0), indexed.Ticks, seat)
	})
	if err != nil {
		return err
	}
	return serveJSON(w, r, view)
}
