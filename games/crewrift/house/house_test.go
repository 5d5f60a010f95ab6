package house

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

const medium, hard, champion, ladderCooldown = 1, 2, 3, 500

func kestrel(t testing.TB) *shipmap.Map {
	m, err := shipmap.Load(shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

type testMatch struct {
	*rules.Game
	bots   []*Bot
	view   rules.View
	events map[string]int
	trick  *trick
}

// newTestMatch deals a game of house bots, at one level for the crew and another for the imposters.
func newTestMatch(
	t testing.TB, m *shipmap.Map, seed, crewLevel, imposterLevel int, change func(*rules.Config),
) *testMatch {
	config := rules.DefaultConfig()
	config.StartWaitTicks = 0
	config.RoleRevealTicks = 0
	config.MaxGames = 1
	config.TimeLimitDraws = true
	config.KillCooldownTicks = ladderCooldown
	if change != nil {
		change(&config)
	}
	g, err := rules.New(&config, m, int64(seed))
	if err != nil {
		t.Fatal(err)
	}
	tb := &testMatch{Game: g, events: map[string]int{}}
	for slot := range config.MinPlayers {
		g.Admit(slot, fmt.Sprint(slot))
	}
	g.Step()
	for _, p := range g.Players {
		level := map[rules.Role]int{rules.Crew: crewLevel, rules.Imposter: imposterLevel}[p.Role]
		tb.bots = append(tb.bots, New(level, int64(seed), p.Slot))
	}
	g.OnEvent = func(e rules.Event) { tb.events[strings.TrimSpace(e.Type+" "+e.Role.String())]++ }
	return tb
}

func (tb *testMatch) step() {
	for slot, bot := range tb.bots {
		if bot != nil && !bot.Waits(tb.Round, tb.Phase, tb.Tick) {
			tb.View(slot, &tb.view)
			held := bot.held
			buttons, say := bot.Act(&tb.view)
			if tb.trick != nil {
				buttons, say = tb.trick.play(bot, &tb.view, held, buttons, say)
				bot.held = buttons
			}
			tb.SetButtons(slot, buttons)
			tb.Say(slot, []byte(say))
		}
	}
	tb.Step()
}

func (tb *testMatch) finish() *testMatch {
	for !tb.Decided() {
		tb.step()
	}
	return tb
}

// series plays seeded games, and adds up their events.
func series(
	t testing.TB, m *shipmap.Map, games, crewLevel, imposterLevel int, change func(*rules.Config),
) map[string]int {
	total := map[string]int{}
	for seed := 1; seed <= games; seed++ {
		for event, count := range newTestMatch(t, m, seed, crewLevel, imposterLevel, change).finish().events {
			total[event] += count
		}
	}
	return total
}

func TestEachSideWinsAQuarterOf200Games(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 200 games")
	}
	events := series(t, kestrel(t), 200, medium, medium, nil)
	t.Log(events)
	if events["game_over crew"] < 50 || events["game_over imposter"] < 50 {
		t.Errorf("the crew won %d and the imposters %d", events["game_over crew"], events["game_over imposter"])
	}
	// A blind vote would hit an imposter about one time in three.
	if events["eject imposter"] <= events["eject crew"] {
		t.Errorf("votes ejected %d imposters and %d crew", events["eject imposter"], events["eject crew"])
	}
	if events["report"] < 200 || events["vent"] == 0 || events["chat"] < events["report"] ||
		events["idle"]+events["vote_timeout"] > 0 {
		t.Errorf("events %v", events)
	}
}

func TestChampionBeatsHardInBothRoles(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 300 games")
	}
	crewWins := func(crewLevel, imposterLevel int) int {
		return series(t, kestrel(t), 100, crewLevel, imposterLevel, nil)["game_over crew"]
	}
	equals, asCrew, asImposters := crewWins(hard, hard), crewWins(champion, hard), crewWins(hard, champion)
	if asCrew < equals+5 || asImposters > equals-5 {
		t.Errorf("of 100 games the crew wins %d among equals, %d as champions and %d against them",
			equals, asCrew, asImposters)
	}
}

// serpent is a map whose one corridor winds back and forth between walls one pixel thick, with a
// task at the end of every other stretch.
func serpent(t *testing.T, corridor int) *shipmap.Map {
	const width, stretches = 90, 7
	pitch := corridor + 1
	floor := []image.Rectangle{}
	rects := map[string][]image.Rectangle{"Bridge": {image.Rect(1, 1, 3, 2)}}
	for i := range stretches {
		top, turn := 1+i*pitch, 1+(1-i%2)*(width-corridor)
		floor = append(floor, image.Rect(1, top, 1+width, top+corridor),
			image.Rect(turn, top, turn+corridor, top+pitch))
		if i%2 == 0 {
			rects["task"] = append(rects["task"], image.Rect(40, top, 48, top+corridor))
		}
	}
	return crewtest.Draw(t, image.Pt(width+2, max(stretches*pitch+2, 40)), floor, rects)
}

