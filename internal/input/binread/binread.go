// Package binread takes little-endian fields off bytes that may be cut short.
package binread

// A Reader gives zeros past the end and remembers that, so a decoder checks for it only once.
type Reader struct {
	Rest  []byte
	Short bool
}

// Take is the next n bytes, not copied, or nil if there are fewer.
func (r *Reader) Take(n uint32) []byte {
	if uint64(n) > uint64(len(r.Rest)) {
		r.Rest, r.Short = nil, true
		return nil
	}
	field := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return field
}

// U8 is the next byte. The wider ones follow from it.
func (r *Reader) U8() uint8 {
	if field := r.Take(1); field != nil {
		return field[0]
	}
	return 0
}

func (r *Reader) U16() uint16 { return uint16(r.U8()) | uint16(r.U8())<<8 }
func (r *Reader) U32() uint32 { return uint32(r.U16()) | uint32(r.U16())<<16 }
func (r *Reader) U64() uint64 { return uint64(r.U32()) | uint64(r.U32())<<32 }
func (r *Reader) I16() int    { return int(int16(r.U16())) }

// Text is a u16 length and that many bytes.
func (r *Reader) Text() []byte { return r.Take(uint32(r.U16())) }
