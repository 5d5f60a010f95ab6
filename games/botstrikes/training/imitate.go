package training

import (
	"math/bits"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Imitate implements features.Imitator. The keys count for more than the turn.
func (s *buttonSeat) Imitate(inputs [][]byte) int {
	cmd := s.sent(inputs)
	yaw := geom.Turn(s.action.Yaw, cmd.Yaw.Degrees())
	pitch := cmd.Pitch.Degrees() - s.action.Pitch
	s.action = Action{Keys: cmd.Buttons, Yaw: geom.Turn(0, cmd.Yaw.Degrees()), Pitch: cmd.Pitch.Degrees()}
	return cheapest(shooterActions(), func(a shooterAction) float32 {
		cost := keyCost(a.keys, cmd.Buttons) + geom.Abs(a.yaw-yaw) + geom.Abs(a.pitch-pitch)
		drawing := cmd.Weapon != wire.NoWeapon && cmd.Weapon != s.snapshot.Player.Weapon
		if drawing && a.weapon != cmd.Weapon {
			cost += wrongKey
		}
		return cost
	})
}

// Imitate implements features.Imitator. It takes off what Choose would add.
func (s *aimSeat) Imitate(inputs [][]byte) int {
	cmd := s.sent(inputs)
	me := &s.snapshot.Player
	if s.inSight == 0 {
		s.pitch = float32(s.pitch / 2)
	}
	yaw := geom.Turn(s.yaw, cmd.Yaw.Degrees()+me.RecoilYaw)
	pitch := cmd.Pitch.Degrees() + me.RecoilPitch - s.pitch
	s.yaw = geom.Turn(0, s.yaw+yaw)
	s.pitch = clampPitch(s.pitch + pitch)
	s.action = Action{Keys: cmd.Buttons, Yaw: cmd.Yaw.Degrees(), Pitch: cmd.Pitch.Degrees()}

	byKeys := func(c keyChoice) float32 { return keyCost(c.keys, cmd.Buttons) }
	action := cheapest(moves[:], byKeys)
	action = action*len(yawTurns) + cheapest(yawTurns[:], func(d float32) float32 { return geom.Abs(d - yaw) })
	action = action*len(pitchTurns) + cheapest(pitchTurns[:], func(d float32) float32 { return geom.Abs(d - pitch) })
	return action*len(triggers) + cheapest(triggers[:], byKeys)
}

// sent is a step's newest command, with any key that was only tapped in the step.
func (s *seat) sent(inputs [][]byte) wire.UserCmd {
	const taps = wire.Fire | wire.Jump | wire.Reload
	cmd := s.match.Sent(s.number, inputs)
	for i := range inputs {
		cmd.Buttons |= s.match.Sent(s.number, inputs[i:i+1]).Buttons & taps
	}
	return cmd
}

const wrongKey = 1000 // more than any turn, in degrees

func keyCost(a, b wire.Buttons) float32 { return float32(wrongKey * bits.OnesCount(uint(a^b))) }

// cheapest is the index of the first choice with the least cost.
func cheapest[T any](choices []T, cost func(T) float32) (best int) {
	least := cost(choices[0])
	for i, choice := range choices {
		if c := cost(choice); c < least {
			best = i
			least = c
		}
	}
	return best
}