func TestBotsFindTheirWayOnAnyMap(t *testing.T) {
	maps := map[string]func(*testing.T) *shipmap.Map{
		"kestrel":  func(t *testing.T) *shipmap.Map { return kestrel(t) },
		"croatoan": func(t *testing.T) *shipmap.Map { _, m := crewtest.Croatoan(t); return m },
	}
	for _, corridor := range []int{1, 2, 5, 13} {
		maps[fmt.Sprint("a corridor of ", corridor)] = func(t *testing.T) *shipmap.Map { return serpent(t, corridor) }
	}
	for name, load := range maps {
		t.Run(name, func(t *testing.T) {
			m := load(t)
			tb := newTestMatch(t, m, 1, medium, medium, func(c *rules.Config) {
				c.MinPlayers = 16
				c.TasksPerPlayer = len(m.Tasks)
				c.AutoImposterCount = false
				c.ImposterCount = 0
				c.ButtonCalls = 0
				c.KillCooldownTicks = restlessCooldown // with rests, one player's tasks outlast the game
				if testing.Short() {
					c.MinPlayers = 1
				}
			}).finish()
			if tb.Ending != rules.ByTasks {
				t.Errorf("%d tasks were left", tb.TasksLeft)
			}
		})
	}
}

// stage has slot 0 as a hard imposter with its kill ready, and only the slots in awake moving.
func stage(t *testing.T, awake ...int) *testMatch {
	tb := newTestMatch(t, kestrel(t), 1, 2, 2, func(c *rules.Config) {
		c.Slots = []rules.Slot{{Role: rules.Imposter}}
		c.AutoImposterCount = false
		c.ImposterCount = 1
	})
	for slot := range tb.bots {
		if !slices.Contains(awake, slot) {
			tb.bots[slot] = nil
		}
	}
	tb.Players[0].KillCooldown = 0
	return tb
}

// gather puts players side by side in the middle of a room far from home.
func (tb *testMatch) gather(slots ...int) {
	spot := tb.Map.Tasks[16].Spot
	for i, slot := range slots {
		tb.Players[slot].Pos, _ = tb.Map.Snap(spot.Add(image.Pt(14*i+14, -14)))
	}
}

func TestImposterKillsOnlyUnseen(t *testing.T) {
	for witnesses, present := range [][]int{{0, 1}, {0, 1, 2}} {
		tb := stage(t, 0)
		tb.gather(present...)
		for range 200 {
			tb.step()
		}
		if tb.events["kill"] != 1-witnesses {
			t.Errorf("%d kills with %d witnesses", tb.events["kill"], witnesses)
		}
	}
}

func TestWitnessReportsAccusesAndIsBelieved(t *testing.T) {
	tb := stage(t, 2, 3, 4, 5, 6, 7)
	tb.gather(0, 1, 2)
	tb.step()
	tb.SetButtons(0, rules.A)
	for tb.Phase != rules.VoteResult && tb.Tick < 10000 {
		tb.step()
	}
	m := tb.Meeting
	if m.Caller != 2 || m.BodySlot != 1 || !strings.HasPrefix(m.Chat[0].Text, "saw red kill in ") || m.Ejected != 0 {
		t.Errorf("meeting %+v", m)
	}
}

func TestSeeingAVentCallsAMeeting(t *testing.T) {
	tb := stage(t, 1)
	vent := tb.Map.Vents[5].Centre()
	tb.Players[0].Pos, tb.Players[1].Pos = vent, vent.Add(image.Pt(12, -12))
	tb.step()
	tb.SetButtons(0, rules.B)
	for len(tb.Meeting.Chat) == 0 && tb.Tick < 2000 {
		tb.step()
	}
	m := tb.Meeting
	if len(m.Chat) == 0 || m.BodySlot != rules.None || !strings.HasPrefix(m.Chat[0].Text, "red vented in ") {
		t.Errorf("meeting %+v", m)
	}
}

func TestWaitingBesideAWorkerClearsNobody(t *testing.T) {
	const imposter, worker, onlooker = 0, 1, 2
	tb := stage(t)
	spot := tb.Map.Tasks[tb.Players[worker].Tasks[0]].Spot
	tb.Players[worker].Pos, tb.Players[onlooker].Pos = spot, spot
	tb.Players[imposter].Pos = spot
	var witnesses [3]Witness
	for _, near := range []bool{true, false} {
		tb.SetButtons(worker, rules.A)
		for left := tb.TasksLeft; tb.TasksLeft == left; {
			tb.Step()
			for slot := range witnesses {
				tb.View(slot, &tb.view)
				witnesses[slot].Watch(&tb.view)
			}
		}
		if witnesses[worker].Of(imposter).WorkedAt > 0 || witnesses[onlooker].Of(imposter).WorkedAt > 0 {
			t.Fatal("the imposter is cleared")
		}
		if cleared := witnesses[onlooker].Of(worker).WorkedAt > 0; cleared == near {
			t.Errorf("the worker is cleared: %v, with the imposter at its station: %v", cleared, near)
		}
		spot = tb.Map.Tasks[tb.Players[worker].Tasks[1]].Spot
		tb.Players[worker].Pos, tb.Players[onlooker].Pos = spot, spot
	}
}

// BenchmarkTick is a tick of a game of eight house bots.
func BenchmarkTick(b *testing.B) {
	tb := newTestMatch(b, kestrel(b), 1, medium, medium, nil)
	for seed := 2; b.Loop(); tb.step() {
		tb.OnEvent = nil
		if tb.Decided() {
			tb = newTestMatch(b, tb.Map, seed, medium, medium, nil)
			seed = seed + 1
		}
	}
}
