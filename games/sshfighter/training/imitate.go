package training

import (
	"cmp"
	"math/bits"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// imitator is a fighter in a match, where it can tell which keys a tick used.
type imitator struct {
	fighter
	match  Match
	facing float64 // before the tick; 0 before the first
}

// Imitate implements features.Imitator. A special counts for more than a button, and a button for more than a step.
func (p *imitator) Imitate([][]byte) (best int) {
	used := p.match.Used(p.side)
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

func (a *fighterAction) keys(character *rules.Character, facing float64) rules.Input {
	if a.special > 0 {
		return character.Specials[a.special-1].Input(facing)
	}
	return rules.Input{MoveX: a.stride * int8(facing), Buttons: a.buttons, Motion: rules.Neutral}
}
