package cluster

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testenv"
	"github.com/arenad/arenad/internal/testenv/pgtest"
	"github.com/arenad/arenad/internal/testnats"
	"github.com/arenad/arenad/internal/tug"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/mesh"
)

// These tests arrange unlucky orders of messages. Those of cmd/arenad run whole clusters.

// testNode lets a test stand between a node and its mesh.
type testNode struct {
	handler
	t *testing.T
	// intercept may take a message in the node's place.
	intercept atomic.Pointer[func(from string, kind byte, body []byte) (taken bool)]
}

func (n *testNode) Receive(from string, kind byte, body []byte) {
	if intercept := n.intercept.Load(); intercept == nil || !(*intercept)(from, kind, body) {
		n.handler.Receive(from, kind, body)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startNodes starts a cluster that its first node leads.
func startNodes(t *testing.T, ids ...string) (nodes []*testNode) {
	database, nats := pgtest.Database(t), "nats://"+testnats.Start(t)
	rules := rating.Rules{K: 32, DailyCap: 50, HouseGap: 400}
	for _, id := range ids {
		db := must(store.OpenPostgres(t.Context(), t.TempDir(), database))
		n := must(Connect(Config{
			Config: mesh.Config{URL: nats, Name: "test", ID: id, Log: zap.NewNop()}, Store: db, Rating: rules,
			Join: func(lobby.MatchStart, store.Player) any { return nil },
		}))
		n.Serve(must(lobby.New(t.Context(), lobby.Config{
			Settings: lobby.Settings{HouseFill: lobby.Never, MaxPlayerSessions: 1, Rating: rules},
			Games:    games.Catalog{must(tug.Settings{}.Open())}, Store: db, Log: zap.NewNop(), Node: id, Cluster: n,
		})))
		nodes = append(nodes, &testNode{handler: handler{n}, t: t})
		n.start(nodes[len(nodes)-1])
		t.Cleanup(func() {
			n.lobby.Close()
			n.Close()
			_ = db.Close()
		})
		testenv.Eventually(t, "the nodes to meet", func() bool {
			return !slices.ContainsFunc(nodes, func(n *testNode) bool { return !n.Led() || len(n.Members()) < len(nodes) })
		})
	}
	return nodes
}

// player remembers the start and the end of its match.
type player struct {
	*lobby.Session
	traveller *traveller
	start     atomic.Pointer[lobby.MatchStart]
	end       atomic.Pointer[lobby.MatchEnd]
}

func (n *testNode) queue(name string) *player {
	p := new(player)
	p.Session = must(n.lobby.Connect(must(n.config.Store.SignIn(n.t.Context(), name, name, true)), share.Client{}, p))
	p.traveller = n.traveller(trip(p.ID))
	if err := p.Queue(lobby.Ticket{}); err != nil {
		n.t.Fatal(err)
	}
	return p
}

func (p *player) Carry(*games.Info) (match.Sink, string) { return nil, "" }

func (p *player) Notify(event lobby.Event) {
	switch event := event.(type) {
	case lobby.MatchStart:
		p.start.Store(&event)
	case lobby.MatchEnd:
		p.end.Store(&event)
	}
}

func TestAWaiterWhomItsHostCannotReachGoesBackToTheQueue(t *testing.T) {
	nodes := startNodes(t, "hall", "east", "west")
	var cut sync.Once
	for _, n := range nodes[1:] {
		n.intercept.Store(new(func(from string, kind byte, body []byte) (taken bool) {
			if from == "hall" || from == n.config.ID {
				return false
			}
			if kind == kindClaim {
				cut.Do(func() {
					onCall(n.Node, from, body, func(string, trip) work { return done(ErrAway) })
					taken = true
				})
			}
			return taken || kind == kindRelease
		}))
	}
	ann, bob := nodes[1].queue("ann"), nodes[2].queue("bob")
	testenv.Eventually(t, "a second table", func() bool { return ann.start.Load() != nil && bob.start.Load() != nil })
}

func TestAClaimedSessionIsNotToldThatItHasLeftTheQueueAheadOfItsMatch(t *testing.T) {
	n := startNodes(t, "hall")[0]
	ann := n.queue("ann")
	ann.traveller.routing.Lock() // which holds up her claim
	bob := n.queue("bob")
	testenv.Eventually(t, "bob's claim", func() bool { return bob.traveller.position().host != "" })
	time.AfterFunc(50*time.Millisecond, ann.traveller.routing.Unlock)
	if bob.Dequeue(); bob.start.Load() == nil {
		t.Error("the match starts after the answer")
	}
}

func TestAReleasedSessionIsNotClaimedLateAndLeavesNothingInTheHall(t *testing.T) {
	n := startNodes(t, "hall")[0]
	ann := n.queue("ann")
	name := ann.traveller.position().trip
	n.onRelease("hall", released{name, true})
	if _, err := n.onClaim("hall", name)(); err == nil {
		t.Error("it waits for a host that has given up")
	}
	ann.Close(false)
	testenv.Eventually(t, "the hall to be empty", func() bool { return len(n.Hall().Present()) == 0 })
}
