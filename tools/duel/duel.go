// Package duel plays bots against each other faster than real time, and says which is better. A bot
// that is a program gets its game's own wire on loopback, in lockstep.
package duel

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/system/durable"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
)

// lookahead is how many games may be finished while an earlier one is still in play.
const lookahead = 64

// Bot is one entrant.
type Bot struct {
	Name string
	Spec string // as its author wrote it
	// House plays inside the process, and Hosted in a worker, as on an arena. Without either, Spec is a shell command.
	House  *games.BotSpec
	Hosted *runner.Bot
}

func (b *Bot) isCommand() bool { return b.House == nil && b.Hosted == nil }

// Config describes a duel, or with more than two bots a round robin.
type Config struct {
	Game    games.Game
	Options []byte // the game's own, as in games.Request
	Bots    []Bot
	// Seats is how many of its side's seats a bot plays, or 0 for all. Mates plays the rest.
	Seats int
	Mates games.BotSpec

	Pairs    int          // of games, between each two bots
	Seed     int64        // of the first pair; each further one adds 1
	SPRT     *rating.SPRT // if set, stops the duel once it has a verdict on the first bot
	Openings bool         // the seed plays everybody's first moves, so that the pairs differ
	Latency  int          // ticks before the inputs of any but house bots take effect
	Parallel int          // games at a time

	Pace    match.Pace    // for games with a program in them; its Period is the deadline in lockstep
	Startup time.Duration // how long a program may take to ask for a match

	// LaneCommand, if set, starts a process that calls ServeLane with this Config. Programs play faster so.
	LaneCommand []string

	Wire           launch.Wiring
	ProgramFolders []string      // as in runner.Programs.Show
	ReplayDir      string        // empty to save none
	Output         *os.File      // if set, gets all that the programs print
	OnProgress     func(*Report) // if set, is called after each pair; it must not keep the report
}

// duel is what the games of one run share.
type duel struct {
	Config
	info    *games.Info
	sides   [][2]int // the bots of each game that a seed is played in
	pools   []*pool  // by bot; nil for one that is no program
	workers runner.Pool
	picks   []int // by bot, of a hosted one; -1 for the seed's
}

// A venue is where games are played: in this process, or in lanes.
type venue struct {
	play  func(ctx context.Context, number int) (*played, error) // returns nil if ctx ended first
	close func()
}

func newDuel(config Config) *duel {
	d := &duel{Config: config, info: config.Game.Info(), pools: make([]*pool, len(config.Bots))}
	for a := range d.Bots {
		for b := a + 1; b < len(d.Bots); b++ {
			d.sides = append(d.sides, [2]int{a, b}, [2]int{b, a})
		}
	}
	return d
}

// Run plays the games. If ctx ends first, it reports on the pairs that are complete. No process
// that it started outlives it.
func Run(ctx context.Context, config Config) (*Report, error) {
	d := newDuel(config)
	d.Parallel = min(d.Parallel, d.games())
	at, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	defer at.close()
	if d.ReplayDir != "" {
		if err := os.MkdirAll(d.ReplayDir, 0o777); err != nil {
			return nil, err
		}
	}

	report := newReport(d)
	started := time.Now()
	err = d.playAll(ctx, at, report)
	report.finish(time.Since(started))
	report.Interrupted = ctx.Err() != nil
	if report.Interrupted {
		err = nil
	}
	return report, err
}

func (d *duel) open(ctx context.Context) (venue, error) {
	hasPrograms := slices.ContainsFunc(d.Bots, func(bot Bot) bool { return bot.isCommand() })
	sets := shareProcessors(d.Parallel)
	if hasPrograms && d.Pace.Lockstep && d.LaneCommand != nil && sets != nil {
		return d.openLanes(ctx, sets)
	}
	return d.openHere(ctx)
}

