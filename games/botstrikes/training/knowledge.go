package training

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// knowledge is a seat's snapshot, and what it remembers of earlier ones.
type knowledge struct {
	arena    *maps.Map // nil if a client does not know it
	snapshot wire.Snapshot
	router   router

	updatedAt   uint32 // the tick, plus 1
	round       uint8
	health      float32
	hurt        clue
	seen, heard clue // of the enemy
	inSight     int
	enemies     [2]sighting // nearest first
	tracks      [wire.MaxSeats]clue
	patrol      int // which spawn to search next

	sites                 [wire.MaxSites]way
	bomb, lead, searching way
	goal                  way // one of those
}

// A clue is a place and a time. The zero value is none.
type clue struct {
	at   geom.Vec
	tick uint32
}

func (c clue) age(now uint32) uint32 {
	if c.tick == 0 || c.tick > now {
		return math.MaxUint32
	}
	return now - c.tick
}

// clueTicks is how long a clue counts.
const clueTicks = 8 * wire.TickRate

// freshness falls from 1 to 0 over some ticks.
func (c clue) freshness(now, ticks uint32) float32 {
	return float32(ticks-min(c.age(now), ticks)) / float32(ticks)
}

type sighting struct {
	body     wire.Remote
	line     geom.Vec // from the eye to the chin, where a small error still hits head or chest
	velocity geom.Vec
}

func isFriend(s *wire.Snapshot, seat uint8) bool {
	return s.Player.Team != wire.NoTeam && s.Roster[seat].Team == s.Player.Team
}

// friends yields where each living teammate is.
func friends(s *wire.Snapshot, yield func(geom.Vec)) {
	for _, mate := range s.TeammateList() {
		yield(mate.Position)
	}
	for i := range s.RemoteList() {
		if other := &s.Remotes[i]; other.Alive && isFriend(s, other.Seat) {
			yield(other.Position)
		}
	}
}

// noteGunshots keeps the nearest shot that did not come from where a teammate is.
func (k *knowledge) noteGunshots(s *wire.Snapshot) {
	const slackMetres = 1.5 // a shot's position is rounded
	var shot nearest
	for _, heard := range s.GunshotList() {
		at := heard.Position.Metres()
		friendly := false
		friends(s, func(friend geom.Vec) { friendly = friendly || friend.Dist(at) < slackMetres })
		if !friendly {
			shot.offer(at, s.Player.Position)
		}
	}
	if shot.found && s.Player.Alive {
		k.heard = clue{shot.at, s.Player.Tick}
	}
}

// update takes the snapshot in. A second call on one tick changes nothing.
func (k *knowledge) update() {
	s := &k.snapshot
	me := &s.Player
	if k.updatedAt == me.Tick+1 {
		return
	}
	if !me.Alive || k.round != s.Round.Number {
		k.hurt = clue{}
		k.seen = clue{}
		k.heard = clue{}
	} else if me.Health < k.health {
		k.hurt = clue{tick: me.Tick}
	}
	k.inSight = 0
	if me.Alive {
		k.look()
		k.route()
	}
	k.updatedAt = me.Tick + 1
	k.round = s.Round.Number
	k.health = me.Health
}

func (k *knowledge) look() {
	const chinBelowEye, trackTicks, fastest = 0.1, wire.TickRate / 2, 7
	s := &k.snapshot
	me := &s.Player
	for _, body := range s.RemoteList() {
		if !body.Alive || !s.Roster[body.Seat].Alive || isFriend(s, body.Seat) {
			continue
		}
		chin := physics.Eye(body.Position, body.Crouched).Up(-chinBelowEye)
		next := sighting{body: body, line: chin.Sub(physics.Eye(me.Position, me.Crouched))}
		track := &k.tracks[body.Seat]
		if age := track.age(me.Tick); age > 0 && age <= trackTicks {
			next.velocity = body.Position.Sub(track.at).Scale(wire.TickRate / float32(age)).Limit(fastest)
		}
		*track = clue{body.Position, me.Tick}
		for rank := range k.enemies {
			if kept := &k.enemies[rank]; rank >= k.inSight || next.line.Len() < kept.line.Len() {
				next, *kept = *kept, next
			}
		}
		k.inSight++
	}
	if k.inSight > 0 {
		k.seen = clue{k.enemies[0].body.Position, me.Tick}
	}
}

// route brings the ways up to date, and picks the goal.
func (k *knowledge) route() {
	if k.arena == nil {
		return
	}
	s := &k.snapshot
	k.router.enter(k.arena)
	from := s.Player.Position
	k.goal = way{}
	for i := range k.sites {
		site := &s.Bomb.Sites[i]
		middle := site.Min.Metres().Lerp(site.Max.Metres(), 0.5)
		middle.Y = site.Min.Metres().Y
		k.router.keep(&k.sites[i], s.HasBomb && i < int(s.Bomb.SiteCount), from, middle)
		if k.sites[i].found && (!k.goal.found || k.sites[i].length(from) < k.goal.length(from)) {
			k.goal = k.sites[i]
		}
	}
	lying := s.HasBomb && (s.Bomb.State == wire.BombDropped || s.Bomb.State == wire.BombPlanted)
	k.router.keep(&k.bomb, lying, from, s.Bomb.Position)
	lead := k.seen
	if k.heard.tick > lead.tick {
		lead = k.heard
	}
	k.router.keep(&k.lead, lead.age(s.Player.Tick) < clueTicks, from, lead.at)
	switch {
	case k.bomb.found:
		k.goal = k.bomb
	case k.goal.found:
	case k.lead.found:
		k.goal = k.lead
	default:
		k.search()
	}
}

// search leads from one spawn to the next.
func (k *knowledge) search() {
	const reachedMetres = 3
	spawns := k.arena.Spawns[level.Free]
	from := k.snapshot.Player.Position
	k.router.keep(&k.searching, true, from, spawns[k.patrol%len(spawns)].Position)
	if !k.searching.found || k.searching.length(from) < reachedMetres {
		k.patrol++
	}
	k.goal = k.searching
}
