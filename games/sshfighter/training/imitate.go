package training

import (
	"cmp"
	"math/bits"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// imitator is a fighter in a match, where it can tell which keys a tick used.
type imitator struct {
	fighter
	match  Match
	facing float64 // before the step; 0 before the first
}

// Imitate implements features.Imitator. A special counts for more than a button, and a button for more than a step.
func (p *imitator) Imitate(inputs [][]byte) (best int) {
	used := p.keysUsed(inputs)
	you := &p.fight.Fighters[p.side]
	facing := cmp.Or(p.facing, you.Facing)
	p.facing = you.Facing
	least := 0
	for action := range fighterActions {
		keys := fighterActions[action].keys(you.Character, facing)
		cost := 2 * bits.OnesCount(uint(keys.Buttons^used.Buttons))
		if keys.MoveX != used.MoveX {
			cost++
		}
		if keys.Motion != used.Motion {
			cost += 4
		}
		if action == 0 || cost < least {
			best = action
			least = cost
		}
	}
	return best
}

// keysUsed is what the step's last tick used, with the presses of its earlier ticks.
func (p *imitator) keysUsed(inputs [][]byte) rules.Input {
	used := p.match.Used(p.side)
	for _, packed := range inputs {
		in, _ := wire.UnpackInput(packed) // the match has taken it
		if pressed := in.Buttons &^ rules.DownButton; pressed != 0 {
			used.Buttons |= pressed
			used.Motion = in.Motion
		}
	}
	return used
}

func (a *fighterAction) keys(character *rules.Character, facing float64) rules.Input {
	if a.special > 0 {
		return character.Specials[a.special-1].Input(facing)
	}
	return rules.Input{MoveX: a.stride * int8(facing), Buttons: a.buttons, Motion: rules.Neutral}
}
