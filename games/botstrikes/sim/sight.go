package sim

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// What a seat perceives. Distances are in metres.
const (
	FieldOfView  = 120 // degrees of yaw, for a bot; a person's screen does this job
	HearingRange = 60
	gunshotGrid  = 1
	tracerRange  = 90
	tracerStep   = 3 // between the points of a bullet's path that are tested for sight
	// elbowRoom puts the tip of the field of view behind the eye, so that it holds whoever is beside.
	elbowRoom = 1
)

// bodyPoints are tried when the eyes do not meet: metres to the side, and a share of the height.
var bodyPoints = [...]struct{ side, height float32 }{{-shoulder, 0.7}, {shoulder, 0.7}, {0, shin}}

const shoulder, shin = 0.35, 0.15

// A line remembers a test of sight. While its ends stay put the answer stands, and when they move a
// little the same solid is usually in the way.
type line struct {
	from, to geom.Vec
	blocker  *level.Solid
	tested   bool
}

func (l *line) open(in *level.Level, from, to geom.Vec) bool {
	if !l.tested || from != l.from || to != l.to {
		l.from = from
		l.to = to
		l.tested = true
		in.VisiblePast(from, to, &l.blocker)
	}
	return l.blocker == nil
}

type sightCache struct {
	present, past motionBounds

	eyes   [MaxSeats][MaxSeats]line // by the lower seat first, since it serves both ways
	bodies [MaxSeats][MaxSeats][len(bodyPoints)]line
}

// A cone is a field of view, as seen from above.
type cone struct {
	tip, axis geom.Vec // the axis is zero for sight all round
}

func (f *frame) cone(seat int) cone {
	if !f.limited.has(seat) {
		return cone{}
	}
	axis := geom.Heading(f.bodies[seat].Yaw.Degrees())
	return cone{f.bodies[seat].Position.Sub(axis.Scale(elbowRoom)), axis}
}

func (c *cone) holds(p geom.Vec) bool {
	const tanHalfField = 1.7320508 // of FieldOfView / 2
	x, z := p.X-c.tip.X, p.Z-c.tip.Z
	aside, along := float32(z*c.axis.X)-float32(x*c.axis.Z), float32(x*c.axis.X)+float32(z*c.axis.Z)
	return geom.Abs(aside) <= float32(along*tanHalfField)
}

// ahead is those of some bodies that are in a seat's field of view.
func (f *frame) ahead(seat int, others seatSet) (held seatSet) {
	view := f.cone(seat)
	for other := range others.all {
		var bit seatSet // set without a branch, which could not be predicted
		if view.holds(f.bodies[other].Position) {
			bit = 1
		}
		held |= bit << other
	}
	return held
}

// sees is those of some bodies that a seat could see in a frame.
func (w *World) sees(f *frame, seat int, others seatSet) seatSet {
	if !f.living.has(seat) {
		return 0
	}
	b := w.boundsIn(f)
	if unknown := others & f.shown &^ f.looked[seat] &^ b.divided[seat] &^ (1 << seat); unknown != 0 {
		ahead := f.ahead(seat, unknown)
		seen := ahead & b.joined[seat]
		for other := range (ahead &^ seen).all {
			if w.inSight(f, b, seat, other) {
				seen.add(other)
			}
		}
		f.looked[seat] |= unknown
		f.seen[seat] |= seen
	}
	return f.seen[seat] & others
}

func (w *World) inSight(f *frame, b *motionBounds, seat, other int) bool {
	l := w.config.Level
	low := min(seat, other)
	high := max(seat, other)
	eyes := &w.sight.eyes[low][high]
	met := eyes.open(l, f.eye(low), f.eye(high))
	if !b.tried[seat].has(other) {
		b.consider(l, eyes.blocker, seat, other)
	}
	if met || b.divided[seat].has(other) {
		return met
	}
	if w.allies(seat, other) {
		return false // its position is sent anyway, so a closer look would buy little
	}
	eye := f.eye(seat)
	body := &f.bodies[other]
	side := body.Position.Sub(eye).Right().Unit()
	height := physics.Height(body.Crouched)
	for i, point := range &bodyPoints {
		if w.sight.bodies[seat][other][i].open(l, eye,
			body.Position.Add(side.Scale(point.side)).Up(float32(height*point.height))) {
			return true
		}
	}
	return false
}

// clip is the first stretch of a bullet's path that a seat could see.
func (w *World) clip(f *frame, seat int, s *shot) (tracer wire.Tracer, ok bool) {
	const shortOfImpact = 0.05 // metres, so that the last point is not in the wall
	view := f.cone(seat)
	eye := f.eye(seat)
	direction := s.to.Sub(s.from).Unit()
	length := min(s.to.Dist(s.from)-shortOfImpact, tracerRange)
	// The points are spaced from the world's origin. Spaced from the muzzle, they would locate it.
	offset := s.from.Dot(direction)
	first := float32(float32(math.Floor(float64(offset/tracerStep)))*tracerStep) - offset

	var blocker *level.Solid
	points := 0
	for along := first; along < length+tracerStep; along += tracerStep {
		point := s.from.Add(direction.Scale(geom.Clamp(along, 0, length)))
		if view.holds(point) && w.config.Level.VisiblePast(eye, point, &blocker) {
			points++
			if points == 1 {
				tracer.Start = point
			}
			tracer.End = point
		} else if points > 1 {
			break
		} else {
			points = 0
		}
	}
	return tracer, points > 1
}

// blur is where a gunshot seems to come from.
func blur(p geom.Vec) wire.Quarters {
	p = p.Scale(1.0 / gunshotGrid)
	return wire.QuartersOf(geom.Vec{X: geom.Round(p.X), Y: geom.Round(p.Y), Z: geom.Round(p.Z)}.Scale(gunshotGrid))
}
