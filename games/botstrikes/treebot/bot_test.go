package treebot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestEveryNodeTypeHasATest(t *testing.T) {
	own, _ := filepath.Glob("*_test.go")
	engine, _ := filepath.Glob("../tree/*_test.go")
	var tests strings.Builder
	for _, name := range append(own, engine...) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		tests.Write(text)
	}
	nodes := treebot.Library().Nodes
	for _, def := range nodes {
		if !strings.Contains(tests.String(), def.Name) {
			t.Errorf("no test uses %s", def.Name)
		}
	}
	if len(nodes) != 96 {
		t.Errorf("%d node types", len(nodes))
	}
}

func TestTheReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs/reference/behavior-tree-nodes.md"))
	if err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != treebot.Reference() {
		t.Errorf("run: go run ./cmd/arenad tree reference > docs/reference/behavior-tree-nodes.md (%v)", err)
	}
}

func TestWhoSharesStateAndHowSoon(t *testing.T) {
	root := n("selector", n("condition_is_empty input = Flag global = 1 negated = 1", mark),
		n("condition_distance_less input = corner distance_threshold_min = 50",
			n(`action_set_global_flag name = "'Flag'"`)))
	for name, c := range map[string]struct {
		setup
		owner string
		ticks int // 0 for never
	}{
		"unrated":       {setup{}, "other", 1},
		"rated":         {setup{rated: true}, "", 11},
		"another owner": {setup{rated: true}, "other", 0},
		"free-for-all":  {setup{ffa: true}, "", 0},
	} {
		s := c.play(t, root, root, root).place(0, -15, -15)
		s.bots[2], _ = s.matchState.NewBot(2, map[bool]wire.Team{false: wire.Team1}[c.ffa], treebot.Options{
			Tree: func() *tree.Tree { return s.trees[2] }, Rated: c.rated, Owner: c.owner,
		})
		ticks := 0
		for tick := 1; tick < 30 && ticks == 0; tick++ {
			s.step(1)
			if s.keyOf(2, "Done") != "" {
				ticks = tick
			}
		}
		s.step(30)
		if ticks != c.ticks || s.keyOf(1, "Done") != "" {
			t.Errorf("%s: the teammate knew after %d ticks, and the enemy has %q", name, ticks, s.keyOf(1, "Done"))
		}
	}
}

func TestRatedPlayRefusesEachCheat(t *testing.T) {
	matchState := play(t, idle).matchState
	for _, node := range []string{
		"action_teleport destination = behind", "action_acquire_items", "action_commit_suicide",
	} {
		cheat := compile(t, n(node))
		_, err := matchState.NewBot(0, wire.Team1, treebot.Options{
			Rated: true, Tree: func() *tree.Tree { return cheat },
		})
		if err == nil || !strings.HasPrefix(err.Error(), "tree.kv3:1:") {
			t.Errorf("%s: %v", node, err)
		}
	}
}

func TestANewTreeTakesOverAtTheNextSpawn(t *testing.T) {
	s := play(t, n("action_move_to destination = bot_target")).step(5)
	s.trees[0] = compile(t, mark)
	if s.step(5).done() {
		t.Fatal("it took over in the middle of a life")
	}
	s.world.Cheat(0, sim.Cheats{Suicide: true})
	s.until("it runs", 4, s.done)
	const loaded = "Loaded behavior tree 'tree.kv3'"
	want := []string{
		loaded, "Blackboard entry 'bot_target' does not exist nor it is a valid entity name (tree.kv3:1:96)", loaded,
		loaded,
	}
	if !slices.Equal(s.logged, want) {
		t.Errorf("logged %q", s.logged)
	}
}

func TestATreeOverItsBudgetIdles(t *testing.T) {
	s := play(t, n("parallel", append([]string{sprayer},
		slices.Repeat([]string{sense(enemies, n("decorator_picker_visible input = Out"))}, 2000)...)...)).step(20)
	if s.own().Rifle.Magazine != 30 || !strings.Contains(fmt.Sprint(s.logged), "over its budget") {
		t.Errorf("%+v, and it logged %q", s.own().Rifle, s.logged)
	}
}

func TestReactionIsTheLongerOfTheSkillsAndTheDelay(t *testing.T) {
	root := sense(enemies, n("decorator_set_reaction_time input = Out", n("decorator_memory input = Out output = Seen",
		n("decorator_picker_reaction_time input = Seen output = Out",
			n("condition_is_empty input = Out negated = 1", mark)))))
	const config = "reaction_time = 0.5 } ELITE = { reaction_time = 0 } low = { combat_crouch_chance = 1"
	for skill, want := range map[string]int{"low": 32 - 10, "hard": 32 - 10, "Elite": 0} {
		index, err := treebot.FindSkill(skill)
		if err != nil {
			t.Fatal(err)
		}
		s := setup{skill: index, config: config}.play(t, root)
		if ticks := s.until("it reacts", 1, s.done) - 1; ticks != want {
			t.Errorf("%s reacts %d ticks after the snapshot shows the enemy", skill, ticks)
		}
	}
}

