package tree_test

import (
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

func TestControlFlow(t *testing.T) {
	a := probe("a")
	b := probe("b")
	z := probe("z")
	long := probe("l ticks = 3")
	bad := probe("f fail = 1")
	closed := gate("g", probe("g"))
	// then shows a node's result: z follows a success, and a failure starts the root again.
	then := func(node string) string { return n("sequencer", node, z) }
	for name, c := range map[string]struct{ root, ticks string }{
		"a sequencer runs one child a tick":      {n("sequencer", a, long, b), "a l l l b a"},
		"a sequencer stops at a failure":         {n("sequencer", a, bad, b), "a f a f"},
		"a failed check resets a sequencer":      {n("sequencer", a, closed), "a - a -"},
		"an empty sequencer succeeds":            {then(n("sequencer")), "- z"},
		"a selector takes the first that passes": {n("selector", closed, a, b), "a a"},
		"a selector keeps a failure":             {n("selector", bad, a), "f f"},
		"an empty selector fails":                {n("selector", n("selector"), a), "a"},
		"a parallel waits for all":               {then(n("parallel", a, long)), "al l l z al"},
		"a parallel may take the first": {then(n("parallel succeed_after_first = 1", long,
			probe("b ticks = 2"))), "lb lb z lb"},
		"a failure ends a parallel":              {then(n("parallel", long, bad)), "lf lf lf lf"},
		"a parallel needs every check":           {n("selector", n("parallel", a, closed), b), "b"},
		"a repeat leaves no gap":                 {then(n("decorator_repeat", bad)), "f f f"},
		"a repeat counts its runs":               {then(n("decorator_repeat amount = 2", a)), "a a z a a z"},
		"a counted repeat gives the last result": {then(n("decorator_repeat amount = 2", bad)), "f f f"},
		"a repeat fails its child's check":       {n("selector", n("decorator_repeat", closed), a), "a"},
		"succeed hides a failure":                {then(n("decorator_succeed", bad)), "f z"},
		"succeed hides a failed check":           {then(n("decorator_succeed", closed)), "- z"},
		"succeed lets its child run on":          {then(n("decorator_succeed", long)), "l l l z"},
		"invert passes on a failed check":        {then(n("decorator_invert", closed)), "- z"},
		"invert fails on a passed check":         {n("selector", n("decorator_invert", a), b), "b"},
		"a hit of maybe runs the child":          {then(n("decorator_maybe chance = 1", a)), "a z"},
		"a miss of maybe succeeds":               {then(n("decorator_maybe chance = 0", closed)), "- z"},
		"wait_success retries until its timeout": {n("sequencer", a,
			n("decorator_wait_success timeout = 0.03", bad), z), "a f f f a"},
		"wait_success ends at a success": {then(n("decorator_wait_success timeout = 9", long)), "l l l z"},
		"run_once never follows a finish": {n("selector", n("decorator_run_once max_attempts = 5", bad), a),
			"f a a"},
		"a decorator needs no child": {then(n("decorator_repeat")), "- z"},
		"a wait takes its time": {then(n("action_wait wait_time_min = 0.05 wait_time_max = 0.05")),
			"- - - - z"},
		"a wait goes on to a remainder": {then(
			n("action_wait wait_modulo_tick_mod = 4 wait_modulo_tick_add = 2")), "- - z - - - z"},
		"a negated condition passes": {n("condition_gate name = g negated = 1", a), "a"},
	} {
		t.Run(name, func(t *testing.T) { one(t, c.root).expect(c.ticks) })
	}
}

func TestAnEarlierBranchInterruptsAndResetsALaterOne(t *testing.T) {
	r := one(t, n("selector", gate("g", probe("g")), n("sequencer", probe("a"), probe("b ticks = 9"))))
	r.expect("a b b")
	r.gates = "g"
	r.expect("g")
	r.gates = ""
	r.expect("a b")
}

func TestASequencerChecksOnlyItsCurrentChild(t *testing.T) {
	r := one(t, n("sequencer", gate("g"), probe("a ticks = 2")))
	r.gates = "g"
	r.expect("-")
	r.gates = ""
	r.expect("a a -")
}

func TestAFinishedConditionGuardsItsParallel(t *testing.T) {
	r := one(t, n("parallel", gate("g"), n("decorator_run_once", probe("o")), probe("a ticks = 9")))
	r.gates = "g"
	r.expect("oa a a")
	r.gates = ""
	r.expect("-")
}

func TestNegatedSucceedWritesAndLetsTheSelectorGoOn(t *testing.T) {
	r := one(t, n("selector", n("decorator_succeed negated = 1", n(`action_set_value_float key = "'X'" value = 2`)),
		probe("a")))
	r.expect("a")
	r.holds("X", "2")
}

func TestTheRunPassTrustsTheCheckPass(t *testing.T) {
	r := one(t, n("condition_is_empty input = X", n("decorator_random_int output = X", probe("a"))))
	r.expect("a -")
}

func TestRunOnceCountsStartsUntilTheNextSpawn(t *testing.T) {
	r := one(t, n("selector", gate("g", probe("g")), n("decorator_run_once max_attempts = 2", probe("a ticks = 9")),
		probe("b")))
	for range 2 {
		r.expect("a a")
		r.gates = "g"
		r.expect("g")
		r.gates = ""
	}
	r.expect("b")
	r.Spawn()
	r.expect("a")
}

func TestRandomDrawsAreKeptWhileANodeRuns(t *testing.T) {
	r := one(t, n("decorator_random_int min = -1 max = 1 output = X",
		n("decorator_maybe chance = 0.25", probe("a ticks = 3"))))
	seen, hits := map[string]bool{}, 0
	for range 400 {
		ran := r.step(1)
		drawn := r.Blackboard()["X"]
		seen[drawn] = true
		if ran == "a" {
			hits++
			r.expect("a a")
			r.holds("X", drawn)
		}
	}
	if len(seen) != 3 || !seen["-1"] || !seen["1"] || hits < 70 || hits > 130 {
		t.Errorf("drew %v, with %d hits of 400", seen, hits)
	}
}

func TestSubtreesHaveTheirOwnStateAndParameters(t *testing.T) {
	module := n("condition_is_equal source = Mode destination = 2",
		n("sequencer", probe("a"), n("action_wait wait_time_min = Wait"), probe("b")))
	include := func(params string) string {
		return n(`subtree name = M file = "Modules\\\\GO.kv3" params = [` + params + "]")
	}
	r := one(t, n("selector", include("{ key = Mode value = 1 }"),
		include(`{ key = mode value = 2 }, { key = Wait value = "0.03" }`)), "modules/go.kv3", module)
	r.expect("a - - - b a")
}

func TestABotOverItsBudgetIdlesAndLosesNothing(t *testing.T) {
	costly := n("decorator_feed output = X", n("decorator_picker_dedup input = X against = X output = Y", gate("g")))
	r := one(t, n("selector", n("selector", strings.Split(strings.Repeat(costly+"|", 99)+costly, "|")...),
		n("sequencer", probe("a"), probe("b"))))
	r.expect("a")
	for seat := range int32(tree.MaxEntries) {
		r.sensed = append(r.sensed, player(seat, 0))
	}
	r.ran = ""
	if r.Tick() || r.ran != "" {
		t.Fatalf("the tick was not cut short, and ran %q", r.ran)
	}
	r.sensed = nil
	r.expect("b")
}

func TestATickAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	r := team(t, 2, 10, n("decorator_feed output = X memory_to_expire = [{ key = M domain = AllBots time = 1 }]",
		n("decorator_memory input = X output = M output_domain = AllBots",
			n("decorator_picker_max_score input = M input_domain = AllBots",
				n("decorator_tag_entity input = M output = T",
					n(`decorator_try_lock domain = "'L'"`, n("action_wait")))))))
	r.sensed = []tree.Entry{player(1, 10), player(2, 20)}
	r.step(50)
	// The count is the whole process's, and rounds down: many runs hide the runtime's own.
	allocations := testing.AllocsPerRun(100, func() {
		for range 200 {
			for _, b := range r.bots {
				b.Now++
				b.Tick()
			}
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestATraceSaysWhatRanAndWhyTheRestDidNot(t *testing.T) {
	r := one(t, n("selector", n("decorator_random_int min = 4 max = 4 output = X", n("condition_is_empty input = X")),
		n(`subtree name = Go file = "go.kv3"`)), "go.kv3", probe("a"))
	r.Trace = &tree.Trace{}
	r.step(1)
	f := r.Trace.Failures
	if len(f) != 1 || f[0].Node.Settings() != ` input="X"` || f[0].Reason != "it is false" || f[0].Values != "X is 4" {
		t.Errorf("failures: %+v", f)
	}
	if ran := r.Running(); len(ran) != 1 || ran[0].Branch() != "Go > action_probe" {
		t.Errorf("running: %v", ran)
	}
}
