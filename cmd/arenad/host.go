package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/uri"
	"github.com/arenad/arenad/match"
)

type hostCommand struct {
	BotStrikes hostBotStrikesCommand `cmd:"" name:"botstrikes" help:"One BotStrikes match, with a token file for each seat."`
	Crewrift   hostCrewriftCommand   `cmd:"" help:"One Crewrift table, with the original server's options, variables and config."`
}

// tableFlags are what every private table has.
type tableFlags struct {
	House    int           `placeholder:"N" help:"Seat this many house bots."`
	Lockstep bool          `help:"Run each tick as soon as every bot has answered the last, and wait for them up to the deadline."`
	Deadline time.Duration `default:"1s" help:"The longest that a tick waits in lockstep."`
	Rate     float64       `placeholder:"HZ" help:"A fixed clock of this many ticks a second, for bots that cannot keep up and never say that they are ready."`
	Log      logSettings   `embed:""`
}

// pace is the zero Pace, the game's own clock, if no flag asks for another.
func (f tableFlags) pace() (match.Pace, error) {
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

// saveReplay writes a table's replay to a path or a URI.
func saveReplay(name string, recording *replay.Replay) error {
	file, err := recording.File()
	if err != nil {
		return err
	}
	return saveOutput(name, "application/octet-stream", file)
}

// saveOutput writes to a path or a URI that the user has named.
func saveOutput(name, contentType string, data []byte) error {
	earlier, err := uri.Write(name, contentType, data)
	tellKept(earlier)
	return err
}

// tellKept says where an earlier output has gone, if there was one.
func tellKept(earlier string) {
	if earlier != "" {
		fmt.Fprintf(os.Stderr, "The earlier file of that name is kept as %s.\n", earlier)
	}
}
