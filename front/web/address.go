package web

import (
	"net"
	"strconv"
)

// BotURL is the arena's address as the example bots take it.
func (a Address) BotURL() string {
	return "ssh://MYBOT@" + net.JoinHostPort(a.Host, strconv.Itoa(a.SSHPort))
}
