package geom

import (
	"math"
	"testing"
)

func TestTrigonometryAgreesWithTheLibrary(t *testing.T) {
	for degrees := float32(-720); degrees <= 720; degrees += 0.37 {
		sin, cos := SinCos(degrees)
		wantSin, wantCos := math.Sincos(float64(degrees) * math.Pi / 180)
		if math.Abs(float64(sin)-wantSin) > 2e-7 || math.Abs(float64(cos)-wantCos) > 2e-7 {
			t.Fatalf("SinCos(%v) = %v, %v", degrees, sin, cos)
		}
		if back := Atan2(3*sin, 3*cos); Abs(Turn(back, degrees)) > 1e-4 {
			t.Fatalf("Atan2 gives %v for %v", back, degrees)
		}
	}
}

func TestAxes(t *testing.T) {
	if ahead := Heading(90); ahead != (Vec{Z: 1}) || ahead.Right() != (Vec{X: -1}) {
		t.Errorf("at yaw 90, ahead is %v and right is %v", ahead, ahead.Right())
	}
	yaw, pitch := Direction(-120, 30).Angles()
	if Abs(yaw+120) > 1e-4 || Abs(pitch-30) > 1e-4 || Direction(0, 30).Y <= 0 {
		t.Errorf("yaw %v, pitch %v", yaw, pitch)
	}
	if turn := Turn(350, 10); turn != 20 {
		t.Errorf("the turn from 350 to 10 is %v", turn)
	}
}

func TestClip(t *testing.T) {
	box := Box{Vec{2, -1, -1}, Vec{4, 1, 1}}
	for _, c := range []struct {
		from, to    Vec
		enter, exit float32 // both 0 for a miss
	}{
		{Vec{}, Vec{X: 8}, 0.25, 0.5},
		{Vec{X: 8}, Vec{}, 0.5, 0.75},
		{Vec{X: 3}, Vec{X: 3, Y: 2}, 0, 0.5},
		{Vec{}, Vec{X: 1}, 0, 0},
		{Vec{Y: 2}, Vec{X: 8, Y: 2}, 0, 0},
	} {
		r := NewRay(c.from, c.to)
		if enter, exit := r.Clip(&box); (enter < exit || c.exit > 0) && (enter != c.enter || exit != c.exit) {
			t.Errorf("%+v: got %v, %v", c, enter, exit)
		}
	}
}
