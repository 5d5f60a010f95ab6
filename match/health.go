package match

import (
	"math"
	"math/bits"
	"time"

	"github.com/arenad/arenad/games"
)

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
	var answer games.Answer
	switch link := c.link.(type) {
	case games.Acknowledging:
		answer = games.Answer{Named: true, Behind: link.Unacknowledged()}
	case games.Answering:
		answer = link.LastAnswer()
	default:
		if answered {
			answer.Count = 1
		}
	}
	now := time.Since(r.made)
	if answer.Named {
		c.meter.acknowledge(answer.Behind, now, r.allowed)
	} else if answer.Count > 0 {
		c.meter.answer(answer.Count, now, r.allowed)
	}
}

// notePresses takes an input that the table has been given.
func (c *Conn) notePresses(input []byte) {
	if c.meter == nil || c.meter.pressed || c.run.table.Decided() {
		return
	}
	link, canTell := c.link.(games.Pressing)
	c.meter.pressed = !canTell || link.Presses(input)
}

// noteStall records that the server is late with a tick. No bot is charged for that time.
func (r *Run) noteStall(late time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stalls++
	r.stalled += late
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
		tally := m.reading()
		ticks := m.observed - m.excused
		results[i].Health = &games.Health{
			Ticks:         ticks,
			InTime:        math.Floor(1e4*float64(min(tally.inTime, ticks))/float64(max(ticks, 1))) / 1e4,
			ResponseP50Ms: milliseconds(tally.responses.quantile(0.5)),
			ResponseP99Ms: milliseconds(tally.responses.quantile(0.99)),
			SkippedTicks:  m.skipped, DroppedInputs: m.dropped,
			DroppedChat:  results[i].Stats[games.ChatDropped],
			ServerStalls: r.stalls, ServerStallMs: milliseconds(r.stalled),
			Idle: !m.pressed,
		}
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

const (
	stepBits     = 4  // a histogram has 16 buckets for each doubling
	durationBits = 30 // and goes up to 2^30 µs, about 18 minutes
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
		rank -= int(count)
		if rank <= 0 {
			shift := max(bucket>>stepBits-1, 0)
			return time.Duration((bucket-shift<<stepBits)<<shift+1<<shift/2) * time.Microsecond
		}
	}
	return 0
}
