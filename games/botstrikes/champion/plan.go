package champion

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
)

// A plan is a bot's part in a round.
type plan struct {
	site    int      // the one to attack or hold
	via     geom.Vec // on the way there
	hasVia  bool
	arrived bool // at the site
	corner  int  // chooses among a site's corners
	post    post
	placed  bool     // post is for the planted bomb
	check   clue     // the corner that it has stopped to look into
	lookout geom.Vec // where a guard steps out to see the bomb
	roam    geom.Vec
}

// A post is a place to stand, and a place to watch from there.
type post struct{ at, watch geom.Vec }

func (b *Bot) attacking() bool { return b.view.Round.Attackers == b.view.Player.Team }

func (b *Bot) siteBox(i int) geom.Box {
	site := &b.view.Bomb.Sites[i]
	return geom.Box{Min: site.Min.Metres(), Max: site.Max.Metres()}
}

func (b *Bot) siteFloor(i int) geom.Vec {
	box := b.siteBox(i)
	middle := box.Center().Flat().Up(box.Min.Y)
	if ground, _, ok := b.arena.Mesh().Nearest(middle, 5); ok {
		return ground // the middle itself may be in a crate
	}
	return middle
}

// rank is the bot's place among the seats of its team.
func (b *Bot) rank() (rank int) {
	for seat := range b.view.Seat {
		if b.isFriend(seat) {
			rank++
		}
	}
	return rank
}

// drawPlan makes the team's draws first, which come out alike in each of its bots.
func (b *Bot) drawPlan() {
	const stream = 0x6368616d70 << 24
	round := stream | uint64(b.round)<<16 | uint64(b.view.Player.Team)<<8
	b.source.Seed(uint64(b.seed), round)
	sites := int(b.view.Bomb.SiteCount)
	if sites > 0 && b.attacking() {
		b.planAttack(b.random.IntN(sites))
	} else if sites > 0 {
		b.plan.corner = b.random.IntN(1 << 16)
		b.planHold((b.random.IntN(sites) + b.rank()) % sites)
	}
	b.source.Seed(uint64(b.seed)+uint64(b.now), round|uint64(b.view.Seat+1))
	b.plan.roam = b.position()
}

// planAttack takes the shortest way to a site, or half of the time one that keeps away from the middle of that.
func (b *Bot) planAttack(site int) {
	const edgeMetres = 1 // so that a bot that stops short is still in the site
	const plantTries = 8 // to find a spot that is not on a crate
	p := &b.plan
	box := b.siteBox(site)
	margin := geom.Vec{X: min(edgeMetres, (box.Max.X-box.Min.X)/4), Z: min(edgeMetres, (box.Max.Z-box.Min.Z)/4)}
	p.site = site
	b.findCorners(b.siteFloor(site))
	p.post.watch = b.arena.Spawns[level.Defend][0].Position
	p.post.at = b.siteFloor(site)
	for range plantTries {
		at, ok := b.arena.Mesh().RandomPoint(geom.Box{Min: box.Min.Add(margin), Max: box.Max.Sub(margin)}, b.random)
		if ok && at.Y <= p.post.at.Y+level.StepHeight {
			p.post.at = at
		}
	}
	from := b.arena.Spawns[level.Attack][0].Position
	p.via, p.hasVia = b.partWay(from, p.post.at, 0.6)
	if p.hasVia && b.random.IntN(2) == 0 {
		finder := b.follower.Finder
		finder.Avoid = append(finder.Avoid, p.via)
		p.via, p.hasVia = b.partWay(from, p.post.at, 0.6)
		finder.Avoid = finder.Avoid[:0]
	}
}

// partWay is the place at a share of the path between two others.
func (b *Bot) partWay(from, to geom.Vec, share float32) (at geom.Vec, ok bool) {
	b.path, ok = b.follower.Finder.Find(b.path[:0], from, to)
	var left float32
	for i := 1; i < len(b.path); i++ {
		left += float32(share * b.path[i-1].Position.Dist(b.path[i].Position))
	}
	for i := 1; i < len(b.path); i++ {
		start, end := b.path[i-1].Position, b.path[i].Position
		leg := start.Dist(end)
		if leg > left {
			return start.Lerp(end, left/leg), ok
		}
		left -= leg
	}
	return to, ok
}

// planHold puts a site's defenders in one corner, where whoever kills one is in the sights of the next.
func (b *Bot) planHold(site int) {
	b.plan.site = site
	b.findCorners(b.siteFloor(site))
	if len(b.corners) > 0 {
		b.plan.post = b.corners[b.plan.corner%len(b.corners)]
	} else {
		b.plan.post = b.overlook(b.siteFloor(site), b.arena.Spawns[level.Attack][0].Position)
	}
}

// overlook finds a post with a view of a place. It prefers one that is far from where the enemy comes from.
func (b *Bot) overlook(place, enemy geom.Vec) post {
	const tries, nearest, farthest = 24, 4, 13
	reach := geom.Vec{X: farthest, Y: 3, Z: farthest}
	best := post{place, enemy}
	found := 0
	for range tries {
		at, ok := b.arena.Mesh().RandomPoint(geom.Box{Min: place.Sub(reach), Max: place.Add(reach)}, b.random)
		if !ok || at.Dist(place) < nearest || !b.arena.Visible(at.Up(physics.StandEye), place.Up(physics.CrouchEye)) {
			continue
		}
		if found == 0 || at.Dist(enemy) > best.at.Dist(enemy) {
			best = post{at, place}
		}
		found++
		if found == 3 {
			break
		}
	}
	return best
}
