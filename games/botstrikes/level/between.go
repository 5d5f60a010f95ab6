package level

import "github.com/arenad/arenad/games/botstrikes/geom"

// margin, in metres, keeps the answers for whole boxes far from where rounding decides one line.
var margin = geom.Vec{X: 0.02, Y: 0.02, Z: 0.02}

// Clears reports that no solid is in the way of any line from near one point to near another. near
// is half a box's size, and under Reach along x and z. It may say false when in doubt.
func (l *Level) Clears(from, to, near geom.Vec) bool {
	r := geom.NewRay(from, to)
	near = near.Add(margin)
	var w walk
	for w.start(&l.grid, &r); w.before(1); w.advance() {
		for _, solid := range w.cell() {
			if enter, exit := r.Clip(&geom.Box{Min: solid.Min.Sub(near), Max: solid.Max.Add(near)}); enter < exit {
				return false
			}
		}
	}
	return l.grid.bounds.Contains(from) && l.grid.bounds.Contains(to)
}

// Divides reports that one solid is in the way of every line from one box to the other. It tries
// the likeliest first, and may say false when in doubt.
func (l *Level) Divides(a, b geom.Box, likeliest *Solid) bool {
	r := geom.NewRay(a.Center(), b.Center())
	if likeliest.divides(&r, &a, &b) {
		return true
	}
	var w walk
	for w.start(&l.grid, &r); w.before(1); w.advance() {
		for _, solid := range w.cell() {
			if solid.Max.Y < a.Max.Y {
				break
			}
			if solid.divides(&r, &a, &b) {
				return true
			}
		}
	}
	return false
}

// divides takes the ray between the boxes' middles.
func (s *Solid) divides(r *geom.Ray, a, b *geom.Box) bool {
	inside := geom.Box{Min: s.Min.Add(margin), Max: s.Max.Sub(margin)}
	if s.IsRamp() || a.Min.Y < inside.Min.Y || b.Min.Y < inside.Min.Y || a.Max.Y > inside.Max.Y ||
		b.Max.Y > inside.Max.Y {
		return false
	}
	enter, exit := r.Clip(&inside)
	middle := r.At((enter + exit) / 2)
	return enter < exit &&
		(screens(inside, middle.X, *a, *b) || screens(turned(inside), middle.Z, turned(*a), turned(*b)))
}

// screens reports that every line from one box to the other crosses a plane of x within the wall.
func screens(wall geom.Box, x float32, a, b geom.Box) bool {
	if a.Min.X > b.Min.X {
		a, b = b, a
	}
	if a.Max.X >= x || b.Min.X <= x || x < wall.Min.X || x > wall.Max.X {
		return false
	}
	for _, share := range [...]float32{(x - a.Max.X) / (b.Max.X - a.Max.X), (x - a.Min.X) / (b.Min.X - a.Min.X)} {
		if a.Min.Lerp(b.Min, share).Z < wall.Min.Z || a.Max.Lerp(b.Max, share).Z > wall.Max.Z {
			return false
		}
	}
	return true
}

// turned has x and z exchanged.
func turned(b geom.Box) geom.Box {
	b.Min.X, b.Min.Z = b.Min.Z, b.Min.X
	b.Max.X, b.Max.Z = b.Max.Z, b.Max.X
	return b
}
