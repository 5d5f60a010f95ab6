package screens

import (
	"fmt"
	"time"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// holdTime is how long a direction counts as held after each press or repeat, on a terminal that
// reports no releases.
const holdTime = 240 * time.Millisecond

// The store keeps bindings in this order.
const (
	left terminal.Action = iota
	right
	crouch
	jump
	otherJump
	punch
	kick
	throw
	actionCount
)

var actions = [actionCount]struct {
	name      string
	direction byte          // in motions
	button    rules.Buttons // on for one tick
}{
	left:      {"Left", 'L', 0},
	right:     {"Right", 'R', 0},
	crouch:    {"Crouch", 'D', 0},
	jump:      {"Jump", 'U', rules.JumpButton},
	otherJump: {"Jump, too", 'U', rules.JumpButton},
	punch:     {"Punch", 0, rules.PunchButton},
	kick:      {"Kick", 0, rules.KickButton},
	throw:     {"Throw", 0, rules.ThrowButton},
}

var defaultBindings = terminal.Bindings{"left", "right", "down", "up", "space", "w", "e", "f"}

// controls turns keys into a fighter's inputs. Its times are since any fixed moment.
type controls struct {
	heldUntil [crouch + 1]time.Duration
	motions   wire.MotionBuffer
	buttons   rules.Buttons // pressed since the last input
}

// Press notes a key going down or repeating. releases is whether its end will be reported.
func (c *controls) Press(a terminal.Action, now time.Duration, releases bool) {
	c.buttons |= actions[a].button
	if direction := actions[a].direction; direction != 0 {
		c.motions.Press(direction, int(now/tickTime))
	}
	switch {
	case a > crouch:
	case releases:
		c.heldUntil[a] = now + time.Hour
	case a == crouch:
		c.heldUntil[a] = now + holdTime
	default: // turning round must not wait for the old direction to run out
		c.heldUntil[left], c.heldUntil[right] = 0, 0
		c.heldUntil[a] = now + holdTime
	}
}

func (c *controls) release(a terminal.Action) {
	if a <= crouch {
		c.heldUntil[a] = 0
	}
}

func (c *controls) releaseAll() { clear(c.heldUntil[:]) }

// input is what the keys ask for now. It uses up the buttons.
func (c *controls) input(now time.Duration) rules.Input {
	in := rules.Input{Buttons: c.buttons, Motion: c.motions.Motion(int(now / tickTime))}
	c.buttons = 0
	if now < c.heldUntil[left] {
		in.MoveX--
	}
	if now < c.heldUntil[right] {
		in.MoveX++
	}
	if now < c.heldUntil[crouch] {
		in.Buttons |= rules.DownButton
	}
	return in
}

// appendInputLine writes an input as a bot would, so that a person's seat is like any other.
func appendInputLine(dst []byte, in rules.Input) []byte {
	return fmt.Appendf(dst, `{"t":"input","moveX":%d,"down":%t,"jump":%t,"punch":%t,"kick":%t,"throw":%t,"motion":%q}`,
		in.MoveX, in.Has(rules.DownButton), in.Has(rules.JumpButton),
		in.Has(rules.PunchButton), in.Has(rules.KickButton), in.Has(rules.ThrowButton), in.Motion)
}
