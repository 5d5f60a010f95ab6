package lobby

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// scripted is a tug whose programs are any text but "bad", and pull like the hard house bot. Each of
// their ticks takes a millisecond.
type scripted struct {
	games.Game
	refuseAll atomic.Bool
	stepping  atomic.Bool
	worked    atomic.Int64 // milliseconds
}

type script string

func (s script) String() string { return string(s) }

func (g *scripted) Compile(bundle []byte, _ []string) (games.Program, []string, error) {
	if string(bundle) == "bad" || g.refuseAll.Load() {
		return nil, nil, errors.New("it is bad")
	}
	return script(bundle), nil, nil
}

func (g *scripted) NewMatch(setup games.Setup) (games.Match, error) {
	m, err := g.Game.NewMatch(setup)
	return scriptedMatch{m, g}, err
}

type scriptedMatch struct {
	games.Match
	game *scripted
}

func (m scriptedMatch) NewBot(seat int, spec games.BotSpec) (games.Bot, error) {
	if !spec.Rated {
		return nil, errors.New("a ladder bot is not held to the rated limits")
	}
	if spec.Program != nil {
		spec.Level = 1
	}
	return m.Match.NewBot(seat, spec)
}

func (m scriptedMatch) Step() {
	m.game.stepping.Store(true)
	time.Sleep(time.Millisecond)
	m.game.stepping.Store(false)
	m.game.worked.Add(1)
	m.Match.Step()
}

func withPrograms(t *testing.T, settings ProgramSettings, test func(*testing.T, *arena, *scripted)) {
	game := &scripted{Game: newVariant("teams", 2, games.WebSocket)}
	inArenaWith(t, func(config *Config) {
		config.Programs = settings
		config.Games = games.Catalog{game}
	},
		func(t *testing.T, a *arena) { test(t, a, game) })
}

func (a *arena) submit(game games.Programmable, name, text string) (store.Player, error) {
	player, err := a.config.Store.SignIn(a.t.Context(), "key of "+name, name, false)
	if err != nil {
		a.t.Fatal(err)
	}
	_, err = a.Submit(a.t.Context(), player, game, store.Upload{Bundle: []byte(text)})
	return player, err
}

func (a *arena) expectMatches(player store.Player, want int) {
	a.t.Helper()
	standing, err := a.config.Store.Standing(a.t.Context(), store.Entry{PlayerID: player.ID, Game: "teams"})
	if err != nil || standing.Matches != want || standing.Proven != want {
		a.t.Fatalf("%s has %+v (%v), want %d rated matches", player.Handle, standing, err, want)
	}
}

func TestAStoredProgramPlaysWhileItsAuthorIsAway(t *testing.T) {
	withPrograms(t, ProgramSettings{CPU: 1, Rest: 5 * time.Minute, Max: 9},
		func(t *testing.T, a *arena, game *scripted) {
			author := a.bot("ada")
			ada, _ := a.submit(game, "ada", "pull")
			wait(time.Minute)
			a.expectMatches(ada, 0)

			author.Close(false)
			wait(time.Minute)
			a.expectMatches(ada, placementMatches)
			wait(5 * time.Minute)
			a.expectMatches(ada, placementMatches+1)

			if err := a.config.Store.WithdrawProgram(t.Context(), ada.ID, "teams"); err != nil {
				t.Fatal(err)
			}
			wait(10 * time.Minute)
			a.expectMatches(ada, placementMatches+1)
		})
}

func TestStoredProgramsKeepToTheirShareAndAllGetMatches(t *testing.T) {
	withPrograms(t, ProgramSettings{CPU: 0.2, Max: 9}, func(t *testing.T, a *arena, game *scripted) {
		var authors []store.Player
		for i := range 7 {
			author, _ := a.submit(game, fmt.Sprint("bot", i), "pull")
			authors = append(authors, author)
		}
		wait(programPoll + 30*time.Second)
		if worked := game.worked.Load(); worked < 5900 || worked > 6010 {
			t.Errorf("they worked for %d ms of 30 s", worked)
		}
		for _, author := range authors {
			standing, _ := a.config.Store.Standing(t.Context(), store.Entry{PlayerID: author.ID, Game: "teams"})
			if standing.Matches == 0 {
				t.Errorf("%s never played", author.Handle)
			}
		}
		// The simulated clock stands still while Close waits for a tick's lock, so close in a pause.
		for game.stepping.Load() {
			wait(time.Millisecond)
		}
		a.Close()
	})
}

func TestARefusedProgramLeavesTheLastOne(t *testing.T) {
	withPrograms(t, ProgramSettings{CPU: 1, Rest: time.Hour, Max: 1}, func(t *testing.T, a *arena, game *scripted) {
		ada, _ := a.submit(game, "ada", "first")
		if _, err := a.submit(game, "ada", "second"); err != nil {
			t.Fatal(err)
		}
		if _, err := a.submit(game, "ada", "bad"); !errors.Is(err, store.Refusal("it is bad")) {
			t.Error(err)
		}
		if _, err := a.submit(game, "bob", "pull"); !errors.Is(err, store.ErrProgramsFull) {
			t.Error(err)
		}
		game.refuseAll.Store(true) // as after an upgrade
		wait(time.Minute)
		stored, err := a.config.Store.Program(t.Context(), ada.ID, "teams")
		if err != nil || stored.Title != "second" || !strings.Contains(stored.Problem, "bad") {
			t.Errorf("%+v, %v", stored, err)
		}
		a.expectMatches(ada, 0)
	})
}

func TestAnArenaWithNoShareTakesNoPrograms(t *testing.T) {
	withPrograms(t, ProgramSettings{Max: 9}, func(t *testing.T, a *arena, game *scripted) {
		if _, err := a.submit(game, "ada", "pull"); !errors.Is(err, ErrNoPrograms) {
			t.Error(err)
		}
	})
}
