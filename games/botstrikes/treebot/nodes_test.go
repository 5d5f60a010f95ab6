package treebot_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestChecksAtTheStartOfARound(t *testing.T) {
	for node, want := range map[string]bool{
		n("condition_is_airborne"):                                                   false,
		n("condition_is_at_bomb_site"):                                               false,
		n("condition_is_reloading"):                                                  false,
		n("condition_out_of_ammo"):                                                   false,
		n("condition_has_parachute"):                                                 false,
		n("condition_is_inv_slot_empty slot = GRENADES"):                             true,
		n("condition_is_inv_slot_empty slot = RIFLE"):                                false,
		n("condition_is_inv_slot_empty slot = C4"):                                   false,
		n("condition_owns_item item = weapon_c4"):                                    true,
		n("condition_owns_item item = item_kevlar"):                                  true,
		n("condition_owns_item item = weapon_awp"):                                   false,
		n("condition_owns_item items_one_of = [weapon_flashbang, weapon_knife_t]"):   true,
		n("condition_is_weapon_equipped weapon = weapon_mp9"):                        true,
		n("condition_is_weapon_equipped weapon = weapon_awp"):                        false,
		n("condition_is_weapon_equipped weapon = weapon_c4"):                         false,
		sense(enemies, n("condition_is_weapon_suitable input = Out weapon = BEST")):  true,
		sense(enemies, n("condition_is_weapon_suitable input = Out weapon = knife")): false,
		n("decorator_need_healing health_threshold = 100"):                           false,
		n("decorator_need_healing health_threshold = 101"):                           true,
		n(`condition_is_equal source = TeamName destination = "'T'"`):                true,
		n("condition_is_equal source = RoundNumber destination = 1"):                 true,
		n("condition_is_equal source = NumberOfAliveTerrorists destination = 1"):     true,
		n(`condition_is_equal source = "AmmoCount/current" destination = 120`):       true,
		n(`condition_is_equal source = "AmmoCount/weapon_glock" destination = 36`):   true,
		n(`condition_is_equal source = "@mp_plant_c4_anywhere" destination = 0`):     true,
		n("condition_is_empty input = BombIsBeingDefused"):                           true,

		n("action_equip_item item = weapon_healthshot"):                                                 false,
		n("action_equip_weapon weapon = weapon_awp"):                                                    false,
		n("action_choose_bomb_site_area input = 1 output = Out"):                                        false,
		n("action_choose_random_waypoint input = Nothing output = Out"):                                 false,
		n(`action_choose_random_waypoint_within_radius origin = "9999 0 0" radius = 500 output = Out`):  false,
		n("action_select_areas_within_radius input = Nothing radius = 500 output = Out"):                false,
		n("action_hide max_range = 10 output = Out"):                                                    false,
		n("action_flee_area_damage input = Nothing output = Out"):                                       false,
		n("action_combat_positioning input = Nothing"):                                                  false,
		n("action_aim input = Nothing"):                                                                 false,
		n("action_aim_projectile input = Nothing output = Out"):                                         false,
		n("action_look_at input_angles = Nothing input_location = Nothing"):                             false,
		n("action_move_to destination = Nothing"):                                                       true,
		n("action_coordinated_buy purchases = [{ id = A }, { id = B }]"):                                false,
		n("action_coordinated_buy purchases = [{ id = A }] team_filter = CT"):                           false,
		n("decorator_find_utility_strat"):                                                               false,
		n("action_choose_guardian_bomb_plant_location output = Out"):                                    false,
		n("action_drop_active_weapon"):                                                                  false,
		n("action_parachute_positioning"):                                                               false,
		n("action_teleport destination = behind"):                                                       false,
		n("action_commit_suicide"):                                                                      false,
		sense(enemies, n("decorator_picker_blocked_by_smoke input = Out", n("action_aim input = Out"))): false,
		sense(enemies, n("decorator_picker_grenade_type input = Out", n("action_aim input = Out"))):     false,
	} {
		if got := (setup{rounds: true}).play(t, n("parallel", node, mark)).step(1).done(); got != want {
			t.Errorf("%s: the check gives %v", node, got)
		}
	}
}

