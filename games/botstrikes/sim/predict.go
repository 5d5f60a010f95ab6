package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Predict advances the own body and weapons of a snapshot by one command, as the server will. It leaves the tick's
// attack, if any, as the only event. That goes straight to the wall: the spread and the hits are the server's secret.
func Predict(l *level.Level, s *wire.Snapshot, cmd wire.UserCmd) {
	s.EventCount = 0
	if !s.Player.Alive {
		return
	}
	p := player{Player: s.Player}
	p.draw(cmd.Weapon)
	s.Player = p.Player
	physics.Predict(l, s, cmd)

	p.Player = s.Player
	keys := physics.Allowed(s.Motor.Buttons, s.Round.Phase, s.Bomb.Progress > 0)
	if PredictWeapon(&s.Player, keys) {
		way := geom.Direction(s.Motor.Yaw.Degrees()+p.RecoilYaw, s.Motor.Pitch.Degrees()+p.RecoilPitch)
		ray := geom.NewRay(p.eye(), p.eye().Add(way.Scale(weapons[p.Weapon].reach)))
		_, stop := l.TraceBullet(&ray)
		s.Events[0] = wire.Event{Type: wire.EventShot, Other: wire.NoSeat, Weapon: p.Weapon, Position: ray.At(stop)}
		s.EventCount = 1
	}
	if (level.Zone{Center: s.Supply.Position, Radius: s.Supply.Radius}).Contains(s.Player.Position) {
		p.Player = s.Player
		p.resupply()
		s.Player = p.Player
	}
	if s.Round.Phase == wire.PhaseFreeze && s.Round.TicksLeft > 0 {
		s.Round.TicksLeft--
		if s.Round.TicksLeft == 0 {
			s.Round.Phase = wire.PhaseLive
		}
	}
}