func (d *duel) openHere(ctx context.Context) (venue, error) {
	sample, err := games.Prepare(d.Game, games.Request{Purpose: games.Ladder, Seed: d.Seed, Options: d.Options})
	if err != nil {
		return venue{}, fmt.Errorf("the setup: %w", err)
	}
	d.workers.Programs = runner.Programs{Allowed: true, Show: d.ProgramFolders}
	d.workers.Eager = true // there is no live match to make way for, and a trainer may leave no idle time
	var closePools func()
	err = d.tryHosted(ctx)
	if err == nil {
		closePools, err = d.openPools(sample.Map)
	}
	if err != nil {
		d.workers.Close()
		return venue{}, err
	}
	closeAll := func() {
		closePools()
		d.workers.Close()
	}
	return venue{d.play, closeAll}, nil
}

func (d *duel) openPools(played *games.Map) (closeAll func(), err error) {
	var wire *server
	var reapers sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	closeAll = func() {
		cancel()
		reapers.Wait()
		if wire != nil {
			wire.close()
		}
	}
	for i, bot := range d.Bots {
		if !bot.isCommand() {
			continue
		}
		err = launch.CheckPlaceholders(bot.Spec, d.info)
		if err == nil && wire == nil {
			wire, err = openServer(d.Game, played, d.Wire)
		}
		if err != nil {
			closeAll()
			return nil, err
		}
		d.pools[i] = newPool(ctx, &reapers, d, bot, wire)
	}
	return closeAll, nil
}

// games is how many there are to play.
func (d *duel) games() int { return min(d.Pairs, math.MaxInt/len(d.sides)) * len(d.sides) }

// fixture orders the games: for each seed, every two bots, on one side and then the other.
func (d *duel) fixture(number int) fixture {
	pair, turn := (number-1)/len(d.sides), (number-1)%len(d.sides)
	return fixture{number: number, seed: d.Seed + int64(pair), bots: d.sides[turn]}
}

// playAll counts the games in the order of their fixtures, however they finish. Counting them as
// they came would let an early stop favour the quick ones.
func (d *duel) playAll(ctx context.Context, at venue, report *Report) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	players, ctx := errgroup.WithContext(ctx)
	players.SetLimit(d.Parallel)
	inOrder := make(chan chan *played, d.Parallel+lookahead)
	go func() {
		defer close(inOrder)
		for i := range d.games() {
			if ctx.Err() != nil {
				return
			}
			result := make(chan *played, 1)
			inOrder <- result
			players.Go(func() (err error) {
				var game *played
				defer func() { result <- game }()
				game, err = at.play(ctx, i+1)
				return err
			})
		}
	}()
	countErr := d.count(inOrder, report)
	stop()
	for range inOrder { // until no more games can start
	}
	if err := players.Wait(); err != nil {
		return err
	}
	return countErr
}

// count takes pairs into the report until one is missing or the test has its verdict or can get none.
func (d *duel) count(inOrder <-chan chan *played, report *Report) error {
	var pair []*played
	for result := range inOrder {
		game := <-result
		if game == nil {
			return nil
		}
		pair = append(pair, game)
		if len(pair) < 2 {
			continue
		}
		for _, game := range pair {
			if err := d.saveReplay(game, report); err != nil {
				return err
			}
		}
		report.add(pair)
		pair = nil
		if d.OnProgress != nil {
			d.OnProgress(report)
		}
		if report.SPRT != nil && (report.SPRT.Verdict != rating.Undecided || report.Repeating()) {
			return nil
		}
	}
	return nil
}

func (d *duel) saveReplay(game *played, report *Report) error {
	if game.Recording == nil {
		return nil
	}
	name := fmt.Sprintf("%04d-%s-vs-%s.replay", game.Number, game.Sides[0], game.Sides[1])
	game.Replay = filepath.Join(d.ReplayDir, name)
	earlier, err := durable.Save(game.Replay, durable.Shared, durable.Bytes(game.Recording))
	if earlier != "" {
		report.Kept = append(report.Kept, earlier)
	}
	return err
}
