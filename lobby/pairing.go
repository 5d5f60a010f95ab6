package lobby

import (
	"cmp"
	"slices"
	"time"

	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	// choiceWait is how long two who say little about each other wait for somebody better: recent
	// opponents, and established players more than wideGap apart.
	choiceWait = 2 * time.Second
	wideGap    = 300
	// regionWait is how long a waiter keeps to its region, and to established opponents if no house bot
	// will come to be one.
	regionWait = 8 * time.Second
	// A bot that keeps getting the house waits this many times as long for a player who is in a match.
	houseStreakPatience = 12
	// recheckEvery is for a waiter who is held back for somebody who may not come.
	recheckEvery = time.Second
	// maxCandidates bounds a search. So many can consent and stay unmatched only for seconds.
	maxCandidates = 256
)

func (m *Matchmaker) enqueue(p participant) {
	w := &waiter{participant: p, partyKey: p.party()}
	w.arrive()
	m.waiters[w.id] = w
	ready := m.queues[w.ticket.Game].add(w)
	w.notify(Queued{w.ticket})
	for _, w := range ready {
		m.tryMatch(w)
	}
}

func (m *Matchmaker) dequeue(w *waiter) {
	w.depart()
	delete(m.waiters, w.id)
	for _, mate := range m.queues[w.ticket.Game].remove(w) {
		m.searchAfter(mate, 0)
	}
}

// meetBot ends a wait at once, against bots from the queue or else the house.
func (m *Matchmaker) meetBot(session string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.waiters[session]
	if w == nil {
		return
	}
	m.dequeue(w)
	again := w.participant
	again.ticket.Opponents, again.ticket.PartySize = store.Bots, 0
	m.enqueue(again)
	w = m.waiters[session]
	if w != nil {
		s := m.newSearch(w)
		m.seat([]*waiter{w}, []Entrant{s.entrant(w)})
	}
}

// tryMatch starts a match for w if one can be made now, and otherwise sets the time of its next try.
func (m *Matchmaker) tryMatch(w *waiter) {
	if w.element == nil || m.isReserved(&w.participant) {
		return
	}
	s := m.newSearch(w)
	if s.queue.hasCompany(w) {
		s.gather()
	}
	if !s.full() && s.mayFill() {
		// House bots are bots, so only those who accept bots can stay.
		s.withHouse = true
		s.gather()
	}
	if s.full() || s.withHouse && len(s.waiters) > 0 {
		m.seat(s.waiters, s.entrants)
		return
	}
	// Only an arrival or one of these moments can make a table possible that was not.
	moments := []time.Duration{choiceWait, regionWait, time.Duration(m.config.HouseFill)}
	if s.heldBack {
		moments = append(moments, s.waited(w)+recheckEvery)
	}
	moments = slices.DeleteFunc(moments, func(moment time.Duration) bool { return moment <= s.waited(w) })
	if len(moments) > 0 {
		m.searchAfter(w, slices.Min(moments)-s.waited(w))
	}
}

func (m *Matchmaker) searchAfter(w *waiter, wait time.Duration) {
	w.stopTimer()
	w.timer = m.after(wait, func() { m.tryMatch(w) })
}

// seat starts a match for some waiters, each of whom has an entrant.
func (m *Matchmaker) seat(waiters []*waiter, entrants []Entrant) {
	game := m.queues[waiters[0].ticket.Game].game
	slices.SortFunc(entrants, func(a, b Entrant) int {
		return cmp.Compare(m.waiters[a.Session].order, m.waiters[b.Session].order)
	})
	assignSides(game, entrants)
	table := m.NewTable(game, ByQueue, m.hosted.fill(game, entrants, m.config.Bots))
	players := make([]*participant, len(waiters))
	for i, w := range waiters {
		players[i] = &w.participant
	}
	err := m.send(table, players, nil)
	for _, w := range waiters {
		if err != nil {
			m.tryMatch(w) // unless it was refused itself
		} else {
			m.metrics.queueWait.WithLabelValues(game.Name).Observe(time.Since(w.since).Seconds())
		}
	}
}

// search collects waiters who can all play with one of them, the seeker.
type search struct {
	matchmaker *Matchmaker
	queue      *queue
	seeker     *waiter
	now        time.Time
	relaxed    bool // the seeker has waited for the house, so regions and better opponents no longer matter
	withHouse  bool
	heldBack   bool // something was refused for the sake of a player who is not at the table

	waiters  []*waiter
	entrants []Entrant // by waiter
}

func (m *Matchmaker) newSearch(seeker *waiter) search {
	s := search{matchmaker: m, queue: m.queues[seeker.ticket.Game], seeker: seeker, now: time.Now()}
	fill := m.config.HouseFill
	s.relaxed = fill != Never && s.waited(seeker) >= time.Duration(fill)
	return s
}

func (s *search) full() bool { return len(s.waiters) == s.queue.game.Seats }

func (s *search) waited(w *waiter) time.Duration { return s.now.Sub(w.since) }

func (s *search) past(h *history) gameHistory { return h.past(s.queue.game.Name) }

func (s *search) rating(h *history) rating.Rating {
	return h.rating(s.queue.game.Name, s.matchmaker.config.Rating)
}

func (s *search) entrant(w *waiter) Entrant {
	config := &s.matchmaker.config
	e := w.entrant(s.queue.game, config.Rating)
	e.party = w.partyKey
	e.beatHosted = s.past(w.history).beatHosted
	houseWillCome := config.HouseFill != Never && w.ticket.Opponents.Admits(true)
	e.mustCount = s.past(w.history).needsCounted() && (houseWillCome || s.waited(w) < regionWait)
	return e
}

