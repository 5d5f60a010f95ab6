package treebot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestPlacesAreChosenWhereTheyShouldBe(t *testing.T) {
	m := loadYard(t)
	waypoint := n("action_choose_random_waypoint input = Areas output = Out")
	corner := geom.Vec{X: -15, Z: -15}
	for name, c := range map[string]struct {
		nodes []string
		holds func(geom.Vec) bool
	}{
		"site": {[]string{n("action_choose_bomb_site_area input = 0 output = Areas"), waypoint}, m.Sites[0].Contains},
		"spawn": {[]string{
			n("action_choose_team_spawn_area team = OPPOSITE output = Areas"), waypoint,
		}, func(p geom.Vec) bool { return p.Dist(geom.Vec{X: 10}) < 1.5 }},
		"areas": {[]string{
			n("action_select_areas_within_radius input = corner radius = 100 output = Areas"), waypoint,
		}, func(p geom.Vec) bool { return p.Dist(corner) < 3.7 }},
		"radius": {[]string{n("action_choose_random_waypoint_within_radius origin = corner radius = 100 output = Out")},
			func(p geom.Vec) bool { return p.Dist(corner) < 2.6 }},
		"flee": {
			[]string{
				n(`action_set_value_vector key = "'Fire'" value = "0 0 0"`),
				n("action_flee_area_damage input = Fire threat_min_keep_distance = 200 max_search_range = 400 " +
					"output = Out"),
			},
			func(p geom.Vec) bool { return p.Len() > 5 && p.Len() < 10.2 },
		},
		"approach": {[]string{n("decorator_random_approach_point output = Out")}, func(p geom.Vec) bool {
			return p.Len() > 3 && m.Visible(geom.Vec{Y: 1}, p.Up(1))
		}},
	} {
		s := play(t, n("sequencer", c.nodes...))
		seen := map[geom.Vec]bool{}
		for range 20 {
			p := s.step(len(c.nodes)).point("Out")
			seen[p] = true
			if !c.holds(p) {
				t.Errorf("%s: chose %v", name, p)
			}
		}
		if len(seen) < 10 {
			t.Errorf("%s: only %d different points", name, len(seen))
		}
	}
}

func TestSpawnAreasAndAppendingSensorsAddWithoutRepeats(t *testing.T) {
	s := play(t, n("sequencer", n("action_choose_team_spawn_area team = CT output = Out"),
		n("action_choose_team_spawn_area output = Out"),
		sense(enemies+" append_items = 1"))).step(9)
	s.expect("Out", "[area at 393 0 0, area at 0 0 0, seat 1 at 393 0 0]")
}

func TestHideWritesTheNearestCornerAndStaysPut(t *testing.T) {
	s := play(t, n("action_hide output = Out")).place(0, -15, -14).step(9)
	if s.point("Out").Dist(geom.Vec{X: -19.5, Z: -19.5}) > 0.1 || s.own().Position != (geom.Vec{X: -15, Z: -14}) {
		t.Errorf("chose %v from %v", s.point("Out"), s.own().Position)
	}
}

func TestHidingSpotsAreClearedForTheTeamByLooking(t *testing.T) {
	service := func(child ...string) string {
		return n("decorator_hiding_spot_service domain = AllBots output_hiding_spot = Out distance_threshold = 400 "+
			"expiration_time = 2", child...)
	}
	root := service(n("decorator_succeed", n("condition_distance_less input = corner distance_threshold_min = 10",
		once(n("action_look_at input_location = Out"), n("action_wait wait_time_min = 0.2"),
			n(`action_look_at input_angles = "0 0 0"`)))))
	s := play(t, root, idle, root).place(0, -14, -15).place(2, -15, -15).step(1)
	spots := s.bots[0].Insight().HidingSpots
	if len(spots) != 1 || !spots[0].Next || spots[0].Cleared || s.point("Out").Dist(spots[0].Position) > 0.1 {
		t.Fatalf("spots %+v", spots)
	}
	s.until("the teammate clears the spot", 1, func() bool { return s.key("Out") == "" })
	if ticks := s.place(2, 0, 0).until("it expires", 4, func() bool { return s.key("Out") != "" }); ticks < 50 {
		t.Errorf("it was clear for %d ticks", ticks)
	}
}

func TestMoveToGoesRoundWalls(t *testing.T) {
	times := map[string]int{}
	for _, keys := range []string{
		"", "movement_type = BT_ACTION_MOVETO_WALK", "arrival_epsilon = 300", "additional_arrival_epsilon_2d = 300",
	} {
		s := play(t, once(n("action_move_to destination = behind "+keys))).step(2)
		insight := s.bots[0].Insight()
		if len(insight.Path) < 3 || !slices.Equal(insight.Running, []string{"action_move_to"}) {
			t.Errorf("insight %+v", insight)
		}
		times[keys] = s.until("it arrives", 20, s.done)
		if left := s.own().Position.Dist(geom.Vec{Z: 10}); left > 0.6 != strings.Contains(keys, "300") {
			t.Errorf("%s: it stopped %v m short", keys, left)
		}
	}
	if times["movement_type = BT_ACTION_MOVETO_WALK"] < times[""]*3/2 {
		t.Errorf("times %v", times)
	}
}

func TestTheSafestRouteAvoidsAnEnemy(t *testing.T) {
	for route, east := range map[string]bool{"FASTEST": true, "SAFEST": false} {
		s := play(t, once(n("action_move_to destination = behind route_type = BT_ACTION_MOVETO_"+route+
			"_ROUTE"))).place(1, 15, 3).step(128)
		if s.own().Position.X > 0 != east {
			t.Errorf("the %s route passes %v", route, s.own().Position)
		}
	}
}

func TestMoveToFailsWithoutAWay(t *testing.T) {
	held := func(move string) string {
		return n("parallel", move, sense(enemies, n("decorator_random_int min = 1 max = 1 output = Still",
			n("action_combat_positioning input = Out is_attacking = Still"))))
	}
	for move, want := range map[string]int{
		n("action_move_to destination = bot_target"):   2,
		n(`action_move_to destination = "9999 0 0"`):   2,
		held(n("action_move_to destination = behind")): 3*wire.TickRate + 3,
	} {
		s := play(t, once(n("decorator_succeed", move)))
		if ticks := s.until("it gives up", 4, s.done); ticks != want || s.own().Position != (geom.Vec{}) {
			t.Errorf("%s: it gave up after %d ticks at %v", move, ticks, s.own().Position)
		}
	}
}

func TestWhoSteersTheViewOnTheMove(t *testing.T) {
	const still = "look_around_awareness_yaw_range = 0"
	set := n(`action_set_value_vector key = "'Out'" value = "0 -9999 0"`)
	move := `action_move_to destination = "-700 0 0" `
	for root, want := range map[string]float32{
		n(move):                          180,
		n(move + "auto_look_adjust = 0"): 0,
		n("parallel", set, n(move+"threat = Out")):                                                       90,
		n("parallel", set, n(move+"hiding_spot = Out")):                                                  180,
		n("parallel", set, n(move+"hiding_spot = Out hiding_spot_check_distance_threshold = 20000")):     90,
		n("parallel", set, forever(n(`action_look_at input_angles = "0 90 0"`)), n(move+"threat = Out")): 270,
	} {
		s := setup{config: still}.play(t, root).step(80)
		if yaw := s.views[0].Motor.Yaw.Degrees(); geom.Abs(geom.Turn(yaw, want)) > 5 || s.own().Position.X > -4 {
			t.Errorf("%s: it faces %v at %v", root, yaw, s.own().Position)
		}
	}
}
