package champion

import (
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
)

// findCorners lists the corners from which a place can be seen. They are the best posts, since nobody can come from
// behind.
func (b *Bot) findCorners(place geom.Vec) {
	const nearest, farthest = 3, 18
	b.corners = b.corners[:0]
	for _, at := range b.arena.Mesh().HidingSpots {
		eye := at.Up(physics.StandEye)
		distance := at.Dist(place)
		if distance < nearest || distance > farthest || !b.arena.Visible(eye, place.Up(physics.CrouchEye)) {
			continue
		}
		var out geom.Vec
		for _, side := range [...]geom.Vec{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
			if !b.arena.Visible(eye, eye.Add(side)) {
				out = out.Sub(side)
			}
		}
		if out.X != 0 && out.Z != 0 {
			b.corners = append(b.corners, post{at, at.Add(out.Scale(10))})
		}
	}
}

// clearCorners stops and aims into each corner just as it comes into view, and reports whether it is doing so.
// Whoever waits there then has to turn, and this bot does not.
func (b *Bot) clearCorners() bool {
	const slideSeconds, lookSeconds = 0.08, 0.28 // the second covers stopping and the delay of perception
	check := &b.plan.check
	if !b.within(check.tick, lookSeconds) {
		soon := b.eye().Add(b.view.Player.Velocity.Flat().Scale(slideSeconds))
		shows := func(corner post) bool { return b.arena.Visible(soon, corner.at.Up(physics.StandEye)) }
		next := slices.IndexFunc(b.corners, shows)
		if next < 0 {
			return false
		}
		*check = clue{b.corners[next].at, b.now}
		b.corners = slices.Delete(b.corners, next, next+1)
	}
	b.lookAt(check.at)
	return true
}
