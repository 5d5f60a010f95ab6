package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Lengths are in metres.
const (
	chestShare  = 0.7 // of a body's height
	headShare   = 0.93
	chestHeight = chestShare * level.StandHeight
	coneCosine  = 0.5 // the view cone is 120 degrees wide
	hurtTicks   = tree.TickRate / 4
	sightSteps  = 8 // what a line of sight costs, in node visits
)

// senses is what a bot keeps of its snapshots.
type senses struct {
	enemyInView bool
	lastSeen    [wire.MaxSeats]sighting // of enemies
	hurts       [wire.MaxEvents]hurt    // a ring
	hurtCount   int
	heading     geom.Vec // the view's direction
	headingAt   int32    // the tick for which heading is worked out
	spots       spotSearch
}

type sighting struct {
	at   geom.Vec
	tick int32
}

type hurt struct {
	sighting
	attacker uint8
	guessed  bool // nothing has shown where it came from
}

// readEvents takes in each event once.
func (b *Bot) readEvents() {
	for _, event := range b.view.EventList() {
		if b.anyEvent && int16(event.ID-b.lastEvent) <= 0 {
			continue
		}
		b.anyEvent, b.lastEvent = true, event.ID
		switch s := &b.senses; event.Type {
		case wire.EventKill:
			b.agent.Forget(playerID(event.Victim))
			s.lastSeen[event.Victim] = sighting{}
		case wire.EventHurt:
			const behindMetres = 5
			behind := b.view.Player.Position.Sub(geom.Heading(b.realView().yaw).Scale(behindMetres))
			s.hurts[s.hurtCount%len(s.hurts)] = hurt{sighting{behind, b.now}, event.Other, true}
			s.hurtCount++
		}
	}
}

// The bits of tree.Agent.Present. A sensor is skipped while there is nothing of its kind.
const (
	anything = 1 << iota // always set
	enemyPresent
	noisePresent
	damagePresent
	plantedBombPresent
	droppedBombPresent
)

func (b *Bot) sense() {
	s := &b.senses
	var present uint8 = anything
	if b.view.GunshotCount > 0 {
		present |= noisePresent
	}
	if state := b.view.Bomb.State; state == wire.BombPlanted {
		present |= plantedBombPresent
	} else if state == wire.BombDropped {
		present |= droppedBombPresent
	}
	s.enemyInView = false
	for i := range b.view.RemoteList() {
		if body := &b.view.Remotes[i]; b.living(body) && b.isEnemy(body.Seat) {
			present |= enemyPresent
			s.lastSeen[body.Seat] = sighting{body.Position, b.now}
			s.enemyInView = s.enemyInView || b.inCone(body.Position)
		}
	}
	if s.hurtCount > 0 && b.now-s.hurts[(s.hurtCount-1)%len(s.hurts)].tick < hurtTicks {
		present |= damagePresent
		b.traceHurts()
	}
	b.agent.Present = present
}

func (b *Bot) traceHurts() {
	s := &b.senses
	for i := range min(s.hurtCount, len(s.hurts)) {
		// Bodies and shots reach a bot later than its wounds do, so a guess may yet be put right.
		if h := &s.hurts[i]; h.guessed && b.now-h.tick < hurtTicks {
			if at, found := b.shooter(h.attacker); found {
				h.at, h.guessed = at, false
			}
		}
	}
}

// shooter is the best sign, in this snapshot, of where an attacker stands.
func (b *Bot) shooter(attacker uint8) (geom.Vec, bool) {
	if attacker < wire.MaxSeats && b.senses.lastSeen[attacker].tick == b.now {
		return b.senses.lastSeen[attacker].at, true
	}
	const closeMetres = 2 // under sim.SkimTracerRange
	for _, tracer := range b.view.TracerList() {
		if tracer.End.Dist(b.eye) < closeMetres && tracer.Start.Dist(b.eye) > closeMetres {
			return tracer.Start.Up(-chestHeight), true
		}
	}
	for _, shot := range b.view.GunshotList() {
		if at := shot.Position.Metres(); !b.friendlyFire(at) {
			return at, true
		}
	}
	return geom.Vec{}, false
}

