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

	"go.uber.org/zap"

	"github.com/arenad/arenad/share"
)

// Settings are the operator's limits. Loopback is exempt from those for one address.
type Settings struct {
	MaxConnections        int       `default:"10000" help:"TCP connections in all."`
	MaxAddressConnections int       `default:"500" help:"TCP connections from one address, and as many SSH sessions and UDP connections."`
	MaxAddressRequests    int       `default:"100" help:"HTTP requests and new connections a second from one address, with ten seconds' worth at once."`
	TrustedProxies        []Network `placeholder:"ADDRESS" help:"Addresses or networks whose X-Forwarded-For and PROXY headers count. X-Forwarded-For always counts from loopback."`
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

var (
	errBanned = errors.New("your address is banned")
	errHeader = errors.New("the proxy sent no valid PROXY header")
)

const (
	ratePeriod = 10 * time.Second
	// inputBytesPerSecond is twice what an address's 500 connections send in play.
	inputBytesPerSecond = 4 << 20
	// messagesPerSecond is as much again, in the costs of package pace.
	messagesPerSecond = 50_000
)

// Gate is shared by all of an arena's ports. It is safe for concurrent use.
type Gate struct {
	settings                  Settings
	shares                    *share.Registry
	log                       *zap.Logger
	connections               *share.Pool
	requests, input, messages *share.Rate
	warned                    sync.Map // the ports whose hidden clients have been logged

	mu     sync.Mutex
	open   map[*client]struct{}
	banned []netip.Prefix
}

// client is a connection that a ban would cut.
type client struct {
	addr netip.Addr
	cut  func()
}

// New makes a gate. shares may be nil.
func New(settings Settings, shares *share.Registry, log *zap.Logger) (*Gate, error) {
	if min(settings.MaxConnections, settings.MaxAddressConnections, settings.MaxAddressRequests) < 1 {
		return nil, errors.New("max-connections, max-address-connections and max-address-requests must be above 0")
	}
	if len(settings.ProxyProtocol) > 0 && len(settings.TrustedProxies) == 0 {
		return nil, errors.New("proxy-protocol needs trusted-proxies, the addresses that may send it")
	}
	const seconds = int64(ratePeriod / time.Second)
	return &Gate{
		settings: settings, shares: shares, log: log, open: map[*client]struct{}{},
		connections: shares.Pool(share.Limit{
			Name: "connections", What: "connections", ForSeats: true,
			Total: int64(settings.MaxConnections), Address: int64(settings.MaxAddressConnections),
		}),
		requests: shares.Rate(share.Limit{
			Name: "requests", What: "requests", Address: seconds * int64(settings.MaxAddressRequests),
		}, ratePeriod),
		input:    shares.Rate(share.Limit{Name: "input_bytes", Address: seconds * inputBytesPerSecond}, ratePeriod),
		messages: shares.Rate(share.Limit{Name: "messages", Address: seconds * messagesPerSecond}, ratePeriod),
	}, nil
}

// Parse finds the IP address in a peer's "host:port". It is invalid if there is none.
func Parse(remote string) netip.Addr {
	addr, _ := netip.ParseAddrPort(remote)
	return addr.Addr().Unmap().WithZone("")
}

func (g *Gate) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(g.settings.TrustedProxies, func(n Network) bool { return n.Contains(addr) })
}

// unnamed stands for all the clients whom a proxy does not name, so that they share the limits of one
// address rather than have none.
func (g *Gate) unnamed(port string) netip.Addr {
	if _, warned := g.warned.LoadOrStore(port, true); !warned {
		g.log.Warn("clients seem to come through a proxy that does not name them, so all count as one address: "+
			"have it send X-Forwarded-For, or a PROXY header with proxy-protocol", zap.String("port", port))
	}
	return netip.IPv4Unspecified()
}

// Connections is how many are open.
func (g *Gate) Connections() int { return int(g.connections.Used()) }

// SetBans replaces the banned networks, and cuts their connections.
func (g *Gate) SetBans(banned []netip.Prefix) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.banned = banned
	for c := range g.open {
		if g.isBanned(c.addr) {
			c.cut()
		}
	}
}

// CutOnBan has cut called if an address is or gets banned, until forget. cut must not call the gate.
func (g *Gate) CutOnBan(addr netip.Addr, cut func()) (forget func()) {
	c := &client{addr, cut}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open[c] = struct{}{}
	if g.isBanned(addr) {
		cut()
	}
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.open, c)
	}
}

func (g *Gate) isBanned(addr netip.Addr) bool {
	return slices.ContainsFunc(g.banned, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// CheckBan refuses a banned address.
func (g *Gate) CheckBan(addr netip.Addr) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isBanned(addr) {
		g.shares.CountRefusal("banned")
		return errBanned
	}
	return nil
}

// Request admits one request, connection or command of a client.
func (g *Gate) Request(addr netip.Addr) error {
	if err := g.CheckBan(addr); err != nil {
		return err
	}
	return g.requests.Take(share.At(addr), 1)
}
