package main

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
)

// host is the name by which players reach the arena.
func (c *serveCommand) host() string {
	listen := strings.Trim(c.Listen, "[]")
	if c.PublicHost == "" && (listen == "" || net.ParseIP(listen).IsUnspecified()) {
		name, _ := os.Hostname() // with no name, the fallback below is as good as any
		return cmp.Or(name, "127.0.0.1")
	}
	return cmp.Or(c.PublicHost, listen)
}

// printWelcome says how to connect.
func (a *arena) printWelcome(w io.Writer) {
	s, host := a.settings, a.settings.host()
	var text strings.Builder
	fmt.Fprintf(&text, "arenad is up, with its data in %s\n\n", s.Data)
	for _, line := range []struct {
		name, format, host string
		port               port
	}{
		{"ssh", "ssh://%s", host, s.SSHPort},
		{"http", "http://%s", host, s.HTTPPort},
		{"crewrift", "ws://%s/player?token=API_KEY", host, s.HTTPPort},
		{"udp", "udp://%s", host, s.UDPPort},
		{"bots", "tcp://%s", host, s.BotPort},
		{"metrics", "http://%s/metrics", s.MetricsListen, s.MetricsPort},
	} {
		if line.port != portOff {
			fmt.Fprintf(&text, "  %-8s "+line.format+"\n", line.name, line.port.on(line.host))
		}
	}
	if s.SSHPort != portOff {
		fmt.Fprintf(&text, sshWelcome, host, s.SSHPort)
	}
	text.WriteString("\nPress Ctrl-C to stop.\n")
	_, _ = io.WriteString(w, text.String()) // the arena runs without a terminal too
}

const sshWelcome = `
Existing bots have no port option, so add this to ~/.ssh/config:

  Host arenad
    HostName %[1]s
    Port %[2]d
    StrictHostKeyChecking accept-new

Give each bot its own key, and "arenad" as its host:

  ssh-keygen -t ed25519 -N "" -f mybot
  ssh -T -i mybot -o IdentitiesOnly=yes MYBOT@arenad play
`
