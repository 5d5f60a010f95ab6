package rules

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// facingOff is a fight whose countdown is over, with the fighters this far apart.
func facingOff(a, b string, gap float64) *Fight {
	f := NewFight(Config{Cursors: [2]int{slices.Index(Names(), a), slices.Index(Names(), b)}, MaxRounds: 9})
	run(f, firstCountdownTicks)
	f.Fighters[1].X = f.Fighters[0].X + gap
	return f
}

func run(f *Fight, ticks int) {
	for range ticks {
		f.Step()
	}
}

func TestExchanges(t *testing.T) {
	punch := Input{Buttons: PunchButton}
	throw := Input{Buttons: ThrowButton}
	guard := Input{MoveX: +1}
	special := func(motion string, button Buttons) Input { return Input{Buttons: button, Motion: ParseMotion(motion)} }
	for _, c := range []struct {
		name, a, b string
		gap        float64
		inputs     [2]Input
		want       [2]int
	}{
		{"seat a wins a trade", "BYU", "BYU", 24, [2]Input{punch, punch}, [2]int{100, 92}},
		{"a punch falls short", "BYU", "BYU", 30.5, [2]Input{punch}, [2]int{100, 100}},
		{"a guard takes chip", "BYU", "BYU", 20, [2]Input{punch, guard}, [2]int{100, 98}},
		{"a throw beats a guard", "BYU", "BYU", 20, [2]Input{throw, guard}, [2]int{100, 86}},
		{"armor halves a hit and answers it", "BYU", "AJAX", 24,
			[2]Input{punch, special("RL", PunchButton)}, [2]int{85, 96}},
		{"fireballs cancel", "BYU", "MEN", 100, [2]Input{
			special("DR", PunchButton), special("DL", PunchButton),
		}, [2]int{100, 100}},
		{"a fireball is reflected", "BYU", "XENON", 44, [2]Input{
			special("DR", PunchButton), special("DU", PunchButton),
		}, [2]int{88, 100}},
		{"a boomerang hits on both legs", "AJAX", "BYU", 60, [2]Input{special("DR", KickButton)}, [2]int{100, 82}},
	} {
		f := facingOff(c.a, c.b, c.gap)
		f.Pending = c.inputs
		run(f, 90)
		if got := [2]int{f.Fighters[0].HP, f.Fighters[1].HP}; got != c.want {
			t.Errorf("%s: health %v, want %v", c.name, got, c.want)
		}
	}
}

func TestEverySpecialStartsFacingEitherWay(t *testing.T) {
	for _, character := range Roster {
		for _, special := range character.Specials {
			f := facingOff(character.Name, character.Name, 80)
			f.Pending = [2]Input{special.Input(+1), special.Input(-1)}
			f.Step()
			if f.Fighters[0].Move != special.Move || f.Fighters[1].Move != special.Move {
				t.Errorf("%s starts %s and %s", special.Name, f.Fighters[0].Move, f.Fighters[1].Move)
			}
		}
	}
}

func TestRoundTakesHalvesUp(t *testing.T) {
	for v, want := range map[float64]int{-2.5: -2, 2.5: 3, -0.4: 0, 0.49999999999999994: 0} {
		if got := Round(v); got != want {
			t.Errorf("Round(%v) is %d, want %d", v, got, want)
		}
	}
}

func TestRandomPlayStaysInBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for pair := range len(Roster) * len(Roster) {
		f := NewFight(Config{Cursors: [2]int{pair / len(Roster), pair % len(Roster)}, MaxRounds: 9})
		for range 600 {
			for side := range f.Fighters {
				p := &f.Fighters[side]
				f.Pending[side] = p.Character.Specials[random.IntN(3)].Input(p.Facing)
				if random.IntN(2) == 0 {
					f.Pending[side] = Input{int8(random.IntN(3) - 1), Buttons(1 << random.IntN(5)), Neutral}
				}
				if p.X != wall(p.X) || p.Y < 0 || p.HP < 0 || p.HP > MaxHP || len(f.Projectiles) > usualShotRoom {
					t.Fatalf("frame %d: %+v with %d projectiles", f.Frame, p, len(f.Projectiles))
				}
			}
			f.Step()
		}
	}
}

// A field that is added to the state, but not to the hash, fails here.
func TestTheHashCoversEveryField(t *testing.T) {
	f := facingOff("MNEME", "AJAX", 80)
	f.Projectiles = append(f.Projectiles, Projectile{Heading: 1})
	for _, holder := range []any{f, &f.Config, &f.Fighters[1], &f.Pending[1], &f.Projectiles[0]} {
		for field, value := range reflect.ValueOf(holder).Elem().Fields() {
			before := f.Hash()
			if nudge(value) && f.Hash() == before {
				t.Errorf("the hash leaves out %s of %T", field.Name, holder)
			}
		}
	}
}

func nudge(v reflect.Value) bool {
	switch {
	case !v.CanSet():
		return false
	case v.CanInt():
		v.SetInt(v.Int() + 1)
	case v.CanUint():
		v.SetUint(v.Uint() + 1)
	case v.CanFloat():
		v.SetFloat(2 - v.Float()*3)
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	default:
		return false
	}
	return true
}
