package champion

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// play is a tick with nobody to shoot at.
func (b *Bot) play() {
	planted := b.view.Bomb.State == wire.BombPlanted
	switch phase := b.view.Round.Phase; {
	case phase == wire.PhaseFreeze:
	case phase != wire.PhaseLive || !b.view.HasBomb:
		b.hunt()
	case b.attacking() && planted:
		b.guard()
	case b.attacking():
		b.attack()
	case planted:
		b.retake()
	default:
		b.defend()
	}
}

// hunt follows the latest lead, and with none roams the map.
func (b *Bot) hunt() {
	if b.within(b.lead.tick, 5) {
		arrived := b.walk(b.lead.at)
		if arrived {
			b.lead = clue{}
		}
		return
	}
	arrived := b.walk(b.plan.roam)
	if arrived {
		b.plan.roam, _ = b.arena.Mesh().RandomPoint(b.arena.Bounds, b.random)
	}
}

func (b *Bot) hold(p post) {
	arrived := b.walk(p.at)
	if arrived {
		b.watch(p.watch)
	}
}

// attack goes in as one group, since each duel lost is then traded.
func (b *Bot) attack() {
	const reachedMetres, escortMetres, tradeSeconds = 3, 12, 3
	p, bomb := &b.plan, &b.view.Bomb
	if p.hasVia && b.position().Dist(p.via) < reachedMetres {
		p.hasVia = false
	}
	if bomb.Progress == 0 {
		clearing := b.clearCorners()
		if clearing {
			return
		}
	}
	switch {
	case bomb.State == wire.BombDropped:
		p.hasVia = false
		b.hold(post{bomb.Position, p.post.at})
	case p.hasVia:
		p.hasVia = !b.walk(p.via)
	case bomb.Carrier == b.view.Seat && b.siteBox(p.site).Contains(b.position()) && b.view.Player.Grounded:
		b.work()
	case bomb.Carrier == b.view.Seat:
		b.hold(p.post)
	case b.within(b.loss.tick, tradeSeconds) && b.loss.at.Dist(b.position()) < escortMetres:
		b.hold(post{b.loss.at, p.post.at}) // whoever killed a teammate can be seen from where it fell
	case !p.arrived:
		b.hold(p.post)
		p.arrived = b.position().Dist(p.post.at) < 2*reachedMetres
	case b.friends[bomb.Carrier%wire.MaxSeats].Dist(b.position()) > escortMetres:
		b.walk(b.friends[bomb.Carrier%wire.MaxSeats]) // the carrier may be someone with another plan
	default:
		b.sweep()
	}
}

// work plants or defuses, while looking all round.
func (b *Bot) work() {
	b.cmd.Buttons |= wire.Use
	b.sweep()
}

// guard keeps the planted bomb in sight, since a defuse makes no sound.
func (b *Bot) guard() {
	p, bomb := &b.plan, &b.view.Bomb
	if !p.placed {
		p.placed = true
		p.post = b.overlook(bomb.Position, b.arena.Spawns[level.Defend][0].Position)
	}
	b.hold(p.post)
}

// defend holds a post, and changes site once a teammate has died at the other.
func (b *Bot) defend() {
	const siteMetres = 25
	if b.within(b.loss.tick, 1) {
		for site := range int(b.view.Bomb.SiteCount) {
			if site != b.plan.site && b.loss.at.Dist(b.siteFloor(site)) < siteMetres {
				b.planHold(site)
			}
		}
	}
	b.hold(b.plan.post)
}

// retake gathers outside the site, goes in together and defuses. It keeps out of the blast if the round is lost.
func (b *Bot) retake() {
	const gatherMetres, patienceTicks = 26, 8 * wire.TickRate
	const ticksPerMetre = wire.TickRate / 4 // with corners
	bomb := &b.view.Bomb
	distance := b.position().Dist(bomb.Position)
	spare := int(bomb.FuseLeft) - sim.DefuseTicks - int(distance*ticksPerMetre)
	switch {
	case bomb.Progress > 0:
		b.work()
	case bomb.FuseLeft < sim.DefuseTicks || b.hopeless():
		b.hold(post{b.refuge(), bomb.Position})
	case distance < sim.BombReach*0.7 && b.view.Player.Grounded:
		b.work()
	case distance < gatherMetres && distance > gatherMetres-2 && b.plan.waited < patienceTicks &&
		spare > 6*wire.TickRate && b.friendBeyond(bomb.Position, gatherMetres+3):
		b.plan.waited++
		b.watch(bomb.Position)
	default:
		b.hold(post{bomb.Position, bomb.Position})
	}
}

// hopeless reports whether so many attackers guard the bomb that a retake hardly ever succeeds.
func (b *Bot) hopeless() bool {
	living := b.view.Round.Living
	us := b.view.Player.Team - wire.Team1
	return living[1-us] >= living[us]+2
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

func (b *Bot) friendBeyond(place geom.Vec, metres float32) bool {
	for _, friend := range b.livingFriends {
		if friend.Dist(place) > metres {
			return true
		}
	}
	return false
}
