package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/arenad/arenad/internal/input/jsonfield"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/table"
	"github.com/arenad/arenad/tools/duel"
)

const (
	defaultDuelGames = 100
	defaultSPRTGames = 20_000
	maxDuelParallel  = 1024
)

// What a duel's exit status means, beyond 0 and an error's 1.
const (
	ExitFailed      = 2
	ExitUndecided   = 3
	ExitFaults      = 4
	ExitInterrupted = 130
)

type duelCommand struct {
	Game string   `arg:"" help:"The game to play."`
	Bots []string `arg:"" name:"bot" sep:"none" help:"Two bots, or more for a round robin: a quoted command, a policy, a module, a file that the game can run (see above) or a house level (house:easy)."`

	Games    *int     `short:"n" placeholder:"N" help:"Games between each two bots, rounded up to pairs (default: 100, or at most 20000 with --sprt)."`
	SPRT     string   `name:"sprt" placeholder:"ELO0,ELO1" help:"Stop once it is clear whether the first bot leads by ELO1 rather than ELO0, such as 0,30."`
	Alpha    float64  `default:"0.05" help:"The chance that --sprt passes a lead of ELO0."`
	Beta     float64  `default:"0.05" help:"The chance that it fails a lead of ELO1."`
	Seed     int64    `default:"1" help:"The seed of the first pair of games. Each further pair adds 1."`
	Openings bool     `default:"true" negatable:"" help:"The seed plays the first moves, so that games differ (default: on)."`
	Latency  int      `placeholder:"TICKS" help:"Delay the inputs of all but house bots, as a network would."`
	Parallel int      `short:"j" placeholder:"N" help:"Games at a time (default: one for each processor)."`
	Names    []string `placeholder:"NAME" help:"What to call the bots."`

	Setup string `placeholder:"JSON|FILE" help:"The game's own options, as in the gym. The rest are the ladder's."`
	Seats int    `placeholder:"N" help:"How many seats of its side a bot plays (default: all)."`
	Mates string `placeholder:"LEVEL" help:"The house level in the other seats (default: a middling one)."`

	Deadline time.Duration `default:"5s" help:"A program that takes longer to answer a tick loses the game."`
	Startup  time.Duration `default:"20s" help:"So does one that takes longer to ask for a match."`
	Rate     float64       `placeholder:"HZ" help:"A fixed clock of this many ticks a second, for programs that do not answer every tick."`

	Hosted hostedFileFlags `embed:"" group:"Policies, modules and zipped programs: give an option once for all such files, or once for each"`

	Replays    string `placeholder:"DIR" help:"Save every game's replay in this folder."`
	JSON       bool   `name:"json" help:"Print the report as JSON."`
	ShowOutput bool   `help:"Pass what the programs print to standard error."`
	MaxFaults  int    `placeholder:"N" help:"Exit with status 4 if hangs and crashes end more games than this (default: 0)."`

	Settings gameSettings `embed:""`

	plugins plugin.List
}

func newDuelCommand(plugins plugin.List) duelCommand {
	return duelCommand{Settings: newGameSettings(plugins, "The ladder's settings, as for serve"), plugins: plugins}
}

// Help follows the summary in --help.
func (c *duelCommand) Help() string {
	var placeholders, files, examples string
	for _, p := range c.plugins {
		if p.Duel.Placeholders != "" {
			placeholders += fmt.Sprintf("  %-12s %s\n", p.Name, p.Duel.Placeholders)
		}
		if own := p.Duel.Files; own != nil {
			files += fmt.Sprintf("%s also runs %s: %s.\n\n", p.Name, own.What, own.Usage)
		}
		if p.Duel.Example != "" {
			examples += fmt.Sprintf("  arenad duel %s %s\n", p.Name, p.Duel.Example)
		}
	}
	return "A command gets the game's own wire on loopback, through these placeholders:\n\n" + placeholders +
		"\n" + files + "Examples:\n\n" + examples +
		"\nThe exit status is 2 if --sprt fails, 3 if it has no verdict, and 4 after faults."
}

func (c *duelCommand) Run(ctx context.Context) error {
	if duel.IsLane() {
		c.Setup = "" // the duel sends it
	}
	config, err := c.configure()
	if err != nil {
		return err
	}
	if duel.IsLane() {
		return duel.ServeLane(ctx, config)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	config.LaneCommand = append([]string{self}, os.Args[1:]...)
	progress := newDuelProgress(config)
	config.OnProgress = progress.show
	report, err := duel.Run(ctx, config)
	progress.clear()
	if err != nil {
		return err
	}
	if len(report.Kept) > 0 {
		fmt.Fprintf(os.Stderr, "%d earlier replays of the same names are kept, as %s and so on.\n",
			len(report.Kept), report.Kept[0])
	}
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(report)
	} else {
		err = report.WriteText(os.Stdout)
	}
	return cmp.Or(err, c.judge(report))
}

