package cli

import (
	"fmt"
	"os"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/plugin/toolkit"
)

// hostedFileFlags are the options of `hosted submit`, for a duel's files.
type hostedFileFlags struct {
	Pick        []string `sep:"none" placeholder:"NAME" help:"What it plays as (default: its own choice, or the seed's)."`
	FrameSkip   []int    `placeholder:"N" help:"A policy's ticks for each decision (default: its metadata's, or 1)."`
	Observation []string `sep:"none" placeholder:"NAME" help:"A policy's observation (default: the first that fits)."`
	Actions     []string `sep:"none" placeholder:"NAME" help:"A policy's set of actions (default: the first that fits)."`
	Command     []string `name:"run" sep:"none" placeholder:"COMMAND" help:"The command of a zipped program."`
	Show        []string `type:"existingdir" placeholder:"DIR" help:"A further folder that programs may read."`
}

// read gives the bot of each spec that names a policy, a module or a zipped program, and nil for any other.
func (f hostedFileFlags) read(game games.Game, specs []string) ([]*runner.Bot, error) {
	files := make([][]byte, len(specs))
	kinds := make([]runner.Kind, len(specs))
	count := 0
	for i, spec := range specs {
		if info, err := os.Stat(spec); err != nil || !info.Mode().IsRegular() || info.Size() > 2*runner.MaxFileBytes {
			continue
		}
		file, err := os.ReadFile(spec)
		if err != nil {
			return nil, err
		}
		kinds[i] = runner.KindOf(file)
		if kinds[i] == runner.Program && len(f.Command) == 0 {
			kinds[i] = "" // it may be the game's own kind of zip
		}
		if kinds[i] != "" {
			files[i] = file
			count++
		}
	}
	for _, given := range []int{len(f.Pick), len(f.FrameSkip), len(f.Observation), len(f.Actions), len(f.Command)} {
		if given > count || given > 1 && given < count {
			return nil, fmt.Errorf(
				"an option for policies, modules and zipped programs is given %s, and the duel has %d",
				toolkit.Counted(given, "time"), count)
		}
	}
	bots := make([]*runner.Bot, len(specs))
	nth := 0
	for i, kind := range kinds {
		if kind == "" {
			continue
		}
		var err error
		bots[i], err = runner.NewBot(game, files[i], f.options(nth, kind))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", specs[i], err)
		}
		nth++
	}
	return bots, nil
}

// options are the nth file's, less those that are for another kind.
func (f hostedFileFlags) options(nth int, kind runner.Kind) runner.Options {
	options := runner.Options{Pick: forFile(f.Pick, nth)}
	switch kind {
	case runner.Policy:
		options.FrameSkip = forFile(f.FrameSkip, nth)
		options.Observation, options.Actions = forFile(f.Observation, nth), forFile(f.Actions, nth)
	case runner.Program:
		options.Run = forFile(f.Command, nth)
	}
	return options
}

func forFile[T any](given []T, nth int) (value T) {
	if len(given) == 0 {
		return value
	}
	return given[min(nth, len(given)-1)]
}
