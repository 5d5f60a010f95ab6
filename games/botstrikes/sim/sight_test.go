package sim

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func TestWhoIsInSight(t *testing.T) {
	for name, c := range map[string]struct {
		bot        bool
		viewerZ    float32 // it stands at x = 0 and faces +x
		x, z       float32
		wantInView bool
	}{
		"in the open":            {true, 0, 90, 0, true},
		"behind a wall":          {true, 20, 8, 20, false},
		"behind thin cover":      {true, -20, 8, -20, false},
		"a shoulder past a wall": {true, 15, 8, 15.2, true},
		"55 degrees aside":       {true, 0, 5.7, 8.2, true},
		"70 degrees aside":       {true, 0, 3.4, 9.4, false},
		"at a bot's elbow":       {true, 0, 0, 1, true},
		"behind a bot":           {true, 0, -3, 0, false},
		"behind a person":        {false, 0, -3, 0, true},
	} {
		s := newStage(t, 2, func(config *Config) { config.Seats[0].Human = !c.bot })
		s.place(0, 0, c.viewerZ)
		s.place(1, c.x, c.z)
		expect(t, name, s.view(0).RemoteCount == 1, c.wantInView)
	}
}

func TestABotPerceivesTenTicksLate(t *testing.T) {
	s := newStage(t, 3, bots)
	s.place(1, 8, 20)
	s.place(0, 0, 20)
	s.players[1].Position.X, s.players[2].Position.X = 3, -30
	s.tap(1, wire.Fire)
	for range physics.PerceptionDelayTicks {
		view := s.view(0)
		expect(t, "early sight or sound", view.RemoteCount+view.GunshotCount+view.TracerCount, 0)
		expect(t, "the teammate", view.Teammates[0], wire.Teammate{Seat: 2, Position: geom.Vec{X: -60}})
		s.run(1)
	}
	view := s.view(0)
	expect(t, "bodies and shots", [2]uint8{view.RemoteCount, view.GunshotCount}, [2]uint8{1, 1})
	expect(t, "the teammate", view.Teammates[0].Position.X, -30)
}

func TestAHiddenShooterIsHeardRoughlyAndItsTracerIsClipped(t *testing.T) {
	shoot := func(viewerX, shooterZ float32) *wire.Snapshot {
		s := newStage(t, 2, nil)
		s.place(0, viewerX, 20)
		s.place(1, 8.3, shooterZ)
		s.held[1].Yaw = wire.YawOf(90)
		s.tap(1, wire.Fire)
		return s.view(0)
	}
	view := shoot(0, 18.4)
	expect(t, "the gunshot", view.Gunshots[0].Position.Metres(), geom.Vec{X: 8, Z: 18})
	// The wall's edge at (5, 25) hides the path up to z = 28.3.
	if start := view.Tracers[0].Start; view.TracerCount != 1 || start.Z < 28.3 || start.Z > 28.4+tracerStep {
		t.Errorf("tracers %v", view.TracerList())
	}
	if other := shoot(0, 19.3).Tracers[0].Start; geom.Abs(other.Z-view.Tracers[0].Start.Z) > 0.05 {
		t.Errorf("a tracer's start tells how far back the muzzle is: %v and %v", other, view.Tracers[0].Start)
	}
	expect(t, "gunshots out of earshot", shoot(-53, 18.4).GunshotCount, 0)
}

// exposed judges sight without the rules' own sampling: is any part of a box round the body in view?
func exposed(l *level.Level, eye, feet geom.Vec) bool {
	for i := range 5 * 5 * 7 {
		offset := geom.Vec{X: float32(i%5-2) * 0.19, Z: float32(i/5%5-2) * 0.19, Y: 0.05 + float32(i/25)*0.28}
		if l.Visible(eye, feet.Add(offset)) {
			return true
		}
	}
	return false
}

