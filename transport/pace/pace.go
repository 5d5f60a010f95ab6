// Package pace slows the reading of a connection that sends too fast. The flood then backs up on the
// sender's side, and nothing needs to be refused.
package pace

import (
	"time"

	"golang.org/x/time/rate"
)

// A small message costs 1, and a long one more.
const (
	costPerSecond = 5000
	costBurst     = 20000
	bytesPerCost  = 256
	// Costs are settled in sums of this size, which spares most messages a look at the clock.
	tab = 32
)

// Pacer paces one connection, on one goroutine.
type Pacer struct {
	owed    int
	limiter *rate.Limiter
}

// New makes a pacer with its whole burst to spend.
func New() Pacer { return Pacer{limiter: rate.NewLimiter(costPerSecond, costBurst)} }

// Charge accounts for a message, and waits if the connection is ahead of its rate, or until stop is
// closed.
func (p *Pacer) Charge(cost, bytes int, stop <-chan struct{}) {
	if p.owed += cost + bytes/bytesPerCost; p.owed < tab {
		return
	}
	now := time.Now()
	cost, p.owed = p.owed, 0
	if p.limiter.AllowN(now, cost) {
		return
	}
	// Waiting for many messages at once spares a timer for each.
	wait := max(p.limiter.ReserveN(now, cost).DelayFrom(now), 10*time.Millisecond)
	select {
	case <-time.After(wait):
	case <-stop:
	}
}
