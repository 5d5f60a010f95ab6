// Package poller drives many TCP connections that each carry a small message every tick. Go's own
// poller wakes a thread for each message, which costs more than the message does. This one looks at
// a crowd of connections once a millisecond, and wakes their readers together.
package poller

import "net"

// Listen takes over the connections of a TCP listener, on Linux.
func Listen(listener net.Listener) net.Listener { return pollingListener{listener} }

type pollingListener struct{ net.Listener }

func (l pollingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return adopt(tcp), nil
	}
	return conn, err
}
