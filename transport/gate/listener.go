package gate

import (
	"bufio"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/pires/go-proxyproto"
)

const headerLimit = 5 * time.Second

// Port describes a port to the gate.
type Port struct {
	Name string // as in Settings.ProxyProtocol
	// Refusal is what to send a client that is turned away, in the port's protocol. It may be nil.
	Refusal func(why string) string
}

// Guard wraps a listener so that it yields only admitted connections.
func (g *Gate) Guard(listener net.Listener, port Port) net.Listener {
	return &guarded{listener, g, port}
}

type guarded struct {
	net.Listener
	gate *Gate
	port Port
}

func (l *guarded) Accept() (net.Conn, error) {
	for {
		raw, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		c := &conn{Conn: raw, listener: l, source: raw, remote: raw.RemoteAddr()}
		g := l.gate
		g.mu.Lock()
		g.total++
		full := g.total > g.settings.MaxConnections
		g.mu.Unlock()
		switch {
		case full:
			c.turnAway(g.refuse(errFull))
		case g.trusts(Parse(c.remote.String())):
			// A proxy stands for many clients, who are judged by its PROXY or HTTP headers.
			c.proxied = slices.Contains(g.settings.ProxyProtocol, l.port.Name)
			return c, nil
		case c.admit() == nil:
			return c, nil
		}
	}
}

// conn is a connection that the gate counts.
type conn struct {
	net.Conn
	listener *guarded
	proxied  bool // it starts with a PROXY header

	header sync.Once
	source io.Reader
	remote net.Addr

	leave  func() // guarded by the gate's lock, like closed
	closed bool
}

func (c *conn) admit() error {
	g, addr := c.listener.gate, Parse(c.remote.String())
	leave, err := g.enter(addr)
	if err != nil {
		c.turnAway(err)
		return err
	}
	g.mu.Lock()
	closed := c.closed
	if !closed {
		c.leave, g.open[c] = leave, addr
	}
	g.mu.Unlock()
	if closed {
		leave()
	}
	return nil
}

func (c *conn) turnAway(why error) {
	if refusal := c.listener.port.Refusal; refusal != nil {
		_, _ = io.WriteString(c.Conn, refusal(why.Error())) // a new socket has room for it
	}
	_ = c.Close()
}

// readHeader runs on the connection's own goroutine, at its first use, so that a slow proxy holds up
// no other. After a failure the connection is closed, and its use fails by itself.
func (c *conn) readHeader() {
	if !c.proxied {
		return
	}
	c.header.Do(func() {
		overdue := time.AfterFunc(headerLimit, func() { _ = c.Close() })
		defer overdue.Stop()
		buffered := bufio.NewReader(c.Conn)
		header, err := proxyproto.Read(buffered)
		if err != nil {
			c.turnAway(c.listener.gate.refuse(errHeader))
			return
		}
		if header.Command.IsProxy() && header.SourceAddr != nil {
			c.remote = header.SourceAddr
			if c.admit() != nil {
				return
			}
		}
		c.source = buffered
	})
}

func (c *conn) RemoteAddr() net.Addr {
	c.readHeader()
	return c.remote
}

func (c *conn) Read(p []byte) (int, error) {
	c.readHeader()
	return c.source.Read(p)
}

func (c *conn) Write(p []byte) (int, error) {
	c.readHeader()
	return c.Conn.Write(p)
}

func (c *conn) Close() error {
	g := c.listener.gate
	g.mu.Lock()
	leave := c.leave
	if !c.closed {
		g.total--
		delete(g.open, c)
	}
	c.closed, c.leave = true, nil
	g.mu.Unlock()
	if leave != nil {
		leave()
	}
	return c.Conn.Close()
}

// CloseWrite is the TCP connection's.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}

// SetWriteBuffer is the TCP connection's.
func (c *conn) SetWriteBuffer(bytes int) error {
	if tcp, ok := c.Conn.(interface{ SetWriteBuffer(int) error }); ok {
		return tcp.SetWriteBuffer(bytes)
	}
	return errors.ErrUnsupported
}
