package screens

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/internal/testkit/vt"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/sshd"
)

const (
	enter, esc, tab, ctrlC      = "\r", "\x1b", "\t", "\x03"
	up, down, rightKey, leftKey = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	rightReleased, focusLost    = "\x1b[1;1:3C", "\x1b[O"
	countdown                   = 3 * time.Second
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// arena is a server on a real lobby and database, under a simulated clock.
type arena struct {
	*terminal.Server
	frames  *frameCache
	t       *testing.T
	errors  *observer.ObservedLogs
	people  []*person
	stopped bool
}

func inArena(t *testing.T, test func(*testing.T, *arena)) {
	synctest.Test(t, func(t *testing.T) {
		db := must(store.Open(t.Context(), t.TempDir()))
		defer db.Close()
		core, logged := observer.New(zap.ErrorLevel)
		l := must(lobby.New(t.Context(), lobby.Config{
			Settings: lobby.Settings{
				HouseFill:         lobby.Never,
				MaxPlayerSessions: 4,
				Rating:            rating.Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400},
			},
			Games: games.Catalog{must(sshfighter.Settings{}.Open()), must(crewrift.Settings{}.Open())},
			Store: db, Log: zap.New(core),
		}))
		frames := new(frameCache)
		a := &arena{t: t, errors: logged, frames: frames, Server: &terminal.Server{
			Game:   newGame(frames),
			Limits: terminal.NewLimits(terminal.Settings{MaxTerminals: 8}, nil),
			Signup: must(signup.New(signup.Settings{MaxAddressPlayers: 1}, db, nil)),
			Lobby:  l, Store: db, Log: zap.New(core), Site: "http://arena.test",
		}}
		defer func() {
			a.stop()
			for _, p := range a.people {
				p.Abort()
			}
			wait(time.Second)
			for _, entry := range logged.All() {
				t.Errorf("logged: %s %v", entry.Message, entry.ContextMap())
			}
		}()
		test(t, a)
	})
}

func (a *arena) stop() {
	if !a.stopped {
		a.stopped = true
		a.Lobby.Close()
		wait(2 * time.Second)
	}
}

func wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// person is somebody at a terminal, and the server's connection to it.
type person struct {
	t      *testing.T
	screen *vt.Screen
	keys   *io.PipeWriter
	input  *io.PipeReader
	sizes  chan sshd.Size
	status chan int

	stalled atomic.Bool // it has stopped reading
	aborted atomic.Bool
}

func (p *person) Read(b []byte) (int, error) { return p.input.Read(b) }

func (p *person) Write(b []byte) (int, error) {
	for p.stalled.Load() && !p.aborted.Load() {
		time.Sleep(50 * time.Millisecond)
	}
	if p.aborted.Load() {
		return 0, sshd.ErrLost
	}
	return p.screen.Write(b)
}

func (p *person) Abort() {
	p.aborted.Store(true)
	p.input.CloseWithError(errors.New("cut"))
}

// connect opens an 80 x 24 terminal. Without a name it is a guest's.
func (a *arena) connect(name string, options ...func(*vt.Screen)) *person {
	p := &person{t: a.t, screen: vt.New(80, 24), sizes: make(chan sshd.Size, 1), status: make(chan int, 1)}
	p.input, p.keys = io.Pipe()
	p.screen.Keyboard = p.keys
	for _, option := range options {
		option(p.screen)
	}
	p.sizes <- sshd.Size{Width: 80, Height: 24}
	a.people = append(a.people, p)
	go func() {
		p.status <- a.ServeTerminal(tty.Open(p, &sshd.Terminal{Name: "xterm-256color", Sizes: p.sizes}),
			signup.Visitor{Remote: "127.0.0.1:1", Fingerprint: name}, name)
	}()
	wait(100 * time.Millisecond)
	return p
}

func kitty(s *vt.Screen) { s.Kitty = true }

// atMenu connects a newcomer who keeps the suggested handle.
func (a *arena) atMenu(name string, options ...func(*vt.Screen)) *person {
	a.t.Helper()
	return a.connect(name, options...).Press(enter, enter).sees("QUICK MATCH", name)
}

func (p *person) Press(keys ...string) *person {
	for _, key := range keys {
		_, _ = io.WriteString(p.keys, key)
		wait(70 * time.Millisecond)
	}
	return p
}

// choose picks an entry of the main menu.
func (p *person) choose(name string) *person {
	p.t.Helper()
	about := map[string]string{
		"Quick Match": "Play the next opponent", "Lounge": "Chat and challenge",
		"Practice": "Try moves on a dummy",
		"Watch":    "Live matches and replays", "Leaderboard": "The best at each game",
		"Settings": "Keys, colours and view",
		"Help":     "How to play", "Quit": "Back to your shell",
	}
	for range about {
		if p.shows(about[name]) {
			return p.Press(enter)
		}
		p.Press(down)
	}
	p.t.Fatalf("no %s in\n%s", name, p.screen)
	return p
}

func (p *person) resize(width, height int) *person {
	p.screen.Resize(width, height)
	p.sizes <- sshd.Size{Width: width, Height: height}
	wait(100 * time.Millisecond)
	return p
}

func (p *person) shows(text string) bool { return strings.Contains(p.screen.String(), text) }

func (p *person) sees(texts ...string) *person {
	p.t.Helper()
	for _, text := range texts {
		if !p.shows(text) {
			p.t.Fatalf("no %q in\n%s", text, p.screen)
		}
	}
	return p
}

// isBackInTheShell checks that the visit has ended and left the terminal as it was.
func (p *person) isBackInTheShell(status int, words string) {
	p.t.Helper()
	if got := <-p.status; got != status || len(p.screen.Modes()) > 0 {
		p.t.Errorf("status %d, with the modes %v left on", got, p.screen.Modes())
	}
	p.sees(words)
}

// duel starts a quick match, with the first in seat a, and waits out its countdown.
func (a *arena) duel(first, second *person) {
	a.t.Helper()
	first.choose("Quick Match").Press(enter)
	second.choose("Quick Match").Press(enter).sees("YOU")
	wait(countdown)
}

// fighter is one side of the only match in play.
func (a *arena) fighter(side int) rules.Fighter {
	var b snapshot
	b.follow(a.Lobby.Live("")[0].Run)
	return b.fight.Fighters[side]
}
