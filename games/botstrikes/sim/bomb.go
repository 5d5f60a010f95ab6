package sim

import (
	"math/bits"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// The bomb's times, and its distances in metres.
const (
	PlantTicks  = 192
	DefuseTicks = 320
	FuseTicks   = 2560
	BombReach   = 1.5 // to pick it up or defuse it

	blastRadius = 20
	blastDamage = 300 // at the middle, falling to nothing at blastRadius
)

type bomb struct {
	state    wire.BombState
	site     wire.Site
	carrier  uint8
	fuseLeft uint16
	position geom.Vec // unless it is carried
}

func (b *bomb) carriedBy(seat int) bool { return b.state == wire.BombCarried && int(b.carrier) == seat }

// dealBomb gives the bomb to a random attacker. With nobody connected it lies at their spawn.
func (w *World) dealBomb() {
	if len(w.sites) == 0 {
		return
	}
	w.bomb = bomb{state: wire.BombDropped, position: w.config.Level.Spawns[level.Attack][0].Position}
	var able seatSet
	for seat := range w.members(w.round.Attackers).all {
		if w.players[seat].connected {
			able.add(seat)
		}
	}
	skip := w.chance(forCarrier, 0, w.tick) % uint64(max(1, bits.OnesCount16(uint16(able))))
	for seat := range able.all {
		if skip == 0 {
			w.bomb = bomb{state: wire.BombCarried, carrier: uint8(seat)}
			return
		}
		skip--
	}
}

// dropBomb puts the bomb on the floor if this seat has it, or back at the spawn if there is no floor.
func (w *World) dropBomb(seat int) {
	if !w.bomb.carriedBy(seat) {
		return
	}
	at, l := w.players[seat].Position, w.config.Level
	at.Y = l.Near(at).Floor(at)
	if at.Y == level.Void {
		at = l.Spawns[level.Attack][0].Position
	}
	w.bomb = bomb{state: wire.BombDropped, position: at}
	w.reportBomb("bomb_dropped", seat)
}

func (w *World) runBomb() {
	if w.round.Phase != wire.PhaseFreeze && w.round.Phase != wire.PhaseLive || w.bomb.state == wire.BombNone {
		return
	}
	if w.bomb.state == wire.BombPlanted {
		w.bomb.fuseLeft--
	}
	for seat := range w.config.Seats {
		p := &w.players[seat]
		if w.bomb.state == wire.BombDropped && p.Team == w.round.Attackers && p.connected && w.atBomb(p) {
			w.reportBomb("bomb_taken", seat)
			w.bomb = bomb{state: wire.BombCarried, carrier: uint8(seat)}
		}
		if !w.working(seat) {
			p.workTicks = 0
			continue
		}
		p.workTicks++
		if p.workTicks == w.jobTicks() {
			w.finishJob(seat)
		}
	}
	if w.bomb.state == wire.BombPlanted && w.bomb.fuseLeft == 0 {
		w.explode()
	}
}

func (w *World) atBomb(p *player) bool {
	return p.Alive && p.Position.Dist(w.bomb.position) <= BombReach &&
		w.config.Level.Visible(p.eye(), w.bomb.position.Up(level.StepHeight))
}

// working reports whether a player is planting or defusing.
func (w *World) working(seat int) bool {
	p := &w.players[seat]
	if p.motor.Buttons&wire.Use == 0 || !p.Grounded || w.round.Phase != wire.PhaseLive {
		return false
	}
	if w.bomb.state == wire.BombPlanted {
		return p.Team != w.round.Attackers && !w.config.Seats[seat].Unarmed && w.atBomb(p)
	}
	return w.bomb.carriedBy(seat) && w.siteAt(p.Position) != wire.NoSite
}

func (w *World) siteAt(feet geom.Vec) wire.Site {
	for _, site := range w.sites {
		if w.config.Sites[site.ID-wire.SiteA].Contains(feet) {
			return site.ID
		}
	}
	return wire.NoSite
}

func (w *World) jobTicks() uint16 {
	if w.bomb.state == wire.BombPlanted {
		return DefuseTicks
	}
	return PlantTicks
}

func (w *World) finishJob(seat int) {
	p := &w.players[seat]
	p.workTicks = 0
	p.reward += bombReward
	if w.bomb.state == wire.BombPlanted {
		w.bomb.state, w.bomb.fuseLeft = wire.BombDefused, 0
		p.stats.Defuses++
		w.reportBomb("defuse", seat)
		return
	}
	w.bomb = bomb{state: wire.BombPlanted, site: w.siteAt(p.Position), fuseLeft: FuseTicks, position: p.Position}
	w.round.TicksLeft = 0
	p.stats.Plants++
	w.reportBomb("plant", seat)
}

func (w *World) explode() {
	w.bomb.state = wire.BombExploded
	w.reportBomb("explosion", wire.NoSeat)
	for seat := range w.config.Seats {
		p := &w.players[seat]
		if distance := p.Position.Dist(w.bomb.position); p.Alive && distance < blastRadius {
			w.hurt(seat, float32((blastRadius-distance)*(blastDamage/blastRadius)), wire.Event{Other: wire.NoSeat})
		}
	}
}

// viewBomb is what a player knows of the bomb. Until the plant, only attackers learn where it is.
func (w *World) viewBomb(s *wire.Snapshot, attacker bool, workTicks uint16) {
	b := &w.bomb
	s.HasBomb = len(w.sites) > 0
	s.Bomb = wire.Bomb{}
	if !s.HasBomb {
		return
	}
	s.Bomb.State = b.state
	s.Bomb.Site = b.site
	s.Bomb.Carrier = wire.NoSeat
	s.Bomb.FuseLeft = b.fuseLeft
	s.Bomb.Position = b.position
	s.Bomb.SiteCount = uint8(len(w.sites))
	copy(s.Bomb.Sites[:], w.sites)
	if workTicks > 0 {
		s.Bomb.Progress = uint8((100*workTicks + w.jobTicks() - 1) / w.jobTicks())
	}
	if b.state == wire.BombDropped && !attacker {
		s.Bomb.State, s.Bomb.Position = wire.BombCarried, geom.Vec{}
	} else if b.state == wire.BombCarried && attacker {
		s.Bomb.Carrier = b.carrier
	}
}
