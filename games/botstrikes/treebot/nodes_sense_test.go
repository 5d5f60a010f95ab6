package treebot_test

import (
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestSensorsSelectFromTheSnapshot(t *testing.T) {
	const enemy, mate = "[seat 1 at 393 0 0]", "[seat 2 at 0 -393 0]"
	for keys, want := range map[string]string{
		enemies: enemy,
		"entity_type_filter = PLAYERS team_filter = SAME":                                  mate,
		"entity_type_filter = PLAYERS team_filter = TERRORIST":                             mate,
		"entity_type_filter = PLAYERS team_filter = CT":                                    enemy,
		"entity_type_filter = PLAYERS shape = { type = sensor_shape_fov }":                 enemy,
		"entity_type_filter = PLAYERS shape = { type = sensor_shape_sphere radius = 390 }": "",
		"entity_type_filter = HUMAN_PLAYERS":                                               "",
		"entity_type_filter = GRENADE":                                                     "",
		"entity_type_filter = CLASSNAME class_name = player team_filter = OPPOSITE":        enemy,
		"entity_type_filter = CLASSNAME class_name = planted_c4":                           "",
		"entity_type_filter = CLASSNAME class_name = weapon_c4 orphan_only = 1":            "",
		"entity_type_filter = CLASSNAME class_name = info_player_counterterrorist":         "[point at 393 0 0]",
		"entity_type_filter = CLASSNAME class_name = hostage_entity":                       "",
	} {
		s := setup{rounds: true}.play(t, sense(keys), idle, idle).place(2, 0, 10).step(1)
		if got := s.key("Out"); got != want {
			t.Errorf("%s: sensed %q, want %q", keys, got, want)
		}
	}
}

func TestOnlyAttackersSenseTheBombBeforeThePlant(t *testing.T) {
	root := sense("entity_type_filter = CLASSNAME class_name = weapon_c4")
	s := setup{rounds: true}.play(t, root, root).step(1)
	s.expect("Out", "[object at 0 0 0]")
	if s.keyOf(1, "Out") != "" {
		t.Error("the defender senses it")
	}
}

func TestAHiddenEnemyIsOnlyHeardAndAMemoryStaysFrozen(t *testing.T) {
	s := play(t, n("parallel", sense(enemies, n("decorator_memory input = Out output = Seen")),
		n("decorator_sensor entity_type_filter = NOISE output = Heard")), idle).step(1)
	s.trees[1] = compile(t, sprayer)
	s.bots[1], _ = s.matchState.NewBot(1, wire.Team2, treebot.Options{Tree: func() *tree.Tree { return s.trees[1] }})
	s.place(1, 10.2, 10.2).until("a shot is heard", 1, func() bool { return s.key("Heard") != "" })
	s.expect("Out", "")
	s.expect("Seen", "[seat 1 at 393 0 0]")
	if heard := s.point("Heard"); heard.Dist(geom.Vec{X: 10, Z: 10}) > 0.05 {
		t.Errorf("heard at %v, which is not the rounded position", heard)
	}
}

func TestATeammatesShotsAreNoNoise(t *testing.T) {
	s := play(t, sense("entity_type_filter = NOISE", n("decorator_memory input = Out output = Heard")), idle,
		sprayer).place(2, 0, -5).step(64)
	s.expect("Heard", "")
}

func TestDamageLastsLongerWithNobodyInView(t *testing.T) {
	tap := once(n("action_wait wait_time_min = 0.5"), n("action_pull_trigger"))
	for turned, want := range map[string]int{"0 0 0": 1, "0 180 0": 16} {
		s := play(t, n("parallel", sense("entity_type_filter = DAMAGE attacker_filter = CT"),
			n(`action_look_at input_angles = "`+turned+`"`)),
			n("parallel", forever(n(`action_look_at input_location = "0 0 45"`)), tap))
		s.until("the hit", 2, func() bool { return s.key("Out") != "" })
		var last geom.Vec
		ticks := s.until("it is forgotten", 1, func() bool {
			if s.key("Out") != "" {
				last = s.point("Out")
			}
			return s.key("Out") == ""
		})
		if ticks != want || want > 1 && last.Dist(geom.Vec{X: 10}) > 1 {
			t.Errorf("facing %s, the damage lasted %d ticks and came from %v", turned, ticks, last)
		}
	}
}

func TestPickerVisibleTestsWallsAndTheCone(t *testing.T) {
	for keys, want := range map[string]bool{
		"value = defend_spawn": true, "value = corner": false, "value = corner check_fov = 0": true,
		"value = behind check_fov = 0": false,
	} {
		value, picker, _ := strings.Cut(keys, " check")
		if picker != "" {
			picker = "check" + picker
		}
		s := play(t, n("parallel", n(`action_set_value_vector key = "'Out'" `+value),
			n("decorator_picker_visible input = Out "+picker))).step(1)
		if got := s.key("Out") != ""; got != want {
			t.Errorf("%s: visible is %v", keys, got)
		}
	}
}
