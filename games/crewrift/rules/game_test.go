package rules_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// hall is one room, with home at (100, 100), and a closet behind a wall.
func hall(t testing.TB) *shipmap.Map {
	return crewtest.Draw(t, image.Pt(200, 200),
		[]image.Rectangle{image.Rect(40, 40, 160, 160), image.Rect(162, 40, 190, 160)},
		map[string][]image.Rectangle{
			"task":  {image.Rect(120, 90, 140, 110), image.Rect(60, 90, 80, 110), image.Rect(90, 60, 110, 80)},
			"vent1": {image.Rect(90, 120, 104, 134), image.Rect(170, 50, 184, 64)},
		})
}

// lobby is a table without waiting screens. Unless the options fix others, slot 0 is an imposter.
func lobby(t testing.TB, m *shipmap.Map, options string) *rules.Game {
	t.Helper()
	file := read(t,
		`{"startWaitTicks": 0, "roleRevealTicks": 0, "tasksPerPlayer": 2, "maxGames": 1, "killCooldownTicks": 1,
		"minPlayers": 6, "imposterCount": 1, "slots": [{"role": "imposter"}]`+options+`}`)
	g, err := rules.New(&file.Config, m, 7)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func start(g *rules.Game, slots ...int) *rules.Game {
	for slot := len(slots); slot < g.Config.MinPlayers; slot++ {
		slots = append(slots, slot)
	}
	for _, slot := range slots {
		g.Admit(slot, fmt.Sprint("p", slot))
	}
	g.Step()
	return g
}

func playing(t *testing.T, options string) *rules.Game { return start(lobby(t, hall(t), options)) }

func steps(g *rules.Game, count int) {
	for range count {
		g.Step()
	}
}

func tap(g *rules.Game, slot int, button rules.Buttons) {
	g.SetButtons(slot, button)
	g.SetButtons(slot, 0)
	g.Step()
}

func voting(t *testing.T, options string) *rules.Game {
	g := playing(t, options)
	g.Player(1).Pos = g.Map.Home
	tap(g, 1, rules.A)
	steps(g, rules.MeetingCallTicks)
	return g
}

func vote(g *rules.Game, slot, index int) {
	for g.Meeting.Cursors[g.Index(slot)] != index {
		tap(g, slot, rules.Right)
	}
	tap(g, slot, rules.A)
}

func TestTheSeedAloneFixesTheDeal(t *testing.T) {
	const open = `, "slots": []`
	if a, b := playing(t, open), start(lobby(t, hall(t), open), 3, 5, 0, 2, 1, 4); a.Hash() != b.Hash() {
		t.Error("the order of joining changed the game")
	}
}

func TestHomesOfEightSlots(t *testing.T) {
	var homes []image.Point
	for _, p := range playing(t, `, "minPlayers": 8`).Players {
		homes = append(homes, p.Home.Sub(image.Pt(100, 100)))
	}
	want := []image.Point{{28, 0}, {19, 19}, {0, 28}, {-19, 19}, {-28, 0}, {-19, -19}, {0, -28}, {19, -19}}
	if !slices.Equal(homes, want) {
		t.Errorf("got %v", homes)
	}
}

func TestImposterCounts(t *testing.T) {
	for players, want := range map[int]int{1: 0, 4: 0, 5: 1, 8: 2, 16: 6} {
		g := playing(t, fmt.Sprintf(`, "slots": [], "autoImposterCount": true, "minPlayers": %d`, players))
		if got := players - g.TasksLeft/2; got != want {
			t.Errorf("%d players have %d imposters, want %d", players, got, want)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	for options, winner := range map[string]rules.Role{"": rules.Crew, `, "timeLimitDraws": true`: rules.NoRole} {
		g := playing(t, `, "maxTicks": 10`+options)
		steps(g, 10)
		paid := g.Standing(1).Reward == 100
		if g.Ending != rules.ByTime || g.Winner != winner || paid != (winner == rules.Crew) {
			t.Errorf("%q: %v won by %q, and the crew got %d", options, g.Winner, g.Ending, g.Standing(1).Reward)
		}
	}
}

func TestTimingOutForfeitsInsteadOfVoiding(t *testing.T) {
	g := playing(t, `, "disconnectTimeoutTicks": 10, "maxTicks": 50`)
	g.Drop(2)
	g.Drop(3)
	steps(g, 9)
	g.Resume(3)
	if !g.Expecting() {
		t.Error("slot 2 is not expected back")
	}
	steps(g, 41)
	r := g.Results()
	if g.Ending != rules.ByTime || !slices.Equal(r.Scores, []int{0, 1, 0, 1, 1, 1}) ||
		!slices.Equal(r.DisconnectTimeouts, []int{0, 0, 1, 0, 0, 0}) || g.Standing(2).Reward != -100 {
		t.Errorf("%q: %+v", g.Ending, r)
	}

	g = playing(t, `, "disconnectTimeoutTicks": 10, "disconnectDraws": true`)
	g.Drop(2)
	steps(g, 10)
	if g.Ending != rules.ByDisconnected || g.Winner != rules.NoRole {
		t.Errorf("with disconnectDraws, %v won by %q", g.Winner, g.Ending)
	}
}

func TestASlotThatNeverArrivesIsMarked(t *testing.T) {
	g := lobby(t, hall(t), `, "minPlayers": 2, "closedRoster": true, "tokens": ["a", "b"], "connectTimeoutTicks": 5`)
	g.Admit(1, "Player2")
	steps(g, 5)
	r := g.Results()
	if g.Ending != rules.ByNoShow || !slices.Equal(r.ConnectTimeouts, []int{1, 0}) || r.Names[0] != "Player1" {
		t.Errorf("%q: %+v", g.Ending, r)
	}
}

func TestLeavingDuringTheCountdownStopsIt(t *testing.T) {
	g := playing(t, `, "startWaitTicks": 5`)
	g.Drop(4)
	steps(g, 50)
	if g.Phase != rules.Lobby {
		t.Errorf("phase %v", g.Phase)
	}
}

func TestRemovingAPlayerMovesNoVote(t *testing.T) {
	g := voting(t, "")
	vote(g, 1, 2)
	vote(g, 3, 4)
	g.Remove(2)
	want := []int{rules.None, rules.None, g.Index(4), rules.None, rules.None}
	if !slices.Equal(g.Meeting.Votes, want) || g.TasksLeft != 8 {
		t.Errorf("votes %v, want %v; %d tasks left", g.Meeting.Votes, want, g.TasksLeft)
	}
	g.Remove(0)
	if g.Winner != rules.Crew {
		t.Error("the game goes on without an imposter")
	}
}

func TestChatIsCleanedAndLimited(t *testing.T) {
	g := voting(t, `, "messageCooldownTicks": 3`)
	var accepted []bool
	for _, text := range []string{"\x00\n", " é" + strings.Repeat("a", 400), "soon", "soon", "later"} {
		accepted = append(accepted, g.Say(1, []byte(text)))
		g.Step()
	}
	if !slices.Equal(accepted, []bool{false, true, false, false, true}) ||
		g.Meeting.Chat[0].Text != strings.Repeat("a", 320) {
		t.Errorf("accepted %v: %v", accepted, g.Meeting.Chat)
	}
}

func TestAViewHoldsOnlyWhatItsReaderMayKnow(t *testing.T) {
	a := playing(t, "")
	b := playing(t, `, "slots": [{"role": "crew"}, {"role": "crew"}, {"role": "imposter"}]`)
	b.Player(1).Tasks = a.Player(1).Tasks
	for _, g := range []*rules.Game{a, b} {
		for i, slot := range []int{2, 3} {
			g.Player(slot).Pos = image.Pt(165, 100+i) // in the closet
		}
	}
	a.Step()
	tap(b, 2, rules.A)
	for viewer, differs := range map[int]bool{1: false, games.Public: false, 3: true, games.AllSeeing: true} {
		var viewA, viewB rules.View
		a.View(viewer, &viewA)
		b.View(viewer, &viewB)
		viewB.Map = viewA.Map
		if len(b.Bodies) != 1 || reflect.DeepEqual(viewA, viewB) == differs {
			t.Errorf("viewer %d:\n%+v\n%+v", viewer, viewA, viewB)
		}
	}
}

// TestAnyInputsKeepTheGameSound mixes buttons with every kind of coming and going, for 1 to 16 seats.
func TestAnyInputsKeepTheGameSound(t *testing.T) {
	m := hall(t)
	ticks := 1000
	if testing.Short() {
		ticks = 100
	}
	testenv.Seed(t)
	rapid.Check(t, func(rt *rapid.T) {
		players := rapid.IntRange(1, rules.MaxSeats).Draw(rt, "players")
		g := start(lobby(t, m, fmt.Sprintf(`, "minPlayers": %d, "maxGames": 0, "gameOverTicks": 2, "voteTimerTicks": 60,
			"voteResultTicks": 2, "taskCompleteTicks": 2, "disconnectTimeoutTicks": 90`, players)))
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		var view rules.View
		for range ticks {
			slot := random.IntN(players)
			if event := random.IntN(150); event < 4 {
				[]func(int){g.Drop, g.Resume, g.Remove, g.Forfeit}[event](slot)
			}
			g.Admit(slot, fmt.Sprint("p", slot))
			g.SetButtons(slot, rules.Buttons(random.Uint32()))
			g.Step()
			g.View(slot, &view)
			left := 0
			for i, p := range g.Players {
				left += len(slices.DeleteFunc(slices.Clone(p.Tasks), func(task int) bool {
					return g.TaskDone(i, task)
				}))
				if p.Alive && !m.Floor.At(p.Pos.X, p.Pos.Y) || !m.Floor.Inside(p.Pos.X, p.Pos.Y) {
					rt.Fatalf("%+v is off the floor", p)
				}
			}
			if left != g.TasksLeft || g.Clone().Hash() != g.Hash() {
				rt.Fatalf("%d tasks are left, but the counter says %d", left, g.TasksLeft)
			}
		}
	})
}
