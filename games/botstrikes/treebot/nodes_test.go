package treebot_test

import (
	"slices"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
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

func TestTheBotServiceForgetsAnEmptySpotAndCallsOut(t *testing.T) {
	s := play(t,
		n("decorator_bot_service basic_chatter_enable = 1 input_chatter_enemies = Out chatter_outnumbered_threshold "+
			"= 1 memory_to_expire = [{ key = Seen time = 99 distance = 500 }]",
			sense(enemies, n("decorator_memory input = Out output = Seen")))).step(100)
	s.expect("Seen", "[seat 1 at 393 0 0]")
	s.place(1, 0, 10).step(2).expect("Seen", "")
	if !slices.Equal(s.said, []string{"Enemy at east, need help"}) {
		t.Errorf("said %q", s.said)
	}
}

func TestSayKeepsToTheChatLimit(t *testing.T) {
	s := play(t, n("parallel", n("action_say phrase = low"), n("action_say phrase = high high_priority = 1"),
		n("action_say phrase = late"))).step(65)
	if !slices.Equal(s.said, slices.Repeat([]string{"high"}, 4)) {
		t.Errorf("said %q", s.said)
	}
}

func TestReloadAndResupply(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.2")
	s := play(t, n("decorator_buy_service output = Buy", n("decorator_succeed", once(
		n("action_move_to destination = corner"), n("action_pull_trigger"), pause, n("action_reload"), pause,
		n("condition_is_reloading"),
		n("action_wait wait_time_min = 3"), n("condition_is_empty input = Buy"),
		n("action_move_to destination = supply"),
		n("condition_is_empty input = Buy negated = 1", n("decorator_remove_key input = Buy"))))))
	s.until("it is back", 15, s.done)
	s.step(9).expect("Buy", "")
	if s.own().Rifle != (wire.Gun{Magazine: 30, Reserve: 90}) {
		t.Errorf("%+v", s.own().Rifle)
	}
}

func TestStances(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.3")
	s := play(t, once(n("action_crouch"), pause, n("action_standup"), pause, n("action_crouch"), pause,
		n("action_jump"), pause, n("condition_is_airborne")))
	var stances []bool
	s.until("it is in the air", 2, func() bool { stances = append(stances, s.own().Crouched); return s.done() })
	if !slices.Equal(slices.Compact(stances), []bool{false, true, false, true, false}) {
		t.Errorf("crouched: %v", stances)
	}
}

func TestPlantAndDefuse(t *testing.T) {
	planter := n("condition_owns_item item = weapon_c4",
		n("sequencer", n("action_move_to destination = site_a"), n("condition_is_at_bomb_site"),
			n("action_equip_item items_one_of = [weapon_taser, weapon_c4]"),
			n("condition_is_weapon_equipped weapon = weapon_c4", sprayer)))
	defuser := sense("entity_type_filter = CLASSNAME class_name = planted_c4",
		n("condition_is_empty input = Out negated = 1",
			n("sequencer", n("action_move_to destination = Out arrival_epsilon = 35"),
				n("parallel", forever(n("action_use")), n("condition_is_empty input = BombIsBeingDefused", mark)))))
	s := setup{rounds: true}.play(t, planter, defuser)
	s.until("the plant", 8, func() bool { return s.views[0].Bomb.State == wire.BombPlanted })
	s.until("the defuser knows that it defuses", 8, func() bool { return s.keyOf(1, "BombIsBeingDefused") == "1" })
	ticks := s.until("the defuse", 8, func() bool { return s.views[0].Bomb.State == wire.BombDefused })
	if ticks > 320 || s.own().Rifle.Magazine != 30 {
		t.Errorf("%d ticks, and the planter has %+v", ticks, s.own().Rifle)
	}
}

func TestCoordinatedBuyReachesOnlyTheOwnTeam(t *testing.T) {
	root := n("condition_is_equal source = TeamName destination = \"'T'\"",
		n("sequencer", n("action_wait wait_time_min = 0.1"),
			n("action_coordinated_buy purchases = [{ id = Rifleman items = [ak47] }] id_no_purchase = Saver")))
	s := play(t, root, root, root).step(20)
	if s.key("Rifleman") != "1" || s.key("Saver") != "" || s.keyOf(2, "Saver") != "1" ||
		s.keyOf(1, "Saver")+s.keyOf(1, "Rifleman") != "" {
		t.Error(s.bots[0].Agent().Blackboard(), s.bots[1].Agent().Blackboard(), s.bots[2].Agent().Blackboard())
	}
}

func TestCheatsWorkInASandbox(t *testing.T) {
	pause := n("action_wait wait_time_min = 0.2")
	s := setup{sandbox: true}.play(t, once(n("action_teleport destination = behind"), n("action_pull_trigger"), pause,
		n("action_acquire_items items = [weapon_ak47]"), pause, n("action_commit_suicide")))
	s.until("the shot", 1, func() bool { return s.own().Rifle.Magazine == 29 })
	s.until("the refill", 1, func() bool { return s.own().Rifle.Magazine == 30 })
	s.until("death", 1, func() bool { return !s.own().Alive })
	if s.own().Position != (geom.Vec{Z: 10}) {
		t.Errorf("it died at %v", s.own().Position)
	}
}
