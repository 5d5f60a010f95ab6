package netcode

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// A Conn is the server's end of a connection. It is safe for concurrent use, and never blocks.
type Conn struct {
	out       *outbox
	addr      netip.AddrPort
	grant     *grant
	tokenID   TokenID
	permit    Permit
	slot      uint32
	keepAlive [keepAliveBytes]byte

	confirmed atomic.Bool // the client is known to have had a keep-alive
	sent      atomic.Bool // a payload has gone out since the last sweep
	closed    atomic.Bool

	sealer sealer // guarded by out.mu

	// Guarded by Server.mu.
	opener    opener
	lastHeard time.Time
	handler   Handler
}

// Addr is the client's address.
func (c *Conn) Addr() netip.AddrPort { return c.addr }

// TokenID identifies the client's token.
func (c *Conn) TokenID() TokenID { return c.tokenID }

// UserData is what the client's token was issued with.
func (c *Conn) UserData() *UserData { return &c.grant.userData }

// Permit is what Config.Admit gave the client.
func (c *Conn) Permit() Permit { return c.permit }

// Send queues a copy of a payload of 1 to MaxPayload bytes, for the next Server.Flush.
func (c *Conn) Send(payload []byte) {
	if c.closed.Load() {
		return
	}
	if !typePayload.fits(len(payload)) {
		c.out.unsent.Add(1)
		return
	}
	if !c.confirmed.Load() {
		c.sendKeepAlive()
	}
	c.out.add(c.addr, &c.sealer, typePayload, payload)
	if !c.sent.Load() {
		c.sent.Store(true)
	}
}

// Flush is Server.Flush: it sends what every connection has queued.
func (c *Conn) Flush() { c.out.flush() }

// Close sends what is queued and disconnects the client. The Handler hears of it shortly after.
func (c *Conn) Close() {
	if !c.closed.Swap(true) {
		for range disconnectPackets {
			c.out.add(c.addr, &c.sealer, typeDisconnect, nil)
		}
		c.out.flush()
	}
}

func (c *Conn) sendKeepAlive() { c.out.add(c.addr, &c.sealer, typeKeepAlive, c.keepAlive[:]) }

// outbox gathers the packets of all connections into batches. Its lock is not held while one is sent.
type outbox struct {
	socket socket
	unsent *atomic.Uint64

	mu      sync.Mutex
	filling *batch // nil if nothing is queued; never full
	spare   []*batch
}

func (o *outbox) add(to netip.AddrPort, s *sealer, t packetType, body []byte) {
	o.mu.Lock()
	if o.filling == nil {
		if last := len(o.spare) - 1; last >= 0 {
			o.filling, o.spare = o.spare[last], o.spare[:last]
		} else {
			o.filling = newBatch(serverBatch)
		}
	}
	o.filling.seal(to, s, t, body)
	if o.filling.full() {
		o.sendFilling()
	}
	o.mu.Unlock()
}

func (o *outbox) flush() {
	o.mu.Lock()
	if o.filling != nil {
		o.sendFilling()
	}
	o.mu.Unlock()
}

// sendFilling is called with the lock held, and lets go of it meanwhile.
func (o *outbox) sendFilling() {
	b := o.filling
	o.filling = nil
	o.mu.Unlock()
	o.unsent.Add(uint64(o.socket.write(b)))
	o.mu.Lock()
	o.spare = append(o.spare, b)
}
