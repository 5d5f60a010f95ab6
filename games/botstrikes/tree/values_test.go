package tree_test

import (
	"fmt"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree"
)

// withValues runs a node with some keys set.
func withValues(t *testing.T, node string) *rig {
	const params = `{ key = Zero value = 0 }, { key = Two value = 2 }, { key = Side value = "CT" },
	{ key = Alias value = "Two" },
		{ key = Deep value = "Alias" }, { key = Cvar value = "@mp_three" },
	{ key = Spot value = "30 40 0" }, { key = Place value = "Tower" }, { key = Target value = "Out" }`
	return one(t, n(`subtree name = M file = "m.kv3" params = [`+params+"]"), "m.kv3", node)
}

func TestConditionsOnValues(t *testing.T) {
	for condition, want := range map[string]bool{
		`condition_is_empty input = Nothing`:                                    true,
		`condition_is_empty input = Zero`:                                       false,
		`condition_is_empty input = side`:                                       false,
		`condition_is_equal source = Two destination = 2.0`:                     true,
		`condition_is_equal source = Side destination = "'CT'"`:                 true,
		`condition_is_equal source = Side destination = "'T'"`:                  false,
		`condition_is_equal source = Side destination = "CT"`:                   false,
		`condition_is_equal source = Two destination = "'2'"`:                   false,
		`condition_is_equal source = Nothing destination = Nothing`:             false,
		`condition_is_equal source = Nothing destination = 0`:                   false,
		`condition_is_equal source = "@mp_three" destination = 3`:               true,
		`condition_is_equal source = "@unknown" destination = Zero`:             true,
		`condition_is_greater source = Two destination = 1`:                     true,
		`condition_is_greater source = Two destination = 2`:                     false,
		`condition_is_greater source = Side destination = -1`:                   false,
		`condition_is_greater_equal source = Alias destination = 2`:             true,
		`condition_is_greater_equal source = Deep destination = 0`:              false,
		`condition_is_less source = Two destination = Cvar`:                     true,
		`condition_is_less source = Two destination = 2`:                        false,
		`condition_is_less_equal source = Two destination = 2`:                  true,
		`condition_is_less_equal source = Nothing destination = 2`:              false,
		`condition_distance_less input = Spot distance_threshold_min = 51`:      true,
		`condition_distance_less input = "30 40 0" distance_threshold_min = 50`: false,
		`condition_distance_less input = Nothing distance_threshold_min = 99`:   false,
	} {
		if got := withValues(t, n(condition, probe("a"))).step(1) == "a"; got != want {
			t.Errorf("%s is %v", condition, got)
		}
	}
}

func TestNodesThatSetValues(t *testing.T) {
	for node, want := range map[string]string{
		n(`action_set_value_float key = "'Out'" value = 1.5`):                         "1.5",
		n(`action_set_value_float key = Target value = Alias`):                        "2",
		n(`action_set_value_vector key = "'Out'" value = "1 -2 3"`):                   "[point at 1 -2 3]",
		n(`action_set_value_vector key = "'Out'" value = Spot`):                       "[point at 30 40 0]",
		n(`action_set_value_vector key = "'Out'" value = TOWER`):                      "[point at 7 8 9]",
		n(`action_set_value_vector key = "'Out'" value = Place`):                      "[point at 7 8 9]",
		n(`decorator_random_int output = Out`, n("decorator_remove_key input = Out")): "",
	} {
		r := withValues(t, node)
		r.step(1)
		r.holds("Out", want)
	}
}

func TestAMissingValueIsLoggedOnceALife(t *testing.T) {
	r := one(t, n(`action_set_value_vector key = "'Out'" value = bot_target`))
	r.step(3)
	r.Spawn()
	r.step(3)
	if len(r.logged) != 2 ||
		r.logged[0] != "Blackboard entry 'bot_target' does not exist nor it is a valid entity name" {
		t.Errorf("logged %q", r.logged)
	}
}

