package champion

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// retake clears the site's corners on the way in. The first bot at the bomb defuses, and the others cover it. Nothing
// carries over to the next round, so it gives up only when the clock rules a defuse out.
func (b *Bot) retake() {
	const coverMetres, hurrySeconds = 14, 3
	p, bomb := &b.plan, &b.view.Bomb
	if !p.placed {
		p.placed = true
		b.findCorners(bomb.Position)
		p.post = b.overlook(bomb.Position, b.arena.Spawns[level.Attack][0].Position)
	}
	distance := b.position().Dist(bomb.Position)
	guarded := b.view.Round.Living[b.view.Round.Attackers-wire.Team1] > 0
	careful := guarded && b.spareSeconds(b.wayTo(bomb.Position)) > hurrySeconds
	if careful && bomb.Progress == 0 {
		clearing := b.clearCorners()
		if clearing {
			return
		}
	}
	switch {
	case bomb.Progress > 0:
		b.work()
	case b.spareSeconds(distance) < 0:
		b.hold(post{b.refuge(), bomb.Position})
	case careful && distance < coverMetres && b.friendDefuses():
		b.hold(p.post)
	case distance < sim.BombReach*0.7 && b.view.Player.Grounded:
		b.work()
	default:
		b.hold(post{bomb.Position, bomb.Position})
	}
}

// wayTo is the length of the walk to a place, or of the straight line while the bot is not on its way there.
func (b *Bot) wayTo(place geom.Vec) float32 {
	path := b.follower.Path()
	from := b.position()
	if len(path) == 0 || path[len(path)-1].Position.Dist(place) > sim.BombReach {
		return from.Dist(place)
	}
	var metres float32
	for _, waypoint := range path {
		metres += from.Dist(waypoint.Position)
		from = waypoint.Position
	}
	return metres
}

// spareSeconds is what is left of the fuse after a run to the bomb and a defuse.
func (b *Bot) spareSeconds(metres float32) float32 {
	run := max(0, metres-sim.BombReach) / physics.RunSpeed(wire.Rifle)
	return float32(int(b.view.Bomb.FuseLeft)-sim.DefuseTicks)/wire.TickRate - run
}

// refuge is the defenders' spawn, unless the blast would reach it.
func (b *Bot) refuge() geom.Vec {
	const safeMetres = 25
	home := b.arena.Spawns[level.Defend][0].Position
	if home.Dist(b.view.Bomb.Position) > safeMetres {
		return home
	}
	return b.arena.Spawns[level.Attack][0].Position
}

// friendDefuses reports whether a teammate is at the bomb, and nearer to it than this bot.
func (b *Bot) friendDefuses() bool {
	bomb := b.view.Bomb.Position
	for _, friend := range b.livingFriends {
		if friend.Dist(bomb) < min(b.position().Dist(bomb), 2*sim.BombReach) {
			return true
		}
	}
	return false
}
