package poller

import (
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// A direction is one direction of a connection. Its lock is held for a whole read or write.
type direction struct {
	sync.Mutex
	wakeup   chan struct{} // holds a signal if trying again may help
	deadline atomic.Pointer[deadline]
}

type deadline struct {
	at    time.Time // on the timer's clock, which cannot be set
	timer *time.Timer
}

func (w *direction) signal() {
	select {
	case w.wakeup <- struct{}{}:
	default:
	}
}

func (w *direction) overdue() error {
	if d := w.deadline.Load(); d != nil && time.Until(d.at) <= 0 {
		return os.ErrDeadlineExceeded
	}
	return nil
}

// setDeadline costs nothing when it clears none, as libraries do for every message.
func (w *direction) setDeadline(at time.Time) {
	if at.IsZero() && w.deadline.Load() == nil {
		return
	}
	var next *deadline
	if !at.IsZero() {
		// The timer starts only once its deadline is in place, for a waiter to find.
		left := time.Until(at)
		next = &deadline{time.Now().Add(left), time.AfterFunc(time.Hour, w.signal)}
		defer next.timer.Reset(left)
	}
	if old := w.deadline.Swap(next); old != nil {
		old.timer.Stop()
	}
}

// stop releases a waiter, and the timer.
func (w *direction) stop() {
	w.setDeadline(time.Time{})
	w.signal()
}