func TestPickers(t *testing.T) {
	const near, middle, far = "seat 1 at 100 0 0", "seat 0 at 200 0 0", "seat 2 at 300 0 0"
	for node, want := range map[string]string{
		n("decorator_picker_nearby input = In output = Out cutoff_distance = 200"):             middle + ", " + near,
		n("decorator_picker_nearby input = In output = Out cutoff_distance = 200 negated = 1"): far,
		n("decorator_picker_max_score input = In output = Out"):                                middle,
		n("decorator_ranker_dist input = In",
			n("decorator_picker_max_score input = In output = Out")): near,
		n("decorator_picker_weight_as_distance input = In output = Out"):                                       far,
		n("decorator_picker_random_by_distance input = In output = Out distance_min = 100 distance_max = 199"): near,
		n("decorator_picker_max_score input = In output = A",
			n("decorator_picker_dedup input = In output = Out against = A distance_threshold = 50")): near + ", " + far,
		n("decorator_memory input = In output = Out", n("decorator_picker_max_score input = In",
			n("decorator_remove input = Out remove = In"))): near + ", " + far,
	} {
		r := one(t, n("decorator_feed output = In", node))
		r.sensed = []tree.Entry{player(0, 200), player(1, 100), player(2, 300)}
		r.sensed[2].Weight = 300
		r.step(1)
		r.holds("Out", "["+want+"]")
	}
}

func TestAnEmptyListFailsNoPicker(t *testing.T) {
	one(t, n("decorator_ranker_dist input = In", n("decorator_picker_max_score input = In", probe("a")))).expect("a")
}

func TestRandomByDistanceFallsInALine(t *testing.T) {
	r := one(t, n("decorator_feed output = In",
		n("decorator_picker_random_by_distance input = In distance_min = 100 distance_max = 500")))
	r.sensed = []tree.Entry{player(0, 200)}
	kept := 0
	for range 1000 {
		r.step(1)
		kept += len(r.Blackboard())
	}
	if kept < 700 || kept > 800 {
		t.Errorf("kept %d of 1000 at a quarter of the range", kept)
	}
}

func remembering(expiry string, child ...string) string {
	return n("decorator_feed output = In memory_to_expire = [{ key = M "+expiry+" }]",
		n("decorator_set_reaction_time input = In", n("decorator_memory input = In output = M", child...)))
}

func TestMemoryKeepsTheFirstDeadlineAndExpires(t *testing.T) {
	r := one(t, remembering("time = 0.05", n("decorator_picker_reaction_time input = M output = Out",
		n("condition_is_empty input = Out negated = 1", probe("a")))))
	r.Reaction, r.sensed = 12, []tree.Entry{player(0, 1)}
	r.sensed[0].Age = 10 // the delay of perception is part of the reaction, not added to it
	r.expect("- -")
	r.sensed[0].At.X = 2
	r.expect("a")
	r.sensed = nil
	r.expect("a a a")
	r.holds("M", "[seat 0 at 2 0 0]")
	r.expect("-")
}

func TestMemoryOfASearchedSpotOrADeadPlayerIsDropped(t *testing.T) {
	r := one(t, remembering("time = 9 distance = 150"))
	r.sensed = []tree.Entry{player(0, 100), player(1, 200), player(2, 300)}
	r.step(2)
	r.sensed, r.vacant = nil, true
	r.step(1)
	r.Forget(player(2, 0).ID)
	r.holds("M", "[seat 1 at 200 0 0]")
}

func TestAFullListKeepsTheNewest(t *testing.T) {
	r := one(t, remembering("time = 9"))
	for x := range 2 * tree.MaxEntries {
		r.sensed = []tree.Entry{{Kind: tree.Noise, At: tree.Vec{X: float32(x)}}}
		r.step(1)
	}
	r.holds("M", fmt.Sprintf("[noise at 64 0 0, noise at 65 0 0, noise at 66 0 0, noise at 67 0 0, %d more]",
		tree.MaxEntries-4))
}

func TestInactiveNeedsAnOldRoundAndQuietMemories(t *testing.T) {
	r := one(t, n("decorator_feed output = In", n("selector", gate("g", probe("g")),
		n("condition_inactive input = [{ key = In }] round_start_threshold_seconds = 0.06 "+
			"sensor_inactivity_threshold_seconds = 0.03", probe("a")))))
	r.expect("- - - a")
	r.sensed = []tree.Entry{player(0, 0)}
	r.gates = "g"
	r.expect("g")
	r.sensed, r.gates = nil, ""
	r.expect("- a")
}
