// Package share divides whatever can run out among clients. A Pool is for what is held and given
// back, a Rate for what is spent, and CPU for work that takes turns.
//
// Each has a total, and the same rule: past a tenth of the total, a player or an address gets more
// only while half of it is free. A class behind one address thus fits, and nobody can take it all.
package share

import (
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Client is whom something is counted against. Either field may be zero, and then has no share. The
// zero Client is the server itself, which only totals limit.
type Client struct {
	Player  string       `json:",omitempty"`
	Address netip.Prefix `json:",omitzero"`
}

// At is the client at an address: an IPv4 one, or an IPv6 /64, since one subscriber gets a whole one.
// Loopback counts as no address.
func At(addr netip.Addr) Client {
	addr = addr.Unmap().WithZone("")
	if !addr.IsValid() || addr.IsLoopback() {
		return Client{}
	}
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64)) // the length fits
	return Client{Address: prefix}
}

// From is At for a peer's "host:port".
func From(remote string) Client {
	addr, _ := netip.ParseAddrPort(remote) // a pipe has no address
	return At(addr.Addr())
}

// As is the same client, known to be a player.
func (c Client) As(player string) Client {
	c.Player = player
	return c
}

// Scope is which limit applies.
type Scope string

// The scopes.
const (
	Total   Scope = ""
	Player  Scope = "player"
	Address Scope = "address"
)

// account is a client in one scope: its player alone, or its address alone.
type account struct {
	scope Scope
	key   Client
}

func (c Client) accounts() [2]account {
	return [2]account{{Player, Client{Player: c.Player}}, {Address, Client{Address: c.Address}}}
}

func (a account) exists() bool { return a.key != Client{} }

// Limit describes one thing that can run out. An amount of 0 sets no limit.
type Limit struct {
	Name string // in metrics
	What string // in refusals: a plural, such as "replay viewers"

	Total int64
	// Player and Address are caps that hold however much is free.
	Player, Address int64
	// ForSeats lets a client go a little past a Pool's limits while a reserved seat waits for it.
	ForSeats bool
}

func (l *Limit) cap(scope Scope) int64 {
	if scope == Player {
		return l.Player
	}
	return l.Address
}

// Refusal is the error of a client that cannot have more. Its text is meant for that client.
type Refusal struct {
	What  string
	Scope Scope
	Wait  time.Duration // until a Rate has room again; 0 for a Pool
}

func (r *Refusal) Error() string {
	text := "the server has no room for more " + r.What
	switch r.Scope {
	case Player:
		text = "this player has had its share of " + r.What
	case Address:
		text = "your address has had its share of " + r.What
	}
	if r.Wait > 0 {
		return fmt.Sprintf("%s: try again in %d s", text, r.Seconds())
	}
	return text + ": try again later"
}

// Seconds is Wait, rounded up.
func (r *Refusal) Seconds() int { return int((r.Wait + time.Second - 1) / time.Second) }

// Registry is what the pools and rates of one arena have in common: metrics, and reserved seats. A nil
// one makes pools and rates that have neither.
type Registry struct {
	metrics promauto.Factory
	refused *prometheus.CounterVec
	spent   *prometheus.CounterVec

	mu       sync.Mutex
	reserved map[Client]reservations // by account
}

// NewRegistry makes a registry. metrics may be nil.
func NewRegistry(metrics prometheus.Registerer) *Registry {
	factory := promauto.With(metrics)
	return &Registry{
		metrics: factory, reserved: map[Client]reservations{},
		refused: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_refused_total", Help: "What was refused or slowed, by the limit that it met.",
		}, []string{"reason"}),
		spent: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_share_spent_total", Help: "What clients have spent of each thing that is limited by rate.",
		}, []string{"resource"}),
	}
}

// CountRefusal counts a client that was turned away for a reason that is no limit, such as a ban.
func (r *Registry) CountRefusal(reason string) {
	if r != nil {
		r.refused.WithLabelValues(reason).Inc()
	}
}

func (r *Registry) refuse(limit *Limit, scope Scope, wait time.Duration) error {
	reason := limit.Name
	if scope != Total {
		reason = string(scope) + "_" + reason
	}
	r.CountRefusal(reason)
	return &Refusal{What: limit.What, Scope: scope, Wait: wait}
}

func (r *Registry) gauge(name, help, resource string, read func() int64) {
	if r != nil {
		options := prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"resource": resource}}
		r.metrics.NewGaugeFunc(options, func() float64 { return float64(read()) })
	}
}
