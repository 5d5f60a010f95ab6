package ws

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gorilla/websocket"
)

// Kind is the type of a connection's outgoing messages.
type Kind byte

// The two kinds, and the control frames that go through the outbox too.
const (
	Binary Kind = websocket.BinaryMessage
	Text   Kind = websocket.TextMessage

	ping Kind = websocket.PingMessage
	pong Kind = websocket.PongMessage
)

// seal makes a frame of the bytes from start on. The library writes only the closing frame, because its
// writes may wait and a tick's must not.
//
//	0x80 + kind | size, or 126 and 2 bytes of it, or 127 and 8 | message
func (k Kind) seal(batch []byte, start int) []byte {
	const final = 0x80
	header := append(make([]byte, 0, 10), final|byte(k))
	switch size := len(batch) - start; {
	case size < 126:
		header = append(header, byte(size))
	case size <= math.MaxUint16:
		header = binary.BigEndian.AppendUint16(append(header, 126), uint16(size))
	default:
		header = binary.BigEndian.AppendUint64(append(header, 127), uint64(size))
	}
	return slices.Insert(batch, start, header...)
}
