package share

import (
	"context"
	"hash/maphash"
	"runtime"
	"sync"
	"time"
)

const (
	cpuPeriod    = 20 * time.Second
	turnPatience = 10 * time.Second
	lanes        = 64
)

// CPU is processor time for work that clients ask for, such as simulating a replay. It is counted on
// the clock, in microseconds, and is safe for concurrent use.
type CPU struct {
	rate  *Rate
	turns chan struct{}
	// An address waits in its lane first, so that however much it asks it has one place in the line for
	// turns, and one piece of short work in the way of the matches' ticks.
	lanes      [lanes]chan struct{}
	shortLanes [lanes]sync.Mutex
	seed       maphash.Seed
}

// CPU allows work on a fraction of the cores, and one address on a quarter of that. name and what are
// as in a Limit.
func (r *Registry) CPU(name, what string, fraction float64) *CPU {
	cores := fraction * float64(runtime.GOMAXPROCS(0))
	total := int64(cores * float64(cpuPeriod.Microseconds()))
	c := &CPU{
		rate:  r.Rate(Limit{Name: name, What: what, Total: total, Address: total / 4}, cpuPeriod),
		turns: make(chan struct{}, max(1, int(cores))), seed: maphash.MakeSeed(),
	}
	for i := range c.lanes {
		c.lanes[i] = make(chan struct{}, 1)
	}
	return c
}

// Do runs long work in its turn, or returns a *Refusal.
func (c *CPU) Do(ctx context.Context, client Client, work func()) error {
	ctx, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	queues := []chan struct{}{c.turns}
	if client.Address.IsValid() {
		queues = []chan struct{}{c.lanes[c.lane(client)], c.turns}
	}
	for _, queue := range queues {
		select {
		case queue <- struct{}{}:
			defer func() { <-queue }()
		case <-ctx.Done():
			return c.rate.registry.refuse(&c.rate.limit, Total, time.Second)
		}
	}
	return c.run(client, work)
}

func (c *CPU) lane(client Client) uint64 { return maphash.Comparable(c.seed, client.Address) % lanes }

// DoNow runs short work, such as one frame, without a turn, or returns a *Refusal.
func (c *CPU) DoNow(client Client, work func()) error {
	if client.Address.IsValid() {
		lane := &c.shortLanes[c.lane(client)]
		lane.Lock()
		defer lane.Unlock()
	}
	return c.run(client, work)
}

func (c *CPU) run(client Client, work func()) error {
	if err := c.rate.Check(client); err != nil {
		return err
	}
	start := time.Now()
	work()
	c.rate.Charge(client, time.Since(start).Microseconds())
	return nil
}
