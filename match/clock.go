package match

import (
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
)

const (
	// seatsPerBeat bounds the work of one wake-up. Past it, matches go to another goroutine, whose
	// ticks fall at other moments.
	seatsPerBeat = 128
	// stallLimit is how late a tick may be before the match is no longer a fair one.
	stallLimit = 5 * time.Second
)

// Clock ticks live matches. Those of one game share a timer, which costs far less than one each.
// The zero value is ready, and it has no goroutine while it has no match.
type Clock struct {
	mu    sync.Mutex
	beats []*beat
	polls map[games.Wire]func()
}

// beat is one goroutine's matches. Its fields are guarded by Clock.mu.
type beat struct {
	game  string
	seats int
	added []*Run
}

// Poll has the clock call poll, which must not block, ahead of the ticks of a wire's games. A
// transport can then read its input in batches, just when it is needed. Call it before Add.
func (c *Clock) Poll(wire games.Wire, poll func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.polls == nil {
		c.polls = map[games.Wire]func(){}
	}
	c.polls[wire] = poll
}

// Add ticks a run at its game's rate until it ends.
func (c *Clock) Add(r *Run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.beats, func(b *beat) bool { return b.game == r.info.Name && b.seats < seatsPerBeat })
	if i < 0 {
		i = len(c.beats)
		c.beats = append(c.beats, &beat{game: r.info.Name})
		go c.keep(c.beats[i], r.period(), r.metrics, c.polls[r.info.Wire])
	}
	c.beats[i].added = append(c.beats[i].added, r)
	c.beats[i].seats += len(r.seats)
}

func (c *Clock) keep(b *beat, period time.Duration, metrics gameMetrics, poll func()) {
	var runs []*Run
	due := time.Now()
	for {
		due = due.Add(period)
		time.Sleep(time.Until(due))
		start := time.Now()
		late := start.Sub(due)
		if late > period {
			due = start // catching up would give bots no time to answer
			for _, r := range runs {
				r.noteStall(late)
			}
		}
		if late > stallLimit {
			for _, r := range runs {
				r.Abort(ServerStall)
			}
		}
		runs = c.collect(b, runs)
		if len(runs) == 0 {
			return
		}
		if poll != nil {
			poll()
		}
		for _, r := range runs {
			r.Tick()
		}
		metrics.lateness.Observe(late.Seconds())
		metrics.tickTime.Observe(time.Since(start).Seconds() / float64(len(runs)))
	}
}

// collect drops the ended runs and takes in the new. A beat left with none is retired.
func (c *Clock) collect(b *beat, runs []*Run) []*Run {
	c.mu.Lock()
	defer c.mu.Unlock()
	runs = slices.DeleteFunc(append(runs, b.added...), func(r *Run) bool {
		select {
		case <-r.done:
			b.seats -= len(r.seats)
			return true
		default:
			return false
		}
	})
	b.added = nil
	if len(runs) == 0 {
		c.beats = slices.DeleteFunc(c.beats, func(other *beat) bool { return other == b })
	}
	return runs
}

func (r *Run) period() time.Duration { return time.Second / time.Duration(r.info.TickRate) }
