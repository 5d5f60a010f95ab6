package match

import (
	"math/bits"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
)

const (
	// seatsPerBeat bounds the work of one wake-up. Past it, matches go to another goroutine, whose
	// ticks fall at other moments. A datagram takes half the work of a stream's message.
	seatsPerBeat, datagramSeatsPerBeat = 128, 256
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
	game string
	// Its ticks fall at the slot's share of the period after origin, which its game's beats share.
	origin time.Time
	slot   uint8
	seats  int
	added  []*Run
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
	room := seatsPerBeat
	if r.info.Wire == games.Datagrams {
		room = datagramSeatsPerBeat
	}
	i := slices.IndexFunc(c.beats, func(b *beat) bool { return b.game == r.info.Name && b.seats < room })
	if i < 0 {
		i = len(c.beats)
		c.beats = append(c.beats, c.newBeat(r.info.Name))
		go c.keep(c.beats[i], r.period(), r.metrics, c.polls[r.info.Wire])
	}
	c.beats[i].added = append(c.beats[i].added, r)
	c.beats[i].seats += len(r.seats)
}

// newBeat takes the lowest slot that the game's other beats leave.
func (c *Clock) newBeat(game string) *beat {
	b := &beat{game: game, origin: time.Now()}
	var taken [256]bool
	for _, other := range c.beats {
		if other.game == game {
			b.origin, taken[other.slot] = other.origin, true
		}
	}
	b.slot = uint8(slices.Index(taken[:], false))
	return b
}

func (c *Clock) keep(b *beat, period time.Duration, metrics gameMetrics, poll func()) {
	var runs []*Run
	// Reversing the bits gives shares of 0, 1/2, 1/4, 3/4 and so on, which keeps beats far apart.
	due := b.origin.Add(period * time.Duration(bits.Reverse8(b.slot)) / 256)
	due = due.Add(time.Since(due).Truncate(period))
	for {
		due = due.Add(period)
		time.Sleep(time.Until(due))
		start := time.Now()
		late := start.Sub(due)
		if late > period {
			// Catching up would give bots no time to answer, and starting afresh from now would put
			// every beat that was held up at the same moment.
			due = due.Add(late.Round(period))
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
