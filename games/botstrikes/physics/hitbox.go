package physics

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// HitBox is one zone of a body, which follows its stance and not its animation. Its Center is the
// place to aim at.
func HitBox(feet geom.Vec, crouched bool, zone wire.Zone) geom.Box {
	const headHeight, hipShare = 0.3, 0.45
	top := Height(crouched)
	neck, hips := top-headHeight, float32(top*hipShare)
	radius := float32(0.25)
	low := float32(0)
	high := hips
	switch zone {
	case wire.Head:
		radius = headHeight / 2
		low = neck
		high = top
	case wire.Torso:
		radius = 0.3
		low = hips
		high = neck
	}
	return geom.Box{
		Min: feet.Add(geom.Vec{X: -radius, Y: low, Z: -radius}),
		Max: feet.Add(geom.Vec{X: radius, Y: high, Z: radius}),
	}
}
