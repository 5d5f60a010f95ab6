package daemon

import (
	"net/http"
	"net/url"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/transport/ws"
)

// asPublicSite makes a request from one of our own pages look as the browser sent it. Sockets and forms are refused
// unless Origin matches Host, and a proxy may have replaced Host, as nginx does by default.
func asPublicSite(public siteURL, log *zap.Logger, next http.Handler) http.Handler {
	own := originOf(string(public))
	var warn sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		scheme, host, _ := strings.Cut(origin, "://")
		switch {
		case origin == "":
		case strings.EqualFold(origin, own):
			r = r.Clone(r.Context())
			r.Host = host
			r.Header.Set("X-Forwarded-Proto", scheme)
		case ws.IsUpgrade(r) && !strings.EqualFold(host, r.Host):
			warn.Do(func() {
				log.Warn("a WebSocket from another site is refused; if that is this arena's proxy, set public-url",
					zap.String("origin", origin), zap.String("host", r.Host))
			})
		}
		next.ServeHTTP(w, r)
	})
}

// originOf writes a site's address as browsers do, without a default port.
func originOf(site string) string {
	address, err := url.Parse(site)
	if err != nil {
		return site
	}
	return strings.TrimSuffix(site, map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
}
