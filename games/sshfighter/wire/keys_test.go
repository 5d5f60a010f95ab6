package wire

import (
	"testing"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

func TestPressesMakeMotionsAndExpire(t *testing.T) {
	var b MotionBuffer
	b.Press('R', 0)
	b.Press('D', 5)
	b.Press('D', 8) // a key's auto-repeat
	b.Press('R', 10)
	for tick, want := range map[int]string{
		10: "RDR", MotionTicks: "DR", MotionTicks + 7: "DR", MotionTicks + 8: "R", MotionTicks + 10: "N",
	} {
		if got := b.Motion(tick).String(); got != want {
			t.Errorf("tick %d: %s, want %s", tick, got, want)
		}
	}
}

func TestAHeldButtonActsOnce(t *testing.T) {
	var pad Pad
	const held = scene.ButtonB | scene.ButtonDown | scene.ButtonLeft
	in := pad.Input(held, 0)
	if in != (rules.Input{MoveX: -1, Buttons: rules.KickButton | rules.DownButton, Motion: rules.ParseMotion("DL")}) {
		t.Errorf("%+v", in)
	}
	if in := pad.Input(held|scene.ButtonRight, 1); in.MoveX != 0 || in.Buttons != rules.DownButton {
		t.Errorf("%+v", in)
	}
}
