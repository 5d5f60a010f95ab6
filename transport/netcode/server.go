package netcode

import (
	"cmp"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
)

const (
	serverBatch     = 64
	socketBuffer    = 4 << 20 // bytes asked for; the system may give less
	maxDrainBatches = 16      // bounds what a flood can cost one tick
	busyPause       = 2 * time.Millisecond
	idleSweepEvery  = time.Second // with nobody connected
)

// Config describes a server.
type Config struct {
	ProtocolID uint64
	// Listen is the one address bound. "::" takes IPv4 too, and port 0 picks a free one.
	Listen netip.AddrPort
	// Public is where clients reach the server; the default is Listen. Port 0 is the bound one.
	Public     []netip.AddrPort
	MaxClients int           // default 4096
	Timeout    time.Duration // of silence, in whole seconds; default 5 s
	// Admit, if set, is asked before a handshake, and denies the client with nil. It must not block.
	Admit func(from netip.AddrPort, data *UserData) Permit
	// Accept is told of each new connection. Like a Handler, it must not block.
	Accept func(*Conn) Handler
}

// A Permit lets one client in. It is released when that client's handshake or connection ends.
type Permit interface{ Release() }

type freePermit struct{}

func (freePermit) Release() {}

// A Handler takes the events of one connection. The server makes one call at a time, from its own
// goroutine or from a caller of Poll, so a call must not block.
type Handler interface {
	// Receive must not keep the payload.
	Receive(payload []byte)
	// Closed is the last call. The reason is ErrDisconnected, ErrTimedOut or net.ErrClosed.
	Closed(reason error)
}

// A Server accepts the tokens that it has issued itself. Its keys are new at each start, so that a
// restart, which forgets the spent tokens, cannot make it use a key and nonce twice.
type Server struct {
	config   Config
	addr     netip.AddrPort
	tokenKey cipher.AEAD
	socket   socket
	out      outbox
	drops    [numDrops]atomic.Uint64
	clientID atomic.Uint64 // the last one issued
	history  history

	polled    atomic.Bool   // Poll was called since the goroutine last looked
	busy      chan struct{} // Poll found more than the buffer can be trusted to hold
	stop      chan struct{}
	stopped   chan struct{}
	closeOnce sync.Once

	// mu is held while datagrams are read and handled, and guards the rest.
	mu         sync.Mutex
	in         *batch
	now        time.Time
	conns      map[netip.AddrPort]*Conn
	clients    map[uint64]bool // ids of conns
	freeSlots  []uint32
	handshakes map[netip.AddrPort]*handshake
	challenger challenger
	// greetings numbers denials and challenges. They share a key with the later connection, whose
	// sequence starts at 0, so these take the top half.
	greetings uint64
}

// Listen starts a server.
func Listen(config Config) (*Server, error) {
	config.MaxClients, config.Timeout = cmp.Or(config.MaxClients, 4096), cmp.Or(config.Timeout, 5*time.Second)
	network := "udp"
	config.Listen = unmap(config.Listen)
	if config.Listen.Addr().Is4() {
		network = "udp4"
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(config.Listen))
	if err != nil {
		return nil, err
	}
	addr := unmap(conn.LocalAddr().(*net.UDPAddr).AddrPort())
	if config.Public, err = publicAddresses(config.Public, addr); err != nil {
		conn.Close()
		return nil, err
	}
	_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)
	socket, err := newSocket(conn, serverBatch)
	if err != nil {
		return nil, err
	}
	s := newServer(config, socket)
	s.addr = addr
	go s.run()
	return s, nil
}

