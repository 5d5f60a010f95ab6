package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// historyTicks covers the longest rewind on top of the perception delay.
const historyTicks = 32

// A frame is all that could be seen and heard at one tick. Delayed views and lag compensation
// read past frames.
type frame struct {
	tick          uint32
	shown, living seatSet // the first has the recently dead as well
	limited       seatSet // held to the motor limits
	bodies        [MaxSeats]wire.Remote
	pitches       [MaxSeats]wire.Pitch // finer than the body's, for spectators
	lives         [MaxSeats]uint8

	shooters seatSet
	shots    [MaxSeats]shot

	// Sight is worked out when it is first asked for.
	looked, seen [MaxSeats]seatSet
}

type shot struct {
	from, to geom.Vec
	heardAt  wire.Quarters
	weapon   wire.Weapon
}

// frame is a recent tick's. Those before the match began are empty.
func (w *World) frame(tick uint32) *frame { return &w.frames[tick%historyTicks] }

func (w *World) now() *frame { return w.frame(w.tick) }

func (f *frame) eye(seat int) geom.Vec {
	return physics.Eye(f.bodies[seat].Position, f.bodies[seat].Crouched)
}

// passing is the shooters whose bullets came within SkimTracerRange of a point.
func (f *frame) passing(p geom.Vec) (shooters seatSet) {
	for seat := range f.shooters.all {
		s := &f.shots[seat]
		path := s.to.Sub(s.from)
		share := geom.Clamp(p.Sub(s.from).Dot(path)/max(path.Dot(path), 1e-6), 0, 1)
		if s.from.Lerp(s.to, share).Dist(p) < SkimTracerRange {
			shooters.add(seat)
		}
	}
	return shooters
}

// record completes this tick's frame, which has its shots already.
func (w *World) record() {
	f := w.now()
	f.tick = w.tick
	f.shown = 0
	f.living = 0
	f.limited = 0
	f.looked = [MaxSeats]seatSet{}
	f.seen = [MaxSeats]seatSet{}
	for seat := range w.config.Seats {
		p := &w.players[seat]
		if !p.Alive && p.corpse == 0 {
			continue
		}
		f.shown.add(seat)
		if p.Alive {
			f.living.add(seat)
		}
		if p.AI {
			f.limited.add(seat)
		}
		p.animate(&f.bodies[seat], seat, w.tick)
		f.pitches[seat], f.lives[seat] = p.motor.Pitch, p.life
		w.trail.addVec(p.Position, pack(uint8(seat), p.life, flags(p.Alive, p.Crouched), 0))
	}
}
