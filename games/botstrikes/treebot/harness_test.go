package treebot_test

import (
	"fmt"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var n = treetest.N

// yard is a walled square with a wall across part of it. Attackers start at the origin, facing the
// defenders' spawn along +x. Two ways lead round the wall to the point behind.
const yard = `bsm 1
material stone #888888
box -21,-1,-21 21,0,21 stone
box -21,0,-21 21,4,-20 stone
box -21,0,20 21,4,21 stone
box -21,0,-20 -20,4,20 stone
box 20,0,-20 21,4,20 stone
box -16,0,5 14,4,6 stone
site a -10,0,-10 -4,3,-4
supply attack 0,0,0 2
spawn attack 0,0,0 0
spawn defend 10,0,0 180
point behind 0,0,10 90
point corner -15,0,-15 45
area east 5,0,-20 20,4,20
`

func loadYard(t testing.TB) *maps.Map {
	m, err := maps.Open(games.NewMap("yard", []byte(yard)))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compile(t testing.TB, root string, files ...string) *tree.Tree {
	t.Helper()
	compiled, _, diagnostics := treebot.Library().Compile(treetest.Bundle(root, files...), "tree.kv3")
	if compiled == nil {
		t.Fatal(diagnostics)
	}
	return compiled
}

// scene is a match of the real rules on the yard. Seat 0 attacks, seat 1 defends and seat 2, if
// there is one, attacks too.
type scene struct {
	t          testing.TB
	world      *sim.World
	matchState *treebot.MatchState
	trees      []*tree.Tree
	bots       []*treebot.Bot
	views      []wire.Snapshot
	orders     []orders
	read       []uint32
	said       []string
	logged     []string
}

type setup struct {
	rounds, ffa, rated, sandbox bool
	skill                       int
	config                      string
}

// idle is a tree that does nothing.
var idle = n("selector")

func play(t testing.TB, roots ...string) *scene { return setup{}.play(t, roots...) }

func (c setup) play(t testing.TB, roots ...string) *scene {
	t.Helper()
	m := loadYard(t)
	config := sim.Config{Level: m.Level, Seed: 1, Sites: m.Sites, Start: sim.OnTime, WarmupTicks: 1}
	if c.rounds {
		config.RoundsToWin = 8
	}
	if len(roots) == 1 {
		roots = append(roots, idle)
	}
	for seat := range roots {
		config.Seats = append(config.Seats, sim.SeatConfig{Team: wire.Team1 + wire.Team(seat%2)})
		if c.ffa {
			config.Seats[seat].Team = wire.NoTeam
		}
	}
	s := &scene{
		t: t, world: sim.New(config), views: make([]wire.Snapshot, len(roots)), orders: make([]orders,
			len(roots)), read: make([]uint32, len(roots)),
		matchState: treebot.NewMatchState(treebot.Rules{Seed: 1, Map: m, Sites: m.Sites, Sandbox: c.sandbox}),
	}
	compiled := map[string]*tree.Tree{}
	for seat, root := range roots {
		if compiled[root] == nil {
			compiled[root] = compile(t, root, "config.kv3", "{ default = { "+c.config+" } }")
		}
		s.trees = append(s.trees, compiled[root])
		bot, err := s.matchState.NewBot(seat, config.Seats[seat].Team, treebot.Options{
			Tree: func() *tree.Tree { return s.trees[seat] }, Skill: c.skill, Rated: c.rated,
			Log: func(_ tree.Severity, message string) { s.logged = append(s.logged, message) },
		})
		if err != nil {
			t.Fatal(err)
		}
		s.bots = append(s.bots, bot)
		s.world.Connect(seat)
	}
	// The bots start once the round is live, and there is a past for them to perceive.
	for s.world.Tick() < 12 || c.rounds && s.world.Round().Phase != wire.PhaseLive {
		s.world.Step()
	}
	return s
}

type orders struct {
	Cmd    wire.UserCmd
	Say    []byte
	Cheats sim.Cheats
}

func (s *scene) step(ticks int) *scene {
	for range ticks {
		for seat, bot := range s.bots {
			view := &s.views[seat]
			s.world.View(seat, view)
			s.read[seat] = s.world.ViewEvents(seat, s.read[seat], 1, view) + uint32(view.EventCount)
			var orders orders
			orders.Say = bot.Think(view, &orders.Cmd, &orders.Cheats)
			orders.Cmd.Sequence, orders.Cmd.ViewTick = s.world.NextSequence(seat), uint16(s.world.Tick())
			s.world.Command(seat, &orders.Cmd)
			s.world.Cheat(seat, orders.Cheats)
			s.orders[seat] = orders
			if len(orders.Say) > 0 {
				s.said = append(s.said, string(orders.Say))
			}
		}
		s.world.Step()
	}
	return s
}

// until steps until something holds, and returns how many ticks that took.
func (s *scene) until(what string, seconds int, holds func() bool) int {
	s.t.Helper()
	for tick := 1; tick <= seconds*wire.TickRate; tick++ {
		s.step(1)
		if holds() {
			return tick
		}
	}
	s.t.Fatalf("not within %d s: %s; the bot is at %v with %v", seconds, what, s.own().Position, s.bots[0].Insight())
	return 0
}

func (s *scene) place(seat int, x, z float32) *scene {
	s.world.Cheat(seat, sim.Cheats{Teleport: true, To: geom.Vec{X: x, Z: z}})
	for range 12 {
		s.world.Step()
	}
	return s
}

func (s *scene) own() *wire.Player { return &s.views[0].Player }

func (s *scene) key(name string) string { return s.keyOf(0, name) }

func (s *scene) keyOf(seat int, name string) string {
	if agent := s.bots[seat].Agent(); agent != nil {
		return agent.Blackboard()[name]
	}
	return ""
}

// point is the position that a key of seat 0 holds.
func (s *scene) point(name string) geom.Vec {
	s.t.Helper()
	var kind string
	var p tree.Vec
	if _, err := fmt.Sscanf(s.key(name), "[%s at %g %g %g", &kind, &p.X, &p.Y, &p.Z); err != nil {
		s.t.Fatalf("%s is %q: %v", name, s.key(name), err)
	}
	return treebot.FromTree(p)
}

func (s *scene) expect(name, want string) {
	s.t.Helper()
	if got := s.key(name); got != want {
		s.t.Fatalf("%s is %q, want %q", name, got, want)
	}
}

// mark sets the key Done.
var mark = n(`action_set_value_float key = "'Done'" value = 1`)

func (s *scene) done() bool { return s.key("Done") != "" }

// once runs nodes in order, sets Done if all succeed, and then rests.
func once(nodes ...string) string {
	return n("decorator_run_once", n("sequencer", append(nodes, mark)...))
}

func forever(node string) string { return n("decorator_repeat", node) }

func sense(keys string, child ...string) string {
	return n("decorator_sensor output = Out "+keys, child...)
}

const enemies = "entity_type_filter = PLAYERS team_filter = ENEMY"

// shooter stands and fights.
var shooter = sense(enemies, n("condition_is_empty input = Out negated = 1", n("parallel",
	forever(n("action_aim input = Out ready = Ready")),
	forever(n("action_attack input = Out ready = Ready output = Firing")))))

// sprayer fires straight ahead.
var sprayer = forever(n("action_pull_trigger"))
