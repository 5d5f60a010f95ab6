package scene

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/klauspost/compress/snappy"

	"github.com/arenad/arenad/internal/input/binread"
)

// RecordType is the first byte of a Sprite v1 record from server to client. A message is a run of
// records, with little-endian numbers. Bots stop at any other type, so none can be added.
type RecordType uint8

// The records, with the fields that follow the type.
const (
	DefineSprite  RecordType = 0x01 // u16 id, u16 width, u16 height, u32 n, n of pixels, u16 m, m of label
	PlaceObject   RecordType = 0x02 // u16 id, i16 x, i16 y, i16 z, u8 layer, u16 sprite id
	DeleteObject  RecordType = 0x03 // u16 id
	DeleteObjects RecordType = 0x04 // nothing; sprites stay
	SetViewport   RecordType = 0x05 // u8 layer, u16 width, u16 height
	DefineLayer   RecordType = 0x06 // u8 layer, u8 anchor, u8 flags
)

// A Record is one instruction to a Sprite v1 client. Its type says which fields count.
type Record struct {
	Type          RecordType
	ID            uint16 // of the sprite or the object
	SpriteID      uint16
	X, Y, Z       int
	Width, Height int
	Layer         uint8
	Anchor        Anchor
	Flags         uint8
	Pixels        []byte // straight RGBA as one raw Snappy block
	Label         []byte
}

var le = binary.LittleEndian

// Append encodes the record. Coordinates are clamped to 16 bits, and a label is cut to 65535 bytes.
func (r *Record) Append(dst []byte) []byte {
	switch r.Type {
	case DefineSprite:
		dst = le.AppendUint32(appendSpriteHead(dst, r.ID, r.Width, r.Height), uint32(len(r.Pixels)))
		return appendText(append(dst, r.Pixels...), r.Label)
	case PlaceObject:
		return appendObject(dst, &Object{ID: r.ID, X: r.X, Y: r.Y, Z: r.Z, Layer: r.Layer, SpriteID: r.SpriteID})
	case DeleteObject:
		return le.AppendUint16(append(dst, byte(r.Type)), r.ID)
	case SetViewport:
		return le.AppendUint16(le.AppendUint16(append(dst, byte(r.Type), r.Layer), uint16(r.Width)), uint16(r.Height))
	case DefineLayer:
		return append(dst, byte(r.Type), r.Layer, byte(r.Anchor), r.Flags)
	default:
		return append(dst, byte(r.Type))
	}
}

func appendSpriteHead(dst []byte, id uint16, width, height int) []byte {
	return append(dst, byte(DefineSprite), byte(id), byte(id>>8), byte(width), byte(width>>8),
		byte(height), byte(height>>8))
}

func appendText(dst, text []byte) []byte {
	text = text[:min(len(text), math.MaxUint16)]
	return append(le.AppendUint16(dst, uint16(len(text))), text...)
}

func appendSprite(dst []byte, id uint16, s *Sprite) []byte {
	dst = append(appendSpriteHead(dst, id, s.width, s.height), 0, 0, 0, 0)
	start := len(dst)
	dst = s.pixels.appendSnappy(dst)
	le.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return appendText(dst, s.label)
}

func appendObject(dst []byte, o *Object) []byte {
	x := clamp16(o.X)
	y := clamp16(o.Y)
	z := clamp16(o.Z)
	return append(dst, byte(PlaceObject), byte(o.ID), byte(o.ID>>8), byte(x), byte(x>>8), byte(y), byte(y>>8),
		byte(z), byte(z>>8), o.Layer, byte(o.SpriteID), byte(o.SpriteID>>8))
}

func clamp16(v int) int { return min(max(v, math.MinInt16), math.MaxInt16) }

// ErrTruncated means that a message ends in the middle of a record.
var ErrTruncated = errors.New("the message ends inside a record")

// Records reads a message from a server. The records' bytes point into it. An error is the last
// thing yielded.
func Records(message []byte) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for in := (reader{binread.Reader{Rest: message}}); len(in.Rest) > 0; {
			record, err := in.record()
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

func (in *reader) record() (Record, error) {
	r := Record{Type: RecordType(in.U8())}
	switch r.Type {
	case DefineSprite:
		r.ID = in.U16()
		r.Width = int(in.U16())
		r.Height = int(in.U16())
		r.Pixels = in.Take(in.U32())
		r.Label = in.Text()
		if !in.Short {
			return r, r.checkPixels()
		}
	case PlaceObject:
		r.ID = in.U16()
		r.X = in.I16()
		r.Y = in.I16()
		r.Z = in.I16()
		r.Layer = in.U8()
		r.SpriteID = in.U16()
	case DeleteObject:
		r.ID = in.U16()
	case DeleteObjects:
	case SetViewport:
		r.Layer = in.U8()
		r.Width = int(in.U16())
		r.Height = int(in.U16())
	case DefineLayer:
		r.Layer = in.U8()
		r.Anchor = Anchor(in.U8())
		r.Flags = in.U8()
	default:
		return r, fmt.Errorf("unknown Sprite v1 record type 0x%02x", uint8(r.Type))
	}
	return r, in.err()
}

// checkPixels refuses, without decompressing it, a block that cannot hold the sprite. So a small
// record never stands for a large image.
func (r *Record) checkPixels() error {
	const bestRatio = 22 // 64 bytes from a copy of 3
	size, err := snappy.DecodedLen(r.Pixels)
	if err != nil || size == 0 || int64(size) != 4*int64(r.Width)*int64(r.Height) || size/bestRatio > len(r.Pixels) {
		return fmt.Errorf("the pixels of sprite %d are not a Snappy block of %d x %d RGBA", r.ID, r.Width, r.Height)
	}
	return nil
}

// reader takes records or packets off a message.
type reader struct{ binread.Reader }

func (in *reader) err() error {
	if in.Short {
		return ErrTruncated
	}
	return nil
}