func TestDiagnosticsOfConfigsItemsAndPlaces(t *testing.T) {
	rows := func(count int) string {
		return "{ default = { attack = [" + strings.Repeat("[0, 0, 0, 0, 0],", count) + "] } }"
	}
	for want, bundle := range map[string][]string{
		"error: Config node 'attack' must contain 13 entries, not 20; to convert an older table": {idle,
			"config.kv3", rows(20)},
		"error: a row of 'attack' has five numbers": {idle, "config.kv3",
			strings.Replace(rows(13), "0, 0]", "0]", 1)},
		`error: "reaction_time" takes a finite number`: {idle, "config.kv3",
			"{ default = { reaction_time = inf } }"},
		`warning: a config has no key "Legendary"`: {idle, "config.kv3",
			"{ default = {} Legendary = {} }"},
		`has no key "reaction_tim" (did you mean "reaction_time"?)`: {idle, "config.kv3",
			"{ default = { reaction_tim = 1 } }"},
		`warning: unknown item "weapon_ak74", which no bot owns (did you mean "weapon_ak47"?)`: {n(
			"action_equip_weapon weapon = weapon_ak74")},
		"note: the game has no weapon_healthshot": {n(
			"action_equip_item item = weapon_healthshot")},
		"note: condition_has_parachute: the game has no parachutes": {n(
			"condition_has_parachute")},
		"warning: chat takes 1 to 120 bytes on one line": {n(
			`action_say phrase = "a\nb"`)},
		`"behnd" is read but never written, and the map has no point of that name (did you mean`: {n(
			"action_move_to destination = behnd")},
		`the position "0 900 0" is off the walkable floor; the nearest ground is at "0 767 0"`: {n(
			`action_move_to destination = "0 900 0"`)},
		`the position "-1450 2230 2" is off the walkable floor; the map runs from`: {n(
			`action_move_to destination = "-1450 2230 2"`)},
	} {
		compiled, _, diagnostics := treebot.Library().Compile(treetest.Bundle(bundle[0], bundle[1:]...), "tree.kv3")
		if compiled != nil {
			diagnostics = append(diagnostics, treebot.CheckPlaces(compiled, loadYard(t))...)
		}
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Error(), want) {
			t.Errorf("got %v\nwant %s", diagnostics, want)
		}
	}
	fine := compile(t, n("sequencer", n(`action_move_to destination = "100 100 64"`),
		n(`action_look_at input_location = "0 0 9999"`), n("action_move_to destination = EAST")))
	if warnings := treebot.CheckPlaces(fine, loadYard(t)); len(warnings) > 0 {
		t.Error(warnings)
	}
}

// FuzzTree runs whatever compiles.
func FuzzTree(f *testing.F) {
	f.Add(shooter)
	f.Add(once(n("action_move_to destination = behind"),
		n(`action_choose_random_waypoint_within_radius origin = "1e9 0 0" radius = 1e9 output = Out`)))
	f.Add(n(`decorator_token_service domain = "'P'" output_token_name = A config = { tokens = [a] assignments = `+
		`[[9, 1], []] }`, n("action_wait wait_modulo_tick_mod = 1e9")))
	f.Fuzz(func(t *testing.T, root string) {
		if compiled, _, _ := treebot.Library().Compile(treetest.Bundle(root), "tree.kv3"); compiled != nil {
			treebot.CheckPlaces(compiled, loadYard(t))
			s := setup{sandbox: true}.play(t, root, shooter, root)
			s.bots[0].Trace = &tree.Trace{}
			s.step(40).key("Out")
		}
	})
}

// BenchmarkCostlyTick is one tick of trees that are made to use up their budget in different ways.
func BenchmarkCostlyTick(b *testing.B) {
	everything := n("decorator_sensor output = Out")
	for name, node := range map[string]string{
		"nodes":     n("action_jump"),
		"sight":     n("parallel", everything, n("decorator_picker_visible input = Out check_fov = 0")),
		"sharing":   n("parallel", everything, n("decorator_memory input = Out output = M output_domain = AllBots")),
		"waypoints": n(`action_choose_random_waypoint_within_radius origin = "0 0 9000" radius = 9001 output = Out`),
		"approach":  n("decorator_random_approach_point output = Out"),
		"moves": n("parallel", n(`action_move_to destination = "0 0 600" nearest_area_distance_threshold = 599`),
			n("action_move_to destination = behind")),
		"aims": n("action_aim input = behind"),
	} {
		b.Run(name, func(b *testing.B) {
			root := n("parallel", slices.Repeat([]string{forever(node)}, 4000)...)
			s := play(b, root, idle, root).step(20)
			for b.Loop() {
				s.step(1)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(2*b.N), "µs/bot")
		})
	}
}
