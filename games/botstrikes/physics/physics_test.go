package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func ground(t *testing.T, solids string) *level.Level {
	l, err := level.Parse("test.bsm", []byte("bsm 1\nbox -50,-1,-50 50,0,50\nspawn free -9,0,0 0\n"+solids))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// A body starts at the origin, faces +x and holds its keys for two seconds.
func TestWhereKeysLead(t *testing.T) {
	const ahead, hop = wire.Forward, wire.Forward | wire.Jump
	for name, c := range map[string]struct {
		solids string
		keys   wire.Buttons
		want   geom.Vec
	}{
		"running":              {"", ahead, geom.Vec{X: 10.55}},
		"walking":              {"", ahead | wire.Walk, geom.Vec{X: 5.35}},
		"crouching":            {"", ahead | wire.Crouch, geom.Vec{X: 3.76}},
		"no faster diagonally": {"", wire.Back | wire.Right, geom.Vec{X: -7.46, Z: 7.46}},
		"a wall":               {"box 2,0,-9 3,3,9", ahead, geom.Vec{X: 1.6}},
		"a sheet of paper":     {"cover 2,0,-9 2.01,3,9", ahead, geom.Vec{X: 1.6}},
		"along a wall":         {"box 2,0,-9 3,3,9", ahead | wire.Left, geom.Vec{X: 1.6, Z: -7.46}},
		"a step":               {"box 2,0,-9 20,0.45,9", ahead, geom.Vec{X: 10.55, Y: 0.45}},
		"too tall a step":      {"box 2,0,-9 20,0.5,9", ahead, geom.Vec{X: 1.6}},
		"a step under a roof":  {"box 2,0,-9 20,0.4,9\nbox 0,2,-9 20,3,9", ahead, geom.Vec{X: 1.6}},
		"a jump to a ledge":    {"box 0.5,0,-9 2,1,9\nbox 2,0,-9 3,5,9", hop, geom.Vec{X: 1.6, Y: 1}},
		"too high a ledge":     {"box 0.5,0,-9 2,1.2,9", hop, geom.Vec{X: 0.1}},
		"a ramp":               {"ramp 2,0,-9 22,10,9 +x", ahead, geom.Vec{X: 10.55, Y: 4.48}},
		"the back of a ramp":   {"ramp 2,0,-9 22,10,9 -x", ahead, geom.Vec{X: 1.6}},
		"a low roof":           {"box 2,1.4,-9 20,3,9", ahead, geom.Vec{X: 1.6}},
		"crawling under it":    {"box 2,1.4,-9 20,3,9", ahead | wire.Crouch, geom.Vec{X: 3.76}},
	} {
		l := ground(t, c.solids)
		p := wire.Player{Grounded: true, Weapon: wire.Rifle}
		for range 2 * wire.TickRate {
			physics.Move(l, &p, c.keys, 0)
		}
		if p.Position.Dist(c.want) > 0.02 || !p.Grounded {
			t.Errorf("%s: at %v, grounded %v; want %v", name, p.Position, p.Grounded, c.want)
		}
	}
}

func TestAHeldJumpIsOneJumpOfAMetre(t *testing.T) {
	for solids, want := range map[string]float32{"": 0.99, "box -2,2.3,-2 2,3,2": 0.5} {
		l := ground(t, solids)
		p := wire.Player{Grounded: true}
		peak := float32(0)
		for tick := range 100 {
			physics.Move(l, &p, wire.Jump, 0)
			peak = max(peak, p.Position.Y)
			if tick > 45 && !p.Grounded {
				t.Fatalf("in the air on tick %d", tick)
			}
		}
		if geom.Abs(peak-want) > 0.01 {
			t.Errorf("%q: peak %v, want %v", solids, peak, want)
		}
	}
}

func TestNobodyStandsUpIntoARoof(t *testing.T) {
	p := wire.Player{Grounded: true, Crouched: true}
	physics.Move(ground(t, "box -2,1.4,-2 2,3,2"), &p, 0, 0)
	if !p.Crouched {
		t.Error("stood up")
	}
}

func TestNoKeysGetABodyIntoASolidOrOutOfTheMap(t *testing.T) {
	for _, name := range maps.Names() {
		m, err := maps.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			p := wire.Player{Grounded: true, Crouched: true, Weapon: wire.Knife}
			p.Position, _ = m.Mesh().RandomPoint(m.Bounds, random)
			var keys wire.Buttons
			var yaw wire.Yaw
			for range 2000 {
				if random.IntN(25) == 0 {
					keys, yaw = wire.Forward|wire.Buttons(random.Uint32()&random.Uint32()), wire.Yaw(random.Uint32())
				}
				physics.Move(m.Level, &p, keys, yaw)
				if !m.Near(p.Position).Fits(p.Position, physics.Height(p.Crouched)) || !m.Bounds.Contains(p.Position) ||
					p.Velocity.Flat().Len() > physics.RunSpeed(wire.Knife)+0.001 {
					t.Fatalf("%s: %+v", name, p)
				}
			}
		}
	}
}