// mayFill reports whether the arena should take the empty seats now.
func (s *search) mayFill() bool {
	w := s.seeker
	if !s.relaxed || !w.ticket.Opponents.Admits(true) {
		return false
	}
	// Bots whose matches end at different times would otherwise each play the house for ever.
	patience := houseStreakPatience * time.Duration(s.matchmaker.config.HouseFill)
	if !w.player.Bot || s.past(w.history).houseStreak < maxStreak || s.waited(w) >= patience {
		return true
	}
	for other := range s.queue.expected(w) {
		if s.wouldMeet(w.history, other) && s.wouldMeet(other, w.history) {
			s.heldBack = true
			return false
		}
	}
	return true
}

// wouldMeet reports whether a player's last matches leave it free to meet another next.
func (s *search) wouldMeet(player, other *history) bool {
	past := s.past(player)
	wouldNotCount := past.needsCounted() && s.rating(other).Provisional()
	return past.streakWith(other.identity) < maxStreak && !wouldNotCount
}

// gather seats the seeker, and then the best of the others.
func (s *search) gather() {
	s.waiters, s.entrants = nil, nil
	s.add(s.seeker)
	if len(s.waiters) == 0 {
		return
	}
	for _, c := range s.candidates() {
		if !s.full() && s.admits(c.waiter) {
			s.add(c.waiter)
		}
	}
}

type candidate struct {
	*waiter
	tier  int     // 0 in the seeker's region, 1 outside it, 2 for a recent opponent
	worth float64 // how much a match would say
}

// candidates lists those who could join the seeker, best first, and among equals the longest waiter.
func (s *search) candidates() (found []candidate) {
	looked := 0
	for other := range s.queue.consenting(s.seeker) {
		looked++
		if looked > maxCandidates {
			break
		}
		if !s.admits(other) {
			continue
		}
		c := candidate{waiter: other, worth: worth(s.rating(s.seeker.history), s.rating(other.history))}
		if s.isRematch(s.seeker, other) {
			c.tier = 2
		} else if other.ticket.Region != s.seeker.ticket.Region {
			c.tier = 1
		}
		found = append(found, c)
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.worth, a.worth))
	})
	return found
}

// worth is how much a match would say about both players. A provisional opponent measures nobody.
func worth(a, b rating.Rating) (gain float64) {
	if !b.Provisional() {
		gain += a.Gain(b.Belief)
	}
	if !a.Provisional() {
		gain += b.Gain(a.Belief)
	}
	return gain
}

// add seats w with as much of its party as a side holds, or nobody if they cannot all sit here.
func (s *search) add(w *waiter) {
	before := len(s.waiters)
	s.waiters = append(s.waiters, w)
	needed := 1
	if p := s.queue.parties[w.partyKey]; p != nil {
		needed = p.size
		for _, mate := range p.members {
			if len(s.waiters)-before < s.queue.game.Seats/2 && s.admits(mate) {
				s.waiters = append(s.waiters, mate)
			}
		}
	}
	for _, added := range s.waiters[before:] {
		s.entrants = append(s.entrants, s.entrant(added))
	}
	if len(s.waiters)-before < needed || !canShareTable(s.queue.game, s.entrants) {
		s.waiters, s.entrants = s.waiters[:before], s.entrants[:before]
	}
}

// admits reports whether w may sit with all who are seated.
func (s *search) admits(w *waiter) bool {
	if s.withHouse && !w.ticket.Opponents.Admits(true) {
		return false
	}
	for _, seated := range s.waiters {
		if seated == w || !seated.pool().consents(w.pool()) {
			return false
		}
		mates := w.partyKey != "" && w.partyKey == seated.partyKey
		if !mates && !s.mayMeet(seated, w) {
			return false
		}
	}
	return !s.matchmaker.isReserved(&w.participant)
}

func (s *search) mayMeet(a, b *waiter) bool {
	if a.history == b.history {
		return false
	}
	if !s.relaxed {
		if inOtherRegions(a, b) && max(s.waited(a), s.waited(b)) < regionWait {
			return false
		}
		if min(s.waited(a), s.waited(b)) < choiceWait && (s.isRematch(a, b) || s.isMismatch(a, b)) {
			return false
		}
	}
	if s.owesAnother(a, b) || s.owesAnother(b, a) {
		s.heldBack = true
		return false
	}
	return true
}

func inOtherRegions(a, b *waiter) bool {
	x, y := a.ticket.Region, b.ticket.Region
	return x != y && x != NoRegion && y != NoRegion
}

// isRematch, like the next two, matters only one to one. A larger table needs everybody it can get.
func (s *search) isRematch(a, b *waiter) bool {
	return s.past(a.history).metRecently(b.history.identity, s.now) ||
		s.past(b.history).metRecently(a.history.identity, s.now)
}

func (s *search) isMismatch(a, b *waiter) bool {
	x := s.rating(a.history)
	y := s.rating(b.history)
	return s.queue.game.Seats == 2 && !x.Provisional() && !y.Provisional() && distance(x.Elo(), y.Elo()) > wideGap
}

// owesAnother reports whether w has met an opponent too often running, while there is a third player
// for it, in the queue or on the way back to it.
func (s *search) owesAnother(w, opponent *waiter) bool {
	if s.past(w.history).streakWith(opponent.history.identity) < maxStreak {
		return false
	}
	for third := range s.queue.expected(w) {
		if third != opponent.history {
			return true
		}
	}
	for third := range s.queue.consenting(w) {
		if third.history != w.history && third.history != opponent.history {
			return true
		}
	}
	return false
}
