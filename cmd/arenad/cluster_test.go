package main

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
	"github.com/arenad/arenad/internal/testkit/testnats"
	sdk "github.com/arenad/arenad/sdk/botstrikes"
)

// cable is a TCP relay that a test can unplug.
type cable struct {
	address, target string

	mu        sync.Mutex
	unplugged bool
	conns     []net.Conn
}

func newCable(t testing.TB, target string) *cable {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	c := &cable{address: listener.Addr().String(), target: target}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", target)
			c.mu.Lock()
			if err != nil || c.unplugged {
				near.Close()
			}
			if err == nil {
				c.conns = append(c.conns, near, far)
				for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
					go func() { _, _ = io.Copy(ends[0], ends[1]); ends[0].Close() }()
				}
			}
			c.mu.Unlock()
		}
	}()
	return c
}

func (c *cable) plug(in bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unplugged = !in
	if !in {
		for _, conn := range c.conns {
			conn.Close()
		}
	}
}

// farm is several real nodes, with a real NATS server and a PostgreSQL database.
type farm struct {
	t              testing.TB
	nodes          []*daemon
	args           []string
	nats, postgres *cable
}

func newFarm(t testing.TB, size int, args ...string) *farm {
	database := must(url.Parse(pgtest.Database(t)))
	f := &farm{t: t, nats: newCable(t, testnats.Start(t)), postgres: newCable(t, database.Host)}
	database.Host = f.postgres.address
	f.args = append([]string{"--database", database.String(), "--nats", "nats://" + f.nats.address}, args...)
	for range size {
		f.add()
	}
	return f
}

// add starts a node and waits until it is ready. The first is thus the leader.
func (f *farm) add() *daemon {
	d := serve(f.t, append([]string{"--node-name", fmt.Sprint("node", len(f.nodes))}, f.args...)...)
	f.nodes = append(f.nodes, d)
	d.awaitReadiness(200)
	return d
}

func (d *daemon) awaitReadiness(want int) {
	d.t.Helper()
	eventually(d.t, fmt.Sprint("/readyz to answer ", want), func() bool {
		_, status := fetch("http://" + d.address("http") + "/readyz")
		return status == want
	})
}

// hostOf is the node on which a match is in play.
func (f *farm) hostOf(mid string) int {
	return slices.IndexFunc(f.nodes, func(d *daemon) bool {
		select {
		case <-d.exited:
			return false
		default:
		}
		out, _ := run(arenadCommand(f.t, "admin", "--data", d.data, "status", "--json"))
		return gjson.Get(out, `matches.#(id=="`+mid+`")`).Exists()
	})
}

// meet queues two bots, and returns once both are in their match.
func meet(a, b *bot) (mid string) {
	a.send("queue").await("queued")
	mid = b.send("queue").await("matchStart").Get("mid").Str
	a.await("matchStart")
	a.await("state")
	b.await("state")
	return mid
}

func (b *bot) awaitAck(want int64) {
	b.t.Helper()
	for state := b.await("state"); state.Get("ack").Int() != want; state = b.await("state") {
		if state.Get("ack").Int() > want {
			b.t.Fatalf("ack passed %d: %.120s", want, state.Raw)
		}
	}
}