func TestHarmlessGesturesSucceedAndPressNothing(t *testing.T) {
	s := play(t, once(n("action_buy"), n("action_custom_buy item_aliases = [awp]"), n("action_inspect_current_weapon"),
		n("action_secondary_attack"), n("action_acquire_items items = [weapon_ak47]")))
	s.until("all succeed", 1, func() bool {
		if o := s.orders[0]; o.Cmd.Buttons != 0 || o.Cheats.Refill {
			t.Fatalf("orders %+v", o)
		}
		return s.done()
	})
}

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
	if s.expect("Out", "[object at 0 0 0]"); s.keyOf(1, "Out") != "" {
		t.Error("the defender senses it")
	}
}

func TestAHiddenEnemyIsOnlyHeardAndAMemoryStaysFrozen(t *testing.T) {
	s := play(t, n("parallel", sense(enemies, n("decorator_memory input = Out output = Seen")), n("decorator_sensor entity_type_filter = NOISE output = Heard")), idle).step(1)
	s.trees[1] = compile(t, sprayer)
	s.bots[1], _ = s.table.NewBot(1, wire.Team2, treebot.Options{Tree: func() *tree.Tree { return s.trees[1] }})
	s.place(1, 10.2, 10.2).until("a shot is heard", 1, func() bool { return s.key("Heard") != "" })
	s.expect("Out", "")
	s.expect("Seen", "[seat 1 at 393 0 0]")
	if heard := s.point("Heard"); heard.Dist(geom.Vec{X: 10, Z: 10}) > 0.05 {
		t.Errorf("heard at %v, which is not the rounded position", heard)
	}
}

func TestATeammatesShotsAreNoNoise(t *testing.T) {
	s := play(t, sense("entity_type_filter = NOISE", n("decorator_memory input = Out output = Heard")), idle, sprayer).place(2, 0, -5).step(64)
	s.expect("Heard", "")
}