func TestTheMotorSettlesQuickly(t *testing.T) {
	for degrees, ticks := range map[float32]int{30: 5, 90: 8, 180: 11} {
		var m wire.Motor
		for tick := 1; tick <= ticks+3; tick++ {
			physics.Drive(&m, wire.UserCmd{Yaw: wire.YawOf(degrees)}, true)
			if off := geom.Abs(geom.Turn(m.Yaw.Degrees(), degrees)); tick >= ticks && off > 1 {
				t.Errorf("a turn of %v is %v off on tick %d", degrees, off, tick)
			}
		}
		if m != (wire.Motor{Yaw: wire.YawOf(degrees)}) {
			t.Errorf("after a turn of %v: %+v", degrees, m)
		}
	}
}

// The limits are measured from the outside, on the view and the keys that the rules go on to use.
func TestNoInputBeatsTheMotorLimits(t *testing.T) {
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		var m wire.Motor
		var lastRate [2]float64
		var changes [wire.NumButtons][]int
		tick := 0
		for range 40 {
			keys := wire.Buttons(rapid.Uint16Range(0, uint16(wire.AllButtons)).Draw(t, "keys"))
			flutter := wire.Buttons(rapid.Uint16Range(0, uint16(wire.AllButtons)).Draw(t, "flutter"))
			lead := wire.Yaw(rapid.Int16().Draw(t, "lead")) // a target that runs ahead keeps the view at full speed
			pitch := wire.Pitch(rapid.Int16Range(-int16(wire.MaxPitch), int16(wire.MaxPitch)).Draw(t, "pitch"))
			for range rapid.IntRange(1, 20).Draw(t, "ticks") {
				before := m
				tick, keys = tick+1, keys^flutter
				physics.Drive(&m, wire.UserCmd{Buttons: keys, Yaw: m.Yaw + lead, Pitch: pitch}, true)

				rate := [2]float64{
					float64(int16(m.Yaw-before.Yaw)) * 360 / 65536 * wire.TickRate,
					(float64(m.Pitch) - float64(before.Pitch)) / 256 * wire.TickRate,
				}
				speed := math.Hypot(rate[0], rate[1])
				if speed > wire.MaxTurnRate || max(m.Pitch, -m.Pitch) > wire.MaxPitch {
					t.Fatalf("turned at %v degrees a second, to pitch %d", speed, m.Pitch)
				}
				if max(m.Pitch, -m.Pitch) == wire.MaxPitch && m.PitchRate == 0 {
					rate[1], lastRate[1] = 0, 0 // the end of the range stops the pitch dead
				}
				accel := math.Hypot(rate[0]-lastRate[0], rate[1]-lastRate[1]) * wire.TickRate
				if accel > physics.MaxTurnAccel {
					t.Fatalf("accelerated at %v", accel)
				}
				lastRate = rate
				for key := range changes {
					if (m.Buttons^before.Buttons)>>key&1 == 0 {
						continue
					}
					changes[key] = append(changes[key], tick)
					earlier := len(changes[key]) - 1 - physics.MaxKeyChanges
					if earlier >= 0 && tick-changes[key][earlier] < wire.TickRate {
						t.Fatalf("key %d changed at %v", key, changes[key][earlier:])
					}
				}
			}
		}
	})
}
