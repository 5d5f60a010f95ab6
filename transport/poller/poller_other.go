//go:build !linux

package poller

import "net"

func adopt(conn *net.TCPConn) net.Conn { return conn }
