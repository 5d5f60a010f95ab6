package level

import "github.com/arenad/arenad/games/botstrikes/geom"

// Solid is a box, or a ramp that fills the lower half of one. It stops bodies and sight.
type Solid struct {
	geom.Box
	// Slope is how much a ramp's top rises for a metre along x and along z. It is zero for a box.
	Slope    geom.Vec
	Thin     bool   // bullets pass through
	Material uint16 // index into Level.Materials
}

// IsRamp reports whether the top slopes.
func (s *Solid) IsRamp() bool { return s.Slope.X != 0 || s.Slope.Z != 0 }

// Top is the height of the highest part of the solid within radius of p along x and z.
func (s *Solid) Top(p geom.Vec, radius float32) float32 {
	if !s.IsRamp() {
		return s.Max.Y
	}
	lift := float32(radius * (geom.Abs(s.Slope.X) + geom.Abs(s.Slope.Z)))
	return geom.Clamp(s.plane(p)+lift, s.Min.Y, s.Max.Y)
}

// plane is the height at p of a ramp's top, continued past its edges.
func (s *Solid) plane(p geom.Vec) float32 {
	center := s.Center()
	return center.Y + s.Slope.Dot(p.Sub(center))
}

// Overlaps reports whether the solid, seen from above, overlaps the square of that radius around p.
func (s *Solid) Overlaps(p geom.Vec, radius float32) bool {
	return p.X+radius > s.Min.X && p.X-radius < s.Max.X && p.Z+radius > s.Min.Z && p.Z-radius < s.Max.Z
}

// hit is the share of the ray at which it enters the solid.
func (s *Solid) hit(r *geom.Ray) (float32, bool) {
	enter, exit := r.Clip(&s.Box)
	if enter >= exit || !s.IsRamp() {
		return enter, enter < exit
	}
	first := r.At(enter)
	last := r.At(exit)
	aboveFirst := first.Y - s.plane(first)
	aboveLast := last.Y - s.plane(last)
	switch {
	case aboveFirst < 0:
		return enter, true
	case aboveLast < 0:
		return enter + float32((exit-enter)*(aboveFirst/(aboveFirst-aboveLast))), true
	}
	return 0, false
}
