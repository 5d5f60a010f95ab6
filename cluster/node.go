// Package cluster makes several nodes one arena. It moves requests, events and frames between lobbies,
// and holds none of their logic; docs/operate/cluster.md has the whole picture.
//
// A connection's session stays on its own node, its home, where a router passes its requests to the
// leader's matchmaker. In a match hosted elsewhere a remote session holds its seat, and a proxy relays for that.
package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"golang.org/x/sync/singleflight"

	"github.com/arenad/arenad/internal/failure/outage"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/mesh"
)

// Config describes a node.
type Config struct {
	mesh.Config
	Label    string // for people
	Store    *store.Store
	Election Election
	Rating   rating.Rules
	Registry prometheus.Registerer // nil for none
	// Join says how a bot reaches a seat on this node by another wire, or returns nil.
	Join func(lobby.MatchStart, store.Player) any
}

// Status is what a node tells the others in every beat.
type Status struct {
	Label string
	// Term is nonzero on a leader. Of two that both think they lead, the greater term does.
	Term      int64
	Trouble   *lobby.Error
	FreeSeats int
	Census    map[string]lobby.Census
}

// Node is this process's part in the cluster. It implements lobby.Network.
type Node struct {
	config   Config
	log      *zap.Logger
	mesh     *mesh.Mesh[Status]
	lobby    *lobby.Lobby
	calls    calls
	election *outage.Tracker
	running  context.Context // until Close
	stop     context.CancelFunc
	workers  sync.WaitGroup

	finding singleflight.Group // by match, so that each gets one mirror

	// mu is never held while calling a lobby.
	mu         sync.Mutex
	matchmaker *matchmaker // nil unless this node leads
	routers    map[string]*router
	proxies    map[routeID]*proxy  // of the matches hosted here
	watches    map[string]*watched // by match
	// views has the latest lounge from each matchmaker. Only the mesh's goroutine uses it.
	views map[string]*lobby.LoungeView
}

// Connect reaches NATS. The node is then given to a new lobby, and started.
func Connect(config Config) (*Node, error) {
	joined, err := mesh.Connect[Status](config.Config)
	if err != nil {
		return nil, err
	}
	n := &Node{
		config: config, log: config.Log, mesh: joined, calls: calls{waiting: map[uint64]pending{}},
		election: outage.New(config.Log, "the election of a leader fails", "the election of a leader works again"),
		routers:  map[string]*router{}, proxies: map[routeID]*proxy{},
		watches: map[string]*watched{}, views: map[string]*lobby.LoungeView{},
	}
	n.running, n.stop = context.WithCancel(context.Background())
	n.registerMetrics()
	return n, nil
}

// Serve gives the node its lobby, before anybody connects to that.
func (n *Node) Serve(l *lobby.Lobby) { n.lobby = l }

// Start joins the cluster, once the node's ports are open.
func (n *Node) Start() { n.start(handler{n}) }

func (n *Node) start(h mesh.Handler[Status]) {
	n.mesh.Start(h)
	n.workers.Go(func() { n.stand(n.running) })
	n.workers.Go(func() { every(n.running, mesh.BeatEvery/2, n.tendRouters) })
}

// Close leaves the cluster, after the lobby has closed and the fronts have hung up.
func (n *Node) Close() {
	n.stop()
	n.workers.Wait()
	n.mesh.Close()
}

func every(ctx context.Context, interval time.Duration, work func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work()
		}
	}
}

// leader is a node, in one spell of leading. Its zero value is nobody.
type leader struct {
	node string
	term int64
}

func (n *Node) leader() (l leader) {
	for id, status := range n.mesh.Peers() {
		if status.Term > l.term {
			l = leader{id, status.Term}
		}
	}
	return l
}

// Member is a node, as an operator sees it.
type Member struct {
	Name    string `json:"name"`
	Leads   bool   `json:"leads"`
	State   string `json:"state"`
	Matches int    `json:"matches"`
}

// Members lists the nodes that this one can reach.
func (n *Node) Members() (members []Member) {
	leader := n.leader()
	for id, status := range n.mesh.Peers() {
		member := Member{Name: status.Label, Leads: id == leader.node, State: "open"}
		member.Matches = status.Census[""].Matches
		if status.Trouble != nil {
			member.State = status.Trouble.Code
		}
		members = append(members, member)
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}

// Census implements lobby.Network. It is as of each node's last beat.
func (n *Node) Census(game string) (census lobby.Census) {
	for id, status := range n.mesh.Peers() {
		if id != n.config.ID {
			census = census.Plus(status.Census[game])
		}
	}
	return census
}

// Broadcast implements lobby.Network.
func (n *Node) Broadcast(news lobby.News) {
	if m := n.currentMatchmaker(); m != nil {
		m.hear(news)
	}
	body := encode(news)
	for _, id := range n.others() {
		n.mesh.Send(id, kindNews, body)
	}
}

func (n *Node) others() []string {
	ids := slices.Collect(maps.Keys(n.mesh.Peers()))
	return slices.DeleteFunc(ids, func(id string) bool { return id == n.config.ID })
}

// handler is the node, as the mesh calls it.
type handler struct{ *Node }

func (h handler) Status() Status {
	status := Status{
		Label: h.config.Label, Trouble: h.lobby.Trouble(), FreeSeats: h.lobby.FreeSeats(),
		Census: map[string]lobby.Census{"": h.lobby.OwnCensus("")},
	}
	for _, game := range h.lobby.Games().Names() {
		status.Census[game] = h.lobby.OwnCensus(game)
	}
	if matchmaker := h.currentMatchmaker(); matchmaker != nil {
		status.Term = matchmaker.term
		matchmaker.forgetPromises()
	}
	return status
}

func (h handler) Lost(peer string) {
	h.log.Warn("node lost", zap.String("node", peer))
	h.calls.fail(peer)
	delete(h.views, peer)
	h.unwatch(func(_ string, w *watched) bool { return w.host == peer })
	if matchmaker := h.currentMatchmaker(); matchmaker != nil {
		matchmaker.lose(peer)
	}
	matches := map[*lobby.LiveMatch]bool{}
	for _, e := range h.removeProxies(func(e *proxy) bool { return e.home == peer }) {
		e.close(lobby.Strand)
		if begun := e.begun.Load(); begun != nil {
			matches[begun.Match] = true
		}
	}
	for m := range matches {
		go h.watchForVoid(m)
	}
	for _, t := range h.allRouters() {
		t.lose(peer)
	}
}
