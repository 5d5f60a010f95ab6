package champion

import (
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