func TestDamageLastsLongerWithNobodyInView(t *testing.T) {
	tap := once(n("action_wait wait_time_min = 0.5"), n("action_pull_trigger"))
	for turned, want := range map[string]int{"0 0 0": 1, "0 180 0": 16} {
		s := play(t, n("parallel", sense("entity_type_filter = DAMAGE attacker_filter = CT"), n(`action_look_at input_angles = "`+turned+`"`)),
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
		"value = defend_spawn": true, "value = corner": false, "value = corner check_fov = 0": true, "value = behind check_fov = 0": false,
	} {
		value, picker, _ := strings.Cut(keys, " check")
		if picker != "" {
			picker = "check" + picker
		}
		s := play(t, n("parallel", n(`action_set_value_vector key = "'Out'" `+value), n("decorator_picker_visible input = Out "+picker))).step(1)
		if got := s.key("Out") != ""; got != want {
			t.Errorf("%s: visible is %v", keys, got)
		}
	}
}

func TestTheBotServiceForgetsAnEmptySpotAndCallsOut(t *testing.T) {
	s := play(t, n("decorator_bot_service basic_chatter_enable = 1 input_chatter_enemies = Out chatter_outnumbered_threshold = 1 memory_to_expire = [{ key = Seen time = 99 distance = 500 }]",
		sense(enemies, n("decorator_memory input = Out output = Seen")))).step(100)
	s.expect("Seen", "[seat 1 at 393 0 0]")
	s.place(1, 0, 10).step(2).expect("Seen", "")
	if !slices.Equal(s.said, []string{"Enemy at east, need help"}) {
		t.Errorf("said %q", s.said)
	}
}

func TestSayKeepsToTheChatLimit(t *testing.T) {
	s := play(t, n("parallel", n("action_say phrase = low"), n("action_say phrase = high high_priority = 1"), n("action_say phrase = late"))).step(65)
	if !slices.Equal(s.said, slices.Repeat([]string{"high"}, 4)) {
		t.Errorf("said %q", s.said)
	}
}

func TestPlacesAreChosenWhereTheyShouldBe(t *testing.T) {
	m := loadYard(t)
	waypoint, corner := n("action_choose_random_waypoint input = Areas output = Out"), geom.Vec{X: -15, Z: -15}
	for name, c := range map[string]struct {
		nodes []string
		holds func(geom.Vec) bool
	}{
		"site":   {[]string{n("action_choose_bomb_site_area input = 0 output = Areas"), waypoint}, m.Sites[0].Contains},
		"spawn":  {[]string{n("action_choose_team_spawn_area team = OPPOSITE output = Areas"), waypoint}, func(p geom.Vec) bool { return p.Dist(geom.Vec{X: 10}) < 1.5 }},
		"areas":  {[]string{n("action_select_areas_within_radius input = corner radius = 100 output = Areas"), waypoint}, func(p geom.Vec) bool { return p.Dist(corner) < 3.7 }},
		"radius": {[]string{n("action_choose_random_waypoint_within_radius origin = corner radius = 100 output = Out")}, func(p geom.Vec) bool { return p.Dist(corner) < 2.6 }},
		"flee": {
			[]string{n(`action_set_value_vector key = "'Fire'" value = "0 0 0"`), n("action_flee_area_damage input = Fire threat_min_keep_distance = 200 max_search_range = 400 output = Out")},
			func(p geom.Vec) bool { return p.Len() > 5 && p.Len() < 10.2 },
		},
		"approach": {[]string{n("decorator_random_approach_point output = Out")}, func(p geom.Vec) bool { return p.Len() > 3 && m.Visible(geom.Vec{Y: 1}, p.Up(1)) }},
	} {
		s, seen := play(t, n("sequencer", c.nodes...)), map[geom.Vec]bool{}
		for range 20 {
			p := s.step(len(c.nodes)).point("Out")
			if seen[p] = true; !c.holds(p) {
				t.Errorf("%s: chose %v", name, p)
			}
		}
		if len(seen) < 10 {
			t.Errorf("%s: only %d different points", name, len(seen))
		}
	}
}

func TestSpawnAreasAndAppendingSensorsAddWithoutRepeats(t *testing.T) {
	s := play(t, n("sequencer", n("action_choose_team_spawn_area team = CT output = Out"), n("action_choose_team_spawn_area output = Out"),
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
		return n("decorator_hiding_spot_service domain = AllBots output_hiding_spot = Out distance_threshold = 400 expiration_time = 2", child...)
	}
	root := service(n("decorator_succeed", n("condition_distance_less input = corner distance_threshold_min = 10",
		once(n("action_look_at input_location = Out"), n("action_wait wait_time_min = 0.2"), n(`action_look_at input_angles = "0 0 0"`)))))
	s := play(t, root, idle, root).place(0, -14, -15).place(2, -15, -15).step(1)
	if spots := s.bots[0].Insight().HidingSpots; len(spots) != 1 || !spots[0].Next || spots[0].Cleared || s.point("Out").Dist(spots[0].Position) > 0.1 {
		t.Fatalf("spots %+v", spots)
	}
	s.until("the teammate clears the spot", 1, func() bool { return s.key("Out") == "" })
	if ticks := s.place(2, 0, 0).until("it expires", 4, func() bool { return s.key("Out") != "" }); ticks < 50 {
		t.Errorf("it was clear for %d ticks", ticks)
	}
}

func TestMoveToGoesRoundWalls(t *testing.T) {
	times := map[string]int{}
	for _, keys := range []string{"", "movement_type = BT_ACTION_MOVETO_WALK", "arrival_epsilon = 300", "additional_arrival_epsilon_2d = 300"} {
		s := play(t, once(n("action_move_to destination = behind "+keys))).step(2)
		if insight := s.bots[0].Insight(); len(insight.Path) < 3 || !slices.Equal(insight.Running, []string{"action_move_to"}) {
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
		s := play(t, once(n("action_move_to destination = behind route_type = BT_ACTION_MOVETO_"+route+"_ROUTE"))).place(1, 15, 3).step(128)
		if s.own().Position.X > 0 != east {
			t.Errorf("the %s route passes %v", route, s.own().Position)
		}
	}
}

func TestMoveToFailsWithoutAWay(t *testing.T) {
	held := func(move string) string {
		return n("parallel", move, sense(enemies, n("decorator_random_int min = 1 max = 1 output = Still", n("action_combat_positioning input = Out is_attacking = Still"))))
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
	set, move := n(`action_set_value_vector key = "'Out'" value = "0 -9999 0"`), `action_move_to destination = "-700 0 0" `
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

func TestLookAtTakesAnglesPointsAndProjectileAngles(t *testing.T) {
	for root, want := range map[string][2]float32{
		once(n(`action_look_at input_angles = "30 90 0" input_location = corner`)):                              {270, -30},
		once(n("action_look_at input_angles = corner")):                                                         {45, 0},
		once(n(`action_look_at input_angles = Nothing input_location = "-65 0 130"`)):                           {180, 45},
		once(n(`action_aim_projectile input = "0 -65 0" output = Out`), n("action_look_at input_angles = Out")): {90, -45},
	} {
		s := play(t, root)
		if ticks := s.until("it has turned", 1, s.done); ticks < 5 {
			t.Errorf("%s: %d ticks beat the motor", root, ticks)
		}
		if m := s.views[0].Motor; geom.Abs(geom.Turn(m.Yaw.Degrees(), want[0])) > 1 || geom.Abs(m.Pitch.Degrees()-want[1]) > 1 {
			t.Errorf("%s: it faces %v, %v", root, m.Yaw.Degrees(), m.Pitch.Degrees())
		}
	}
}

func TestAimTakesTheConfigsTimeAndLeavesReadySet(t *testing.T) {
	ticks := func(config string) int {
		s := setup{config: "aim_max_duration = 9 " + config}.play(t, once(n("action_aim input = corner ready = Ready")))
		defer func() { s.expect("Ready", "1") }()
		return s.until("it is on target", 9, s.done)
	}
	quick, slow := ticks("aim_target_acquisition_lerp_time = 0.1"), ticks("aim_target_acquisition_lerp_time = 0.8")
	if clumsy := ticks("aim_target_acquisition_lerp_time = 0.1 aim_target_acquisition_angle_penalty = 30 aim_target_acquisition_angle_penalty_reduction_ratio = 0.8"); quick > 30 || slow < 50 || clumsy < 2*quick {
		t.Errorf("quick %d, slow %d, clumsy %d ticks", quick, slow, clumsy)
	}
}

func TestAimAtAPlayerLastsItsMaximum(t *testing.T) {
	s := setup{config: "aim_max_duration = 0.5 aim_max_duration_deviation = 0"}.play(t, sense(enemies, once(n("action_aim input = Out"))))
	if ticks := s.until("it ends", 1, s.done); ticks != 34 {
		t.Errorf("%d ticks", ticks)
	}
}

func TestAShooterKillsAStrafingEnemyAndForgetsIt(t *testing.T) {
	s := play(t, n("parallel", sense(enemies, n("decorator_memory input = Out output = Seen")), shooter), sense(enemies, n("action_combat_positioning input = Out"))).place(1, 15, -8)
	var moved float32
	s.until("the kill", 8, func() bool {
		moved = max(moved, s.views[1].Player.Position.Dist(geom.Vec{X: 15, Z: -8}))
		return s.own().Kills == 1
	})
	s.expect("Seen", "")
	if s.expect("Firing", ""); moved < 2 {
		t.Errorf("it strafed only %v m", moved)
	}
}

func TestCombatPositioningHoldsStillAndCrouchesToFire(t *testing.T) {
	s := setup{config: "combat_crouch_chance = 1"}.play(t, sense(enemies, n("action_combat_positioning input = Out is_attacking = Out"))).step(9)
	if !s.own().Crouched || s.own().Position != (geom.Vec{}) {
		t.Errorf("%+v", s.own())
	}
}

func attackTable(pistol, rifle string) string {
	const none = "[-1, -1, -1, -1, -1],"
	return "attack = [" + none + pistol + "," + none + rifle + "," + strings.Repeat(none, 9) + "]"
}

func TestAttackFollowsItsRowOfTheConfig(t *testing.T) {
	config := setup{config: attackTable("[1, 0, 0.25, 0, 0]", "[0.5, 0, 0, 1, 0]")}
	away := n(`action_look_at input_angles = "0 180 0"`)
	s := config.play(t, once(away, n("action_attack output = Firing")))
	s.until("the burst", 1, func() bool { return s.key("Firing") != "" })
	if ticks := s.until("the cooldown ends", 2, s.done); ticks != 97 || s.own().Rifle.Magazine != 25 {
		t.Errorf("%d ticks and %+v", ticks, s.own().Rifle)
	}
	s = config.play(t, once(away, n("action_equip_weapon weapon = weapon_deagle"), n("action_wait wait_time_min = 0.6"), n("action_attack")))
	if s.until("the taps end", 3, s.done); s.own().Pistol.Magazine != 8 {
		t.Errorf("%+v", s.own().Pistol)
	}
	if s = config.play(t, n("action_attack ready = Never")).step(64); s.own().Rifle.Magazine != 30 {
		t.Error("it fired before it was ready")
	}
}

func TestABotWorksDownToItsKnife(t *testing.T) {
	s := setup{config: attackTable("[9, 0, 0.1, 0, 0]", "[9, 0, 0, 0, 0]")}.play(t, n("parallel",
		forever(n(`action_look_at input_angles = "-80 0 0"`)), forever(n("action_attack input = Out")), sense(enemies),
		forever(n("decorator_succeed", n("condition_out_of_ammo", n("action_equip_weapon weapon = BEST")))))).place(0, 0, -9)
	s.until("the knife is out", 60, func() bool { return s.own().Weapon == wire.Knife })
	if p := s.step(64).own(); p.Rifle != (wire.Gun{}) || p.Pistol != (wire.Gun{}) || p.KnifeCooldown > 0 {
		t.Errorf("%+v", p)
	}
	s.place(0, 9, 0).until("it strikes", 1, func() bool { return s.own().KnifeCooldown > 0 })
}

func TestReloadAndResupply(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.2")
	s := play(t, n("decorator_buy_service output = Buy", n("decorator_succeed", once(
		n("action_move_to destination = corner"), n("action_pull_trigger"), pause, n("action_reload"), pause, n("condition_is_reloading"),
		n("action_wait wait_time_min = 3"), n("condition_is_empty input = Buy"), n("action_move_to destination = supply"),
		n("condition_is_empty input = Buy negated = 1", n("decorator_remove_key input = Buy"))))))
	s.until("it is back", 15, s.done)
	if s.step(9).expect("Buy", ""); s.own().Rifle != (wire.Gun{Magazine: 30, Reserve: 90}) {
		t.Errorf("%+v", s.own().Rifle)
	}
}

func TestStances(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.3")
	s := play(t, once(n("action_crouch"), pause, n("action_standup"), pause, n("action_crouch"), pause, n("action_jump"), pause, n("condition_is_airborne")))
	var stances []bool
	s.until("it is in the air", 2, func() bool { stances = append(stances, s.own().Crouched); return s.done() })
	if !slices.Equal(slices.Compact(stances), []bool{false, true, false, true, false}) {
		t.Errorf("crouched: %v", stances)
	}
}

func TestPlantAndDefuse(t *testing.T) {
	planter := n("condition_owns_item item = weapon_c4", n("sequencer", n("action_move_to destination = site_a"), n("condition_is_at_bomb_site"),
		n("action_equip_item items_one_of = [weapon_taser, weapon_c4]"), n("condition_is_weapon_equipped weapon = weapon_c4", sprayer)))
	defuser := sense("entity_type_filter = CLASSNAME class_name = planted_c4", n("condition_is_empty input = Out negated = 1",
		n("sequencer", n("action_move_to destination = Out arrival_epsilon = 35"), n("parallel", forever(n("action_use")), n("condition_is_empty input = BombIsBeingDefused", mark)))))
	s := setup{rounds: true}.play(t, planter, defuser)
	s.until("the plant", 8, func() bool { return s.views[0].Bomb.State == wire.BombPlanted })
	s.until("the defuser knows that it defuses", 8, func() bool { return s.keyOf(1, "BombIsBeingDefused") == "1" })
	if ticks := s.until("the defuse", 8, func() bool { return s.views[0].Bomb.State == wire.BombDefused }); ticks > 320 || s.own().Rifle.Magazine != 30 {
		t.Errorf("%d ticks, and the planter has %+v", ticks, s.own().Rifle)
	}
}

func TestCoordinatedBuyReachesOnlyTheOwnTeam(t *testing.T) {
	root := n("condition_is_equal source = TeamName destination = \"'T'\"", n("sequencer", n("action_wait wait_time_min = 0.1"),
		n("action_coordinated_buy purchases = [{ id = Rifleman items = [ak47] }] id_no_purchase = Saver")))
	s := play(t, root, root, root).step(20)
	if s.key("Rifleman") != "1" || s.key("Saver") != "" || s.keyOf(2, "Saver") != "1" || s.keyOf(1, "Saver")+s.keyOf(1, "Rifleman") != "" {
		t.Error(s.bots[0].Agent().Blackboard(), s.bots[1].Agent().Blackboard(), s.bots[2].Agent().Blackboard())
	}
}

func TestCheatsWorkInASandbox(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.2")
	s := setup{sandbox: true}.play(t, once(n("action_teleport destination = behind"), n("action_pull_trigger"), pause,
		n("action_acquire_items items = [weapon_ak47]"), pause, n("action_commit_suicide")))
	s.until("the shot", 1, func() bool { return s.own().Rifle.Magazine == 29 })
	s.until("the refill", 1, func() bool { return s.own().Rifle.Magazine == 30 })
	if s.until("death", 1, func() bool { return !s.own().Alive }); s.own().Position != (geom.Vec{Z: 10}) {
		t.Errorf("it died at %v", s.own().Position)
	}
}
