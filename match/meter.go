package match

import "time"

const (
	// recentTicks is how far back a meter knows when a tick was observed. Older ones are taken to have
	// been a period apart.
	recentTicks = 64
	// maxDelayTicks is the longest delay that is put down to the network on a wire that names no ticks.
	maxDelayTicks = 16
	// phaseBins divide the time between two ticks.
	phaseBins = 8
)

// tally is one way of timing a bot's answers.
type tally struct {
	inTime    int
	responses histogram
}

// meter measures a bot's health. Times are since the run was made, and ticks are numbered from 1 as
// the seat is due them.
//
// Where answers name no tick, a bot that owes many may have passed those ticks over, or may still be
// working through them. The meter keeps a tally for each case, and reading chooses between them.
type meter struct {
	observed int           // the latest tick
	latestAt time.Duration // its entry in observedAt, kept where the processor has just looked
	settled  int           // the latest that has been answered or excused

	// For answers that name no tick.
	backlog     int  // observations less answers, on the present connection
	delay       int  // the least backlog that any answer on it has left
	mostBacklog int  // that any answer has found
	lastBacklog int  // that the latest answer has left
	counts      bool // it has answered several ticks at once, and so answers every one
	phases      [phaseBins]int

	tally            // a bot that is far behind has passed ticks over
	inOrder    tally // each answer is for the oldest unanswered tick
	observedAt [recentTicks]time.Duration
	excused    int // ticks that the bot had no fair chance to answer
	skipped    int
	dropped    int // inputs
	pressed    bool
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

// answer takes a message with count answers that name no tick. A bot that is a steady two ticks away
// answers once in every tick, just as a quick one does, but never clears its backlog: that is how they
// are told apart.
func (m *meter) answer(count int, now, period time.Duration) {
	m.counts = m.counts || count > 1
	if m.backlog > 0 {
		m.mostBacklog = max(m.mostBacklog, m.backlog)
		m.backlog = max(m.backlog-count, 0)
		m.lastBacklog = m.backlog
		m.record(&m.inOrder, m.observed-m.backlog, m.observed-m.backlog, now, period)
		m.phases[min((now-m.latestAt)*phaseBins/max(period, 1), phaseBins-1)]++
	}
	m.delay = min(m.delay, m.backlog)
	if m.backlog >= maxDelayTicks {
		m.delay = 0 // if it passes ticks over, its backlog says nothing
	}
	m.settle(m.settled+1, m.observed-m.delay, now, period)
}

// acknowledge takes a message that names the tick behind ticks before the latest.
func (m *meter) acknowledge(behind int, now, period time.Duration) {
	m.backlog, m.mostBacklog = min(m.backlog, behind), 0
	m.settle(m.observed-behind, m.observed-behind, now, period)
}

// settle counts the ticks up to last as answered, unless they are already.
func (m *meter) settle(first, last int, now, period time.Duration) {
	if last > m.settled {
		m.settled = last
		m.record(&m.tally, first, last, now, period)
	}
}

// record times an answer to the ticks from first to last.
func (m *meter) record(t *tally, first, last int, now, period time.Duration) {
	waited := min(now-m.latestAt, period) // any more is the server's, whose next tick is late
	if first != m.observed {
		known := max(first, m.observed-recentTicks+1)
		waited = now - m.observedAt[known%recentTicks] + time.Duration(known-first)*period
	}
	t.responses.add(waited)
	if last == m.observed {
		t.inTime++
	}
}

// excuse takes the latest tick out of the count, if it is still unanswered.
func (m *meter) excuse() {
	if m.settled < m.observed {
		m.settled = m.observed
		m.excused++
	}
}

// reading is the tally that fits what the bot did. One that fell far behind was answering in order if
// it caught up again, or if it never waited for a tick.
func (m *meter) reading() *tally {
	caughtUp := m.lastBacklog < maxDelayTicks
	if m.counts || m.mostBacklog >= maxDelayTicks && (caughtUp || !m.waitsForTicks()) {
		return &m.inOrder
	}
	return &m.tally
}

// waitsForTicks reports whether nine answers in ten came in the first half of a tick. Those of a bot
// that is always busy are spread over all of it.
func (m *meter) waitsForTicks() bool {
	early := 0
	for _, count := range m.phases[:phaseBins/2] {
		early += count
	}
	return 10*early >= 9*m.inOrder.responses.total
}
