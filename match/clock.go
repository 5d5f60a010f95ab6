package match

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/alarm"
	"github.com/arenad/arenad/table"
)

const (
	// seatsPerGroup bounds the work of one wake-up. Past it, matches go to another goroutine, whose
	// ticks fall at other moments. A datagram takes half the work of a stream's message.
	seatsPerGroup, datagramSeatsPerGroup = 128, 256
	// stallLimit is how late a tick may be before the match is no longer a fair one.
	stallLimit = 5 * time.Second
	// liveBank is the table.TimeLimit.Bank of a bot that plays on the clock.
	liveBank = 2 * time.Second
)

// Clock ticks live matches. Those of one game share a timer, which costs far less than one each. A
// match whose bots hold the others up is given its own. The zero value is ready, and it has no
// goroutine while it has no match.
type Clock struct {
	// KernelTimers makes a tick cheaper and more prompt, but cannot be used with testing/synctest.
	KernelTimers bool

	mu     sync.Mutex
	groups []*tickGroup
	polls  map[games.Wire]func()
}

// tickGroup is the matches that one goroutine ticks.
type tickGroup struct {
	game    string
	period  time.Duration
	metrics gameMetrics
	poll    func() // or nil
	// Its ticks fall at the slot's share of the period after origin, which its game's groups share.
	origin   time.Time
	slot     uint8
	isolated bool // it is for one slow match

	// Guarded by Clock.mu.
	seats int
	added []*Run

	// ticking is the match whose tick is running. Whoever swaps it for nil carries on with the round:
	// the goroutine that ticked it, or else the watchdog.
	ticking atomic.Pointer[Run]
	// These belong to that goroutine.
	runs     []*Run
	due      time.Time
	alarm    alarm.Alarm
	watchdog *time.Timer
	// suspect is the match that the watchdog last found ticking, in this round.
	suspect atomic.Pointer[Run]
	watched atomic.Bool // the round is in progress, and has reached a match with bots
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
	if r.config.Limit.PerTick == 0 {
		r.mu.Lock()
		r.table.SetLimit(table.TimeLimit{PerTick: r.period(), Bank: liveBank})
		r.mu.Unlock()
	}
	c.add(r, false)
}

func (c *Clock) add(r *Run, isolated bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := c.room(r.info)
	i := slices.IndexFunc(c.groups, func(g *tickGroup) bool {
		return g.game == r.info.Name && g.seats < room && !g.isolated
	})
	if i < 0 || isolated {
		i = len(c.groups)
		c.groups = append(c.groups, c.newGroup(r, isolated))
		go c.run(c.groups[i])
	} else {
		c.groups[i].watchdog.Reset(r.period() / 4) // a match that was alone may be holding the group up
	}
	c.groups[i].added = append(c.groups[i].added, r)
	c.groups[i].seats += len(r.seats)
}

// room is how many seats a group of the game takes. Games tick at different rates, so their rounds cannot be kept
// apart: beside another game, they are kept short.
func (c *Clock) room(info *games.Info) int {
	room := seatsPerGroup
	if info.Wire == games.Datagrams {
		room = datagramSeatsPerGroup
	}
	if slices.ContainsFunc(c.groups, func(g *tickGroup) bool { return g.game != info.Name }) {
		room /= 4
	}
	return room
}

// newGroup takes the lowest slot that the game's other groups leave.
func (c *Clock) newGroup(r *Run, isolated bool) *tickGroup {
	g := &tickGroup{
		game: r.info.Name, period: r.period(), metrics: r.metrics, poll: c.polls[r.info.Wire],
		origin: time.Now(), isolated: isolated,
	}
	var taken [256]bool
	for _, other := range c.groups {
		if other.game == g.game {
			g.origin = other.origin
			taken[other.slot] = true
		}
	}
	g.slot = uint8(slices.Index(taken[:], false))
	// Reversing the bits gives shares of 0, 1/2, 1/4, 3/4 and so on, which keeps groups far apart.
	g.due = g.origin.Add(g.period * time.Duration(bits.Reverse8(g.slot)) / 256)
	g.due = g.due.Add(time.Since(g.due).Truncate(g.period))
	if c.KernelTimers {
		g.alarm = alarm.New()
	}
	g.watchdog = time.AfterFunc(time.Hour, func() { c.watch(g) })
	return g
}

