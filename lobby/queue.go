package lobby

import (
	"container/list"
	"errors"
	"iter"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// waiter is a session in a queue.
type waiter struct {
	session *Session
	ticket  Ticket
	since   time.Time
	order   int64
	element *list.Element
	timers  []*time.Timer
}

// pool is what consent depends on. Waiters are kept by pool, so that a long line of people who
// refuse each other is never searched.
type pool struct {
	bot   bool
	wants store.Scope
}

func (w *waiter) pool() pool { return pool{w.session.Player.Bot, w.ticket.Opponents} }

func (p pool) consents(other pool) bool {
	return p.wants.Admits(other.bot) && other.wants.Admits(p.bot)
}

// queue is the waiters for one game.
type queue struct {
	game    games.Game
	pools   map[pool]*list.List // of *waiter, oldest first
	parties map[string][]*waiter
}

func newQueue(game games.Game) *queue {
	return &queue{game: game, pools: map[pool]*list.List{}, parties: map[string][]*waiter{}}
}

func (q *queue) add(w *waiter) {
	if q.pools[w.pool()] == nil {
		q.pools[w.pool()] = list.New()
	}
	w.element = q.pools[w.pool()].PushBack(w)
	if party := w.ticket.Party; party != "" {
		q.parties[party] = append(q.parties[party], w)
	}
}

func (q *queue) remove(w *waiter) {
	q.pools[w.pool()].Remove(w.element)
	party := w.ticket.Party
	q.parties[party] = slices.DeleteFunc(q.parties[party], func(other *waiter) bool { return other == w })
	if len(q.parties[party]) == 0 {
		delete(q.parties, party)
	}
}

func (q *queue) count(bots bool) (count int) {
	for p, waiters := range q.pools {
		if p.bot == bots {
			count += waiters.Len()
		}
	}
	return count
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
			if heads[oldest] = heads[oldest].Next(); heads[oldest] == nil {
				heads = slices.Delete(heads, oldest, oldest+1)
			}
		}
	}
}

func (s *Session) meetBot() error {
	l, w := s.lobby, s.waiter
	if w == nil {
		return nil
	}
	game, ticket := l.queues[w.ticket.Game].game, w.ticket
	if refusal := l.noRoom(game.Info()); refusal != nil {
		return refusal
	}
	if refusal := l.cannotSeat(s, game.Info(), 1); refusal != nil {
		return refusal
	}
	ticket.Opponents = store.Bots
	l.dequeue(s)
	if err := l.enqueue(s, ticket); err != nil || s.waiter == nil {
		return err
	}
	l.dequeue(s)
	l.start(game, []entrant{{session: s, ticket: ticket}}, byQueue)
	return nil
}

func (l *Lobby) enqueue(s *Session, ticket Ticket) error {
	if err := s.idle(ErrAlreadyQueued, ErrInLounge); err != nil {
		return err
	}
	game, err := l.admit(&ticket)
	if err != nil {
		return err
	}
	if refusal := l.noRoom(game.Info()); refusal != nil {
		return refusal
	}
	if refusal := l.cannotSeat(s, game.Info(), game.Info().Seats); refusal != nil {
		return refusal
	}
	w := &waiter{session: s, ticket: ticket, since: time.Now(), order: l.nextSerial()}
	s.waiter = w
	l.queues[ticket.Game].add(w)
	s.client.Notify(Queued{ticket})
	if l.tryMatch(w); s.waiter != w {
		return nil
	}
	// Only these moments can make a table possible that was not, so nothing needs to poll.
	for _, wait := range []time.Duration{rematchWait, regionWait, time.Duration(l.config.HouseFill)} {
		if wait > 0 {
			w.timers = append(w.timers, l.after(wait, func() {
				if s.waiter == w {
					l.tryMatch(w)
				}
			}))
		}
	}
	s.openWaitingRoom(game, ticket)
	return nil
}

// openWaitingRoom gives a bot that knows only its game's wire something to see, since it takes silence
// for a fault. With no room to spare, it still waits.
func (s *Session) openWaitingRoom(game games.Game, ticket Ticket) {
	if info := game.Info(); info.Wire != games.Lines && s.carries(info) {
		if err := s.openRoom(game, ticket, 0); err != nil && !errors.Is(err, ErrFull) {
			s.lobby.config.Log.Error("no waiting room", zap.String("game", info.Name), zap.Error(err))
		}
	}
}

// dequeue takes a session out of its queue, and out of its waiting or practice room.
func (l *Lobby) dequeue(s *Session) {
	s.closeRoom()
	w := s.waiter
	if w == nil {
		return
	}
	s.waiter = nil
	l.queues[w.ticket.Game].remove(w)
	for _, timer := range w.timers {
		timer.Stop()
	}
}
