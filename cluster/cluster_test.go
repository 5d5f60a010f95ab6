package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testnats"
	"github.com/arenad/arenad/internal/testkit/tug"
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
	t   *testing.T
	dir string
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

// firstCome is an election that the first node wins.
type firstCome struct{ wins bool }

func (e firstCome) Resign() {}

func (e firstCome) Stand(context.Context) (int64, error) {
	if e.wins {
		return 1, nil
	}
	return 0, nil
}

// startNodes starts a cluster that its first node leads. The nodes share one SQLite store.
func startNodes(t *testing.T, ids ...string) (nodes []*testNode) {
	dir := t.TempDir()
	nats := "nats://" + testnats.Start(t)
	db := must(store.Open(t.Context(), dir))
	t.Cleanup(func() { _ = db.Close() })
	rules := rating.Rules{K: 32, DailyCap: 50, HouseGap: 400}
	for _, id := range ids {
		n := must(Connect(Config{
			Config: mesh.Config{URL: nats, Name: "test", ID: id, Log: zap.NewNop()}, Store: db, Rating: rules,
			Election: firstCome{len(nodes) == 0},
			Join:     func(lobby.MatchStart, store.Player) any { return nil },
		}))
		n.Serve(must(lobby.New(t.Context(), lobby.Config{
			Settings: lobby.Settings{HouseFill: lobby.Never, MaxPlayerSessions: 2, Rating: rules},
			Games:    games.Catalog{must(tug.Settings{}.Open())}, Store: db, Log: zap.NewNop(), Node: id, Cluster: n,
		})))
		nodes = append(nodes, &testNode{handler: handler{n}, t: t, dir: dir})
		n.start(nodes[len(nodes)-1])
		t.Cleanup(func() {
			n.lobby.Close()
			n.Close()
		})
		testenv.Eventually(t, "the nodes to meet", func() bool {
			apart := func(n *testNode) bool { return !n.Led() || len(n.Members()) < len(nodes) }
			return !slices.ContainsFunc(nodes, apart)
		})
	}
	return nodes
}

// player remembers the start and the end of its match.
type player struct {
	*lobby.Session
	router    *router
	start     atomic.Pointer[lobby.MatchStart]
	end       atomic.Pointer[lobby.MatchEnd]
	notice    atomic.Pointer[lobby.Notice]
	challenge atomic.Pointer[lobby.ChallengeState]
}

func (n *testNode) connect(name string) *player {
	p := new(player)
	account := must(n.config.Store.SignIn(n.t.Context(), name, name, true))
	p.Session = must(n.lobby.Connect(account, share.Client{}, p))
	p.router = n.router(routeID(p.ID))
	return p
}

func (n *testNode) queue(name string) *player {
	p := n.connect(name)
	if err := p.Queue(lobby.Ticket{}); err != nil {
		n.t.Fatal(err)
	}
	return p
}

func (p *player) awaitStart(t *testing.T) *lobby.MatchStart {
	t.Helper()
	testenv.Eventually(t, "a match", func() bool { return p.start.Load() != nil })
	return p.start.Load()
}

func (p *player) Carry(*games.Info) (match.Sink, string) { return nil, "" }

func (p *player) Notify(event lobby.Event) {
	switch event := event.(type) {
	case lobby.MatchStart:
		p.start.Store(&event)
	case lobby.MatchEnd:
		p.end.Store(&event)
	case lobby.Notice:
		p.notice.Store(&event)
	case lobby.ChallengeState:
		p.challenge.Store(&event)
	}
}

func TestAWaiterWhomItsHostCannotReachGoesBackToTheQueue(t *testing.T) {
	nodes := startNodes(t, "leader", "east", "west")
	var cut sync.Once
	for _, n := range nodes[1:] {
		n.intercept.Store(new(func(from string, kind byte, body []byte) (taken bool) {
			if from == "leader" || from == n.config.ID {
				return false
			}
			if kind == kindClaim {
				cut.Do(func() {
					onCall(n.Node, from, body, func(string, routeID) work { return done(ErrAway) })
					taken = true
				})
			}
			return taken || kind == kindRelease
		}))
	}
	ann := nodes[1].queue("ann")
	bob := nodes[2].queue("bob")
	ann.awaitStart(t)
	bob.awaitStart(t)
}

func TestAClaimedSessionIsNotToldThatItHasLeftTheQueueAheadOfItsMatch(t *testing.T) {
	n := startNodes(t, "leader")[0]
	ann := n.queue("ann")
	ann.router.routing.Lock() // which holds up her claim
	bob := n.queue("bob")
	testenv.Eventually(t, "bob's claim", func() bool { return bob.router.position().host != "" })
	time.AfterFunc(50*time.Millisecond, ann.router.routing.Unlock)
	bob.Dequeue()
	if bob.start.Load() == nil {
		t.Error("the match starts after the answer")
	}
}

func TestAReleasedSessionIsNotClaimedLateAndLeavesNothingInTheQueue(t *testing.T) {
	n := startNodes(t, "leader")[0]
	ann := n.queue("ann")
	name := ann.router.position().route
	n.onRelease("leader", released{name, true})
	if _, err := n.onClaim("leader", name)(); err == nil {
		t.Error("it waits for a host that has given up")
	}
	ann.Close(false)
	testenv.Eventually(t, "the queue to be empty", func() bool { return n.lobby.Census("").Queued() == 0 })
}

func TestAChallengeAcrossNodesShowsItsStakesAndIsPlayed(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, "east", "west")
	ann := nodes[0].connect("ann")
	bob := nodes[1].connect("bob")
	err := errors.Join(ann.JoinLounge(lobby.Ticket{}), bob.JoinLounge(lobby.Ticket{}),
		bob.Challenge(ann.MemberID(), ""))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the challenge", func() bool { return ann.challenge.Load() != nil })
	for _, p := range []*player{ann, bob} {
		if stakes := p.challenge.Load().Stakes; stakes == nil || stakes.Win <= 0 || stakes.Loss >= 0 {
			t.Errorf("%s is shown %+v", p.Player.Handle, stakes)
		}
	}
	if err := ann.AcceptChallenge(); err != nil {
		t.Fatal(err)
	}
	if seat := bob.awaitStart(t).Seat; seat != 0 {
		t.Errorf("the challenger has seat %d", seat)
	}
}
