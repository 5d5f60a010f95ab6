package gate

import (
	"context"
	"errors"
	"net/netip"
	"runtime"
	"time"

	"github.com/arenad/arenad/internal/quota"
)

// An address may have a tenth of a core of costly work, and ten seconds of it at once.
const (
	workUnit     = 10 * time.Millisecond
	workBurst    = 1000
	turnPatience = 10 * time.Second
)

// ErrBusy refuses costly work.
var ErrBusy = errors.New("too many replays are being simulated: try again shortly")

// Costly takes turns at work such as simulating a replay, so that it leaves the matches their cores.
type Costly struct {
	turns chan struct{}
	spent *quota.Table[netip.Prefix]
}

// NewCostly allows work on half of the cores.
func NewCostly() *Costly {
	return &Costly{make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)), quota.New[netip.Prefix](workBurst, 10*workUnit)}
}

// Do runs work for the client at remote, a "host:port", or returns ErrBusy.
func (c *Costly) Do(ctx context.Context, remote string, work func()) error {
	origin, limited := Origin(Parse(remote))
	if limited && c.spent.Take(origin) > 0 {
		return ErrBusy
	}
	ctx, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	select {
	case c.turns <- struct{}{}:
	case <-ctx.Done():
		return ErrBusy
	}
	defer func() { <-c.turns }()
	start := time.Now()
	if work(); limited {
		c.spent.Charge(origin, int(time.Since(start)/workUnit))
	}
	return nil
}
