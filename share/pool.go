package share

import "sync"

// Pool is something that clients hold and give back. It is safe for concurrent use.
type Pool struct {
	limit    Limit
	registry *Registry

	mu        sync.Mutex
	used      int64
	held      map[Client]int64 // by account
	overdrawn map[Client]int64 // holds that were granted only for a reserved seat, by account
}

// Pool makes a pool.
func (r *Registry) Pool(limit Limit) *Pool {
	p := &Pool{limit: limit, registry: r, held: map[Client]int64{}, overdrawn: map[Client]int64{}}
	r.gauge("arenad_share_held", "What clients hold of each thing that can run out.", limit.Name, p.Used)
	r.gauge("arenad_share_limit", "How much there is of it, or 0 if only shares limit it.", limit.Name, p.Total)
	return p
}

// Hold is an amount taken from a pool. A nil one holds nothing.
type Hold struct {
	pool      *Pool
	client    Client
	overdrawn bool
	inTotal   bool
	amount    int64 // guarded by pool.mu; 0 once released
}

// Total is how much there is.
func (p *Pool) Total() int64 { return p.limit.Total }

// Used is how much is held.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// Take grants an amount above 0, or returns a *Refusal.
func (p *Pool) Take(client Client, amount int64) (*Hold, error) {
	return p.take(&Hold{pool: p, client: client, amount: amount, inTotal: true})
}

// Attribute is Take for an amount that the total has counted already, before its client was known.
func (p *Pool) Attribute(client Client, amount int64) (*Hold, error) {
	return p.take(&Hold{pool: p, client: client, amount: amount})
}

func (p *Pool) take(h *Hold) (*Hold, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	used := p.used
	if h.inTotal {
		used += h.amount
	}
	if scope, over := p.exceeds(h.client, h.amount, used); over {
		owner := h.client.seatOwner()
		if !p.limit.ForSeats || p.overdrawn[owner] >= p.registry.overdraft(owner) {
			return nil, p.registry.refuse(&p.limit, scope, 0)
		}
		h.overdrawn = true
	}
	p.count(h, 1)
	return h, nil
}

// Check returns the *Refusal that Take would, and takes nothing.
func (p *Pool) Check(client Client, amount int64) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if scope, over := p.exceeds(client, amount, p.used+amount); over {
		return p.registry.refuse(&p.limit, scope, 0)
	}
	return nil
}

// Force grants an amount whatever the limits. With Check, it serves several clients all or none.
func (p *Pool) Force(client Client, amount int64) *Hold {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := &Hold{pool: p, client: client, amount: amount, inTotal: true}
	p.count(h, 1)
	return h
}

// exceeds finds the limit that a further amount would pass. used includes that amount.
func (p *Pool) exceeds(client Client, amount, used int64) (scope Scope, over bool) {
	total := p.limit.Total
	if total > 0 && used > total {
		return Total, true
	}
	for _, a := range client.accounts() {
		if !a.exists() {
			continue
		}
		held, most := p.held[a.key], p.limit.cap(a.scope)
		if most > 0 && held+amount > most {
			return a.scope, true
		}
		// A first hold is always within the share, or a small total would serve nobody.
		if total > 0 && held > 0 && held+amount > total/10 && used > total/2 {
			return a.scope, true
		}
	}
	return Total, false
}

func (p *Pool) count(h *Hold, sign int64) {
	if h.inTotal {
		p.used += sign * h.amount
	}
	for _, a := range h.client.accounts() {
		if a.exists() {
			add(p.held, a.key, sign*h.amount)
		}
	}
	if h.overdrawn {
		add(p.overdrawn, h.client.seatOwner(), sign)
	}
}

func add(counts map[Client]int64, key Client, amount int64) {
	counts[key] += amount
	if counts[key] == 0 {
		delete(counts, key)
	}
}

// Release gives the amount back. Releasing twice does nothing.
func (h *Hold) Release() {
	if h == nil {
		return
	}
	h.pool.mu.Lock()
	defer h.pool.mu.Unlock()
	if h.amount > 0 {
		h.pool.count(h, -1)
		h.amount = 0
	}
}

// Overdrawn reports whether the hold is past a limit, and so must serve only to reach a reserved seat.
func (h *Hold) Overdrawn() bool { return h != nil && h.overdrawn }