// run ticks a group until it is empty, or until the watchdog takes it over.
func (c *Clock) run(g *tickGroup) {
	for {
		late := g.sleep()
		start := time.Now()
		count := c.collect(g)
		if count == 0 {
			g.watchdog.Stop()
			g.alarm.Close()
			return
		}
		if g.poll != nil {
			g.poll()
		}
		finished := c.tickFrom(g, 0)
		if !finished {
			return
		}
		g.metrics.lateness.Observe(late.Seconds())
		g.metrics.tickTime.Observe(time.Since(start).Seconds() / float64(count))
	}
}

// sleep waits until the next tick is due, and returns how late it is.
func (g *tickGroup) sleep() time.Duration {
	g.due = g.due.Add(g.period)
	late := g.alarm.SleepUntil(g.due)
	if late > g.period {
		// Catching up would give bots no time to answer, and starting afresh from now would put
		// every group that was held up at the same moment.
		g.due = g.due.Add(late.Round(g.period))
		for _, r := range g.runs {
			r.noteStall(late)
		}
	}
	if late > stallLimit {
		for _, r := range g.runs {
			r.Abort(ServerStall)
		}
	}
	return late
}

// tickFrom ticks the rest of a round. It reports false if the watchdog has taken the group over.
func (c *Clock) tickFrom(g *tickGroup, first int) (finished bool) {
	g.suspect.Store(nil)
	g.watched.Store(false)
	for _, r := range g.runs[first:] {
		if !g.watched.Load() && !g.isolated && r.hasBots.Load() {
			g.watched.Store(true)
			if c.shared(g) { // setting a timer wakes a thread, which costs more than a lone match's tick
				g.watchdog.Reset(g.period / 4)
			}
		}
		g.ticking.Store(r)
		r.Tick()
		stillOurs := g.ticking.CompareAndSwap(r, nil)
		if !stillOurs {
			c.add(r, true)
			return false
		}
	}
	if g.watched.Load() {
		g.watched.Store(false)
		g.watchdog.Stop()
	}
	return true
}

// shared reports whether a group has several matches, counting those that are waiting for its next round.
func (c *Clock) shared(g *tickGroup) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(g.runs)+len(g.added) > 1
}

// watch looks at a round in progress. If it finds the same match with bots ticking twice running, it
// leaves that match to the goroutine that is held up in it, and ticks the others itself.
func (c *Clock) watch(g *tickGroup) {
	if !g.watched.Load() {
		return
	}
	r := g.ticking.Load()
	previous := g.suspect.Swap(r)
	if r == nil || previous != r || !r.hasBots.Load() {
		g.watchdog.Reset(g.period / 4)
		return
	}
	taken := g.ticking.CompareAndSwap(r, nil)
	if !taken {
		return
	}
	i := slices.Index(g.runs, r)
	g.runs = slices.Delete(g.runs, i, i+1)
	c.mu.Lock()
	g.seats -= len(r.seats)
	c.mu.Unlock()
	finished := c.tickFrom(g, i)
	if finished {
		c.run(g)
	}
}

// collect drops the ended runs, takes in the new and counts them. A group left with none is retired.
func (c *Clock) collect(g *tickGroup) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	g.runs = append(g.runs, g.added...)
	g.added = nil
	g.runs = slices.DeleteFunc(g.runs, func(r *Run) bool {
		select {
		case <-r.done:
			g.seats -= len(r.seats)
			return true
		default:
			return false
		}
	})
	if len(g.runs) == 0 {
		c.groups = slices.DeleteFunc(c.groups, func(other *tickGroup) bool { return other == g })
	}
	return len(g.runs)
}

func (r *Run) period() time.Duration { return time.Second / time.Duration(r.info.TickRate) }
