package training

import (
	"fmt"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// The names of the second task.
const (
	Senses = "senses"
	Aim    = "aim"
)

type keyChoice struct {
	name string
	keys wire.Buttons
}

// An action of Aim is one choice from each of these lists.
var (
	moves = [...]keyChoice{
		{}, {"forward", wire.Forward}, {"back", wire.Back}, {"left", wire.Left}, {"right", wire.Right},
		{"forward+left", wire.Forward | wire.Left}, {"forward+right", wire.Forward | wire.Right},
		{"forward+jump", wire.Forward | wire.Jump}, {"crouch", wire.Crouch},
	}
	yawTurns   = [...]float32{0, -30, -10, -3, -1, -0.3, 0.3, 1, 3, 10, 30} // degrees, once a choice
	pitchTurns = [...]float32{0, -2.5, -0.4, 0.4, 2.5}
	triggers   = [...]keyChoice{{}, {"fire", wire.Fire}, {"use", wire.Use}}
)

func splitAim(action int) (move keyChoice, yaw, pitch float32, trigger keyChoice) {
	trigger = triggers[action%len(triggers)]
	action /= len(triggers)
	pitch = pitchTurns[action%len(pitchTurns)]
	action /= len(pitchTurns)
	return moves[action/len(yawTurns)], yawTurns[action%len(yawTurns)], pitch, trigger
}

var aimNames = sync.OnceValue(func() []string {
	turn := func(axis string, degrees float32) string {
		if degrees == 0 {
			return ""
		}
		return fmt.Sprintf("%s(%g)", axis, degrees)
	}
	names := make([]string, len(moves)*len(yawTurns)*len(pitchTurns)*len(triggers))
	for action := range names {
		move, yaw, pitch, trigger := splitAim(action)
		names[action] = features.ActionName(move.name, turn("yaw", yaw), turn("pitch", pitch), trigger.name)
	}
	return names
})

func aimTask() *features.Task {
	spec := features.Describe[senseFeatures](aimNames())
	spec.Observation = Senses
	spec.ActionSet = Aim
	spec.Factors = []int{len(moves), len(yawTurns), len(pitchTurns), len(triggers)}
	return &features.Task{
		Spec: spec,
		NewSeat: func(match games.Match, number int) (features.Seat, error) {
			s := &aimSeat{seat: newSeat(match, number)}
			s.arena = s.match.Arena()
			return s, nil
		},
		NewPlayer: func() features.Player { return new(aimPlayer) },
	}
}

// aimPlayer is the Shooter of Senses and Aim.
type aimPlayer struct {
	knowledge
	yaw, pitch float32 // where it wants its bullets to go, in degrees
	action     Action
}

// Hear implements Shooter.
func (p *aimPlayer) Hear(s *wire.Snapshot, arena *maps.Map) {
	p.snapshot = *s
	p.arena = arena
	p.noteGunshots(s)
}

// Action implements Shooter.
func (p *aimPlayer) Action() Action { return p.action }

// Choose implements Player. It does the chores that would take long to learn and decide little: it pulls against the
// recoil, levels the view, reloads in a lull, and keeps on with the bomb until told to fire.
func (p *aimPlayer) Choose(action int) {
	move, yaw, pitch, trigger := splitAim(action)
	me := &p.snapshot.Player
	if p.inSight == 0 {
		p.pitch = float32(p.pitch / 2)
	}
	p.yaw = geom.Turn(0, p.yaw+yaw)
	p.pitch = clampPitch(p.pitch + pitch)
	p.action = Action{
		Keys: move.keys | trigger.keys, Weapon: wire.Rifle,
		Yaw: p.yaw - me.RecoilYaw, Pitch: clampPitch(p.pitch - me.RecoilPitch),
	}
	if me.Rifle.Magazine+me.Rifle.Reserve == 0 && me.Alive {
		p.action.Weapon = wire.Pistol
	}
	if me.Weapon == wire.Pistol && me.FireHeld {
		p.action.Keys &^= wire.Fire // it takes a press for each shot
	}
	if trigger.keys == wire.Fire {
		return
	}
	if p.snapshot.Bomb.Progress > 0 {
		p.action.Keys |= wire.Use
	}
	const lullTicks = 2 * wire.TickRate
	if me.Rifle.Magazine < fullMagazine*2/3 && p.seen.age(me.Tick) > lullTicks {
		p.action.Keys |= wire.Reload
	}
}

func clampPitch(degrees float32) float32 {
	return geom.Clamp(degrees, -wire.MaxPitchDegrees, wire.MaxPitchDegrees)
}

type aimSeat struct {
	aimPlayer
	seat
	sounds wire.Snapshot // scratch
}

func (s *aimSeat) MoveTo(match games.Match) features.Seat {
	moved := *s
	moved.match = match.(Match)
	moved.router = router{}
	return &moved
}

func (s *aimSeat) Choose(action int) {
	s.aimPlayer.Choose(action)
	s.hold(s.action)
}

// Input listens too, as a client hears the shots of the ticks between its observations.
func (s *aimSeat) Input(dst []byte) []byte {
	s.listen()
	return s.seat.Input(dst)
}

func (s *aimSeat) listen() {
	if s.match.Listen(s.number, &s.sounds) {
		s.noteGunshots(&s.sounds)
	}
}

func (s *aimSeat) Observe(dst []byte) {
	s.listen()
	s.match.Glance(s.number, &s.snapshot)
	s.aimPlayer.Observe(dst)
}
