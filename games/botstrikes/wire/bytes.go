package wire

import (
	"encoding/binary"
	"math"
)

var le = binary.LittleEndian

// A Rule is the reason why a message was rejected, named as in the protocol's documentation.
type Rule string

func (r Rule) Error() string { return "the message breaks rule " + string(r) + " of protocol 15" }

// validator keeps the first rule that was broken.
type validator struct{ broken error }

func (v *validator) require(ok bool, rule error) {
	if !ok && v.broken == nil {
		v.broken = rule
	}
}

// reader hands out zeros once the data has run out, so a decoder checks for failure only once.
type reader struct {
	validator
	data []byte
}

var zeros [math.MaxUint8]byte

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.require(false, Rule("truncated"))
		r.data = nil
		return zeros[:n]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) u8() uint8      { return r.take(1)[0] }
func (r *reader) u16() uint16    { return le.Uint16(r.take(2)) }
func (r *reader) u32() uint32    { return le.Uint32(r.take(4)) }
func (r *reader) f32() float32   { return math.Float32frombits(r.u32()) }
func (r *reader) vec3() Vec3     { return Vec3{X: r.f32(), Y: r.f32(), Z: r.f32()} }
func (r *reader) i16s() [3]int16 { return [3]int16{int16(r.u16()), int16(r.u16()), int16(r.u16())} }

func (r *reader) view() (Yaw, Pitch) { return Yaw(r.u16()), Pitch(r.u16()) }

// bits reads a byte of which only the bits in named may be set.
func (r *reader) bits(named uint8) uint8 {
	b := r.u8()
	r.require(b&^named == 0, Rule("reserved-bits"))
	return b
}

// count reads the length of a list, which is never above limit.
func (r *reader) count(limit uint8) uint8 {
	n := r.u8()
	r.require(n <= limit, Rule("list-count"))
	return min(n, limit)
}

func (r *reader) begin(messageType uint8) { r.require(r.u8() == messageType, Rule("message-type")) }

func (r *reader) end() error {
	r.require(len(r.data) == 0, Rule("trailing"))
	return r.broken
}

func appendF32(dst []byte, x float32) []byte { return le.AppendUint32(dst, math.Float32bits(x)) }

func appendVec3(dst []byte, v Vec3) []byte {
	return appendF32(appendF32(appendF32(dst, v.X), v.Y), v.Z)
}

func appendI16s(dst []byte, v [3]int16) []byte {
	for _, x := range v {
		dst = le.AppendUint16(dst, uint16(x))
	}
	return dst
}

func appendView(dst []byte, yaw Yaw, pitch Pitch) []byte {
	return le.AppendUint16(le.AppendUint16(dst, uint16(yaw)), uint16(pitch))
}

// flag is a byte with bit n set if on.
func flag(on bool, n int) uint8 {
	if on {
		return 1 << n
	}
	return 0
}

func isSet(b uint8, n int) bool { return b>>n&1 != 0 }
