package match

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
)

// Pace is how fast Drive ticks.
type Pace struct {
	// Period is the time from tick to tick, or the most of it in lockstep. 0 is the game's own.
	Period time.Duration
	// Lockstep ticks as soon as every connected seat has answered.
	Lockstep bool
	// Expecting, if set, says when the match is waiting for an absent player. Lockstep then runs no
	// faster than real time, so that quick bots cannot use up a time-out that is counted in ticks.
	Expecting func(games.Match) bool
	// Overdue, if set, is told which seats let a lockstep tick run out unanswered, if any did. When
	// the server itself was late, they are first given the time again.
	Overdue func(seats []int)
	// Poll, if set, is called ahead of each tick, as by Clock.Poll. Lockstep has no use for it.
	Poll func()
	// Ticked, if set, is called after each tick. It may wait for bots that have no connection.
	Ticked func()
}

// Drive ticks the run on the calling goroutine until it ends. Cancelling ctx aborts the match.
func (r *Run) Drive(ctx context.Context, pace Pace) Outcome {
	period := cmp.Or(pace.Period, r.period())
	r.Inspect(func(games.Match, int) { r.allowed = period })
	timer := time.NewTimer(period)
	defer timer.Stop()
	var answers <-chan struct{}
	if pace.Lockstep {
		answers = r.answers
	}
	for due := time.Now(); r.Tick(); {
		if pace.Ticked != nil {
			pace.Ticked()
		}
		wait := period
		if pace.Lockstep && r.connectedSeats() == 0 {
			wait = min(period, r.period()) // nobody to wait for, and nobody to hurry for
		}
		soonest := due.Add(min(wait, r.period()))
		due = due.Add(wait)
		timer.Reset(time.Until(due))
		early := r.await(ctx, timer.C, answers)
		if late := time.Since(due); !early && pace.Overdue != nil && late > r.period() {
			// The server was held up, so the answers may be lying unread.
			r.noteStall(late)
			due = time.Now().Add(wait)
			timer.Reset(wait)
			early = r.await(ctx, timer.C, answers)
		}
		if early && pace.Expecting != nil && r.holds(pace.Expecting) {
			timer.Reset(time.Until(soonest))
			r.await(ctx, timer.C, nil)
		}
		now := time.Now()
		late := now.Sub(due)
		if early || late > wait {
			due = now
		}
		if late > max(wait, r.period()) {
			r.noteStall(late)
		} else if pace.Overdue != nil && !early && late >= 0 { // the match's end cuts a wait short too
			pace.Overdue(r.owing())
		}
		if pace.Poll != nil && !pace.Lockstep {
			pace.Poll()
		}
	}
	return r.Outcome()
}

// await waits for the next tick, and reports whether every seat answered before it was due.
func (r *Run) await(ctx context.Context, due <-chan time.Time, answers <-chan struct{}) bool {
	for {
		select {
		case <-answers:
			if r.allAnswered() {
				return true
			}
		case <-due:
			return false
		case <-r.done:
			return false
		case <-ctx.Done():
			r.Abort(ServerStopped)
			return false
		}
	}
}

func (r *Run) holds(condition func(games.Match) bool) (holds bool) {
	r.Inspect(func(m games.Match, _ int) { holds = condition(m) })
	return holds
}

func (r *Run) wake() {
	select {
	case r.answers <- struct{}{}:
	default:
	}
}

func (r *Run) connectedSeats() (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.seats {
		if r.seats[i].conn != nil {
			count++
		}
	}
	return count
}

func (r *Run) allAnswered() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !slices.ContainsFunc(r.readers, (*Conn).holdsUp)
}

func (r *Run) owing() (seats []int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.readers {
		if conn.holdsUp() {
			seats = append(seats, conn.seat)
		}
	}
	return seats
}

func (c *Conn) holdsUp() bool { return c.seat >= 0 && c.owes }