func TestClusterIsOneArena(t *testing.T) {
	f := newFarm(t, 3, "--house-fill=off")
	ann := newUser(t, "ann")
	a := ann.play(f.nodes[1])
	twin := ann.play(f.nodes[0])
	b := newUser(t, "bob").play(f.nodes[2])
	for match := range int64(2) {
		mid := meet(a, b)
		for _, node := range f.nodes {
			eventually(t, "the fight to be seen from every node", func() bool {
				return node.get("/api/live/"+mid).Get("frame.ph").Str == "fight"
			})
		}
		for _, bot := range []*bot{a, b} {
			bot.send("input").awaitAck(match + 1)
		}
		b.send("leave").await("left")
		holds(t, a.await("matchEnd"), "result.youWon", "true", "result.rated", "true")
	}
	holds(t, f.nodes[0].get("/api/leaderboard"), "#.elo", "[1231,1169]")

	for _, bot := range []*bot{a, twin, b} {
		bot.send("joinLounge").await("joinedLounge")
	}
	a.send("chat", "message", "hello").await("notice")
	holds(t, twin.send("chat", "message", "again").await("error"), "code", `"chat_rate_limited"`)
	view := b.await("lounge")
	for !view.Get("chat.0").Exists() {
		view = b.await("lounge")
	}
	holds(t, view, "roster.#.elo", "[1231,1231]", "chat.0.message", `"hello"`)
	eventually(t, "one count of the lounge", func() bool {
		return f.nodes[2].get("/api/live").Get("lounge").Int() == 3
	})

	twin.send("leaveLounge").await("leftLounge")
	for view.Get("roster.#").Int() != 1 {
		view = b.await("lounge")
	}
	b.send("challenge", "targetId", view.Get("roster.0.id").Str)
	a.await("challengeState")
	holds(t, a.send("acceptChallenge").await("matchStart"), "role", `"b"`)
	f.nodes[0].admin("Banned", "ban", "bob")
	holds(t, b.await("error"), "code", `"access_blocked"`)
	holds(t, a.await("matchEnd"), "result.youWon", "true")
}

func TestClusterSeatsCrewriftBotsOfDifferentNodesTogether(t *testing.T) {
	f := newFarm(t, 2, "--house-fill=3s")
	keys := []string{newUser(t, "ann").apiKey(f.nodes[0]), newUser(t, "bob").apiKey(f.nodes[0])}
	lines := newUser(t, "cat").play(f.nodes[1])
	var playing sync.WaitGroup
	watch := func(url string) {
		socket, _, err := websocket.DefaultDialer.Dial(url, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { socket.Close() })
		playing.Go(func() {
			// Only a game under way has a task counter.
			for frame := []byte(nil); !strings.Contains(string(frame), "task counter"); {
				if _, frame, err = socket.ReadMessage(); err != nil {
					t.Errorf("%s: %v", url, err)
					return
				}
			}
		})
	}
	for i, key := range keys {
		watch("ws://" + f.nodes[i].address("http") + "/player?token=" + key)
	}
	start := lines.send("queue", "game", "crewrift").await("matchStart")
	host := f.hostOf(start.Get("mid").Str)
	join := start.Get("join.url").Str
	if host != 1 || !strings.Contains(join, f.nodes[1].address("http")) {
		t.Errorf("the match is on node %d, and joined at %s", host, join)
	}
	watch(strings.Replace(join, f.nodes[1].address("http"), f.nodes[0].address("http"), 1))
	playing.Wait()
	holds(t, f.nodes[1].get("/api/live?game=crewrift"), "matches", "1", "players", "3")
}

func TestClusterSeatsBotStrikesBotsOfDifferentNodesTogether(t *testing.T) {
	f := newFarm(t, 3, "--house-fill=off")
	strikers := make([]striker, 10)
	for i := range strikers {
		strikers[i] = strike(t, newUser(t, fmt.Sprint("striker", i)).invite(f.nodes[i%3]))
	}
	seats := map[int]bool{}
	for _, s := range strikers {
		seats[int(s.seated().Seat)] = true
	}
	if len(seats) != len(strikers) {
		t.Errorf("the seats taken are %v", seats)
	}
	if err := strikers[1].Say(wire.ScopeAll, "from afar"); err != nil {
		t.Fatal(err)
	}
	if strikers[2].until(func(o *sdk.Observation) bool { return o.ChatCount > 0 }) == nil {
		t.Error("the connection ended before the chat came")
	}
}

