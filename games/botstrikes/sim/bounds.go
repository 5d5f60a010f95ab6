package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
)

var (
	// leeway is how far feet may move before their box does. It holds a jump.
	leeway = geom.Box{Min: geom.Vec{X: -0.55, Y: -0.05, Z: -0.55}, Max: geom.Vec{X: 0.55, Y: 1.05, Z: 0.55}}
	// eyeLeeway is how far the eye then gets from the middle of its range, in either stance.
	eyeLeeway = leeway.Max.Sub(leeway.Min).Up(physics.StandEye - physics.CrouchEye).Scale(0.5)
)

// motionBounds spare most tests of sight. Each body has a box that it stays in for a while. If a wall
// divides two boxes, or nothing comes near the way between them, that holds until a body leaves its
// box. They change no answer.
type motionBounds struct {
	checked uint32 // the tick of the frame whose bodies were last found in them
	feet    [MaxSeats]geom.Box
	divided [MaxSeats]seatSet
	joined  [MaxSeats]seatSet
	tried   [MaxSeats]seatSet
}

// boundsIn is the bounds of the present frame or of a past one, with every body inside its own.
func (w *World) boundsIn(f *frame) *motionBounds {
	b := &w.sight.past
	if f == w.now() {
		b = &w.sight.present
	}
	if b.checked == f.tick {
		return b
	}
	b.checked = f.tick
	var moved seatSet
	for seat := range f.shown.all {
		if at := f.bodies[seat].Position; !b.feet[seat].Contains(at) {
			b.move(seat, at)
			b.divided[seat] = 0
			b.joined[seat] = 0
			b.tried[seat] = 0
			moved.add(seat)
		}
	}
	for seat := range b.tried {
		b.divided[seat] &^= moved
		b.joined[seat] &^= moved
		b.tried[seat] &^= moved
	}
	return b
}

// move puts a box ahead of the body, which will likely go on the way that it left the old one. It keeps the box's
// height if it can. One made around a body in the air would not hold its fall.
func (b *motionBounds) move(seat int, feet geom.Vec) {
	const leadShare = 0.85
	old := b.feet[seat]
	lead := leeway.Nearest(feet.Sub(old.Center())).Flat().Scale(leadShare)
	box := geom.Box{Min: feet.Add(lead).Add(leeway.Min), Max: feet.Add(lead).Add(leeway.Max)}
	if feet.Y >= old.Min.Y && feet.Y < old.Max.Y {
		box.Min.Y, box.Max.Y = old.Min.Y, old.Max.Y
	}
	b.feet[seat] = box
}

// consider takes the solid that stands between two bodies' eyes, or nil.
func (b *motionBounds) consider(in *level.Level, wall *level.Solid, seat, other int) {
	mark := func(sets *[MaxSeats]seatSet) {
		sets[seat].add(other)
		sets[other].add(seat)
	}
	mark(&b.tried)
	switch {
	case wall != nil && in.Divides(b.body(seat), b.body(other), wall):
		mark(&b.divided)
	case wall == nil && in.Clears(b.eye(seat), b.eye(other), eyeLeeway):
		mark(&b.joined)
	}
}

// eye is the middle of where the eye may be.
func (b *motionBounds) eye(seat int) geom.Vec {
	return b.feet[seat].Center().Up((physics.StandEye + physics.CrouchEye) / 2)
}

// body holds the eye and the bodyPoints, in any stance.
func (b *motionBounds) body(seat int) geom.Box {
	feet := &b.feet[seat]
	return geom.Box{
		Min: feet.Min.Add(geom.Vec{X: -shoulder, Y: level.CrouchHeight * shin, Z: -shoulder}),
		Max: feet.Max.Add(geom.Vec{X: shoulder, Y: physics.StandEye, Z: shoulder}),
	}
}
