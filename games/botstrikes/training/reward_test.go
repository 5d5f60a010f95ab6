package training

import (
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

// earned is the pay for some steps. The enemy in seat 1 lives through all but the last few.
func earned(steps []progress, lastDead int) (sum float32) {
	var a account
	for i, step := range steps {
		step.playing = true
		step.living[1] = i < len(steps)-lastDead
		sum += a.settle(step)
	}
	return sum
}

func TestGoingBackAndForthEarnsNothing(t *testing.T) {
	siteB := geom.Vec{X: 30}
	for name, loop := range map[string][]progress{
		"glimpses of an enemy": {{target: -1}, {target: 1, aim: 4}, {target: 1}},
		"retreats in a fight":  {{target: -1}, {target: 1}, {target: 1, metres: 9}, {target: -1, metres: 9}},
		"turns in a fight":     {{target: -1}, {target: 1}, {target: 1, turn: 1}, {target: -1, turn: 1}},
		"steps between sites": {
			{target: -1}, {target: -1, goal: siteB, turn: 1}, {target: -1, goal: siteB}, {target: -1, turn: 1},
		},
		"broken plants": {{target: -1}, {target: -1, work: 0.9}},
	} {
		if pay := earned(append(loop, loop[0]), 0); geom.Abs(pay) > 1e-6 {
			t.Errorf("%s earn %v each", name, pay)
		}
	}
}

func TestAKillKeepsThePayForItsAim(t *testing.T) {
	fight := []progress{{target: -1}, {target: 1, aim: 4}, {target: 1}, {target: -1}}
	if pay := earned(fight, 1); geom.Abs(pay-4*aimPay) > 1e-6 {
		t.Errorf("it earns %v", pay)
	}
}
