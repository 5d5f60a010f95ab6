package netcode

import (
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

// A datagram has room for one byte more than is legal, so that a longer one is seen to be too long.
type datagram struct {
	peer netip.AddrPort
	size int
	data [maxDatagram + 1]byte
}

func (d *datagram) bytes() []byte { return d.data[:d.size] }

// A batch is the datagrams of one system call, where the system has such calls.
type batch struct {
	slots   []datagram
	count   int
	headers batchHeaders
}

func newBatch(size int) *batch { return &batch{slots: make([]datagram, size)} }

func (b *batch) full() bool { return b.count == len(b.slots) }

// seal adds a packet. The batch must have room.
func (b *batch) seal(peer netip.AddrPort, s *sealer, t packetType, body []byte) {
	d := &b.slots[b.count]
	d.peer, d.size = peer, len(s.seal(d.data[:0], t, body))
	b.count++
}

// A socket moves batches without blocking. One goroutine at a time reads, one waits, and any may write.
type socket interface {
	// read fills the batch with what has arrived.
	read(*batch)
	// write sends and empties the batch, and returns how many datagrams the system refused. A
	// connected socket takes the zero peer.
	write(*batch) (unsent int)
	// wait returns when there may be something to read, or after the timeout.
	wait(timeout time.Duration)
	// stopWaiting makes any wait, and all later ones, return at once. It is called once at most.
	stopWaiting()
	// room is about how many small datagrams can wait to be read.
	room() int
	// refused reports whether a connected socket's peer has said that nothing listens there.
	refused() bool
	close()
}

// plainSocket works everywhere, at the price of a goroutine and a system call for each datagram.
type plainSocket struct {
	conn       *net.UDPConn
	inbox      chan datagram // when it is full, the system's buffer fills and then drops
	arrived    chan struct{}
	closed     chan struct{}
	impatient  chan struct{}
	wasRefused atomic.Bool
}

func newPlainSocket(conn *net.UDPConn, batchSize int) (socket, error) {
	s := &plainSocket{
		conn:      conn,
		inbox:     make(chan datagram, 16*batchSize),
		arrived:   make(chan struct{}, 1),
		closed:    make(chan struct{}),
		impatient: make(chan struct{}),
	}
	go s.pump()
	return s, nil
}

func (s *plainSocket) pump() {
	var d datagram
	for {
		size, peer, err := s.conn.ReadFromUDPAddrPort(d.data[:])
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.wasRefused.Store(true)
			continue
		}
		d.size, d.peer = size, unmap(peer)
		select {
		case s.inbox <- d:
		case <-s.closed:
			return
		}
		select {
		case s.arrived <- struct{}{}:
		default:
		}
	}
}

func (s *plainSocket) read(b *batch) {
	for b.count = 0; !b.full() && len(s.inbox) > 0; b.count++ {
		b.slots[b.count] = <-s.inbox
	}
}

func (s *plainSocket) write(b *batch) (unsent int) {
	// The net package would wait for room in a full buffer, and a tick must not.
	_ = s.conn.SetWriteDeadline(time.Now().Add(10 * time.Millisecond))
	for i := range b.count {
		var err error
		if d := &b.slots[i]; d.peer.IsValid() {
			_, err = s.conn.WriteToUDPAddrPort(d.bytes(), d.peer)
		} else {
			_, err = s.conn.Write(d.bytes())
		}
		if err != nil {
			unsent++
		}
	}
	b.count = 0
	return unsent
}

func (s *plainSocket) wait(timeout time.Duration) {
	if len(s.inbox) == 0 {
		select {
		case <-s.arrived:
		case <-s.impatient:
		case <-time.After(timeout):
		}
	}
}

func (s *plainSocket) stopWaiting()  { close(s.impatient) }
func (s *plainSocket) room() int     { return cap(s.inbox) }
func (s *plainSocket) refused() bool { return s.wasRefused.Load() }

func (s *plainSocket) close() {
	close(s.closed)
	s.conn.Close()
}

func unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }
