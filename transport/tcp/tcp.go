// Package tcp serves plain TCP connections. Go turns Nagle's algorithm off on them, and on the SSH
// and HTTP ports too.
package tcp

import (
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

const (
	acceptPause = 50 * time.Millisecond
	lingerLimit = time.Second
)

// Conn is a client's connection.
type Conn struct{ net.Conn }

// NetConn is the connection under it.
func (c *Conn) NetConn() net.Conn { return c.Conn }

// Abort cuts the connection, releasing a blocked Read or Write.
func (c *Conn) Abort() { _ = c.Close() }

// Serve calls handle for each connection, on a goroutine of its own, and closes the connection
// afterwards. It returns when the listener is closed and every handler has returned.
func Serve(listener net.Listener, handle func(*Conn)) error {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err != nil {
			time.Sleep(acceptPause) // such as too many open files, which passes
			continue
		}
		handlers.Go(func() {
			defer closeGently(conn)
			handle(&Conn{conn})
		})
	}
}

// closeGently reads what is left, because closing with unread input resets the connection, and the
// client would lose our last message.
func closeGently(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		if err := half.CloseWrite(); err == nil {
			_ = conn.SetReadDeadline(time.Now().Add(lingerLimit))
			_, _ = io.Copy(io.Discard, conn)
		}
	}
	_ = conn.Close()
}