// friendlyFire reports whether a shot came from where the bot or a teammate is.
func (b *Bot) friendlyFire(at geom.Vec) bool {
	const slackMetres = 1.5 // a shot's position is rounded
	for seat := range uint8(wire.MaxSeats) {
		if p, ok := b.friendAt(seat); ok && p.Dist(at) < slackMetres {
			return true
		}
	}
	return false
}

// friendAt is where the bot itself or a living teammate is known to be.
func (b *Bot) friendAt(seat uint8) (geom.Vec, bool) {
	if seat == b.seat {
		return b.view.Player.Position, true
	}
	if !b.view.Roster[seat].Alive || b.isEnemy(seat) {
		return geom.Vec{}, false
	}
	for i := range b.view.RemoteList() {
		if body := &b.view.Remotes[i]; body.Seat == seat {
			return body.Position, true
		}
	}
	for _, mate := range b.view.TeammateList() {
		if mate.Seat == seat {
			return mate.Position, true
		}
	}
	return geom.Vec{}, false
}

func playerID(seat uint8) int32 { return int32(seat) + 1 }

// living consults the roster too, which knows of a death before the delayed body shows it.
func (b *Bot) living(body *wire.Remote) bool { return body.Alive && b.view.Roster[body.Seat].Alive }

func (b *Bot) isEnemy(seat uint8) bool {
	own := b.view.Player.Team
	return seat != b.seat && (own == wire.NoTeam || seat >= wire.MaxSeats || b.view.Roster[seat].Team != own)
}

// delay is how old the bodies and sounds in a snapshot are.
func (b *Bot) delay() uint8 {
	if b.view.HasMotor {
		return physics.PerceptionDelayTicks
	}
	return 0
}

// inCone reports whether the bot faces a point. Only the heading counts, not the pitch.
func (b *Bot) inCone(p geom.Vec) bool {
	s := &b.senses
	if s.headingAt != b.now {
		s.heading = geom.Heading(b.realView().yaw)
		s.headingAt = b.now
	}
	way := p.Sub(b.eye).Flat().Add(s.heading) // the tip is a metre behind, as the server has it
	return way.Dot(s.heading) >= float32(coneCosine*way.Len())
}

// inSight reports whether the map leaves a line open from the bot's eye to a point.
func (b *Bot) inSight(p geom.Vec) bool {
	if !b.agent.Spend(sightSteps) {
		return false
	}
	return b.matchState.level.Visible(b.eye, p)
}

// exposed is the part of an entry that is in sight: its chest, or else a player's head.
func (b *Bot) exposed(e *tree.Entry) (geom.Vec, bool) {
	chest := aimPoint(e)
	if b.inSight(chest) {
		return chest, true
	}
	head := FromTree(e.At).Up(metres(float32(e.Height * (headShare / chestShare))))
	if e.Kind == tree.Player && b.inSight(head) {
		return head, true
	}
	return chest, false
}

// Landmark implements tree.Body.
func (b *Bot) Landmark(name string) (tree.Entry, bool) {
	entry, ok := b.matchState.named[name]
	if supply := b.view.Supply; !ok && name == supplyName {
		return spot(supply.Position), supply.Radius > 0
	}
	return entry, ok
}

// Teammate implements tree.Body.
func (b *Bot) Teammate(seat int) (tree.Vec, bool) {
	p, ok := b.friendAt(uint8(seat))
	return ToTree(p), ok
}

// Vacant implements tree.Body.
func (b *Bot) Vacant(e tree.Entry) bool {
	const hereMetres = 2
	at := FromTree(e.At)
	for i := range b.view.RemoteList() {
		body := &b.view.Remotes[i]
		if b.living(body) &&
			(playerID(body.Seat) == e.ID || b.isEnemy(body.Seat) && body.Position.Dist(at) < hereMetres) {
			return false
		}
	}
	return (at.Dist(b.view.Player.Position) < hereMetres || b.inCone(at)) && b.inSight(aimPoint(&e))
}
