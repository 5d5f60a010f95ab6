package sim

import (
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestDamage(t *testing.T) {
	for name, c := range map[string]struct {
		weapon                wire.Weapon
		zone                  wire.Zone
		x, z                  float32 // of the target; the attacker is at x = 0
		startArmor            float32
		wantHealth, wantArmor float32
	}{
		"rifle to the head":        {wire.Rifle, wire.Head, 8, 0, 100, 0, 100},
		"rifle to armor":           {wire.Rifle, wire.Torso, 8, 0, 100, 83, 83},
		"rifle to worn armor":      {wire.Rifle, wire.Torso, 8, 0, 4, 70, 0},
		"rifle to a leg":           {wire.Rifle, wire.Limb, 8, 0, 100, 74.5, 100},
		"pistol to a bare torso":   {wire.Pistol, wire.Torso, 8, 0, 0, 74, 0},
		"rifle through thin cover": {wire.Rifle, wire.Head, 8, -20, 100, 32, 100},
		"rifle at a wall":          {wire.Rifle, wire.Head, 8, 20, 100, 100, 100},
		"knife in reach":           {wire.Knife, wire.Torso, 1.5, 0, 0, 50, 0},
		"knife out of reach":       {wire.Knife, wire.Torso, 2.2, 0, 0, 100, 0},
	} {
		s := newStage(t, 2, nil)
		s.held[0].Weapon, s.players[1].Armor = c.weapon, c.startArmor
		s.place(0, 0, c.z)
		s.place(1, c.x, c.z)
		s.aim(0, 1, c.zone)
		s.tap(0, wire.Fire)
		s.run(swingTicks)
		expect(t, name, [2]float32{s.players[1].Health, s.players[1].Armor}, [2]float32{c.wantHealth, c.wantArmor})
	}
}

func duel(t *testing.T, seats int, edit func(*Config)) *stage {
	s := newStage(t, seats, edit)
	s.place(0, 0, 0)
	s.place(1, 8, 0)
	s.aim(0, 1, wire.Head)
	s.aim(1, 0, wire.Head)
	s.run(historyTicks)
	return s
}

func TestWhoLearnsOfAKill(t *testing.T) {
	s := duel(t, 3, nil)
	s.tap(0, wire.Fire)
	kill := wire.Event{Type: wire.EventKill, Other: 0, Victim: 1, Weapon: wire.Rifle}
	numbered := func(id uint16, e wire.Event) wire.Event { e.ID = id; return e }

	shooter := s.view(0).EventList()
	expect(t, "the shooter's kill", shooter[0], numbered(1, kill))
	expect(t, "the impact", geom.Abs(shooter[1].Position.X-7.85) < 0.01, true)
	shooter[1].Position = geom.Vec{}
	expect(t, "the shot", shooter[1], wire.Event{
		ID: 2, Type: wire.EventShot, Other: 1, Weapon: wire.Rifle, Killed: true, Damage: 13600,
	})
	expect(t, "the victim's events", s.view(1).Events, [wire.MaxEvents]wire.Event{
		{ID: 1, Type: wire.EventHurt, Damage: 13600}, {ID: 2, Type: wire.EventDeath}, numbered(3, kill),
	})
	expect(t, "a bystander's events", s.view(2).Events, [wire.MaxEvents]wire.Event{numbered(1, kill)})
	expect(t, "the reward", s.Reward(0), killReward+100*damageReward)

	s.run(respawnTicks - 1)
	expect(t, "alive before the respawn", s.players[1].Alive, false)
	s.run(1)
	expect(t, "health after it", s.players[1].Health, fullHealth)
}

func TestShotsOnTheSameTickTrade(t *testing.T) {
	s := duel(t, 2, nil)
	s.held[1].Buttons = wire.Fire
	s.tap(0, wire.Fire)
	expect(t, "alive", [2]bool{s.players[0].Alive, s.players[1].Alive}, [2]bool{})
}

func TestBulletsPassTeammatesButNotInAFreeForAll(t *testing.T) {
	for team, victim := range map[wire.Team]int{wire.Team1: 1, wire.NoTeam: 2} {
		s := duel(t, 3, func(c *Config) { c.Seats[0].Team, c.Seats[2].Team = team, team })
		s.place(2, 4, 0)
		s.tap(0, wire.Fire)
		expect(t, "the victim is dead", s.players[victim].Alive, false)
		expect(t, "the other's health", s.players[3-victim].Health, fullHealth)
	}
}

func TestAHiddenHitShowsOnlyTheCover(t *testing.T) {
	s := newStage(t, 2, nil)
	s.place(0, 0, -20)
	s.place(1, 8, -20)
	s.aim(0, 1, wire.Torso)
	s.tap(0, wire.Fire)
	shot := s.view(0).Events[0]
	expect(t, "the position is on the fence", geom.Abs(shot.Position.X-5) < 0.001, true)
	shot.Position = geom.Vec{}
	expect(t, "the shot", shot, wire.Event{
		ID: 1, Type: wire.EventShot, Other: wire.NoSeat, Through: true, Unseen: true, Weapon: wire.Rifle,
	})
}

func TestRatesOfFireAndReloads(t *testing.T) {
	s := newStage(t, 1, nil)
	s.place(0, 0, 0)
	p := &s.players[0]
	s.held[0].Buttons = wire.Fire
	s.run(7 * 29)
	expect(t, "rifle after 29 cooldowns", p.Rifle.Magazine, 1)
	s.run(2 + 159)
	expect(t, "an empty rifle reloads itself, and is a tick short", p.Rifle, wire.Gun{Reserve: 90})
	s.held[0].Buttons = 0
	s.run(1)
	expect(t, "reloaded", p.Rifle, wire.Gun{Magazine: 30, Reserve: 60})

	s.held[0] = wire.UserCmd{Weapon: wire.Pistol}
	s.run(drawTicks - 1)
	s.tap(0, wire.Fire)
	s.run(1)
	expect(t, "a pistol still being drawn", p.Pistol.Magazine, 12)
	s.held[0].Buttons = wire.Fire
	s.run(50)
	expect(t, "a pistol with the trigger held", p.Pistol.Magazine, 11)

	s.tap(0, wire.Reload)
	s.held[0] = wire.UserCmd{Weapon: wire.Knife}
	s.run(200)
	expect(t, "a reload cancelled by a draw", p.Pistol.Magazine, 11)

	s.place(0, -57, 0)
	expect(t, "the reserve in the supply zone", p.Rifle.Reserve, 90)
}

func TestRecoilClimbsAndSettles(t *testing.T) {
	s := newStage(t, 1, nil)
	s.place(0, -5, 20) // ten metres from the wall
	s.held[0].Buttons = wire.Fire
	s.run(7 * 8)
	shots := s.view(0).EventList()
	first, last := shots[0].Position.Y-physics.StandEye, shots[7].Position.Y-physics.StandEye
	if geom.Abs(first) > 0.03 || last < 0.7 || last > 1 {
		t.Errorf("the first shot is %v m high and the eighth %v", first, last)
	}
	s.held[0].Buttons = 0
	s.run(40)
	p := &s.players[0]
	expect(t, "recoil after a pause", [3]float32{p.RecoilYaw, p.RecoilPitch, float32(p.Burst)}, [3]float32{})
}

func TestBulletsFillTheSpreadAndStayInIt(t *testing.T) {
	for want, state := range map[float32]wire.Player{
		0.15:  {Grounded: true},
		0.105: {Grounded: true, Crouched: true},
		3.15:  {Grounded: true, Velocity: geom.Vec{X: 5.4}},
		6.15:  {},
	} {
		state.Weapon = wire.Rifle
		p := player{Player: state}
		w := World{}
		widest := float32(0)
		for tick := range uint32(500) {
			d := p.aim(w.chance(forSpread, 0, tick))
			widest = max(widest, geom.Atan2(geom.Vec{Y: d.Y, Z: d.Z}.Len(), d.X))
		}
		if widest > want*1.001 || widest < want*0.97 {
			t.Errorf("%+v strays by up to %v degrees, want %v", state, widest, want)
		}
	}
}

// The target steps aside, and the shot comes some ticks later with a view from before the step.
func TestLagCompensationIsBounded(t *testing.T) {
	for _, c := range []struct {
		bot       bool
		late, lag uint32
		hits      bool
	}{
		{false, 0, 0, true},
		{false, 1, 0, false},
		{false, MaxRewindTicks - 1, MaxRewindTicks - 1, true},
		{false, MaxRewindTicks, MaxRewindTicks, false},
		{false, 1, 1<<16 - 5, false}, // a view from the future
		{true, physics.PerceptionDelayTicks, 0, true},
		{true, physics.PerceptionDelayTicks + 1, 0, false},
		{true, physics.PerceptionDelayTicks + MaxRewindTicks, 100, false},
	} {
		s := duel(t, 2, func(config *Config) { config.Seats[0].Human = !c.bot })
		s.players[1].Position.Z, s.lag = 3, c.lag
		s.run(int(c.late))
		s.tap(0, wire.Fire)
		if s.players[1].Alive == c.hits {
			t.Errorf("%+v: the opposite happened", c)
		}
	}
}

func TestAViewBetweenTicksHitsTheBodyBetween(t *testing.T) {
	s := duel(t, 2, nil)
	s.place(1, 8, -1)
	s.players[1].Position.Z = 3
	s.run(1)
	s.lag, s.held[0].ViewFraction = 1, 64
	s.tap(0, wire.Fire)
	expect(t, "alive", s.players[1].Alive, false)
}

func TestFallingOffTheMapKills(t *testing.T) {
	s := newStage(t, 1, nil)
	s.place(0, 99, 0)
	s.held[0].Buttons = wire.Forward
	s.run(128)
	expect(t, "the kill", s.view(0).Events[1], wire.Event{ID: 2, Type: wire.EventKill, Other: wire.NoSeat})
}