func TestClusterSurvivesTheLossOfAnyNode(t *testing.T) {
	f := newFarm(t, 3, "--house-fill=off", "--grace=sshfighter=6s")
	users := []user{newUser(t, "ann"), newUser(t, "bob")}
	waiter := newUser(t, "cat").play(f.nodes[2])
	waiter.send("queue", "opponents", "humans").await("queued")

	// The leader dies, with whatever it hosted or relayed.
	a := users[0].play(f.nodes[0])
	b := users[1].play(f.nodes[1])
	mid := meet(a, b)
	f.nodes[0].stop(syscall.SIGKILL)
	holds(t, b.await("matchEnd"), "result.rated", "false", "result.winner", "null")
	eventually(t, "the void to be stored", func() bool { return f.nodes[2].get("/api/matches").Get("0.id").Str == mid })
	eventually(t, "the waiter to be queued again", func() bool {
		return f.nodes[1].get("/api/live").Get("queued").Int() == 1
	})

	// A relay dies, and its player resumes through a third node.
	bots := []*bot{users[0].play(f.nodes[2]), b}
	mid = meet(bots[0], bots[1])
	spare := f.add()
	host := f.hostOf(mid)
	relayed := host - 1 // the bot that is not on the host
	f.nodes[3-host].stop(syscall.SIGKILL)
	back := users[relayed].play(spare)
	holds(t, back.send("resume", "mid", mid).await("matchStart"), "resumed", "true")
	back.send("input").awaitAck(1)
	bots[1-relayed].send("leave")
	holds(t, back.await("matchEnd"), "result.rated", "true", "result.youWon", "true")
	holds(t, spare.get("/api/leaderboard"), "#.matches", "[1,1]")
}

func TestClusterGoesOnLocallyWhileItsServicesAreAway(t *testing.T) {
	f := newFarm(t, 2, "--house-fill=off")
	a := newUser(t, "ann").play(f.nodes[1])
	b := newUser(t, "bob").play(f.nodes[1])
	c := newUser(t, "cat").play(f.nodes[0])
	d := newUser(t, "dan").play(f.nodes[1])
	local := meet(a, b)
	split := []*bot{c, d}
	splitID := meet(c, d)
	f.nats.plug(false)
	f.postgres.plug(false)
	// Neither node tells a result of that match until it can read what is stored.
	for _, b := range split {
		b.await("notice")
	}
	a.send("input").awaitAck(1)
	b.send("leave").await("left")
	holds(t, a.await("matchEnd"), "result.youWon", "true", "result.ratingPending", "true")

	f.nats.plug(true)
	f.postgres.plug(true)
	for _, b := range split {
		told := b.await("matchEnd")
		stored := f.nodes[0].get("/api/matches/" + splitID).Get("match.end_reason")
		holds(t, told, "result.winner", "null", "result.rated", "false", "result.endReason", stored.Raw)
	}
	for _, node := range f.nodes {
		node.awaitReadiness(200)
	}
	eventually(t, "both results", func() bool { return f.nodes[0].get("/api/stats").Get("matches").Int() == 2 })
	holds(t, f.nodes[0].get("/api/matches/"+local), "match.a_elo_after", "1216")
	holds(t, f.nodes[0].get("/api/leaderboard"), "#.matches", "[1,1]")
	meet(a, c)
}

func TestClusterNodeDrainsItsRelayedSeatsToo(t *testing.T) {
	f := newFarm(t, 2, "--house-fill=off", "--drain-timeout=1m")
	bots := []*bot{newUser(t, "ann").play(f.nodes[0]), newUser(t, "bob").play(f.nodes[1])}
	relay := 1 - f.hostOf(meet(bots[0], bots[1]))
	_ = f.nodes[relay].cmd.Process.Signal(syscall.SIGTERM)
	f.nodes[relay].awaitReadiness(503)
	bots[relay].send("input").awaitAck(1)
	bots[1-relay].send("leave")
	holds(t, bots[relay].await("matchEnd"), "result.rated", "true")
	<-f.nodes[relay].exited
}

func TestAnArenaMovesToPostgres(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	d := serve(t)
	_, a, b, mid := pair(t, d)
	b.send("leave")
	a.await("matchEnd")
	d.stop(syscall.SIGTERM)
	says(t, arenadCommand(t, "copy", "--data", d.data, "--database", database), true, "2 players")
	holds(t, serve(t, "--database", database).get("/api/matches/"+mid), "match.a_elo_after", "1216", "events_error", "")
}
