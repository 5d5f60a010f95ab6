package match

import (
	"math"
	"math/bits"
	"time"

	"github.com/arenad/arenad/games"
)

const (
	// recentTicks is how far back a meter knows when a tick was observed. An answer to an older
	// one is timed from there.
	recentTicks = 64
	// maxDelayTicks is the longest steady delay that is inferred on a wire that names no ticks.
	maxDelayTicks = 16
)

// meter measures a bot's health. Times are since the run was made, and ticks are numbered from 1 as
// the seat is due them.
type meter struct {
	observed int           // the latest tick
	latestAt time.Duration // its entry in observedAt, kept where the processor has just looked
	settled  int           // the latest that has been answered or excused
	inTime   int

	// For a wire that names no ticks, on the present connection.
	backlog int // observations less answers
	delay   int // the least backlog that any answer has left

	responses  histogram
	observedAt [recentTicks]time.Duration
	excused    int // ticks that the bot had no fair chance to answer
	skipped    int
	dropped    int // inputs
}

// connect starts over with a new connection, which owes nothing for the last one's ticks.
func (m *meter) connect() { m.settled, m.backlog, m.delay = m.observed, 0, maxDelayTicks }

func (m *meter) observe(now time.Duration, sent bool) {
	m.observed++
	m.latestAt, m.observedAt[m.observed%recentTicks] = now, now
	if sent {
		m.backlog++
	} else {
		m.skipped++
	}
}

// answer takes an answer that names no tick. A bot that is a steady two ticks away answers once in
// every tick, just as a quick one does, but never clears its backlog: that is how they are told apart.
func (m *meter) answer(now, period time.Duration) {
	m.backlog = max(m.backlog-1, 0)
	if m.delay = min(m.delay, m.backlog); m.backlog >= maxDelayTicks {
		m.delay = 0 // it passes ticks over, so its backlog says nothing
	}
	m.settle(m.settled+1, m.observed-m.delay, now, period)
}

// acknowledge takes a message that names the tick behind ticks before the latest.
func (m *meter) acknowledge(behind int, now, period time.Duration) {
	m.settle(m.observed-behind, m.observed-behind, now, period)
}

// settle counts the ticks up to last as answered, and times the answer from the tick first.
func (m *meter) settle(first, last int, now, period time.Duration) {
	if last <= m.settled {
		return
	}
	waited := min(now-m.latestAt, period) // any more is the server's, whose next tick is late
	if first != m.observed {
		waited = now - m.observedAt[max(first, m.observed-recentTicks+1)%recentTicks]
	}
	m.responses.add(waited)
	if m.settled = last; last == m.observed {
		m.inTime++
	}
}

// excuse takes the latest tick out of the count, if it is still unanswered.
func (m *meter) excuse() {
	if m.settled < m.observed {
		m.settled = m.observed
		m.excused++
	}
}

// startMeter has a new connection measured, unless it is a person's, who answers no ticks.
func (c *Conn) startMeter() {
	if c.run.config.Setup.Seats[c.seat].Human {
		return
	}
	s := &c.run.seats[c.seat]
	if s.meter == nil {
		s.meter = new(meter)
	}
	s.meter.connect()
	c.meter = s.meter
	c.acks, _ = c.link.(games.Acknowledging)
}

// measure takes what came of one message.
func (c *Conn) measure(answered bool, err error) {
	r := c.run
	if c.meter == nil {
		return
	}
	if err != nil {
		c.meter.dropped++
	}
	if c.acks != nil {
		c.meter.acknowledge(c.acks.Unacknowledged(), time.Since(r.made), r.allowed)
	} else if answered {
		c.meter.answer(time.Since(r.made), r.allowed)
	}
}

// noteStall records that the server is late with a tick. No bot is charged for that time.
func (r *Run) noteStall(late time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stalls, r.stalled = r.stalls+1, r.stalled+late
	for i := range r.seats {
		if s := &r.seats[i]; s.meter != nil && s.conn != nil {
			s.meter.excuse()
		}
	}
}

// addHealth completes the result of each seat that a bot connected to.
func (r *Run) addHealth(results []games.SeatResult) {
	for i := range min(len(results), len(r.seats)) {
		m := r.seats[i].meter
		if m == nil {
			continue
		}
		if r.seats[i].conn != nil {
			m.excuse() // the match ended before the answer was due
		}
		ticks := m.observed - m.excused
		results[i].Health = &games.Health{
			Ticks: ticks, InTime: math.Floor(1e4*float64(m.inTime)/float64(max(ticks, 1))) / 1e4,
			ResponseP50Ms: milliseconds(m.responses.quantile(0.5)), ResponseP99Ms: milliseconds(m.responses.quantile(0.99)),
			SkippedTicks: m.skipped, DroppedInputs: m.dropped, DroppedChat: results[i].Stats[games.ChatDropped],
			ServerStalls: r.stalls, ServerStallMs: milliseconds(r.stalled),
		}
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

const (
	stepBits     = 4  // a histogram has 16 buckets for each doubling
	durationBits = 26 // and goes up to 2^26 µs, about a minute
)

// histogram counts durations by their leading bits, in microseconds.
type histogram struct {
	total  int
	counts [(durationBits - stepBits + 1) << stepBits]uint32
}

func (h *histogram) add(d time.Duration) {
	micros := uint(min(max(d.Microseconds(), 0), 1<<durationBits-1))
	shift := max(bits.Len(micros)-stepBits-1, 0)
	h.counts[shift<<stepBits+int(micros>>shift)]++
	h.total++
}

// quantile is the middle of the bucket that holds it, or 0 if there is nothing.
func (h *histogram) quantile(share float64) time.Duration {
	rank := int(math.Ceil(share * float64(h.total)))
	for bucket, count := range h.counts {
		if rank -= int(count); rank <= 0 {
			shift := max(bucket>>stepBits-1, 0)
			return time.Duration((bucket-shift<<stepBits)<<shift+1<<shift/2) * time.Microsecond
		}
	}
	return 0
}
