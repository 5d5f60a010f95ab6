package treebot_test

import (
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestLookAtTakesAnglesPointsAndProjectileAngles(t *testing.T) {
	for root, want := range map[string][2]float32{
		once(n(`action_look_at input_angles = "30 90 0" input_location = corner`)): {270,
			-30},
		once(n("action_look_at input_angles = corner")): {45,
			0},
		once(n(`action_look_at input_angles = Nothing input_location = "-65 0 130"`)): {180,
			45},
		once(n(`action_aim_projectile input = "0 -65 0" output = Out`),
			n("action_look_at input_angles = Out")): {90, -45},
	} {
		s := play(t, root)
		if ticks := s.until("it has turned", 1, s.done); ticks < 5 {
			t.Errorf("%s: %d ticks beat the motor", root, ticks)
		}
		m := s.views[0].Motor
		if geom.Abs(geom.Turn(m.Yaw.Degrees(), want[0])) > 1 || geom.Abs(m.Pitch.Degrees()-want[1]) > 1 {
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
	quick := ticks("aim_target_acquisition_lerp_time = 0.1")
	slow := ticks("aim_target_acquisition_lerp_time = 0.8")
	clumsy := ticks("aim_target_acquisition_lerp_time = 0.1 aim_target_acquisition_angle_penalty = 30 " +
		"aim_target_acquisition_angle_penalty_reduction_ratio = 0.8")
	if quick > 30 || slow < 50 || clumsy < 2*quick {
		t.Errorf("quick %d, slow %d, clumsy %d ticks", quick, slow, clumsy)
	}
}

func TestAimAtAPlayerLastsItsMaximum(t *testing.T) {
	s := setup{config: "aim_max_duration = 0.5 aim_max_duration_deviation = 0"}.play(t,
		sense(enemies, once(n("action_aim input = Out"))))
	if ticks := s.until("it ends", 1, s.done); ticks != 34 {
		t.Errorf("%d ticks", ticks)
	}
}

func TestAShooterKillsAStrafingEnemyAndForgetsIt(t *testing.T) {
	s := play(t, n("parallel", sense(enemies, n("decorator_memory input = Out output = Seen")), shooter),
		sense(enemies, n("action_combat_positioning input = Out"))).place(1, 15, -8)
	var moved float32
	s.until("the kill", 8, func() bool {
		moved = max(moved, s.views[1].Player.Position.Dist(geom.Vec{X: 15, Z: -8}))
		return s.own().Kills == 1
	})
	s.expect("Seen", "")
	s.expect("Firing", "")
	if moved < 2 {
		t.Errorf("it strafed only %v m", moved)
	}
}

func TestCombatPositioningHoldsStillAndCrouchesToFire(t *testing.T) {
	s := setup{config: "combat_crouch_chance = 1"}.play(t,
		sense(enemies, n("action_combat_positioning input = Out is_attacking = Out"))).step(9)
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
	s = config.play(t, once(away, n("action_equip_weapon weapon = weapon_deagle"),
		n("action_wait wait_time_min = 0.6"), n("action_attack")))
	s.until("the taps end", 3, s.done)
	if s.own().Pistol.Magazine != 8 {
		t.Errorf("%+v", s.own().Pistol)
	}
	s = config.play(t, n("action_attack ready = Never")).step(64)
	if s.own().Rifle.Magazine != 30 {
		t.Error("it fired before it was ready")
	}
}

func TestABotWorksDownToItsKnife(t *testing.T) {
	s := setup{config: attackTable("[9, 0, 0.1, 0, 0]", "[9, 0, 0, 0, 0]")}.play(t, n("parallel",
		forever(n(`action_look_at input_angles = "-80 0 0"`)), forever(n("action_attack input = Out")), sense(enemies),
		forever(n("decorator_succeed", n("condition_out_of_ammo", n("action_equip_weapon weapon = BEST")))))).place(0,
		0, -9)
	s.until("the knife is out", 60, func() bool { return s.own().Weapon == wire.Knife })
	if p := s.step(64).own(); p.Rifle != (wire.Gun{}) || p.Pistol != (wire.Gun{}) || p.KnifeCooldown > 0 {
		t.Errorf("%+v", p)
	}
	s.place(0, 9, 0).until("it strikes", 1, func() bool { return s.own().KnifeCooldown > 0 })
}
