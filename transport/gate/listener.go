package gate

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pires/go-proxyproto"

	"github.com/arenad/arenad/share"
)

const headerLimit = 5 * time.Second

// Port describes a port to the gate.
type Port struct {
	Name string // as in Settings.ProxyProtocol
	// BehindProxy says that clients from loopback have come through a proxy, even if it does not say so.
	// An HTTP port leaves that to its Handler.
	BehindProxy bool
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
		c := &conn{Conn: raw, listener: l, source: raw, remote: raw.RemoteAddr(), done: make(chan struct{})}
		if err := c.enter(); err != nil {
			c.turnAway(err)
			continue
		}
		return c, nil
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
	sender atomic.Pointer[share.Client] // whose input it carries; nil until that is known

	mu       sync.Mutex
	releases []func()
	done     chan struct{} // closed with the connection
}

func (c *conn) enter() error {
	g := c.listener.gate
	port := c.listener.port
	peer := Parse(c.remote.String())
	c.proxied = g.trusts(peer) && slices.Contains(g.settings.ProxyProtocol, port.Name)
	if peer.IsLoopback() && port.BehindProxy && !c.proxied {
		c.remote = &net.TCPAddr{IP: g.unnamed(port.Name).AsSlice()}
	} else if g.trusts(peer) {
		// A proxy stands for many clients, who are judged by its PROXY or HTTP headers.
		hold, err := g.connections.Take(share.Client{}, 1)
		c.onClose(hold.Release)
		return err
	}
	return c.admit(g.connections.Take)
}

// admit counts the connection against its remote address.
func (c *conn) admit(take func(share.Client, int64) (*share.Hold, error)) error {
	addr := Parse(c.remote.String())
	if err := c.listener.gate.Request(addr); err != nil {
		return err
	}
	hold, err := take(share.At(addr), 1)
	if err != nil {
		return err
	}
	c.onClose(hold.Release)
	c.onClose(c.serve(addr))
	return nil
}

// serve makes the connection a client's: its input is charged to that client, and a ban cuts it.
func (c *conn) serve(addr netip.Addr) (forget func()) {
	c.sender.Store(new(share.At(addr)))
	return c.listener.gate.CutOnBan(addr, func() { _ = c.Conn.Close() }) // its owner then closes it properly
}

// onClose calls release when the connection closes, or now if it has.
func (c *conn) onClose(release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.done:
		release()
	default:
		c.releases = append(c.releases, release)
	}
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
			c.listener.gate.shares.CountRefusal("proxy_header")
			c.turnAway(errHeader)
			return
		}
		if header.Command.IsProxy() && header.SourceAddr != nil {
			c.remote = header.SourceAddr
			if err := c.admit(c.listener.gate.connections.Attribute); err != nil {
				c.turnAway(err)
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
	n, err := c.source.Read(p)
	if sender := c.sender.Load(); sender != nil {
		c.listener.gate.input.Pace(*sender, int64(n), c.done)
	}
	return n, err
}

// Pace implements pace.Shared.
func (c *conn) Pace(cost int, stop <-chan struct{}) {
	if sender := c.sender.Load(); sender != nil {
		c.listener.gate.messages.Pace(*sender, int64(cost), stop)
	}
}

func (c *conn) Write(p []byte) (int, error) {
	c.readHeader()
	return c.Conn.Write(p)
}

// TryWrite is the poller's, and takes nothing without one.
func (c *conn) TryWrite(p []byte) (taken bool) {
	quick, ok := c.Conn.(interface{ TryWrite([]byte) bool })
	return ok && quick.TryWrite(p)
}

func (c *conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.done:
	default:
		close(c.done)
		for _, release := range c.releases {
			release()
		}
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
