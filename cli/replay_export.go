package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/tools/gym"
)

type replayExportCommand struct {
	replaySource
	Seat        []int  `placeholder:"N" help:"Only these seats, counted from 0."`
	Format      string `placeholder:"NAME" help:"The observation format, for a game that has several." xor:"observation,actions,skip"`
	Observation string `placeholder:"NAME" help:"Write what a policy would see, such as features, and the number of its action." xor:"observation"`
	Actions     string `placeholder:"NAME" help:"The policy's set of actions, for a game that has several." xor:"actions"`
	FrameSkip   *int   `placeholder:"N" help:"The policy's frame skip: write its observation once in N ticks (1)." xor:"skip"`
}

func (c replayExportCommand) Run(plugins plugin.List) error {
	frameSkip := 1
	if c.FrameSkip != nil {
		frameSkip = *c.FrameSkip
	}
	if frameSkip < 1 {
		return fmt.Errorf("--frame-skip must be 1 or more, not %d", frameSkip)
	}
	recording, player, err := c.open(plugins)
	if err != nil {
		return err
	}
	if err := checkFormat(player.Game, c.Format); err != nil {
		return err
	}
	count := len(recording.Setup.Seats)
	if i := slices.IndexFunc(c.Seat, func(seat int) bool { return seat < 0 || seat >= count }); i >= 0 {
		return fmt.Errorf("--seat: the match has seats 0 to %d, not %d", count-1, c.Seat[i])
	}
	var seats []int
	for seat := range count {
		if len(c.Seat) == 0 || slices.Contains(c.Seat, seat) {
			seats = append(seats, seat)
		}
	}
	if c.Observation == "" && c.Actions == "" && c.FrameSkip == nil {
		return c.blame(gym.Export(os.Stdout, player, seats, c.Format))
	}
	catalog, err := plugins.Defaults()
	if err != nil {
		return err
	}
	game, err := catalog.Find(player.Game.Name)
	if err != nil {
		return err
	}
	task, err := features.Find(game, c.Observation, c.Actions)
	if err != nil {
		return err
	}
	return c.blame(gym.ExportFeatures(os.Stdout, player, seats, task, frameSkip))
}
