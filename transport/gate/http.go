package gate

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/arenad/arenad/share"
)

// HTTPRefusal is the Port.Refusal of an HTTP port.
func HTTPRefusal(why string) string {
	return fmt.Sprintf("HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nContent-Length: "+
		"%d\r\nConnection: close\r\n\r\n%s\n", len(why)+1, why)
}

type connKey struct{}

// ConnContext is for the http.Server of a Handler, which can then slow and cut a proxy's connections.
func ConnContext(ctx context.Context, c net.Conn) context.Context {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	return context.WithValue(ctx, connKey{}, c)
}

// Handler admits requests to next. For one that a trusted proxy or loopback has forwarded, it replaces
// RemoteAddr with the client's address, and counts the request as one of that client's connections.
// behindProxy is as in a Port.
func (g *Gate) Handler(next http.Handler, behindProxy bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer := Parse(r.RemoteAddr)
		client := g.clientOf(r, peer, behindProxy)
		if err := g.Request(client); err != nil {
			refuseRequest(w, err)
			return
		}
		if client != peer || g.trusts(peer) {
			hold, err := g.connections.Attribute(share.At(client), 1)
			if err != nil {
				refuseRequest(w, err)
				return
			}
			defer hold.Release()
			if c, ok := r.Context().Value(connKey{}).(*conn); ok {
				forget := c.serve(client)
				defer forget()
			}
			r = r.WithContext(r.Context())
			r.RemoteAddr = netip.AddrPortFrom(client, 0).String()
		}
		next.ServeHTTP(w, r)
	})
}

func refuseRequest(w http.ResponseWriter, why error) {
	if errors.Is(why, errBanned) {
		http.Error(w, why.Error(), http.StatusForbidden)
		return
	}
	w.Header().Set("Retry-After", "1")
	http.Error(w, why.Error(), http.StatusTooManyRequests)
}

// proxyHeaders show that a request has been forwarded, whether or not they say for whom.
var proxyHeaders = []string{"X-Forwarded-For", "X-Real-Ip", "Forwarded", "Via", "X-Forwarded-Host", "X-Forwarded-Proto"}

// clientOf walks back through the proxies. Whatever stands further left is the client's own claim.
// Loopback is believed, since a claim can only cost it its exemption.
func (g *Gate) clientOf(r *http.Request, peer netip.Addr, behindProxy bool) netip.Addr {
	hops := cmp.Or(strings.Join(r.Header.Values("X-Forwarded-For"), ","), r.Header.Get("X-Real-Ip"))
	client, named := peer, false
	for _, hop := range slices.Backward(strings.Split(hops, ",")) {
		addr, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !g.trusts(client) && !client.IsLoopback() {
			break
		}
		client = addr.Unmap().WithZone("")
		named = true
	}
	forwarded := slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header[name] != nil })
	if peer.IsLoopback() && !named && (forwarded || behindProxy) {
		return g.unnamed("http")
	}
	return client
}
