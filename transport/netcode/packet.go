// Package netcode is the netcode 1.02 protocol: encrypted, connection-oriented UDP for clients that
// hold a connect token. Payloads may be lost or reordered, but never arrive twice or altered.
//
//	request    0 | version | protocol id | expiry | nonce | sealed private token
//	others     sequence width << 4 | type, sequence (1 to 8 bytes), sealed body, tag
package netcode

import (
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
)

// MaxPayload is the size of the largest message.
const MaxPayload = 1200

const (
	version        = "NETCODE 1.02\x00"
	tagBytes       = chacha20poly1305.Overhead
	maxDatagram    = 1 + 8 + MaxPayload + tagBytes
	challengeBytes = 8 + 300 // a counter and the sealed challenge token
	keepAliveBytes = 8

	resendEvery       = 100 * time.Millisecond // handshake packets and keep-alives
	disconnectPackets = 10
)

var le = binary.LittleEndian

type packetType uint8

const (
	typeRequest packetType = iota
	typeDenied
	typeChallenge
	typeResponse
	typeKeepAlive
	typePayload
	typeDisconnect
)

// typeSet has a bit for each type that a reader takes.
type typeSet uint16

const (
	whileConnected typeSet = 1<<typeKeepAlive | 1<<typePayload | 1<<typeDisconnect
	fromClient             = whileConnected | 1<<typeResponse
	fromServer             = whileConnected | 1<<typeDenied | 1<<typeChallenge
)

func (s typeSet) has(t packetType) bool { return s>>t&1 != 0 }

func (t packetType) fits(size int) bool {
	switch t {
	case typeChallenge, typeResponse:
		return size == challengeBytes
	case typeKeepAlive:
		return size == keepAliveBytes
	case typePayload:
		return size >= 1 && size <= MaxPayload
	default:
		return size == 0
	}
}

// box is a key with its nonce and associated data, which would escape to the heap as locals.
type box struct {
	aead       cipher.AEAD
	nonce      [chacha20poly1305.NonceSize]byte
	associated [len(version) + 8 + 1]byte
}

func newBox(key *[keyBytes]byte, protocolID uint64) box {
	b := box{aead: must(chacha20poly1305.New(key[:]))}
	le.AppendUint64(append(b.associated[:0], version...), protocolID)
	return b
}

// must is for constructors that fail only on a key of the wrong size.
func must(aead cipher.AEAD, err error) cipher.AEAD {
	if err != nil {
		panic(err)
	}
	return aead
}

func (b *box) prepare(prefix byte, sequence uint64) {
	le.PutUint64(b.nonce[4:], sequence)
	b.associated[len(b.associated)-1] = prefix
}

// sealer writes the packets of one direction.
type sealer struct {
	box
	sequence uint64 // of the next packet
}

func (s *sealer) seal(dst []byte, t packetType, body []byte) []byte {
	width := max(1, (bits.Len64(s.sequence)+7)/8)
	prefix := byte(width<<4) | byte(t)
	s.prepare(prefix, s.sequence)
	s.sequence++
	dst = append(append(dst, prefix), s.nonce[4:4+width]...)
	return s.aead.Seal(dst, s.nonce[:], body, s.associated[:])
}

// opener reads the packets of one direction.
type opener struct {
	box
	takes  typeSet
	window replayWindow
}

// open checks a packet in the standard's order and decrypts it in place.
func (o *opener) open(packet []byte) (packetType, []byte, Drop) {
	if len(packet) < 2+tagBytes || len(packet) > maxDatagram {
		return 0, nil, DropMalformed
	}
	t := packetType(packet[0] & 15)
	width := int(packet[0] >> 4)
	if !o.takes.has(t) || width < 1 || width > 8 || len(packet) < 1+width+tagBytes {
		return 0, nil, DropMalformed
	}
	var sequenceBytes [8]byte
	copy(sequenceBytes[:], packet[1:1+width])
	sequence := le.Uint64(sequenceBytes[:])
	if whileConnected.has(t) && o.window.seen(sequence) {
		return 0, nil, DropReplayed
	}
	o.prepare(packet[0], sequence)
	sealed := packet[1+width:]
	body, err := o.aead.Open(sealed[:0], o.nonce[:], sealed, o.associated[:])
	if err != nil {
		return 0, nil, DropForged
	}
	// Marking any earlier would let one forged high sequence lock the sender out.
	if whileConnected.has(t) {
		o.window.mark(sequence)
	}
	if !t.fits(len(body)) {
		return 0, nil, DropMalformed
	}
	return t, body, accepted
}

const windowSize = 256

// replayWindow remembers which of the newest windowSize sequences have arrived.
type replayWindow struct {
	newest  uint64
	arrived [windowSize / 64]uint64 // a ring of bits
}

func (w *replayWindow) bit(sequence uint64) (word *uint64, mask uint64) {
	return &w.arrived[sequence%windowSize/64], 1 << (sequence % 64)
}

func (w *replayWindow) seen(sequence uint64) bool {
	word, mask := w.bit(sequence)
	return sequence <= w.newest && (w.newest-sequence >= windowSize || *word&mask != 0)
}

func (w *replayWindow) mark(sequence uint64) {
	if sequence > w.newest {
		for back := range min(sequence-w.newest, windowSize) {
			word, mask := w.bit(sequence - back)
			*word &^= mask
		}
		w.newest = sequence
	}
	word, mask := w.bit(sequence)
	*word |= mask
}

// challenger seals the tokens with which a client proves that it receives at its address.
type challenger struct {
	box
	counter uint64
}

func (c *challenger) issue(g *grant) []byte {
	plain := append(le.AppendUint64(nil, g.clientID), g.userData[:]...)
	body := le.AppendUint64(nil, c.counter)
	c.prepare(0, c.counter)
	c.counter++
	return c.aead.Seal(body, c.nonce[:], pad(plain, challengeBytes-len(body)-tagBytes), nil)
}

// answers reports whether a response's body is a challenge that was issued for the grant.
func (c *challenger) answers(body []byte, g *grant) bool {
	c.prepare(0, le.Uint64(body))
	plain, err := c.aead.Open(body[8:8], c.nonce[:], body[8:], nil)
	return err == nil && le.Uint64(plain) == g.clientID && UserData(plain[8:]) == g.userData
}
