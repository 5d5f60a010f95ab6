package sim

import (
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// OnlookerSeat is the seat that a snapshot names when its reader has none. Nobody ever sits there.
const OnlookerSeat = wire.MaxSeats - 1

// View writes all that a seat may know, but for its events. Rows past a list's count are stale.
func (w *World) View(seat int, s *wire.Snapshot) {
	if f, witness := w.glance(seat, s); f.living.has(witness) {
		w.viewTracers(s, f, witness)
		viewGunshots(s, f, witness)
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
	p := &w.players[seat]
	w.viewTable(s)
	s.Seat, s.Player = uint8(seat), p.Player
	s.Player.Tick, s.Player.InputDepth = w.tick, p.queue.depth()
	f = w.perceived(seat)
	witness = OnlookerSeat
	if p.AI {
		s.HasMotor, s.Motor = true, p.motor
	}
	zone := w.config.Level.Supplies[w.role(p.Team)]
	s.Supply = wire.Supply{Position: zone.Center, Radius: zone.Radius}
	w.viewBomb(s, p.Team == w.round.Attackers, p.workTicks)

	if p.Alive {
		witness = seat
		w.viewTeammates(s, f, seat)
	} else if watched, ok := w.watched(seat); ok && p.present && f.living.has(watched) {
		s.HasSpectate = true
		s.Spectate = wire.Spectate{
			Seat: uint8(watched), Position: f.eye(watched), Yaw: f.bodies[watched].Yaw, Pitch: f.pitches[watched],
		}
		witness = watched
	}
	if f.living.has(witness) {
		for other := range (w.sees(f, witness) &^ (1 << seat)).all {
			addRemote(s, &f.bodies[other])
		}
	}
	return f, witness
}

// viewTable writes what everyone knows, and empties the rest but for Player and Bomb.
func (w *World) viewTable(s *wire.Snapshot) {
	s.Round, s.Roster = w.round, w.roster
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
func (w *World) viewTracers(s *wire.Snapshot, f *frame, witness int) {
	for shooter := range (f.shooters &^ (1 << s.Seat)).all {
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

// viewTeammates lists those who were out of sight, and are alive now.
func (w *World) viewTeammates(s *wire.Snapshot, f *frame, seat int) {
	for other := range (f.living &^ w.sees(f, seat)).all {
		if other != seat && w.allies(seat, other) && w.players[other].Alive {
			s.Teammates[s.TeammateCount] = wire.Teammate{Seat: uint8(other), Position: f.bodies[other].Position}
			s.TeammateCount++
		}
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
	for seat := range f.shown.all {
		addRemote(s, &f.bodies[seat])
	}
	for seat := range f.shooters.all {
		addTracer(s, wire.Tracer{Start: f.shots[seat].from, End: f.shots[seat].to})
		addGunshot(s, &f.shots[seat])
	}
}

func addRemote(s *wire.Snapshot, body *wire.Remote) {
	s.Remotes[s.RemoteCount] = *body
	s.RemoteCount++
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
