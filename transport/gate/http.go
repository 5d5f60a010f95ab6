package gate

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// HTTPRefusal is the Port.Refusal of an HTTP port.
func HTTPRefusal(why string) string {
	return fmt.Sprintf("HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s\n", len(why)+1, why)
}

// Handler admits requests to next. For one that a trusted proxy has forwarded, it replaces RemoteAddr
// with the client's address, and counts the request as one of that client's connections.
func (g *Gate) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var err error
		if peer := Parse(r.RemoteAddr); g.trusts(peer) {
			client := g.forwardedFor(r, peer)
			r = r.WithContext(r.Context())
			r.RemoteAddr = netip.AddrPortFrom(client, 0).String()
			var leave func()
			if leave, err = g.enter(client); err == nil {
				defer leave()
			}
		} else {
			err = g.Request(peer)
		}
		switch {
		case err == nil:
			next.ServeHTTP(w, r)
		case errors.Is(err, errBanned):
			http.Error(w, err.Error(), http.StatusForbidden)
		default:
			w.Header().Set("Retry-After", "1")
			http.Error(w, err.Error(), http.StatusTooManyRequests)
		}
	})
}

// forwardedFor walks back through the trusted proxies. Whatever stands further left is the client's
// own claim.
func (g *Gate) forwardedFor(r *http.Request, client netip.Addr) netip.Addr {
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		addr, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !g.trusts(client) {
			break
		}
		client = addr.Unmap().WithZone("")
	}
	return client
}
