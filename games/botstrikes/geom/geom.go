// Package geom has the vectors, boxes and angles of BotStrikes. Lengths are metres, angles are
// degrees and y is up.
//
// Every result has the same bits on every processor: products are converted before they are added,
// which forbids fusing them, and the trigonometry uses nothing but arithmetic.
package geom

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float32 }

// Add is v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub is v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale is v times k.
func (v Vec) Scale(k float32) Vec { return Vec{float32(v.X * k), float32(v.Y * k), float32(v.Z * k)} }

// Dot is the dot product.
func (v Vec) Dot(w Vec) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z) }

// Len is the length of v.
func (v Vec) Len() float32 { return Sqrt(v.Dot(v)) }

// Dist is the distance between two points.
func (v Vec) Dist(w Vec) float32 { return v.Sub(w).Len() }

// Flat is v without its height.
func (v Vec) Flat() Vec { return Vec{X: v.X, Z: v.Z} }

// Up is v raised by height.
func (v Vec) Up(height float32) Vec { return Vec{v.X, v.Y + height, v.Z} }

// Right is the level direction to the right of v, as long as v.Flat().
func (v Vec) Right() Vec { return Vec{X: -v.Z, Z: v.X} }

// Lerp is the point a share t of the way from v to w.
func (v Vec) Lerp(w Vec, t float32) Vec { return v.Add(w.Sub(v).Scale(t)) }

// Unit is v at length 1, or the zero vector if v is.
func (v Vec) Unit() Vec {
	if length := v.Len(); length > 0 {
		return v.Scale(1 / length)
	}
	return Vec{}
}

// Limit shortens v to length if it is longer.
func (v Vec) Limit(length float32) Vec {
	if squared := v.Dot(v); squared > float32(length*length) {
		return v.Scale(length / Sqrt(squared))
	}
	return v
}

// Box is a box whose sides follow the axes.
type Box struct{ Min, Max Vec }

// BoxOf is the box with two opposite corners.
func BoxOf(a, b Vec) Box { return Box{a, a}.Union(Box{b, b}) }

// Union is the smallest box that holds both.
func (b Box) Union(c Box) Box {
	return Box{
		Vec{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)},
		Vec{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)},
	}
}

// Contains reports whether p is in the box or on its surface.
func (b Box) Contains(p Vec) bool {
	return p.X >= b.Min.X && p.X <= b.Max.X && p.Y >= b.Min.Y && p.Y <= b.Max.Y && p.Z >= b.Min.Z && p.Z <= b.Max.Z
}

// Center is the middle of the box.
func (b Box) Center() Vec { return b.Min.Lerp(b.Max, 0.5) }

// Nearest is the point of the box that is closest to p.
func (b Box) Nearest(p Vec) Vec {
	return Vec{Clamp(p.X, b.Min.X, b.Max.X), Clamp(p.Y, b.Min.Y, b.Max.Y), Clamp(p.Z, b.Min.Z, b.Max.Z)}
}

// Clamp limits x to the range from low to high.
func Clamp(x, low, high float32) float32 {
	if x > low && x < high { // the usual case, without the care that min and max take over zeros and NaNs
		return x
	}
	return max(low, min(x, high))
}

// Sqrt is the square root, which every processor rounds alike.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs is x without its sign.
func Abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Round is the nearest whole number, with halves going up.
func Round(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