func (c *duelCommand) configure() (config duel.Config, err error) {
	config = duel.Config{
		Seats: c.Seats, Seed: c.Seed, Openings: c.Openings, Latency: c.Latency,
		Parallel: cmp.Or(c.Parallel, runtime.GOMAXPROCS(0)), Startup: c.Startup, ReplayDir: c.Replays,
		ProgramFolders: c.Hosted.Show,
	}
	if c.ShowOutput {
		config.Output = os.Stderr
	}
	if err := table.CheckLatency(c.Latency); err != nil {
		return config, fmt.Errorf("--latency: %w", err)
	}
	count := defaultDuelGames
	if c.SPRT != "" {
		count = defaultSPRTGames
	}
	count = *cmp.Or(c.Games, &count)
	config.Pairs = count/2 + count%2
	switch {
	case len(c.Bots) < 2:
		return config, errors.New("a duel needs two bots or more; quote a command that has spaces")
	case count < 1 || c.Startup <= 0:
		return config, errors.New("--games and --startup must be above 0")
	case config.Parallel < 1 || config.Parallel > maxDuelParallel:
		return config, fmt.Errorf("--parallel must be from 1 to %d", maxDuelParallel)
	case c.Seats < 0:
		return config, errors.New("--seats cannot be negative")
	}
	flags := toolkit.TableFlags{Lockstep: c.Rate == 0, Deadline: c.Deadline, Rate: c.Rate}
	if config.Pace, err = flags.Pace(); err != nil {
		return config, err
	}
	if config.SPRT, err = c.readSPRT(); err != nil {
		return config, fmt.Errorf("--sprt: %w", err)
	}
	if config.Options, err = c.readSetup(); err != nil {
		return config, fmt.Errorf("--setup: %w", err)
	}
	if config.Game, err = c.Settings.find(c.plugins, c.Game); err != nil {
		return config, err
	}
	info := config.Game.Info()
	own := c.plugins.Named(info.Name)
	config.Wire = own.Wiring()
	if len(info.House) == 0 {
		return config, fmt.Errorf("a duel needs a game with house bots, and %s has none", info.Name)
	}
	if config.Mates.Level, err = info.FindHouse(cmp.Or(c.Mates, info.House[info.UsualHouse()].Name)); err != nil {
		return config, fmt.Errorf("--mates: %w", err)
	}
	config.Bots, err = readDuelBots(c.Hosted, c.plugins, config.Game, c.Bots, c.Names)
	return config, err
}

func (c *duelCommand) readSPRT() (*rating.SPRT, error) {
	if c.SPRT == "" {
		return nil, nil
	}
	if len(c.Bots) != 2 {
		return nil, errors.New("it compares two bots, not a round robin")
	}
	test := &rating.SPRT{Alpha: c.Alpha, Beta: c.Beta}
	first, second, _ := strings.Cut(c.SPRT, ",")
	var err0, err1 error
	test.Elo0, err0 = strconv.ParseFloat(strings.TrimSpace(first), 64)
	test.Elo1, err1 = strconv.ParseFloat(strings.TrimSpace(second), 64)
	if err0 != nil || err1 != nil {
		return nil, fmt.Errorf("%q is not two Elo differences, such as 0,30", c.SPRT)
	}
	return test, test.Check()
}

func (c *duelCommand) readSetup() ([]byte, error) {
	if c.Setup == "" || strings.Contains(c.Setup, "{") {
		return []byte(c.Setup), nil
	}
	return jsonfield.ReadFile(c.Setup)
}

// exitStatus is an error that kong exits with.
type exitStatus struct {
	error
	code int
}

func (e exitStatus) ExitCode() int { return e.code }

// judge puts faults ahead of a verdict, which an opponent that crashes would make worthless.
func (c *duelCommand) judge(report *duel.Report) error {
	switch {
	case report.Interrupted:
		return exitStatus{errors.New("interrupted"), ExitInterrupted}
	case report.Forfeits > c.MaxFaults:
		return exitStatus{
			fmt.Errorf("faults ended %s, and --max-faults is %d",
				toolkit.Counted(report.Forfeits, "game"), c.MaxFaults), ExitFaults,
		}
	case report.SPRT == nil || report.SPRT.Verdict == rating.Passed:
		return nil
	case report.Repeating():
		return exitStatus{errors.New("no verdict: the bots keep playing the same games"), ExitUndecided}
	case report.SPRT.Verdict == rating.Failed:
		return exitStatus{fmt.Errorf("%s failed the test", report.Bots[0].Name), ExitFailed}
	}
	return exitStatus{
		fmt.Errorf("no verdict after %d games: allow more with --games", len(report.Games)), ExitUndecided,
	}
}
