// Command soak starts an arena on loopback and plays all three games on it, with hosted bots, contests and
// restarts, among clients that misbehave. It fails unless the honest matches keep their tick rate, every result
// that was told is stored, goroutines and descriptors stay level, and memory grows no more than sprites and
// remembered players explain.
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
	Restarts  int           `default:"4" help:"Further rounds, played first, that end in mid-match with kill -9 and SIGTERM in turn."`
	Round     time.Duration `default:"75s" help:"How long the honest matches of a round are measured."`
	MaxGap    time.Duration `default:"100ms" help:"The longest wait between observations, at the 99th percentile."`
	Hog       bool          `help:"In place of the pests, one address takes all that it can of everything. It needs 127.0.0.2, as on Linux."`
	MaxMemory float64       `default:"1024" help:"The most megabytes that the arena may have resident."`
	Policy    []byte        `type:"filecontent" default:"examples/hosted/policy.onnx" help:"The fighter to host."`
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
	if s.Rounds < 2 || s.Restarts < 0 {
		return errors.New("--rounds must be at least 2, and --restarts at least 0")
	}
	a, err := startArena(ctx, s.Arenad)
	if err != nil {
		return err
	}
	var faults []error
	defer func() { err = errors.Join(append(faults, err, a.stop(syscall.SIGTERM), os.RemoveAll(a.dir))...) }()

	members, err := newMembers(ctx, a, s.Policy)
	if err != nil {
		return err
	}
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
	for round := 1; round <= s.Restarts+s.Rounds; round++ {
		fmt.Printf("round %d of %d\n", round, s.Restarts+s.Rounds)
		results, err := s.play(ctx, members, round, func(ctx context.Context, running *sync.WaitGroup) {
			running.Go(func() { peak.watch(ctx, a) })
			misbehave(ctx, running)
		})
		if err == nil && round <= s.Restarts {
			err = a.start()
		} else if err == nil {
			last, err = a.measureAtRest(ctx)
			fmt.Printf("  at rest    %v\n", last)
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
		if round == s.Restarts+s.Rounds/2 { // the first half fills the arena's caches and pools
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
	return errors.Join(members.checkResults(ctx), a.check(ctx))
}

// honest is the well-behaved clients of one game.
type honest struct {
	name     string
	tickRate float64
	measure  func(context.Context) (load.Report, error)
	load.Report
}

// play runs one round. Its clients leave in mid-match, unless the arena is stopped first. beside starts whatever
// else runs meanwhile.
func (s soak) play(
	ctx context.Context, m *members, round int, beside func(context.Context, *sync.WaitGroup),
) ([]honest, error) {
	ctx, cancel := context.WithCancel(ctx)
	var others sync.WaitGroup
	defer others.Wait()
	defer cancel()
	beside(ctx, &others)
	if err := m.begin(ctx, round, &others); err != nil {
		return nil, err
	}
	results, err := s.measure(ctx, m.arena)
	if err != nil || round > s.Restarts {
		return results, err
	}
	signal := []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}[round%2]
	return results, errors.Join(m.check(ctx), m.readResults(ctx), m.stop(signal))
}

// measure plays the honest matches.
func (s soak) measure(ctx context.Context, a *arena) ([]honest, error) {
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
