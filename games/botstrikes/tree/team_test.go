package tree_test

import (
	"fmt"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree"
)

func TestSharedMemoryArrivesAfterTheDelayAndEndsWithTheRound(t *testing.T) {
	r := team(t, 2, 3,
		n("decorator_feed output = In", n("decorator_memory input = In output = M output_domain = AllBots",
			n("decorator_picker_max_score input = M input_domain = AllBots",
				n("condition_is_empty input = M negated = 1", probe("a"))))))
	r.sensed = []tree.Entry{player(5, 1)}
	r.expect("a/-")
	r.sensed = nil
	r.expect("a/- a/- a/a")
	r.round(2)
	r.expect("-/-")
}

func TestATokenMayNameADomain(t *testing.T) {
	r := team(t, 3, 0,
		n(`decorator_token_service domain = "'P'" output_token_name = Group config = { tokens = [x, y] assignments `+
			`= [[2, 1]] }`,
			n("decorator_feed output = In",
				n("decorator_picker_max_score input = In output = M output_domain = Group"))))
	r.bots[1].sensed = []tree.Entry{player(5, 1)}
	r.step(1)
	r.Tick()
	r.bots[1].holds("x/M", "[seat 5 at 1 0 0]")
	r.bots[2].holds("y/M", "")
}

func TestAFlagIsRaisedForItsTime(t *testing.T) {
	r := team(t, 2, 0, n("selector",
		gate("g", n(`action_set_global_flag name = "'F'" expiration_time_min = 0.03 expiration_time_max = 0.03`)),
		n("condition_is_empty input = F global = 1", probe("a"))))
	r.expect("a/a")
	r.gates = "g"
	r.expect("-/-")
	r.gates = ""
	r.expect("-/- a/a")
}

func TestCountersAreSharedAndStopAtZero(t *testing.T) {
	r := team(t, 2, 0, n("selector",
		gate("s", n(`action_set_global_counter input_name = "'C'" input_value = 2`)),
		gate("d", n(`decorator_dec_global_counter input_name = "'C'"`, probe("d ticks = 2"))),
		n("parallel", n(`action_compare_global_counter input_name = "'C'" input_value = 0`), probe("z"))))
	r.expect("z/z")
	r.gates = "s"
	r.expect("-/-")
	r.gates = "d"
	r.expect("d/- d/- d/z d/z d/z")
	r.bots[1].holds("counter/C", "0")
}

func TestDelayedCopiesAgreeOnTheLastWriter(t *testing.T) {
	set := func(value string) string {
		return gate(value, n(`action_set_global_counter input_name = "'C'" input_value = `+value))
	}
	r := team(t, 2, 5, n("selector", set(`"1"`), set(`"2"`)))
	r.gates, r.bots[1].gates = "1", "2"
	r.step(1)
	r.gates, r.bots[1].gates = "", ""
	r.step(5)
	r.holds("counter/C", "2")
	r.bots[1].holds("counter/C", "2")
}

func TestALockIsHeldUntilItsChildEndsOrTheBotDies(t *testing.T) {
	r := team(t, 2, 10,
		n("selector", gate("g", probe("g")), n(`decorator_try_lock domain = "'L'"`, probe("l ticks = 3")), probe("w")))
	r.expect("l/w l/w l/l w/l")
	r.bots[1].gates = "g"
	r.expect("w/g l/g")
	r.bots[1].gates = ""
	r.Die()
	r.expect("-/l")
}

func TestRunOnceInADomainIsOnceForTheTeam(t *testing.T) {
	r := team(t, 2, 10, n(`decorator_run_once domain = "'D'"`, probe("a ticks = 2")))
	r.expect("a/- a/- -/-")
	r.round(2)
	r.expect("a/-")
}

func TestTagsCountLivingBotsOnOneTarget(t *testing.T) {
	threshold := func(kind, name string) string {
		return n("decorator_tag_threshold entity_input = In tagged_entities_input = T amount = 1 check_type = "+
			"BT_DECORATOR_TAG_THRESHOLD_"+kind, probe(name))
	}
	r := team(t, 3, 0, n("decorator_feed output = In", n("selector",
		gate("s", n("decorator_tag_entity input = In output = T expiration_time = 0.05")),
		gate("c", n("decorator_tag_entity input = In output = T operation_type = BT_DECORATOR_TAG_ENTITY_CLEAR")),
		n("parallel", n("decorator_succeed", threshold("AT_LEAST", "l")),
			n("decorator_succeed", threshold("AT_MOST", "m"))))))
	gates := func(first, second string) { r.gates, r.bots[1].gates = first, second }
	for _, b := range r.bots {
		b.sensed = []tree.Entry{player(9, 0)}
	}
	r.expect("m/m/m")
	gates("s", "s")
	r.expect("-/-/l")
	r.dead = true
	r.expect("-/-/lm")
	r.dead = false
	gates("s", "c")
	r.expect("-/-/lm")
	gates("", "")
	r.expect("lm/lm/lm lm/lm/lm m/m/m")
}

func TestTokensFollowOneRowAndTheSides(t *testing.T) {
	r := team(t, 4, 10, n(`decorator_token_service domain = "'P'" output_token_name = Role output_token_domain = Member
		config = { tokens = [guard, rush, lurk] assignments = [[9, 2, 1], [9, 0, 3]]
			team_restriction = [CT, T, ANY] }`))
	seen := map[string]bool{}
	for round := 2; round < 20; round++ {
		r.round(round)
		dealt := ""
		for _, b := range r.bots {
			b.Side = "T"
		}
		r.step(2)
		for _, b := range r.bots {
			dealt += b.Blackboard()["Member"]
		}
		seen[dealt] = true
		r.bots[2].holds("Role", `"lurk"`)
	}
	if len(seen) != 2 || !seen[`"rush_1""rush_2""lurk_1"`] || !seen[`"lurk_1""lurk_2""lurk_3"`] {
		t.Errorf("dealt %v", seen)
	}
}

func TestRoutesAreDealtAndWalkedInOrder(t *testing.T) {
	r := team(t, 3, 0,
		n("sequencer", n(`decorator_route_service output_waypoint = W output_waypoint_name = Name output_domain = Route
		config = { routes = [["1 0 0", "tower"], ["5 0 0"]] strategies = [[1, 1]] }`,
			probe("a ticks = 2")), probe("z")))
	r.expect("a/a/-")
	for seat, x := range []int{1, 5} {
		r.bots[seat].holds("W", fmt.Sprintf("[point at %d 0 0]", x))
		r.bots[seat].holds("Route", fmt.Sprintf(`"route_%d"`, seat))
	}
	r.expect("a/a/- a/z/-")
	r.holds("W", "[point at 7 8 9]")
	r.holds("Name", `"tower"`)
	r.expect("a/a/- z/a/-")
}

func TestABarrierWaitsForEveryLivingBotEnrolled(t *testing.T) {
	r := team(t, 3, 0,
		n("selector", gate("s", n(`decorator_set_barrier input_name = "'B'" input_location = "100 0 0"`)),
			n(`condition_barrier input_name = "'B'" radius = 50`, probe("a"))))
	r.expect("-/-/-")
	r.gates, r.bots[1].gates = "s", "s"
	r.step(1)
	r.gates = ""
	r.bots[1].gates = ""
	r.At.X = 60
	r.expect("-/-/-")
	r.bots[1].At.X = 140
	r.expect("a/a/a")
	r.bots[1].At.X, r.bots[1].dead = 900, true
	r.expect("a/a/a")
}
