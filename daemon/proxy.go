package daemon

import (
	"net/netip"
	"net/url"
	"strings"
)

// onlyThroughProxy reports whether the arena has a public name and yet listens on loopback alone. Its
// players can then only come through a proxy or a tunnel.
func (c *Settings) onlyThroughProxy() bool {
	return isLoopback(c.Listen) && c.PublicHost != "" && !isLoopback(c.PublicHost)
}

// siteBehindProxy reports whether HTTP requests from loopback are taken for a proxy's.
func (c *Settings) siteBehindProxy() bool {
	site, err := url.Parse(string(c.PublicURL))
	return c.onlyThroughProxy() || err == nil && site.Host != "" && !isLoopback(site.Hostname())
}

func isLoopback(host string) bool {
	addr, _ := netip.ParseAddr(strings.Trim(host, "[]")) // a name is no loopback address
	return addr.IsLoopback() || strings.EqualFold(host, "localhost")
}
