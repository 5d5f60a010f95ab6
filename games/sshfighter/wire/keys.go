package wire

import (
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

// MotionTicks is how long a direction press counts towards a motion: 720 ms.
const MotionTicks = 22

// MotionBuffer turns a person's direction presses into motions. Its times are in ticks, of any
// clock that does not go back. The zero value is empty.
type MotionBuffer struct {
	presses [3]press // newest last; no older one can matter
}

type press struct {
	direction byte
	until     int
}

// Press notes a direction: 'L', 'R', 'D' or 'U'. A repeat of the newest only renews it.
func (b *MotionBuffer) Press(direction byte, tick int) {
	newest := &b.presses[len(b.presses)-1]
	if newest.direction != direction || newest.until <= tick {
		copy(b.presses[:], b.presses[1:])
	}
	*newest = press{direction, tick + MotionTicks}
}

// Motion is the presses that still count. A special does not use them up.
func (b *MotionBuffer) Motion(tick int) rules.Motion {
	motion := rules.Neutral
	for _, p := range b.presses {
		if p.until > tick {
			motion = motion.Then(p.direction)
		}
	}
	return motion
}

// padKeys gives each Sprite v1 button its meaning. Down comes first, so that a diagonal pressed at
// once reads as a roll from below.
var padKeys = [...]struct {
	mask      uint8
	direction byte
	button    rules.Buttons
}{
	{scene.ButtonDown, 'D', 0},
	{scene.ButtonLeft, 'L', 0},
	{scene.ButtonRight, 'R', 0},
	{scene.ButtonUp, 'U', rules.JumpButton},
	{scene.ButtonA, 0, rules.PunchButton},
	{scene.ButtonB, 0, rules.KickButton},
	{scene.ButtonSelect, 0, rules.ThrowButton},
}

// Pad reads the button masks of a Sprite v1 client: the arrows, with up to jump, A to punch, B to
// kick and Select to throw. The zero value has nothing held.
type Pad struct {
	held    uint8
	motions MotionBuffer
}

// Input is what a new mask asks for. A button acts once, when it goes down.
func (p *Pad) Input(mask uint8, tick int) rules.Input {
	var in rules.Input
	for _, key := range padKeys {
		if mask&^p.held&key.mask == 0 {
			continue
		}
		in.Buttons |= key.button
		if key.direction != 0 {
			p.motions.Press(key.direction, tick)
		}
	}
	p.held = mask
	if mask&scene.ButtonRight != 0 {
		in.MoveX++
	}
	if mask&scene.ButtonLeft != 0 {
		in.MoveX--
	}
	if mask&scene.ButtonDown != 0 {
		in.Buttons |= rules.DownButton
	}
	in.Motion = p.motions.Motion(tick)
	return in
}
