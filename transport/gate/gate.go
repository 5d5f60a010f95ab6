// Package gate decides who may connect, by address: it caps connections and requests, refuses banned
// networks, and learns a client's true address from the configured proxies and from nobody else.
package gate

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/arenad/arenad/internal/quota"
)

// Settings are the operator's limits. Loopback is exempt from those for one address.
type Settings struct {
	MaxConnections        int       `default:"10000" help:"TCP connections in all."`
	MaxAddressConnections int       `default:"500" help:"TCP connections from one address."`
	MaxAddressRequests    int       `default:"100" help:"HTTP requests and new connections a second from one address, with ten seconds' worth at once."`
	TrustedProxies        []Network `placeholder:"ADDRESS" help:"Addresses or networks whose X-Forwarded-For and PROXY headers count."`
	ProxyProtocol         []string  `enum:"ssh,http,https,bot" placeholder:"PORT" help:"The ports on which trusted proxies send a PROXY header: ssh, http, https, bot."`
}

// Network is an address, or a network such as 10.0.0.0/8.
type Network struct{ netip.Prefix }

// UnmarshalText reads either form.
func (n *Network) UnmarshalText(text []byte) error {
	word := strings.TrimSpace(string(text))
	if addr, err := netip.ParseAddr(word); err == nil {
		n.Prefix = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
		return nil
	}
	prefix, err := netip.ParsePrefix(word)
	if err != nil {
		return fmt.Errorf("%q is neither an IP address nor a network such as 10.0.0.0/8", text)
	}
	n.Prefix = prefix.Masked()
	return nil
}

// refusal is why a client is turned away.
type refusal struct{ label, text string }

func (r *refusal) Error() string { return r.text }

var (
	errFull    = &refusal{"connections", "the server has too many connections: try again later"}
	errCrowded = &refusal{"address_connections", "your address has too many connections"}
	errHasty   = &refusal{"address_rate", "your address sends too many requests: slow down"}
	errBanned  = &refusal{"banned", "your address is banned"}
	errHeader  = &refusal{"proxy_header", "the proxy sent no valid PROXY header"}
)

// Gate is shared by all of an arena's ports. It is safe for concurrent use.
type Gate struct {
	settings Settings
	requests *quota.Table[netip.Prefix]
	refused  *prometheus.CounterVec

	mu     sync.Mutex
	total  int
	open   map[*conn]netip.Addr // every connection, by its client's address
	counts map[netip.Prefix]int
	banned []netip.Prefix
}

// New makes a gate. registry may be nil.
func New(settings Settings, registry prometheus.Registerer) (*Gate, error) {
	if min(settings.MaxConnections, settings.MaxAddressConnections, settings.MaxAddressRequests) < 1 {
		return nil, errors.New("max-connections, max-address-connections and max-address-requests must be above 0")
	}
	if len(settings.ProxyProtocol) > 0 && len(settings.TrustedProxies) == 0 {
		return nil, errors.New("proxy-protocol needs trusted-proxies, the addresses that may send it")
	}
	g := &Gate{
		settings: settings, open: map[*conn]netip.Addr{}, counts: map[netip.Prefix]int{},
		requests: quota.New[netip.Prefix](10*settings.MaxAddressRequests, time.Second/time.Duration(settings.MaxAddressRequests)),
		refused: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "arenad_refused_total", Help: "Connections and requests turned away for their address or number.",
		}, []string{"reason"}),
	}
	promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Name: "arenad_connections", Help: "Open TCP connections of players and visitors."},
		func() float64 { return float64(g.Connections()) })
	return g, nil
}

// Parse finds the IP address in a peer's "host:port". It is invalid if there is none.
func Parse(remote string) netip.Addr {
	addr, _ := netip.ParseAddrPort(remote)
	return addr.Addr().Unmap().WithZone("")
}

// Origin is what limits count by: an IPv4 address, or an IPv6 /64, since one subscriber gets a whole
// one. limited is false for loopback.
func Origin(addr netip.Addr) (origin netip.Prefix, limited bool) {
	origin, _ = addr.Prefix(min(addr.BitLen(), 64))
	return origin, addr.IsValid() && !addr.IsLoopback()
}

func (g *Gate) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(g.settings.TrustedProxies, func(n Network) bool { return n.Contains(addr) })
}

// Connections is how many are open.
func (g *Gate) Connections() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.total
}

// SetBans replaces the banned networks, and cuts their connections.
func (g *Gate) SetBans(banned []netip.Prefix) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.banned = banned
	for c, addr := range g.open {
		if g.isBanned(addr) {
			_ = c.Conn.Close() // its owner then fails, and closes it properly
		}
	}
}

func (g *Gate) isBanned(addr netip.Addr) bool {
	return slices.ContainsFunc(g.banned, func(p netip.Prefix) bool { return p.Contains(addr) })
}

func (g *Gate) refuse(r *refusal) error {
	g.refused.WithLabelValues(r.label).Inc()
	return r
}

// Request admits one request, connection or command of a client.
func (g *Gate) Request(addr netip.Addr) error {
	g.mu.Lock()
	banned := g.isBanned(addr)
	g.mu.Unlock()
	if banned {
		return g.refuse(errBanned)
	}
	if origin, limited := Origin(addr); limited && g.requests.Take(origin) > 0 {
		return g.refuse(errHasty)
	}
	return nil
}

// enter admits one more connection of a client, until leave is called.
func (g *Gate) enter(addr netip.Addr) (leave func(), err error) {
	if err := g.Request(addr); err != nil {
		return nil, err
	}
	origin, limited := Origin(addr)
	g.mu.Lock()
	defer g.mu.Unlock()
	if limited && g.counts[origin] >= g.settings.MaxAddressConnections {
		return nil, g.refuse(errCrowded)
	}
	g.counts[origin]++
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.counts[origin]--; g.counts[origin] == 0 {
			delete(g.counts, origin)
		}
	}, nil
}
