package daemon

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/hint/sshhint"
	"github.com/arenad/arenad/plugin/toolkit"
)

// host is the name by which players reach the arena.
func (c *Settings) host() string {
	listen := strings.Trim(c.Listen, "[]")
	if c.PublicHost == "" && (listen == "" || net.ParseIP(listen).IsUnspecified()) {
		name, _ := os.Hostname() // with no name, the fallback below is as good as any
		return cmp.Or(name, "127.0.0.1")
	}
	return cmp.Or(c.PublicHost, listen)
}

// siteURL is a scheme and a host, with no slash after.
type siteURL string

func (u *siteURL) UnmarshalText(text []byte) error {
	parsed, err := url.Parse(strings.TrimRight(strings.TrimSpace(string(text)), "/"))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" ||
		parsed.RequestURI() != "/" {
		return fmt.Errorf("%q is not an address such as https://arena.example.org, without a path", text)
	}
	*u = siteURL(parsed.Scheme + "://" + parsed.Host)
	return nil
}

// site is the address of the arena's pages and API, once its ports are open, or "" if it has none.
func (c *Settings) site() string {
	switch {
	case c.PublicURL != "":
		return string(c.PublicURL)
	case c.TLS.HTTPSPort != toolkit.PortOff:
		return "https://" + strings.TrimSuffix(c.TLS.HTTPSPort.On(c.host()), ":443")
	case c.HTTPPort != toolkit.PortOff:
		return "http://" + strings.TrimSuffix(c.HTTPPort.On(c.host()), ":80")
	}
	return ""
}

func (c *Settings) address() web.Address {
	return web.Address{URL: c.site(), Host: c.host(), SSHPort: int(c.SSHPort)}
}

// printWelcome says how to connect.
func (a *arena) printWelcome(w io.Writer) {
	s, host := a.settings, a.settings.host()
	var text strings.Builder
	fmt.Fprintf(&text, "arenad is up, with its data in %s\n\n", s.Data)
	for _, line := range []struct {
		name, format, host string
		port               toolkit.Port
	}{
		{"ssh", "ssh://%s", host, s.SSHPort},
		{"http", "http://%s", host, s.HTTPPort},
		{"https", "https://%s", host, s.TLS.HTTPSPort},
		{"udp", "udp://%s", host, s.UDPPort},
		{"bots", "tcp://%s", host, s.BotPort},
		{"metrics", "http://%s/metrics", s.MetricsListen, s.MetricsPort},
	} {
		if line.port != toolkit.PortOff {
			fmt.Fprintf(&text, "  %-8s "+line.format+"\n", line.name, line.port.On(line.host))
		}
	}
	catalog := a.lobby.Games()
	onSockets := slices.IndexFunc(catalog, func(game games.Game) bool { return game.Info().Wire == games.WebSocket })
	if site := s.site(); site != "" && onSockets >= 0 {
		fmt.Fprintf(&text, "  %-8s %s\n", catalog[onSockets].Info().Name, wsseat.JoinURL(site, "API_KEY"))
	}
	if s.SSHPort != toolkit.PortOff {
		fmt.Fprintf(&text, sshWelcome, host, s.SSHPort)
	}
	text.WriteString("\nPress Ctrl-C to stop.\n")
	_, _ = io.WriteString(w, text.String()) // the arena runs without a terminal too
}

const sshWelcome = `
Play in your terminal:

  ssh -p %[2]d %[1]s

Existing bots have no port option, so add this to ~/.ssh/config:

  Host arenad
    HostName %[1]s
    Port %[2]d
    StrictHostKeyChecking accept-new

Give each bot its own key, and "arenad" as its host:

  ` + sshhint.MakeKey + `
  ` + sshhint.Bot + ` MYBOT@arenad play
`
