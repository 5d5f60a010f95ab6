package share

import (
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	// maxAccounts bounds a rate's table. A full one refuses strangers, since forgetting anybody would
	// reset them.
	maxAccounts = 200_000
	sweepEvery  = time.Minute
	// minPause spares a slowed client a timer for each message.
	minPause = 10 * time.Millisecond
)

// Rate is something that clients spend. Each amount of its limit may be spent at once, and comes back
// evenly over one period. It is safe for concurrent use.
type Rate struct {
	limit    Limit
	period   time.Duration
	registry *Registry
	spent    prometheus.Counter // nil without a registry
	opened   time.Time

	mu          sync.Mutex
	total, half bucket
	accounts    map[Client]buckets
	sweptAt     time.Duration
}

// bucket is the time, since the rate was made, at which an allowance is whole again.
type bucket time.Duration

// buckets are an account's cap, and its tenth of the total.
type buckets struct{ capped, tenth bucket }

// Rate makes a rate, with the limit's amounts for each period.
func (r *Registry) Rate(limit Limit, period time.Duration) *Rate {
	rate := &Rate{limit: limit, period: period, registry: r, opened: time.Now(), accounts: map[Client]buckets{}}
	if r != nil {
		rate.spent = r.spent.WithLabelValues(limit.Name)
	}
	return rate
}

// Take spends an amount, or spends nothing and returns a *Refusal.
func (r *Rate) Take(client Client, amount int64) error {
	if r.exempts(client) {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Since(r.opened)
	if scope, wait := r.delay(client, amount, now); wait > 0 {
		return r.registry.refuse(&r.limit, scope, wait)
	}
	r.spend(client, amount, now)
	return nil
}

// Check returns a *Refusal while a client is in debt. It goes before work whose cost is not known.
func (r *Rate) Check(client Client) error { return r.Take(client, 0) }

// Charge spends an amount after the fact, even into debt, and returns how long that debt lasts.
func (r *Rate) Charge(client Client, amount int64) time.Duration {
	_, wait := r.charge(client, amount)
	return wait
}

func (r *Rate) charge(client Client, amount int64) (Scope, time.Duration) {
	if r.exempts(client) {
		return Total, 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Since(r.opened)
	r.spend(client, amount, now)
	return r.delay(client, 0, now)
}

// Pace is Charge for a client that is slowed rather than refused. It waits out the debt, or until stop
// is closed.
func (r *Rate) Pace(client Client, amount int64, stop <-chan struct{}) {
	scope, wait := r.charge(client, amount)
	if wait == 0 {
		return
	}
	_ = r.registry.refuse(&r.limit, scope, wait) // for the metric
	select {
	case <-time.After(max(wait, minPause)):
	case <-stop:
	}
}

// exempts spares the lock to a client that nothing limits. A nil Rate limits nobody.
func (r *Rate) exempts(client Client) bool {
	if r == nil {
		return true
	}
	player := client.accounts()[0]
	address := client.accounts()[1]
	return r.limit.Total == 0 && !r.counts(player) && !r.counts(address)
}

func (r *Rate) counts(a account) bool {
	return a.exists() && (r.limit.Total > 0 || r.limit.cap(a.scope) > 0)
}

// delay is the longest wait that any limit puts on an amount.
func (r *Rate) delay(client Client, amount int64, now time.Duration) (scope Scope, longest time.Duration) {
	// An amount above a whole allowance needs all of it.
	wait := func(b bucket, size int64) time.Duration {
		return max(0, time.Duration(r.after(b, size, min(amount, size), now))-now-r.period)
	}
	longest = wait(r.total, r.limit.Total)
	for _, a := range client.accounts() {
		if !r.counts(a) {
			continue
		}
		own, known := r.accounts[a.key]
		if !known && r.full(now) {
			return Total, sweepEvery
		}
		fair := min(wait(own.tenth, r.part(10)), wait(r.half, r.part(2)))
		if w := max(fair, wait(own.capped, r.limit.cap(a.scope))); w > longest {
			scope, longest = a.scope, w
		}
	}
	return scope, longest
}

func (r *Rate) spend(client Client, amount int64, now time.Duration) {
	if amount == 0 {
		return
	}
	if r.spent != nil {
		r.spent.Add(float64(amount))
	}
	// Half may be overspent within the tenths, and a tenth within the half, so their debt is bounded.
	deepest := bucket(now + 2*r.period)
	r.total = r.after(r.total, r.limit.Total, amount, now)
	r.half = min(r.after(r.half, r.part(2), amount, now), deepest)
	full := r.full(now)
	for _, a := range client.accounts() {
		if own, known := r.accounts[a.key]; r.counts(a) && (known || !full) {
			own.capped = r.after(own.capped, r.limit.cap(a.scope), amount, now)
			own.tenth = min(r.after(own.tenth, r.part(10), amount, now), deepest)
			r.accounts[a.key] = own
		}
	}
}

// part is a fraction of the total, rounded up.
func (r *Rate) part(divisor int64) int64 { return (r.limit.Total + divisor - 1) / divisor }

// after is a bucket of a size, once an amount has been spent from it.
func (r *Rate) after(b bucket, size, amount int64, now time.Duration) bucket {
	if size == 0 {
		return 0
	}
	return max(b, bucket(now)) + bucket(float64(amount)*float64(r.period)/float64(size))
}

// full reports whether the table has no room, after forgetting the accounts that owe nothing.
func (r *Rate) full(now time.Duration) bool {
	if now-r.sweptAt > sweepEvery {
		r.sweptAt = now
		maps.DeleteFunc(r.accounts, func(_ Client, b buckets) bool { return max(b.capped, b.tenth) <= bucket(now) })
	}
	return len(r.accounts) >= maxAccounts
}