func newServer(config Config, socket socket) *Server {
	s := &Server{
		config: config, socket: socket, in: newBatch(serverBatch),
		tokenKey:   must(chacha20poly1305.NewX(randomKey()[:])),
		challenger: challenger{box: newBox(randomKey(), 0)},
		greetings:  1 << 63,
		history:    history{uses: map[TokenID]*tokenUse{}},
		conns:      map[netip.AddrPort]*Conn{},
		clients:    map[uint64]bool{},
		handshakes: map[netip.AddrPort]*handshake{},
		busy:       make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	s.out.socket, s.out.unsent = socket, &s.drops[DropUnsent]
	return s
}

func randomKey() *[keyBytes]byte {
	var key [keyBytes]byte
	rand.Read(key[:])
	return &key
}

func publicAddresses(wanted []netip.AddrPort, bound netip.AddrPort) (public []netip.AddrPort, err error) {
	if len(wanted) == 0 {
		wanted = []netip.AddrPort{bound}
	}
	for _, addr := range wanted[:min(len(wanted), MaxServers)] {
		if addr.Addr().IsUnspecified() {
			return nil, fmt.Errorf("clients cannot connect to %s: a public address is needed", addr.Addr())
		}
		public = append(public, netip.AddrPortFrom(addr.Addr().Unmap().WithZone(""), cmp.Or(addr.Port(), bound.Port())))
	}
	return public, nil
}

// Addr is the bound address.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// Issue makes a token with which one client can connect within the lifetime.
func (s *Server) Issue(userData *UserData, lifetime time.Duration) *Token {
	now := time.Now()
	t := &Token{
		ProtocolID: s.config.ProtocolID,
		Created:    time.Unix(now.Unix(), 0),
		Expires:    time.Unix(now.Add(lifetime).Unix()+1, 0), // rounded up
		Route: Route{
			Timeout: s.config.Timeout, Servers: s.config.Public, clientKey: *randomKey(), serverKey: *randomKey(),
		},
	}
	rand.Read(t.nonce[:])
	t.seal(s.tokenKey, s.clientID.Add(1), userData)
	return t
}

// Dropped counts the datagrams that were ignored or not sent for a reason.
func (s *Server) Dropped(reason Drop) uint64 { return s.drops[reason].Load() }

// Poll handles the datagrams that have arrived, without blocking. It is optional. While a game
// calls it before each tick, the server stops waking up for every datagram, which is far cheaper.
func (s *Server) Poll() {
	s.polled.Store(true)
	if s.mu.TryLock() {
		defer s.mu.Unlock()
		// After a drain this long, waiting for the next tick could overflow the system's buffer.
		if s.drain() >= min(s.socket.room()/2, maxDrainBatches*serverBatch) {
			select {
			case s.busy <- struct{}{}:
			default:
			}
		}
	}
}

// Flush sends what Conn.Send has queued, without blocking.
func (s *Server) Flush() { s.out.flush() }

// Done is closed when Close is called.
func (s *Server) Done() <-chan struct{} { return s.stop }

// Close disconnects every client and releases the port.
func (s *Server) Close() {
	s.closeOnce.Do(func() {
		close(s.stop)
		s.socket.stopWaiting()
		<-s.stopped
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, c := range s.conns {
			c.Close()
			s.remove(c, net.ErrClosed)
		}
		s.socket.close()
	})
}

func (s *Server) run() {
	defer close(s.stopped)
	pause := time.NewTimer(0)
	atOnce := make(chan time.Time)
	close(atOnce)
	var nextSweep, busyUntil time.Time
	for idle := false; ; {
		wait := time.Until(nextSweep)
		if time.Now().Before(busyUntil) {
			wait = busyPause
		}
		var paused <-chan time.Time = atOnce
		switch {
		case s.polled.Swap(false):
			pause.Reset(wait)
			paused = pause.C
		case idle:
			s.socket.wait(idleSweepEvery)
		default:
			s.socket.wait(wait)
		}
		select {
		case <-s.stop:
			return
		case <-s.busy:
			busyUntil = time.Now().Add(time.Second)
		case <-paused:
		}
		s.mu.Lock()
		s.drain() // first, so that a stall here is not taken for the clients' silence
		if !s.now.Before(nextSweep) {
			nextSweep = s.now.Add(resendEvery)
			s.sweep()
		}
		idle = len(s.conns) == 0
		s.mu.Unlock()
	}
}

// drain reads and handles datagrams, and returns how many.
func (s *Server) drain() (count int) {
	s.now = time.Now()
	for range maxDrainBatches {
		s.socket.read(s.in)
		for i := range s.in.count {
			if reason := s.handle(s.in.slots[i].peer, s.in.slots[i].bytes()); reason != accepted {
				s.drops[reason].Add(1)
			}
		}
		count += s.in.count
		if !s.in.full() {
			break
		}
	}
	return count
}

func (s *Server) handle(from netip.AddrPort, packet []byte) Drop {
	if len(packet) > 0 && packetType(packet[0]) == typeRequest {
		return s.handleRequest(from, packet)
	}
	c := s.conns[from]
	if c == nil {
		return s.handleResponse(from, packet)
	}
	t, body, reason := c.opener.open(packet)
	switch {
	case reason != accepted:
		return reason
	case t == typeResponse:
		return DropConnected
	case t == typeDisconnect:
		s.remove(c, ErrDisconnected)
		return accepted
	}
	c.lastHeard = s.now
	if !c.confirmed.Load() {
		c.confirmed.Store(true)
	}
	if t == typePayload && !c.closed.Load() {
		c.handler.Receive(body)
	}
	return accepted
}

// sweep sends keep-alives and forgets what has timed out.
func (s *Server) sweep() {
	for _, c := range s.conns {
		switch {
		case c.closed.Load():
			s.remove(c, net.ErrClosed)
		case c.grant.timedOut(c.lastHeard, s.now):
			s.remove(c, ErrTimedOut)
		case !c.sent.Swap(false):
			c.sendKeepAlive()
		}
	}
	for from, h := range s.handshakes {
		if h.grant.timedOut(h.began, s.now) {
			h.permit.Release()
			delete(s.handshakes, from)
		}
	}
	s.history.prune(s.now)
	s.Flush()
}

func (s *Server) remove(c *Conn, reason error) {
	c.closed.Store(true)
	delete(s.conns, c.addr)
	delete(s.clients, c.grant.clientID)
	s.freeSlots = append(s.freeSlots, c.slot)
	c.permit.Release()
	c.handler.Closed(reason)
}

// Why a connection ended, or never began.
var (
	ErrDisconnected = errors.New("the other side closed the connection")
	ErrTimedOut     = errors.New("the other side stopped answering")
	ErrExpired      = errors.New("the connect token has expired")
	ErrDenied       = errors.New("the server is full")
	ErrNoServer     = errors.New("no server is listening")
	ErrNoAnswer     = errors.New("the server did not answer")
)
