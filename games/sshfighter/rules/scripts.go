package rules

import "math"

const (
	// HealHP is what FreeTier gives back at the end of its active part.
	HealHP = 10
	// WellAhead is how far in front of its caster Entropy pulls the rival to.
	WellAhead = 42

	phaseCrossFrame = 8
	cometDiveSpeed  = 6.4
)

// runScript does what a special's frame data cannot say. It runs on every tick of the move, also
// after the round has ended.
func (f *Fighter) runScript(rival *Fighter) {
	move := f.Move.Data()
	n := f.MoveFrame
	if move.Pulse > 0 && n > move.Startup && (n-move.Startup)%move.Pulse == 0 {
		f.Connected = false
	}
	switch id := f.Move; {
	case id == Blink && n == move.Startup:
		f.Facing = towards(f.X, rival.X)
		f.X = wall(rival.X - float64(f.Facing*bodyWidth))
		f.VX = 0
		f.Connected = false
	case id == Entropy && f.MovePhase() == Active:
		f.pullIntoWell(rival)
	case id == FreeTier && n == move.Startup+move.Active:
		f.HP = min(MaxHP, f.HP+HealHP)
	case id == MergeComet && n == move.Startup:
		f.VX, f.VY = f.Facing*3.5, -cometDiveSpeed
	case id == NullStep && n == move.Startup:
		f.crossBehind(rival, 17)
	case id == PhaseDash && n < phaseCrossFrame:
		f.VX = f.Facing * 6.4
	case id == PhaseDash && n == phaseCrossFrame:
		f.crossBehind(rival, 18)
		f.Connected = false
	case id == PlotTwist && n < move.Startup:
		f.VX = -f.Facing * 2.2
	case id == PlotTwist && n == move.Startup:
		f.VX = f.Facing * 5.2
	}
}

func (f *Fighter) crossBehind(rival *Fighter, distance float64) {
	f.X = wall(rival.X + float64(f.Facing*distance))
	f.Facing, f.VX = -f.Facing, 0
}

// pullIntoWell works through guard, armor and intangibility.
func (f *Fighter) pullIntoWell(rival *Fighter) {
	move := f.Move.Data()
	offset := f.X + float64(f.Facing*WellAhead) - rival.X
	if math.Abs(offset) <= move.Reach && math.Abs(f.Y-rival.Y) <= move.Height {
		rival.VX += clamp(float64(offset*0.045), -1.2, 1.2)
	}
}

// CanDiveCancel reports whether the fighter is falling from Context, which MergeComet may cut short.
func (f *Fighter) CanDiveCancel() bool {
	return f.Move == Context && f.Stun == 0 && f.VY < 0 && f.Y > lowAltitude
}

func (f *Fighter) tryDiveCancel(in Input) {
	if !f.CanDiveCancel() {
		return
	}
	if special := f.Character.selected(in, f.Facing); special == nil || special.Move != MergeComet {
		return
	}
	comet := MergeComet.Data()
	f.Move, f.MoveFrame = MergeComet, comet.Startup-1
	f.Connected = false
	f.Low = false
	f.Crouching = false
	f.VX, f.VY = f.Facing*comet.Leap.Forward, min(f.VY, -1.5)
}

// CometStrike is MergeComet's strike, which grows with the speed of its fall.
func CometStrike(vy float64) Strike {
	strike := MergeComet.Data().Strike
	weight := clamp((-vy-cometDiveSpeed)/3.0999999999999996, 0, 1)
	strike.Damage = Round(float64(strike.Damage) + float64(3*weight))
	strike.Chip = Round(float64(strike.Chip) + weight)
	strike.Reach += float64(6 * weight)
	strike.Push += float64(1.2000000000000002 * weight)
	return strike
}
