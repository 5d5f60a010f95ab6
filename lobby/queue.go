package lobby

import (
	"container/list"
	"iter"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// comebackWait is how long after its match a player is still expected back in the queue.
const comebackWait = 5 * time.Second

// waiter is a session in a queue.
type waiter struct {
	participant
	partyKey string    // empty without a party
	since    time.Time // when it came, or its party became complete
	order    int64
	element  *list.Element // nil while its party is incomplete
	timer    *time.Timer   // for its next search
}

// pool is what consent depends on. Waiters are kept by pool, so that a long line of people who
// refuse each other is never searched.
type pool struct {
	bot   bool
	wants store.Scope
}

func (p *participant) pool() pool { return pool{p.player.Bot, p.ticket.Opponents} }

func (p pool) consents(other pool) bool {
	return p.wants.Admits(other.bot) && other.wants.Admits(p.bot)
}

// party is the waiters who gave one code.
type party struct {
	members []*waiter
	size    int // the most that any of them waits for
}

func (p *party) complete() bool { return len(p.members) >= p.size }

// queue is the waiters for one game.
type queue struct {
	game         *games.Info
	pools        map[pool]*list.List // of *waiter, oldest first
	parties      map[string]*party
	humans, bots int
	arrivals     int64
	// playing is those who have left this queue for a match, and may soon be back.
	playing map[pool]map[identity]absence
}

// absence is a player's time away from the queue.
type absence struct {
	history *history
	matchID string
}

func newQueue(game *games.Info) *queue {
	return &queue{
		game: game, pools: map[pool]*list.List{}, parties: map[string]*party{},
		playing: map[pool]map[identity]absence{},
	}
}

// add returns the waiters who can now be matched, and could not before.
func (q *queue) add(w *waiter) (ready []*waiter) {
	q.count(w, 1)
	if w.partyKey == "" {
		q.list(w)
		return []*waiter{w}
	}
	p := q.parties[w.partyKey]
	if p == nil {
		p = &party{}
		q.parties[w.partyKey] = p
	}
	p.members = append(p.members, w)
	p.size = max(p.size, w.ticket.PartySize)
	return q.review(p)
}

// remove returns what add does: a party may have been waiting only because this member asked.
func (q *queue) remove(w *waiter) (ready []*waiter) {
	q.count(w, -1)
	q.unlist(w)
	p := q.parties[w.partyKey]
	if p == nil {
		return nil
	}
	p.members = without(p.members, w)
	p.size = 0
	for _, mate := range p.members {
		p.size = max(p.size, mate.ticket.PartySize)
	}
	if len(p.members) == 0 {
		delete(q.parties, w.partyKey)
	}
	return q.review(p)
}

// review lists a party's members while it is complete, and returns those that it has just listed.
func (q *queue) review(p *party) (listed []*waiter) {
	for _, w := range p.members {
		if !p.complete() {
			q.unlist(w)
		} else if w.element == nil {
			q.list(w)
			listed = append(listed, w)
		}
	}
	return listed
}

func (q *queue) list(w *waiter) {
	if q.pools[w.pool()] == nil {
		q.pools[w.pool()] = list.New()
	}
	q.arrivals++
	w.order = q.arrivals
	w.since = time.Now()
	w.element = q.pools[w.pool()].PushBack(w)
}

func (q *queue) unlist(w *waiter) {
	if w.element != nil {
		q.pools[w.pool()].Remove(w.element)
		w.element = nil
	}
	w.stopTimer()
}

func (w *waiter) stopTimer() {
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
}

func (q *queue) count(w *waiter, change int) {
	if w.player.Bot {
		q.bots += change
	} else {
		q.humans += change
	}
}

// hasCompany reports whether anybody else in the queue could be searched for w.
func (q *queue) hasCompany(w *waiter) bool {
	for p, waiters := range q.pools {
		if p.consents(w.pool()) && waiters.Len() > 0 && (waiters.Len() > 1 || p != w.pool()) {
			return true
		}
	}
	return false
}

// consenting yields, oldest first, the waiters who accept w's kind of player and whom w accepts.
func (q *queue) consenting(w *waiter) iter.Seq[*waiter] {
	return func(yield func(*waiter) bool) {
		var heads []*list.Element
		for p, waiters := range q.pools {
			if waiters.Len() > 0 && p.consents(w.pool()) {
				heads = append(heads, waiters.Front())
			}
		}
		for len(heads) > 0 {
			oldest := 0
			for i, head := range heads {
				if head.Value.(*waiter).order < heads[oldest].Value.(*waiter).order {
					oldest = i
				}
			}
			if !yield(heads[oldest].Value.(*waiter)) {
				return
			}
			heads[oldest] = heads[oldest].Next()
			if heads[oldest] == nil {
				heads = slices.Delete(heads, oldest, oldest+1)
			}
		}
	}
}

func (q *queue) notePlaying(p *participant, matchID string) {
	if q.playing[p.pool()] == nil {
		q.playing[p.pool()] = map[identity]absence{}
	}
	q.playing[p.pool()][p.history.identity] = absence{history: p.history, matchID: matchID}
}

// stopExpecting forgets those of a finished table who have started no other match.
func (q *queue) stopExpecting(table Table) {
	for _, players := range q.playing {
		for _, e := range table.Entrants {
			if players[identify(e.Player)].matchID == table.MatchID {
				delete(players, identify(e.Player))
			}
		}
	}
}

// expected yields the players who are away for a match, and who would consent to w as it does to them.
func (q *queue) expected(w *waiter) iter.Seq[*history] {
	return func(yield func(*history) bool) {
		for p, players := range q.playing {
			if !p.consents(w.pool()) {
				continue
			}
			for _, away := range players {
				if away.history != w.history && !yield(away.history) {
					return
				}
			}
		}
	}
}
