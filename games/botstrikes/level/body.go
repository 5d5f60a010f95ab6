package level

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

// A body is an upright box, placed by the point between its feet. Its sizes are in metres.
const (
	BodyRadius   = 0.4
	StandHeight  = 1.8
	CrouchHeight = 1.3
	StepHeight   = 0.45 // the tallest step that is walked up or down
	// Skin is the overlap that does not count as touching. It absorbs rounding.
	Skin = 0.002
)

// Void is the height of the floor where there is none.
const Void = -math.MaxFloat32

// Solids are the solids near one place, from Level.Near.
type Solids []*Solid

// Floor is the highest surface under a body that is no higher than feet, or Void.
func (near Solids) Floor(feet geom.Vec) float32 { return near.Surface(feet, BodyRadius-Skin) }

// Surface is the highest surface within radius of p that is no higher than p, or Void.
func (near Solids) Surface(p geom.Vec, radius float32) float32 {
	floor := float32(Void)
	for _, s := range near {
		if s.Max.Y <= floor {
			break
		}
		if s.Overlaps(p, radius) {
			if top := s.Top(p, radius); top > floor && top <= p.Y+Skin {
				floor = top
			}
		}
	}
	return floor
}

// Headroom is the clear height above a body's feet, which is negative if they are in a solid. It
// also returns the solid that limits it, if any does.
func (near Solids) Headroom(feet geom.Vec) (float32, *Solid) {
	room := float32(math.MaxFloat32)
	roof := (*Solid)(nil)
	for _, s := range near {
		if s.Max.Y <= feet.Y+Skin {
			break
		}
		if s.Overlaps(feet, BodyRadius-Skin) && s.Min.Y-feet.Y < room && s.Top(feet, BodyRadius-Skin) > feet.Y+Skin {
			room, roof = s.Min.Y-feet.Y, s
		}
	}
	return room, roof
}

// Fits reports whether a body of that height is clear of every solid.
func (near Solids) Fits(feet geom.Vec, height float32) bool {
	room, _ := near.Headroom(feet)
	return room >= height-Skin
}

// Stand puts a point on the floor, if there is one within a step of it with room to stand.
func (l *Level) Stand(p geom.Vec) (geom.Vec, bool) {
	near := l.Near(p)
	feet := geom.Vec{X: p.X, Y: near.Floor(p.Up(StepHeight)), Z: p.Z}
	return feet, feet.Y >= p.Y-StepHeight && near.Fits(feet, StandHeight)
}