// Two worlds differ only in where one enemy is and what it does, short of attacking. Until some part
// of it could be seen in either, the viewer is sent the same bytes in both.
func TestAnUnseenSilentEnemyChangesNoByte(t *testing.T) {
	arena, err := maps.Load(maps.Default)
	if err != nil {
		t.Fatal(err)
	}
	const viewer, lurker, ticks = 1, 0, 300
	trials, compared := 150, 0
	if testing.Short() {
		trials = 10
	}
	for trial := range trials {
		random := rand.New(rand.NewPCG(uint64(trial), 9))
		somewhere := func() geom.Vec { p, _ := arena.Mesh().RandomPoint(arena.Bounds, random); return p }
		fidget := func(keys wire.Buttons) wire.UserCmd {
			return wire.UserCmd{
				Buttons: wire.Buttons(random.Uint32()) & keys,
				Yaw:     wire.Yaw(random.Uint32()),
				Weapon:  wire.Weapon(random.IntN(4)),
			}
		}
		a := newStage(t, 4, func(c *Config) {
			c.Level = arena.Level
			c.Sites = arena.Sites
			c.Seed = int64(trial)
			c.RoundsToWin = trial % 2 * 3
			c.Seats[viewer].Human = trial%3 == 0
		})
		if a.config.RoundsToWin > 0 {
			a.until(wire.PhaseLive)
		}
		for seat := range a.config.Seats {
			a.players[seat].Position = somewhere()
		}
		b := *a
		b.World = new(*a.World)
		b.players[lurker].Position = somewhere()

		for tick := range ticks {
			if tick%20 == 0 {
				for seat := range a.config.Seats {
					a.held[seat] = fidget(wire.AllButtons &^ wire.Use)
				}
				b.held = a.held
				a.held[lurker], b.held[lurker] = fidget(
					wire.AllButtons&^wire.Fire&^wire.Use), fidget(wire.AllButtons&^wire.Fire&^wire.Use)
			}
			noticed := false
			for _, s := range []*stage{a, &b} {
				s.run(1)
				p := &s.players[lurker]
				// A bullet that strikes the lurker stops short, and a dead viewer has other eyes.
				noticed = noticed || p.Health < fullHealth || !s.players[viewer].Alive ||
					exposed(arena.Level, s.players[viewer].eye(), p.Position)
			}
			if noticed {
				break
			}
			compared++
			if !bytes.Equal(a.view(viewer).Append(nil), b.view(viewer).Append(nil)) {
				t.Fatalf("trial %d, tick %d: the snapshots differ", trial, tick)
			}
		}
	}
	if compared < trials*ticks/3 {
		t.Errorf("only %d snapshots were compared", compared)
	}
}

func TestMotionBoundsChangeNoAnswer(t *testing.T) {
	for _, name := range []string{maps.Default, maps.Deathmatch} {
		arena, err := maps.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		s := newStage(t, MaxSeats, func(c *Config) { c.Level = arena.Level })
		var divided, joined int
		for tick := range 6000 {
			for seat := range MaxSeats {
				if tick%200 == 0 {
					s.players[seat].Position, _ = arena.Mesh().RandomPoint(arena.Bounds, random)
				}
				if random.IntN(15) == 0 {
					s.held[seat] = wire.UserCmd{
						Buttons: wire.Buttons(random.Uint32()) & (physics.MoveKeys | wire.Crouch),
						Yaw:     wire.Yaw(random.Uint32()),
					}
				}
			}
			s.run(1)
			f := s.frame(s.tick - uint32(random.IntN(3)))
			b := s.boundsIn(f)
			none := &motionBounds{}
			for seat := range f.living.all {
				s.sees(f, seat, f.shown)
				for other := range (b.divided[seat] | b.joined[seat]).all {
					none.divided[seat], none.tried[seat] = 0, f.shown
					if seen := s.inSight(f, none, seat, other); seen != b.joined[seat].has(other) {
						t.Fatalf("%s, tick %d: whether %d sees %d is %t", name, tick, seat, other, seen)
					} else if seen {
						joined++
					} else {
						divided++
					}
				}
			}
		}
		if divided < 2000 || joined < 2000 {
			t.Errorf("%s: only %d divided and %d joined pairs were compared", name, divided, joined)
		}
	}
}

func TestBrakingBlend(t *testing.T) {
	for weapon, want := range map[wire.Weapon]string{wire.Rifle: "1122330000", wire.Pistol: "4455667700"} {
		s := newStage(t, 1, nil)
		s.held[0] = wire.UserCmd{Weapon: weapon, Buttons: wire.Forward}
		s.run(30)
		s.held[0].Buttons = 0
		var lastPhase uint8
		for s.now().bodies[0].Motion != wire.MotionIdle {
			lastPhase = s.now().bodies[0].MotionPhase
			s.run(1)
		}
		var steps []byte
		for range len(want) {
			body := s.now().bodies[0]
			steps = append(steps, '0'+body.BlendStep)
			if body.BlendStep >= wire.FirstBrakingStep {
				expect(t, "the source and its phase", [2]uint8{uint8(body.BlendSource), body.StopPhase},
					[2]uint8{uint8(wire.MotionWalk), lastPhase})
			}
			s.run(1)
		}
		expect(t, "blend steps", string(steps), want)
	}
}
