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

// matchmaker is the leader's lobby.Matchmaker, with the way to each session that waits in it. After a
// change of leader, each node brings its waiting sessions to the new one.
type matchmaker struct {
	*lobby.Matchmaker
	node *Node
	term int64

	mu       sync.Mutex
	routes   map[string]playerRoute // by session
	tables   map[string]table       // by match, until it has ended
	promised map[string]int         // seats sent to each node since its last beat
	shown    map[string]*lobby.LoungeView
}

// table is a lobby.Table on its way to a host.
type table struct {
	lobby.Table
	Host    string
	Players []playerRoute
}

// playerRoute is where an entrant's connection is.
type playerRoute struct {
	Route routeID
	Home  string
}

func (n *Node) currentMatchmaker() *matchmaker {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.matchmaker
}

// Matchmaker implements lobby.Network.
func (n *Node) Matchmaker() *lobby.Matchmaker {
	if m := n.currentMatchmaker(); m != nil {
		return m.Matchmaker
	}
	return nil
}

func (n *Node) openMatchmaker(ctx context.Context, term int64) error {
	m := &matchmaker{
		node: n, term: term, routes: map[string]playerRoute{}, tables: map[string]table{},
		promised: map[string]int{}, shown: map[string]*lobby.LoungeView{},
	}
	var err error
	m.Matchmaker, err = n.lobby.NewMatchmaker(ctx, m.dispatch)
	if err != nil {
		return err
	}
	n.setMatchmaker(m)
	n.log.Info("leading the cluster", zap.Int64("term", term))
	return nil
}

func (n *Node) setMatchmaker(m *matchmaker) {
	n.mu.Lock()
	old := n.matchmaker
	n.matchmaker = m
	n.mu.Unlock()
	if old != nil {
		old.Close()
	}
}

// matchmakerRequest is a session's request to the matchmaker of one term.
type matchmakerRequest struct {
	Term    int64
	Route   routeID
	Profile *lobby.Profile `json:",omitempty"` // with each that starts a routeID
	lobby.Request
}

func (n *Node) onAskMatchmaker(from string, r matchmakerRequest) work {
	m := n.currentMatchmaker()
	if m == nil || m.term != r.Term {
		return done(ErrAway)
	}
	id := r.Route.session()
	switch {
	case r.Profile != nil:
		return done(awayIfClosed(m.enter(playerRoute{r.Route, from}, *r.Profile, r.Request)))
	case r.Verb == lobby.Drop:
		m.remove(id)
		return done(nil)
	case r.Verb.Waits():
		return func() (any, error) { return nil, awayIfClosed(m.Apply(id, r.Request)) }
	}
	return done(awayIfClosed(m.Apply(id, r.Request)))
}

// awayIfClosed is for a matchmaker's errors: only the lead has ended, and the asker's own node goes on.
func awayIfClosed(err error) error {
	if errors.Is(err, lobby.ErrClosing) {
		return ErrAway
	}
	return err
}

func (m *matchmaker) enter(to playerRoute, profile lobby.Profile, r lobby.Request) error {
	m.Remove(profile.ID) // first, or an earlier wait could be seated by the new route
	m.mu.Lock()
	m.routes[profile.ID] = to
	m.mu.Unlock()
	return m.Enter(profile, r, func(happened lobby.Event) {
		if view, ok := happened.(*lobby.LoungeView); ok {
			m.show(to.Home, view)
		}
		m.node.send(to.Home, kindEvent, newEvent(to.Route, happened))
	})
}

func (m *matchmaker) remove(session string) {
	m.Remove(session)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.routes, session)
}

// dispatch sends a table to a node with room: the one that has most of its players, and of those the
// emptiest.
func (m *matchmaker) dispatch(arranged lobby.Table) lobby.Refusals {
	game, _ := m.node.lobby.Games().Find(arranged.Game) // the lobby names only its own
	seats := game.Info().Seats
	m.mu.Lock()
	defer m.mu.Unlock()
	t := table{Table: arranged}
	players := map[string]int{}
	for _, id := range arranged.Sessions() {
		t.Players = append(t.Players, m.routes[id])
		players[m.routes[id].Home]++
	}
	refusal, mostFree := lobby.ErrFull, 0
	for id, status := range m.node.mesh.Peers() {
		free := status.FreeSeats - m.promised[id]
		if status.Trouble.Is(lobby.ErrStorage) {
			refusal = lobby.ErrStorage
		}
		if status.Trouble == nil && free >= seats && cmp.Or(players[id]-players[t.Host], free-mostFree) > 0 {
			t.Host, mostFree = id, free
		}
	}
	sent := m.node.send(t.Host, kindTable, t)
	if !sent {
		m.node.lobby.CountRefusal(refusal)
		return arranged.RefuseAll(refusal)
	}
	m.tables[t.MatchID] = t
	m.promised[t.Host] += seats
	return nil
}

func (m *matchmaker) forgetPromises() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.promised)
}

func (m *matchmaker) hear(news lobby.News) {
	m.mu.Lock()
	t := m.tables[news.Ended]
	delete(m.tables, news.Ended)
	m.mu.Unlock()
	if news.Result == nil {
		m.node.release(t, false) // its host may be lost, or unable to reach some of the homes
	}
	m.Hear(news)
}

// show sends a node a view of the lounge, once for all its members.
func (m *matchmaker) show(home string, view *lobby.LoungeView) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown[home] != view {
		m.shown[home] = view
		m.node.send(home, kindView, view)
	}
}

func (m *matchmaker) lose(peer string) {
	m.mu.Lock()
	routes := maps.Clone(m.routes)
	tables := maps.Clone(m.tables)
	delete(m.shown, peer)
	m.mu.Unlock()
	for id, route := range routes {
		if route.Home == peer {
			m.remove(id)
		}
	}
	for _, t := range tables {
		if t.Host == peer {
			m.hear(lobby.News{Ended: t.MatchID})
		}
	}
}
