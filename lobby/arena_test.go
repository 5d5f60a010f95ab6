package lobby

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// arena is a lobby on a real database, under a simulated clock.
type arena struct {
	*Lobby
	t   *testing.T
	dir string
}

// variant is tug under another name, with its Info changed.
type variant struct {
	games.Game
	info games.Info
}

func (v *variant) Info() *games.Info { return &v.info }

func newVariant(name string, teamSize int, wire games.Wire) games.Game {
	game, _ := tug.Settings{TeamSize: teamSize}.Open()
	v := &variant{game, *game.Info()}
	v.info.Name, v.info.Wire = name, wire
	return v
}

func inArena(t *testing.T, houseFill Delay, test func(*testing.T, *arena)) {
	inArenaWith(t, func(config *Config) { config.HouseFill = houseFill }, test)
}

func inArenaWith(t *testing.T, change func(*Config), test func(*testing.T, *arena)) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		db, err := store.Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		rules := rating.Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}
		config := Config{
			Settings: Settings{MaxPlayerSessions: 16, Rating: rules},
			Games:    games.Catalog{newVariant("tug", 1, games.Lines), newVariant("teams", 3, games.WebSocket)},
			Store:    db, Log: zap.NewNop(),
		}
		change(&config)
		l, err := New(t.Context(), config)
		if err != nil {
			t.Fatal(err)
		}
		defer wait(time.Second) // for the clock to notice that it has no matches
		defer func() {
			if !l.stopping() {
				l.Close()
			}
		}()
		synctest.Wait() // or the workers' first rounds would race with the test
		test(t, &arena{l, t, dir})
	})
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// client is a session that remembers what it is told.
type client struct {
	*Session
	t    *testing.T
	wire games.Wire

	mu     sync.Mutex
	events []Event
	frames atomic.Int64
}

func (a *arena) connect(name string, bot bool, wire games.Wire) *client {
	player, err := a.config.Store.SignIn(a.t.Context(), "key of "+name, name, bot)
	if err != nil {
		a.t.Fatal(err)
	}
	return a.connectAs(player, wire)
}

func (a *arena) connectAs(player store.Player, wire games.Wire) *client {
	c := &client{t: a.t, wire: wire}
	var err error
	c.Session, err = a.Connect(player, share.Client{}, c)
	if err != nil {
		a.t.Fatal(err)
	}
	return c
}

func (a *arena) bot(name string) *client { return a.connect(name, true, games.Lines) }

func (c *client) Notify(event Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events = append(c.events, event)
}

func (c *client) Carry(game *games.Info) (match.Sink, string) {
	if game.Wire != c.wire {
		return nil, ""
	}
	return c, ""
}

func (c *client) Ready() bool { return true }
func (c *client) Flush()      {}
func (c *client) Send([]byte) { c.frames.Add(1) }

func (c *client) must(err error) *client {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%s: %v", c.Player.Handle, err)
	}
	return c
}

func (c *client) queue(ticket Ticket) *client {
	c.t.Helper()
	return c.must(c.Queue(ticket))
}

func (c *client) lounge() *client {
	c.t.Helper()
	return c.must(c.JoinLounge(Ticket{}))
}

// take removes and returns the client's oldest event of one type.
func take[E Event](c *client) (event E, ok bool) {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, e := range c.events {
		event, ok = e.(E)
		if ok {
			c.events = slices.Delete(c.events, i, i+1)
			break
		}
	}
	return event, ok
}

func expect[E Event](c *client) E {
	c.t.Helper()
	event, ok := take[E](c)
	if !ok {
		c.t.Fatalf("%s was sent no %T, but %+v", c.Player.Handle, event, c.events)
	}
	return event
}

func expectNo[E Event](c *client) {
	c.t.Helper()
	if event, ok := take[E](c); ok {
		c.t.Fatalf("%s was sent %+v", c.Player.Handle, event)
	}
}

// table is the names in the match that the client has just been given.
func (c *client) table() string {
	c.t.Helper()
	var names []string
	for _, seat := range expect[MatchStart](c).Match.Seats {
		names = append(names, seat.Name)
	}
	return fmt.Sprint(names)
}

func (c *client) expectTable(want string) {
	c.t.Helper()
	if got := c.table(); got != want {
		c.t.Fatalf("%s sits at %s, want %s", c.Player.Handle, got, want)
	}
}

func (c *client) expectNotice(want Notice) {
	c.t.Helper()
	for expect[Notice](c) != want {
	}
}

// result is the client's own seat in the match that has just ended.
func (c *client) result() store.Seat {
	c.t.Helper()
	end := expect[MatchEnd](c)
	return end.Match.Seats[end.Seat]
}
