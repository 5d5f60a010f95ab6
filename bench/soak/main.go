// Command soak starts an arena on loopback and plays all three games on it, among clients that
// misbehave. It fails unless the honest matches keep their tick rate and the arena's memory, goroutines
// and descriptors stay flat.
//
//	go run ./bench/soak
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	crewrift "github.com/arenad/arenad/games/crewrift/plugin"
	sshfighter "github.com/arenad/arenad/games/sshfighter/plugin"
	"github.com/arenad/arenad/tools/load"
)

// addressMBPerHour is what one address may store by default, and also at once.
const addressMBPerHour = 512

type soak struct {
	Rounds    int           `default:"10" help:"Each round has new clients, and ends with an empty arena being measured."`
	Round     time.Duration `default:"75s" help:"How long the honest matches of a round are measured."`
	MaxGap    time.Duration `default:"100ms" help:"The longest wait between observations, at the 99th percentile."`
	Hog       bool          `help:"In place of the pests, one address takes all that it can of everything. It needs 127.0.0.2, as on Linux."`
	MaxMemory float64       `default:"1024" help:"The most megabytes that the arena may have resident."`
	Arenad    string        `type:"existingfile" help:"The binary to try, in place of building this checkout."`
}

func main() {
	var s soak
	parsed := kong.Parse(&s, kong.Description("Soak an arena of its own, on loopback."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	parsed.FatalIfErrorf(s.run(ctx))
	fmt.Println("passed")
}

func (s soak) run(ctx context.Context) (err error) {
	if s.Rounds < 2 {
		return errors.New("--rounds must be at least 2")
	}
	a, err := startArena(ctx, s.Arenad)
	if err != nil {
		return err
	}
	fmt.Printf("metrics and profiles are at http://%s/\n", a.metrics)
	var faults []error
	defer func() { err = errors.Join(append(faults, err, a.stop())...) }()

	misbehave := func(ctx context.Context, running *sync.WaitGroup) { releasePests(ctx, a, running) }
	if s.Hog {
		h, err := newHog(ctx, a)
		if err != nil {
			return err
		}
		misbehave = h.release
	}
	started := time.Now()
	var peak peaks
	var warm, last footprint
	for round := 1; round <= s.Rounds; round++ {
		fmt.Printf("round %d of %d\n", round, s.Rounds)
		results, err := s.play(ctx, a, func(ctx context.Context, running *sync.WaitGroup) {
			running.Go(func() { peak.watch(ctx, a) })
			misbehave(ctx, running)
		})
		if err == nil {
			last, err = a.measureAtRest(ctx)
		}
		if err != nil {
			return fmt.Errorf("round %d: %w", round, err)
		}
		for _, r := range results {
			fmt.Printf("  %-10s gaps p50 %.1f ms, p99 %.1f ms\n", r.name, r.GapP50Ms, r.GapP99Ms)
			if r.GapP50Ms == 0 || r.GapP50Ms > 1.1*1000/r.tickRate || r.GapP99Ms > float64(s.MaxGap.Milliseconds()) {
				faults = append(faults, fmt.Errorf("round %d: %s did not keep its tick rate", round, r.name))
			}
		}
		fmt.Printf("  at rest    %v\n", last)
		if round == s.Rounds/2 { // the first half fills the arena's caches and pools
			warm = last
		}
	}
	fmt.Printf("at most %.0f MB resident and %.0f MB of database\n", peak.residentMB, peak.diskMB)
	if peak.residentMB > s.MaxMemory || peak.diskMB > addressMBPerHour*(1+time.Since(started).Hours()) {
		faults = append(faults, errors.New("the arena used too much memory or disk"))
	}
	if last.outgrew(warm) {
		faults = append(faults, a.withStacks(ctx, fmt.Errorf("the arena grew from %v to %v", warm, last)))
	}
	return a.check(ctx)
}

// honest is the well-behaved clients of one game.
type honest struct {
	name     string
	tickRate float64
	measure  func(context.Context) (load.Report, error)
	load.Report
}

// play runs one round. Its clients leave in mid-match. beside starts whatever else runs meanwhile.
func (s soak) play(ctx context.Context, a *arena, beside func(context.Context, *sync.WaitGroup)) ([]honest, error) {
	ctx, cancel := context.WithCancel(ctx)
	var pests sync.WaitGroup
	defer pests.Wait()
	defer cancel()
	beside(ctx, &pests)

	matches := func(count int) load.Options { return load.Options{Matches: count, Duration: s.Round} }
	results := []honest{
		{name: "sshfighter", tickRate: 30, measure: sshfighter.Load{Options: matches(10), Address: a.ssh}.Measure},
		{
			name:     "crewrift",
			tickRate: 24,
			measure:  crewrift.Load{Options: matches(2), Address: a.http, SSH: a.ssh, Protocol: "sprite"}.Measure,
		},
		{name: "botstrikes", tickRate: 64, measure: botstrikes.Load{Options: matches(1), Address: a.ssh}.Measure},
	}
	players, playing := errgroup.WithContext(ctx)
	for i := range results {
		players.Go(func() (err error) {
			if results[i].Report, err = results[i].measure(playing); err != nil {
				return fmt.Errorf("%s: %w", results[i].name, err)
			}
			return nil
		})
	}
	return results, players.Wait()
}
