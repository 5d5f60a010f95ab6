package sshfighter

import (
	"math/rand/v2"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

const (
	openingSeconds = 2 // of a round's clock, the first of which is short
	strideTicks    = 5
	jumpOneIn      = 8 // strides
)

// NewOpening implements games.Opener.
func (m *match) NewOpening() games.Opening {
	if m.fight.Endless {
		return nil // its clock never runs
	}
	return opening{m}
}

// opening walks and jumps at random, and never attacks. It opens every round: each starts from the
// same marks, so the later rounds of all games would otherwise be alike.
type opening struct{ match *match }

func (o opening) Playing(int) bool {
	f := o.match.fight
	return f.Phase == rules.Fighting && f.Clock > rules.RoundSeconds-openingSeconds
}

func (o opening) Act(dst []byte, seat, _ int) []byte {
	f := o.match.fight
	in := rules.Input{Motion: rules.Neutral}
	// The keys are let go whenever the clock is about to move, so the opening ends with none held.
	if (f.Frame+1)%rules.TickRate != 0 {
		stride := uint64(f.Frame / strideTicks)
		random := rand.NewPCG(uint64(o.match.seed), 2*stride+uint64(seat))
		in.MoveX = int8(random.Uint64()%3) - 1
		if f.Frame%strideTicks == 0 && random.Uint64()%jumpOneIn == 0 {
			in.Buttons = rules.JumpButton
		}
	}
	return wire.AppendInput(dst, in)
}
