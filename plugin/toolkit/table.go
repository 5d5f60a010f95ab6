package toolkit

import (
	"errors"
	"fmt"
	"time"

	"github.com/arenad/arenad/match"
)

// TableFlags are what every private table has.
type TableFlags struct {
	House    int           `placeholder:"N" help:"Seat this many house bots."`
	Lockstep bool          `help:"Run each tick as soon as every bot has answered the last, and wait for them up to the deadline."`
	Deadline time.Duration `default:"1s" help:"The longest that a tick waits in lockstep."`
	Rate     float64       `placeholder:"HZ" help:"A fixed clock of this many ticks a second, for bots that cannot keep up and never say that they are ready."`
	Log      LogFlags      `embed:""`
}

// Pace is the zero Pace, the game's own clock, if no flag asks for another.
func (f TableFlags) Pace() (match.Pace, error) {
	const slowestHz, fastestHz = 0.01, 1e6
	switch {
	case f.Lockstep && f.Rate != 0:
		return match.Pace{}, errors.New("--rate is a fixed clock, so it cannot go with --lockstep")
	case f.Lockstep && f.Deadline <= 0:
		return match.Pace{}, errors.New("--deadline must be above 0")
	case f.Lockstep:
		return match.Pace{Lockstep: true, Period: f.Deadline}, nil
	case f.Rate >= slowestHz && f.Rate <= fastestHz:
		return match.Pace{Period: time.Duration(float64(time.Second) / f.Rate)}, nil
	case f.Rate != 0:
		return match.Pace{}, fmt.Errorf("--rate must be from %v to %.0f ticks a second", slowestHz, fastestHz)
	}
	return match.Pace{}, nil
}
