package champion

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// guard holds the planted bomb from cover. A defuse makes no sound, so the bot steps out to look more often than one
// takes.
func (b *Bot) guard() {
	const periodTicks, lookTicks = sim.DefuseTicks * 3 / 4, wire.TickRate
	p, bomb := &b.plan, &b.view.Bomb
	if !p.placed {
		p.placed = true
		b.planGuard()
	}
	// The fuse is the team's clock, so all look at once. The last look comes after a defuse would have had to begin.
	due := (int(bomb.FuseLeft)+periodTicks-sim.DefuseTicks/2)%periodTicks < lookTicks
	if due {
		b.walk(p.lookout)
		b.lookAt(bomb.Position)
	} else {
		b.hold(p.post)
	}
}

// planGuard picks a lookout that sees all round the bomb, and a post beside it that is aimed where the defenders will
// first show.
func (b *Bot) planGuard() {
	const tries, nearest, farthest = 60, 5, 16
	const coverWorth = 2 // in blind spots
	p, bomb := &b.plan, b.view.Bomb.Position
	reach := geom.Vec{X: farthest, Y: 3, Z: farthest}
	p.lookout = bomb
	p.post.at = bomb
	best := float32(math.MaxFloat32)
	for range tries {
		at, ok := b.arena.Mesh().RandomPoint(geom.Box{Min: bomb.Sub(reach), Max: bomb.Add(reach)}, b.random)
		if !ok || at.Dist(bomb) < nearest || !b.arena.Visible(at.Up(physics.StandEye), bomb.Up(physics.CrouchEye)) {
			continue
		}
		cost := float32(b.blindSpots(at, bomb)) + b.random.Float32()
		cover, covered := b.coverNear(at, bomb)
		if !covered {
			cost += coverWorth
		}
		if cost < best {
			best = cost
			p.lookout = at
			p.post.at = cover
		}
	}
	b.path, _ = b.follower.Finder.Find(b.path[:0], b.arena.Spawns[level.Defend][0].Position, bomb)
	p.post.watch = b.firstSeen(p.post.at, bomb)
}

// firstSeen is the first place on b.path that can be seen from a post, or else the path's end.
func (b *Bot) firstSeen(from, end geom.Vec) geom.Vec {
	const stepMetres = 0.5
	var blocker *level.Solid
	for i := 1; i < len(b.path); i++ {
		start, stop := b.path[i-1].Position, b.path[i].Position
		leg := start.Dist(stop)
		for along := float32(0); along < leg; along += stepMetres {
			at := start.Lerp(stop, along/leg)
			if b.arena.VisiblePast(from.Up(physics.StandEye), at.Up(physics.StandEye), &blocker) {
				return at
			}
		}
	}
	return end
}

// around are the eight directions.
var around = func() (directions [8]geom.Vec) {
	for i := range directions {
		directions[i] = geom.Heading(float32(45 * i))
	}
	return directions
}()

// blindSpots counts the places within reach of the bomb where a crouching defuser is hidden from a post.
func (b *Bot) blindSpots(from, bomb geom.Vec) (count int) {
	for _, direction := range around {
		feet, ok := b.arena.Stand(bomb.Add(direction.Scale(sim.BombReach * 0.95)))
		if ok && !b.arena.Visible(from.Up(physics.StandEye), feet.Up(physics.CrouchEye)) {
			count++
		}
	}
	return count
}

// coverNear is a place beside a lookout that is out of sight of the bomb, or else the lookout itself.
func (b *Bot) coverNear(at, bomb geom.Vec) (geom.Vec, bool) {
	const metres, leastBlindSpots = 2, 6
	for _, direction := range around {
		feet, ok := b.arena.Stand(at.Add(direction.Scale(metres)))
		if !ok || !b.arena.Visible(at.Up(level.StepHeight), feet.Up(level.StepHeight)) {
			continue
		}
		exposed := b.arena.Visible(feet.Up(physics.StandEye), bomb.Up(physics.StandEye))
		if !exposed && b.blindSpots(feet, bomb) >= leastBlindSpots {
			return feet, true
		}
	}
	return at, false
}
