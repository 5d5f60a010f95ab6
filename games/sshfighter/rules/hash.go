package rules

import (
	"math"
	"math/bits"
)

// Hash covers everything that decides later ticks.
func (f *Fight) Hash() uint64 {
	h := hasher(0).ints(f.Frame, f.lastProjectileID).ints(f.Round, f.MaxRounds).
		bytes(int(f.Phase), f.PhaseTimer, f.Clock, f.HitStop, f.Cursors[0], f.Cursors[1], bit(f.Endless), 0)
	for side := range f.Fighters {
		p, in := &f.Fighters[side], f.Pending[side]
		flags := bit(p.Connected) | bit(p.Low)<<1 | bit(p.Crouching)<<2 | bit(p.Blocking)<<3 | bit(p.Facing > 0)<<4
		h = h.floats(p.X, p.Y).floats(p.VX, p.VY).
			bytes(p.HP, p.Wins, int(p.Move), p.MoveFrame, flags, int(in.MoveX)+1, int(in.Buttons), int(in.Motion)).
			bytes(p.Stun, p.Thrown, p.Intangible, p.Armor, p.Victory, int(p.Pose), 0, 0)
	}
	for i := range f.Projectiles {
		p := &f.Projectiles[i]
		h = h.floats(p.X, p.Y).floats(p.VX, p.VY).floats(p.Heading, p.OriginX).ints(p.ID, p.Age).
			bytes(p.Owner, int(p.Style), int(p.Source), bit(p.Returning), bit(p.Spent), p.TTL,
				p.Reload&0xff, p.Parent&0xff)
	}
	return uint64(h)
}

// hasher mixes a word at a time, several times faster than the byte-wise hashes of the standard
// library. Each step is a bijection, so a change in one word always changes the result.
type hasher uint64

func (h hasher) word(w uint64) hasher {
	return hasher(bits.RotateLeft64((uint64(h)^w)*0x9e3779b97f4a7c15, 29))
}

func (h hasher) floats(a, b float64) hasher {
	return h.word(math.Float64bits(a)).word(math.Float64bits(b))
}

func (h hasher) ints(a, b int) hasher { return h.word(uint64(a)<<32 | uint64(b)) }

// bytes takes values from 0 to 255.
func (h hasher) bytes(a, b, c, d, e, f, g, i int) hasher {
	return h.ints(a<<24|b<<16|c<<8|d, e<<24|f<<16|g<<8|i)
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}
