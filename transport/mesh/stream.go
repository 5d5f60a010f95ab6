package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"go.uber.org/zap"
)

// A packet is one NATS message: its type, a u64, the sender's id, a zero byte, and a payload.
const (
	// packetReset asks for a fresh pair of streams. Its number names the request, which is repeated
	// until it is answered.
	packetReset = iota
	packetAgreed
	// packetData is the next bytes of the stream, which is a run of messages: a kind, a u32 length and
	// a body. Its number counts the packets.
	packetData

	packetHeader  = 9
	messageHeader = 5
	// maxPacket bounds a packet, unless the server's max_payload is less.
	maxPacket = 256 << 10
	// maxBacklog is how far a stream may fall behind before its peer is given up.
	maxBacklog = 64 << 20
)

// peer is guarded by Mesh.mu, except for what only one goroutine touches.
type peer[Status any] struct {
	id     string
	status Status
	heard  time.Time

	up                   bool // the streams are open
	ourReset, theirReset uint64
	out                  []byte
	overflowed           bool

	spare []byte // the publisher's
	sent  uint64

	in       []byte // the listener's
	received uint64
}

func (m *Mesh[Status]) peer(id string) *peer[Status] {
	if m.peers[id] == nil {
		m.peers[id] = &peer[Status]{id: id, heard: time.Now(), ourReset: rand.Uint64()}
	}
	return m.peers[id]
}

// Send queues a message made of some parts, and never waits. It reports whether the peer is there.
func (m *Mesh[Status]) Send(to string, kind byte, parts ...[]byte) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.peers[to]
	if p == nil || !p.up {
		return false
	}
	p.overflowed = p.overflowed || len(p.out) > maxBacklog
	if p.overflowed {
		return false
	}
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	p.out = binary.LittleEndian.AppendUint32(append(p.out, kind), uint32(size))
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
	signal(m.wake)
	return true
}

// flush publishes all that has gathered, so that a tick's messages to one peer travel together.
func (m *Mesh[Status]) flush() {
	m.publishing.Lock()
	defer m.publishing.Unlock()
	due := make([]*peer[Status], 0, 8)
	m.mu.Lock()
	for _, p := range m.peers {
		if len(p.out) > 0 {
			p.out, p.spare = p.spare[:0], p.out
			due = append(due, p)
		}
	}
	m.mu.Unlock()
	size := min(max(int(m.conn.Load().MaxPayload()), minPayload), maxPacket) - packetHeader - len(m.config.ID) - 1
	for _, p := range due {
		for payload := range slices.Chunk(p.spare, size) {
			p.sent++
			m.publish(p.id, packetData, p.sent, payload)
		}
		if cap(p.spare) > 4*maxPacket {
			p.spare = nil
		}
	}
}

// publish needs the publishing lock.
func (m *Mesh[Status]) publish(to string, kind byte, number uint64, payload []byte) {
	m.packet = binary.LittleEndian.AppendUint64(append(m.packet[:0], kind), number)
	m.packet = append(append(append(m.packet, m.config.ID...), 0), payload...)
	m.publishTo(m.subject(to), m.packet)
}

func (m *Mesh[Status]) receive(handler Handler[Status], packet []byte) {
	from, payload, ok := bytes.Cut(packet[min(packetHeader, len(packet)):], []byte{0})
	if !ok {
		m.noteStranger(errors.New("a packet has no sender"))
		return
	}
	kind, number := packet[0], binary.LittleEndian.Uint64(packet[1:])
	if kind == packetReset {
		m.agree(handler, string(from), number)
		return
	}
	m.mu.Lock()
	p := m.peers[string(from)]
	if p != nil && kind == packetAgreed && number == p.ourReset {
		p.up = true
	}
	open := p != nil && p.up && kind == packetData
	m.mu.Unlock()
	if !open {
		return
	}
	p.received++
	if number != p.received {
		m.config.Log.Warn("NATS dropped a message", zap.String("from", p.id))
		m.loseIf(handler, func(other *peer[Status]) bool { return other == p })
		return
	}
	if len(p.in) > 0 {
		payload = append(p.in, payload...)
	}
	for len(payload) >= messageHeader {
		end := messageHeader + int(binary.LittleEndian.Uint32(payload[1:]))
		if end > len(payload) {
			break
		}
		handler.Receive(p.id, payload[0], payload[messageHeader:end])
		payload = payload[end:]
	}
	p.in = payload
}

// agree opens fresh streams to a peer that asks, and forgets any old ones.
func (m *Mesh[Status]) agree(handler Handler[Status], id string, reset uint64) {
	var old *peer[Status]
	m.loseIf(handler, func(p *peer[Status]) bool {
		if p.id == id && p.up && p.theirReset != reset {
			old = p
		}
		return p == old
	})
	m.publishing.Lock()
	defer m.publishing.Unlock()
	m.mu.Lock()
	p := m.peer(id)
	p.up, p.theirReset = true, reset
	if old != nil {
		p.status = old.status
	}
	m.mu.Unlock()
	m.publish(id, packetAgreed, reset, nil)
}
