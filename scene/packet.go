package scene

import (
	"fmt"
	"iter"

	"github.com/arenad/arenad/internal/input/binread"
)

// PacketType is the first byte of a Sprite v1 record from client to server.
type PacketType uint8

// The packets, with the fields that follow the type.
const (
	Chat          PacketType = 0x81 // u16 n, n of text
	MousePosition PacketType = 0x82 // i16 x, i16 y, and optionally u8 layer
	MouseButton   PacketType = 0x83 // u8 button, u8 down
	Buttons       PacketType = 0x84 // u8 mask
	Ready         PacketType = 0x85 // nothing
	DebugSprites  PacketType = 0x86 // u32 n, n of server records
)

// A Bitscreen v1 client sends one packet a message, which starts with one of these.
const (
	bitscreenButtons = 0x00 // u8 mask
	bitscreenChat    = 0x01 // text, to the end of the message
)

// The bits of a button mask, the same in both protocols.
const (
	ButtonUp = 1 << iota
	ButtonDown
	ButtonLeft
	ButtonRight
	ButtonSelect
	ButtonA
	ButtonB
	allButtons = 1<<iota - 1
)

// A Packet is one thing that a client said. Its type says which fields count.
type Packet struct {
	Type    PacketType
	Buttons uint8  // the held mask, without its unused top bit; or the mouse button, 1 for left
	Data    []byte // chat text, not yet sanitised; or debug records, not yet checked
	X, Y    int
	Layer   uint8
	Down    bool
}

// Append encodes the packet for Sprite v1.
func (p *Packet) Append(dst []byte) []byte {
	dst = append(dst, byte(p.Type))
	switch p.Type {
	case Chat:
		return appendText(dst, p.Data)
	case MousePosition:
		return append(le.AppendUint16(le.AppendUint16(dst, uint16(p.X)), uint16(p.Y)), p.Layer)
	case MouseButton:
		if p.Down {
			return append(dst, p.Buttons, 1)
		}
		return append(dst, p.Buttons, 0)
	case Buttons:
		return append(dst, p.Buttons)
	case DebugSprites:
		return append(le.AppendUint32(dst, uint32(len(p.Data))), p.Data...)
	default:
		return dst
	}
}

// Packets reads a message from a client of either protocol; a Bitscreen packet comes out as its
// Sprite v1 equal. The packets' bytes point into the message. An error is the last thing yielded,
// and the packets before it count.
func Packets(message []byte) iter.Seq2[Packet, error] {
	return func(yield func(Packet, error) bool) {
		if len(message) > 0 && message[0] <= bitscreenChat {
			yield(bitscreenPacket(message))
			return
		}
		for in := (reader{binread.Reader{Rest: message}}); len(in.Rest) > 0; {
			packet, err := in.packet()
			if !yield(packet, err) || err != nil {
				return
			}
		}
	}
}

func bitscreenPacket(message []byte) (Packet, error) {
	if message[0] != bitscreenButtons {
		return Packet{Type: Chat, Data: message[1:]}, nil
	}
	if len(message) != 2 {
		return Packet{}, fmt.Errorf("a Bitscreen buttons packet has 2 bytes, not %d", len(message))
	}
	return Packet{Type: Buttons, Buttons: message[1] & allButtons}, nil
}

func (in *reader) packet() (Packet, error) {
	p := Packet{Type: PacketType(in.U8())}
	switch p.Type {
	case Chat:
		p.Data = in.Text()
	case MousePosition:
		p.X, p.Y = in.I16(), in.I16()
		if len(in.Rest) > 0 && (in.Rest[0] < byte(Chat) || in.Rest[0] > byte(DebugSprites)) {
			p.Layer = in.U8()
		}
	case MouseButton:
		p.Buttons, p.Down = in.U8(), in.U8() != 0
	case Buttons:
		p.Buttons = in.U8() & allButtons
	case Ready:
	case DebugSprites:
		p.Data = in.Take(in.U32())
	default:
		return p, fmt.Errorf("unknown packet type 0x%02x", uint8(p.Type))
	}
	return p, in.err()
}
