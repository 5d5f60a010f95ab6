// Package load puts a server under load through its public wire alone, and measures it. So it can
// be aimed at an original server too.
package load

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arenad/arenad/internal/system/usage"
)

const (
	startLimit = 2 * time.Minute // for every client to be playing
	// dialers is how many clients connect at once, which is kind to a server's accept queue.
	dialers = 16
)

// Options are what every game's load has in common.
type Options struct {
	Matches  int           `default:"10" help:"How many matches to keep going."`
	Warmup   time.Duration `default:"3s" help:"Time to let pass, once everybody is playing, before measuring."`
	Duration time.Duration `default:"20s" help:"How long to measure."`
	PID      []int         `name:"pid" help:"The server's local processes, to report their CPU time and memory."`
	JSON     bool          `name:"json" help:"Print the report as JSON."`
}

// A Client plays until ctx ends, and tells its meter of each observation.
type Client func(ctx context.Context, meter *Meter) error

// A Dialer connects client number i.
type Dialer func(ctx context.Context, i int) (Client, error)

// Meter times one client's observations.
type Meter struct {
	measuring *atomic.Bool
	started   func()
	last      time.Time
	gaps      []time.Duration
	count     int
	bytes     int
}

// Observed notes that an observation has arrived.
func (m *Meter) Observed(bytes int) {
	m.started()
	now := time.Now()
	if m.measuring.Load() {
		m.count, m.bytes = m.count+1, m.bytes+bytes
		if !m.last.IsZero() {
			m.gaps = append(m.gaps, now.Sub(m.last))
		}
	}
	m.last = now
}

// MatchEnded keeps the wait for the next match from counting as a gap.
func (m *Meter) MatchEnded() { m.last = time.Time{} }

// Play plays Matches matches of a game with this many seats and ticks a second, and stops by itself.
func (o Options) Play(ctx context.Context, seats, tickRate int, dial Dialer) (Report, error) {
	if o.Matches < 1 || o.Duration <= 0 {
		return Report{}, errors.New("--matches and --duration must be above 0")
	}
	if _, err := o.usage(); err != nil {
		return Report{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	clients, ctx := errgroup.WithContext(ctx)
	meters := make([]Meter, o.Matches*seats)
	var measuring atomic.Bool
	var waiting atomic.Int64
	waiting.Store(int64(len(meters)))
	playing, turns := make(chan struct{}), make(chan struct{}, dialers)
	for i := range meters {
		meters[i] = Meter{measuring: &measuring, started: sync.OnceFunc(func() {
			if waiting.Add(-1) == 0 {
				close(playing)
			}
		})}
		clients.Go(func() error {
			turns <- struct{}{}
			client, err := dial(ctx, i)
			<-turns
			if err == nil {
				err = client(ctx, &meters[i])
			}
			if ctx.Err() != nil {
				return nil
			}
			return fmt.Errorf("client %d: %w", i+1, err)
		})
	}

	var window window
	var err error
	select {
	case <-playing:
		window, err = o.measure(ctx, &measuring)
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(startLimit):
		err = fmt.Errorf("%d of %d clients were still not playing after %v", waiting.Load(), len(meters), startLimit)
	}
	stop()
	if clientErr := clients.Wait(); clientErr != nil {
		return Report{}, clientErr
	}
	return newReport(meters, window, seats*tickRate), err
}

// window is the measured stretch, and what the server used in it.
type window struct {
	length time.Duration
	usage.Usage
}

func (o Options) measure(ctx context.Context, measuring *atomic.Bool) (window, error) {
	sleep(ctx, o.Warmup)
	before, err := o.usage()
	if err != nil {
		return window{}, err
	}
	start := time.Now()
	measuring.Store(true)
	sleep(ctx, o.Duration)
	measuring.Store(false)
	length := time.Since(start)
	after, err := o.usage()
	after.CPU -= before.CPU
	return window{length, after}, errors.Join(err, ctx.Err())
}

func (o Options) usage() (total usage.Usage, err error) {
	for _, pid := range o.PID {
		used, err := usage.Of(pid)
		if err != nil {
			return total, fmt.Errorf("--pid %d: %w", pid, err)
		}
		total.CPU, total.ResidentBytes = total.CPU+used.CPU, total.ResidentBytes+used.ResidentBytes
	}
	return total, nil
}

func sleep(ctx context.Context, wait time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}
