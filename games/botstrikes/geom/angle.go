package geom

import "math"

// Heading is the level direction of a yaw: +x at 0 degrees and +z at 90.
func Heading(yaw float32) Vec {
	sin, cos := SinCos(yaw)
	return Vec{X: cos, Z: sin}
}

// Direction is the unit vector of a view. Positive pitch looks up.
func Direction(yaw, pitch float32) Vec {
	sin, cos := SinCos(pitch)
	return Heading(yaw).Scale(cos).Up(sin)
}

// Angles is the view that looks along v. Yaw runs from -180 to 180.
func (v Vec) Angles() (yaw, pitch float32) {
	return Atan2(v.Z, v.X), Atan2(v.Y, v.Flat().Len())
}

// Turn is the shortest turn from one yaw to another, from -180 to 180.
func Turn(from, to float32) float32 {
	turn := to - from
	if turn > -179 && turn < 179 {
		return turn
	}
	return turn - float32(360*Round(turn/360))
}

// SinCos is the sine and cosine of an angle.
func SinCos(degrees float32) (sin, cos float32) {
	quarters := Round(degrees / 90)
	x := float32((degrees - float32(90*quarters)) * (math.Pi / 180))
	// Within 45 degrees of zero, these Taylor series are as exact as a float32.
	xx := float32(x * x)
	sin = float32(x * series(xx, 1, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880))
	cos = series(xx, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320)
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 is the angle of the point (x, y), from -180 to 180 degrees.
func Atan2(y, x float32) float32 {
	small := min(Abs(x), Abs(y))
	large := max(Abs(x), Abs(y))
	if large == 0 || y == 0 && x > 0 {
		return 0
	}
	// Halving the angle twice brings it under 11.25 degrees, where the series is short.
	t := small / large
	for range 2 {
		t /= 1 + Sqrt(1+float32(t*t))
	}
	angle := float32(t * series(float32(t*t), 1, -1.0/3, 1.0/5, -1.0/7, 1.0/9) * (4 * 180 / math.Pi))
	if Abs(y) > Abs(x) {
		angle = 90 - angle
	}
	if x < 0 {
		angle = 180 - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// series is a + bx + cx² + dx³ + ex⁴.
func series(x, a, b, c, d, e float32) float32 {
	return a + float32(x*(b+float32(x*(c+float32(x*(d+float32(x*e)))))))
}
