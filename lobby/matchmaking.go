package lobby

import (
	"cmp"
	"slices"
	"time"
)

const (
	rematchWait = 2 * time.Second // before two recent opponents meet again
	regionWait  = 8 * time.Second // before a waiter looks beyond its region
	// maxCandidates bounds a search. So many can consent and stay unmatched only by declaring as many
	// regions, and then not for longer than regionWait.
	maxCandidates = 256
)

// tryMatch starts a match for w, if one can be made now.
func (l *Lobby) tryMatch(w *waiter) {
	if l.engaged(w.session) {
		l.tryFixture(w.session)
		return
	}
	q := l.queues[w.ticket.Game]
	fill := l.config.HouseFill != Never && time.Since(w.since) >= time.Duration(l.config.HouseFill)
	t := table{lobby: l, queue: q, now: time.Now(), seats: q.game.Info().Seats, relaxed: fill}
	t.gather(w)
	if !t.full() {
		if !fill || !w.ticket.Opponents.Admits(true) {
			return
		}
		// House bots are bots, so only those who accept bots can stay.
		t = table{lobby: l, queue: q, now: t.now, seats: t.seats, relaxed: true, withHouse: true}
		t.gather(w)
	}
	slices.SortFunc(t.waiters, func(a, b *waiter) int { return cmp.Compare(a.order, b.order) })
	entrants := make([]entrant, len(t.waiters))
	for i, w := range t.waiters {
		entrants[i] = entrant{session: w.session, ticket: w.ticket}
	}
	if l.turnAwayUnseatable(q.game.Info(), entrants) {
		for _, other := range t.waiters {
			if other.session.waiter == other {
				l.tryMatch(other)
			}
		}
		return
	}
	for _, w := range t.waiters {
		l.metrics.queueWait.WithLabelValues(w.ticket.Game).Observe(time.Since(w.since).Seconds())
		l.dequeue(w.session)
	}
	l.start(q.game, entrants, byQueue)
}

// table collects waiters who can all play together.
type table struct {
	lobby     *Lobby
	queue     *queue
	now       time.Time
	seats     int
	relaxed   bool // regions and recent meetings no longer matter
	withHouse bool
	waiters   []*waiter
}

func (t *table) full() bool { return len(t.waiters) == t.seats }

// gather seats w, and then the longest waiters: those of its own region before others, and old
// opponents last.
func (t *table) gather(w *waiter) {
	t.seat(w)
	for _, preferred := range []func(*waiter) bool{
		func(other *waiter) bool { return other.ticket.Region == w.ticket.Region && !t.rematch(w, other) },
		func(other *waiter) bool { return !t.rematch(w, other) },
		func(*waiter) bool { return true },
	} {
		looked := 0
		for other := range t.queue.consenting(w) {
			if looked++; t.full() || looked > maxCandidates {
				break
			}
			if preferred(other) && t.admits(other) {
				t.seat(other)
			}
		}
	}
}

// seat adds w with as much of its party as a side holds, or nobody if they cannot share a side.
func (t *table) seat(w *waiter) {
	before := len(t.waiters)
	t.waiters = append(t.waiters, w)
	for _, mate := range t.queue.parties[w.ticket.Party] {
		if len(t.waiters)-before < t.seats/2 && t.admits(mate) {
			t.waiters = append(t.waiters, mate)
		}
	}
	parties := make([]string, len(t.waiters))
	for i, w := range t.waiters {
		parties[i] = w.ticket.Party
	}
	if len(t.queue.parties) > 0 && splitSides(parties, make([]int, len(parties)), t.seats) == nil {
		t.waiters = t.waiters[:before]
	}
}

func (t *table) admits(w *waiter) bool {
	if t.withHouse && !w.ticket.Opponents.Admits(true) || t.lobby.engaged(w.session) {
		return false
	}
	for _, seated := range t.waiters {
		if seated.session.person == w.session.person || !seated.pool().consents(w.pool()) {
			return false
		}
		if t.relaxed {
			continue
		}
		if longest, shortest := t.waits(seated, w); longest < regionWait && apart(seated, w) || shortest < rematchWait && t.rematch(seated, w) {
			return false
		}
	}
	return true
}

func (t *table) waits(a, b *waiter) (longest, shortest time.Duration) {
	x, y := t.now.Sub(a.since), t.now.Sub(b.since)
	return max(x, y), min(x, y)
}

func apart(a, b *waiter) bool {
	x, y := a.ticket.Region, b.ticket.Region
	return x != y && x != NoRegion && y != NoRegion
}

// rematch matters only one to one. A larger table needs everybody it can get.
func (t *table) rematch(a, b *waiter) bool {
	x, y := a.session.person, b.session.person
	return t.seats == 2 && (x.metRecently(y) || y.metRecently(x))
}
