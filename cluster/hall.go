package cluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
)

// hall is the leader's second lobby, with everybody's queues and lounge. It stores nothing: after a
// change of leader, each node brings its waiting sessions to the new one.
type hall struct {
	*lobby.Lobby
	node *Node
	term int64

	mu       sync.Mutex
	envoys   map[string]*envoy // by session
	tables   map[string]table  // by match, until it has ended
	promised map[string]int    // seats sent to each node since its last beat
	shown    map[string]*lobby.LoungeView
}

// table is a lobby.Table on its way to a host.
type table struct {
	lobby.Table
	Host   string
	Guests []guest
}

// guest is where an entrant's connection is.
type guest struct {
	Trip trip
	Home string
}

func (n *Node) currentHall() *hall {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.hall
}

// Hall implements lobby.Cluster.
func (n *Node) Hall() *lobby.Lobby {
	if h := n.currentHall(); h != nil {
		return h.Lobby
	}
	return nil
}

func (n *Node) openHall(ctx context.Context, term int64) error {
	h := &hall{
		node: n, term: term, envoys: map[string]*envoy{}, tables: map[string]table{},
		promised: map[string]int{}, shown: map[string]*lobby.LoungeView{},
	}
	var err error
	if h.Lobby, err = n.lobby.NewHall(ctx, h.dispatch); err != nil {
		return err
	}
	n.setHall(h)
	n.log.Info("leading the cluster", zap.Int64("term", term))
	return nil
}

func (n *Node) setHall(h *hall) {
	n.mu.Lock()
	old := n.hall
	n.hall = h
	n.mu.Unlock()
	if old != nil {
		old.Close()
	}
}

// hallRequest is a session's request to the hall of one term.
type hallRequest struct {
	Term   int64
	Trip   trip
	Papers *lobby.Papers `json:",omitempty"` // with each that starts a trip
	lobby.Request
}

func (n *Node) onAskHall(from string, r hallRequest) work {
	h := n.currentHall()
	if h == nil || h.term != r.Term {
		return done(ErrAway)
	}
	id := r.Trip.session()
	h.mu.Lock()
	e := h.envoys[id]
	if r.Verb == lobby.Drop || r.Papers != nil {
		delete(h.envoys, id)
	}
	h.mu.Unlock()
	if r.Papers != nil {
		e.close(lobby.Drop)
		e = &envoy{node: n, hall: h, home: from, trip: r.Trip}
		e.session.Store(h.StandIn(*r.Papers, e))
		h.mu.Lock()
		h.envoys[id] = e
		h.mu.Unlock()
	}
	if e == nil {
		return done(ErrAway)
	}
	if r.Verb == lobby.Chat {
		return func() (any, error) { return nil, e.standIn().Apply(r.Request) }
	}
	err := e.standIn().Apply(r.Request)
	if errors.Is(err, lobby.ErrClosing) {
		err = ErrAway // only the lead has ended, and the asker's own node goes on
	}
	return done(err)
}

// dispatch sends a table to a node with room: the one that has most of its players, and of those the
// emptiest.
func (h *hall) dispatch(arranged lobby.Table) *lobby.Error {
	game, _ := h.Games().Find(arranged.Game) // the lobby names only its own
	seats := game.Info().Seats
	h.mu.Lock()
	defer h.mu.Unlock()
	t, players := table{Table: arranged}, map[string]int{}
	for _, entrant := range arranged.Entrants {
		if e := h.envoys[entrant.Session]; e != nil {
			t.Guests = append(t.Guests, guest{e.trip, e.home})
			players[e.home]++
		}
	}
	refusal, mostFree := lobby.ErrFull, 0
	for id, status := range h.node.mesh.Peers() {
		free := status.FreeSeats - h.promised[id]
		if status.Trouble.Is(lobby.ErrStorage) {
			refusal = lobby.ErrStorage
		}
		if status.Trouble == nil && free >= seats && cmp.Or(players[id]-players[t.Host], free-mostFree) > 0 {
			t.Host, mostFree = id, free
		}
	}
	if !h.node.send(t.Host, kindTable, t) {
		return refusal
	}
	h.tables[t.MatchID] = t
	h.promised[t.Host] += seats
	return nil
}

func (h *hall) forgetPromises() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.promised)
}

func (h *hall) hear(news lobby.News) {
	h.mu.Lock()
	t := h.tables[news.Ended]
	delete(h.tables, news.Ended)
	h.mu.Unlock()
	if news.Result == nil {
		h.node.release(t, false) // its host may be lost, or unable to reach some of the homes
	}
	h.Hear(news)
}

// show sends a node a view of the lounge, once for all its members.
func (h *hall) show(home string, view *lobby.LoungeView) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.shown[home] != view {
		h.shown[home] = view
		h.node.send(home, kindView, view)
	}
}

func (h *hall) lose(peer string) {
	h.mu.Lock()
	envoys, tables := maps.Clone(h.envoys), maps.Clone(h.tables)
	maps.DeleteFunc(h.envoys, func(_ string, e *envoy) bool { return e.home == peer })
	delete(h.shown, peer)
	h.mu.Unlock()
	for _, e := range envoys {
		if e.home == peer {
			e.close(lobby.Drop)
		}
	}
	for _, t := range tables {
		if t.Host == peer {
			h.hear(lobby.News{Ended: t.MatchID})
		}
	}
}
