package sim

import (
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// OnlookerSeat is the seat that a snapshot names when its reader has none. Nobody ever sits there.
const OnlookerSeat = wire.MaxSeats - 1

// SkimTracerRange is in metres.
const SkimTracerRange = 2.5

// View writes all that a seat may know, but for its events. Rows past a list's count are stale.
func (w *World) View(seat int, s *wire.Snapshot) {
	if f, witness := w.glance(seat, s); f.living.has(witness) {
		w.viewTracers(s, f, witness, f.shooters)
		viewGunshots(s, f, witness)
	}
}

// Skim is View for a brain that tells friends by their places alone, and heeds nothing but events while it is dead. It
// lists living teammates as if out of sight. It leaves out corpses, what a dead player watches, and the tracers of
// bullets that stay SkimTracerRange away.
func (w *World) Skim(seat int, s *wire.Snapshot) {
	w.viewSelf(seat, s)
	f := w.perceived(seat)
	if !w.players[seat].Alive {
		return
	}
	friends := w.friends[seat]
	w.viewTeammates(s, f, friends&f.living)
	if f.living.has(seat) {
		bodies := f.living &^ friends
		for friend := range (friends & f.shown &^ f.living).all {
			if w.roster[friend].Alive { // it has respawned, and its corpse is all that the seat knows of it
				bodies.add(friend)
			}
		}
		addRemotes(s, f, w.sees(f, seat, bodies))
		w.viewTracers(s, f, seat, f.passing(w.players[seat].eye()))
		viewGunshots(s, f, seat)
	}
}

// Glance is View without the tracers and gunshots, which are the dearest part in a fight.
func (w *World) Glance(seat int, s *wire.Snapshot) { w.glance(seat, s) }

// Listen is Glance with the gunshots. If nobody has fired, it writes nothing and reports false.
func (w *World) Listen(seat int, s *wire.Snapshot) bool {
	if w.perceived(seat).shooters == 0 {
		return false
	}
	if f, witness := w.glance(seat, s); f.living.has(witness) {
		viewGunshots(s, f, witness)
	}
	return true
}

// perceived is the frame that a seat sees and hears now.
func (w *World) perceived(seat int) *frame {
	if w.players[seat].AI {
		return w.frame(w.tick - physics.PerceptionDelayTicks)
	}
	return w.now()
}

// glance also returns the frame that the seat perceives, and through whose eyes: OnlookerSeat for none.
func (w *World) glance(seat int, s *wire.Snapshot) (f *frame, witness int) {
	w.viewSelf(seat, s)
	p := &w.players[seat]
	f = w.perceived(seat)
	witness = OnlookerSeat
	if p.Alive {
		witness = seat
	} else if watched, ok := w.watched(seat); ok && p.present && f.living.has(watched) {
		s.HasSpectate = true
		s.Spectate = wire.Spectate{
			Seat: uint8(watched), Position: f.eye(watched), Yaw: f.bodies[watched].Yaw, Pitch: f.pitches[watched],
		}
		witness = watched
	}
	var seen seatSet
	if f.living.has(witness) {
		seen = w.sees(f, witness, f.shown&^(1<<seat))
	}
	addRemotes(s, f, seen)
	if p.Alive {
		w.viewTeammates(s, f, w.friends[seat]&f.living&^seen)
	}
	return f, witness
}

// viewSelf writes what a seat knows without its senses, and empties the rest.
func (w *World) viewSelf(seat int, s *wire.Snapshot) {
	p := &w.players[seat]
	w.viewTable(s)
	s.Seat = uint8(seat)
	s.Player = p.Player
	s.Player.Tick = w.tick
	s.Player.InputDepth = p.queue.depth()
	if p.AI {
		s.HasMotor = true
		s.Motor = p.motor
	}
	zone := &w.config.Level.Supplies[w.role(p.Team)]
	s.Supply.Position = zone.Center
	s.Supply.Radius = zone.Radius
	w.viewBomb(s, p.Team == w.round.Attackers, p.workTicks)
}

// viewTable writes what everyone knows, and empties the rest but for Player and Bomb.
func (w *World) viewTable(s *wire.Snapshot) {
	s.Round = w.round
	s.Roster = w.roster
	s.HasMotor = false
	s.Motor = wire.Motor{}
	s.HasSpectate = false
	s.Spectate = wire.Spectate{}
	s.RemoteCount = 0
	s.EventCount = 0
	s.TracerCount = 0
	s.GunshotCount = 0
	s.TeammateCount = 0
}

// viewTracers adds what a living player saw of a frame's shots. The reader's own shots are events.
func (w *World) viewTracers(s *wire.Snapshot, f *frame, witness int, shooters seatSet) {
	for shooter := range (shooters &^ (1 << s.Seat)).all {
		if tracer, ok := w.clip(f, witness, &f.shots[shooter]); ok {
			addTracer(s, tracer)
		}
	}
}

// viewGunshots adds what that player heard of them.
func viewGunshots(s *wire.Snapshot, f *frame, witness int) {
	for shooter := range (f.shooters &^ (1 << s.Seat)).all {
		// Earshot goes by the rounded position too, or its edge would give away the true one.
		if shot := &f.shots[shooter]; shot.heardAt.Metres().Dist(f.bodies[witness].Position) <= HearingRange {
			addGunshot(s, shot)
		}
	}
}

// viewTeammates lists those of some teammates who are alive now.
func (w *World) viewTeammates(s *wire.Snapshot, f *frame, mates seatSet) {
	for other := range mates.all {
		if !w.roster[other].Alive {
			continue
		}
		mate := &s.Teammates[s.TeammateCount]
		mate.Seat = uint8(other)
		mate.Position = f.bodies[other].Position
		s.TeammateCount++
	}
}

// ViewPublic writes the round, the score and the roster, and nothing else.
func (w *World) ViewPublic(s *wire.Snapshot) {
	w.viewTable(s)
	s.Seat = OnlookerSeat
	s.Player = wire.Player{Tick: w.tick, Weapon: wire.Rifle}
	s.Supply = wire.Supply{}
	s.HasBomb = false
	s.Bomb = wire.Bomb{}
}

// ViewAll writes every body and shot of this tick, and the bomb.
func (w *World) ViewAll(s *wire.Snapshot) {
	w.ViewPublic(s)
	w.viewBomb(s, true, 0)
	f := w.now()
	addRemotes(s, f, f.shown)
	for seat := range f.shooters.all {
		addTracer(s, wire.Tracer{Start: f.shots[seat].from, End: f.shots[seat].to})
		addGunshot(s, &f.shots[seat])
	}
}

func addRemotes(s *wire.Snapshot, f *frame, seats seatSet) {
	for seat := range seats.all {
		s.Remotes[s.RemoteCount] = f.bodies[seat]
		s.RemoteCount++
	}
}

func addTracer(s *wire.Snapshot, tracer wire.Tracer) {
	if s.TracerCount < wire.MaxTracers {
		s.Tracers[s.TracerCount] = tracer
		s.TracerCount++
	}
}

func addGunshot(s *wire.Snapshot, shot *shot) {
	s.Gunshots[s.GunshotCount] = wire.Gunshot{Position: shot.heardAt, Weapon: shot.weapon}
	s.GunshotCount++
}
