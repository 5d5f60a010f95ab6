// Package pace slows the reading of a connection that sends too fast. The flood then backs up on the
// sender's side, and nothing needs to be refused.
package pace

import (
	"net"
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
	shared  Shared // may be nil
}

// Shared is a connection whose messages also count against a limit that it shares with others.
type Shared interface {
	// Pace charges a cost, and waits if the limit is past.
	Pace(cost int, stop <-chan struct{})
}

// New makes a pacer with its whole burst to spend. It looks for a Shared in conn, and in whatever the
// NetConn methods of conn lead to.
func New(conn any) Pacer {
	p := Pacer{limiter: rate.NewLimiter(costPerSecond, costBurst)}
	for {
		wrapper, ok := conn.(interface{ NetConn() net.Conn })
		if !ok {
			p.shared, _ = conn.(Shared)
			return p
		}
		conn = wrapper.NetConn()
	}
}

// Charge accounts for a message, and waits if the connection is ahead of its rate, or until stop is
// closed.
func (p *Pacer) Charge(cost, bytes int, stop <-chan struct{}) {
	p.owed += cost + bytes/bytesPerCost
	if p.owed < tab {
		return
	}
	cost, p.owed = p.owed, 0
	if p.shared != nil {
		p.shared.Pace(cost, stop)
	}
	now := time.Now()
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
