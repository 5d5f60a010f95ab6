package picture

import (
	"image"
	"math/bits"

	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// sight finds the shadows of a whole view at once, exactly as Map.Shadowed does for one pixel.
//
// In an octant, the ray to the pixel n lines away and d to the side crosses line k at d*k/n rounded
// down. So a wall at (k, b) hides just the slopes from b/k up to (b+1)/k, and it is enough to
// follow the few spans of slope that are still lit from line to line.
type sight struct {
	m             *shipmap.Map
	rows, columns wallLines
}

// wallLines is the walls as lines of bits, with a solid margin that holds any view.
type wallLines struct {
	words  []uint64
	stride int
}

const margin = radius

func newSight(m *shipmap.Map) *sight {
	s := &sight{m: m, rows: solidLines(m.Width, m.Height), columns: solidLines(m.Height, m.Width)}
	for y := range m.Height {
		for x := range m.Width {
			if !m.Walls.At(x, y) {
				s.rows.open(x, y)
				s.columns.open(y, x)
			}
		}
	}
	return s
}

func solidLines(length, count int) wallLines {
	w := wallLines{stride: (length+2*margin)/64 + 2}
	w.words = make([]uint64, w.stride*(count+2*margin))
	for i := range w.words {
		w.words[i] = ^uint64(0)
	}
	return w
}

func (w *wallLines) open(along, line int) {
	w.words[(line+margin)*w.stride+(along+margin)/64] &^= 1 << ((along + margin) % 64)
}

// window is the 64 pixels of a line that start at along.
func (w *wallLines) window(along, line int) uint64 {
	at := uint(along + margin)
	pair := w.words[(line+margin)*w.stride+int(at/64):][:2]
	return pair[0]>>(at%64) | pair[1]<<1<<(63-at%64)
}

// shade marks the pixels of the view from a point of the map that are hidden and are not walls.
func (s *sight) shade(mask *scene.Mask, from image.Point) {
	var lit, litSideways scene.Mask
	s.rows.light(&lit, from.X, from.Y)
	s.columns.light(&litSideways, from.Y, from.X)
	transpose(&litSideways)
	lit[2*radius+1] |= 1 // the viewer's own pixel
	if !s.m.Shadowed(from, image.Pt(-radius, -radius)) {
		lit[0] |= 1 // the one pixel that is 64 to the side, which no word of light holds
	}
	for i := range mask {
		mask[i] = ^(lit[i] | litSideways[i] | s.rows.window(from.X-radius+i%2*64, from.Y-radius+i/2))
	}
}

// A span is the slopes from lo up to hi, in 16.16 fixed point. Rounding a fraction with a
// denominator up to 64 down to that precision changes no comparison made here.
type span struct{ lo, hi uint32 }

func slope(side, line uint32) uint32 { return side << 16 / line }
func ceil(fixed uint32) uint32       { return (fixed + 0xffff) >> 16 }

// bitRange has the bits from first up to end.
func bitRange(first, end uint32) uint64 { return (1<<end - 1) &^ (1<<first - 1) }

// light marks what is lit in the four octants whose rays mainly cross the lines.
func (w *wallLines) light(lit *scene.Mask, along, line int) {
	// Even a forest of single pixels leaves far fewer spans than this.
	var buffers [2][radius]span
	for octant := range 4 {
		step := 1
		lines := radius - 1
		backwards := octant&1 != 0
		if octant&2 != 0 {
			step, lines = -1, radius
		}
		spans := append(buffers[0][:0], span{0, 1<<16 + 1})
		spare := buffers[1][:0]
		for k := 1; k <= lines && len(spans) > 0; k++ {
			var walls, seen uint64 // bit d is the pixel d to the side
			if backwards {
				walls = bits.Reverse64(w.window(along-63, line+step*k))
			} else {
				walls = w.window(along, line+step*k)
			}
			spans, spare = cut(spare[:0], spans, ^walls, uint32(k)), spans
			for _, s := range spans {
				seen |= bitRange(ceil(s.lo*uint32(k)), ceil(s.hi*uint32(k)))
			}
			if row := 2 * (radius + step*k); backwards {
				lit[row] = bits.Reverse64(seen >> 1)
			} else {
				lit[row+1] = seen
			}
		}
	}
}

// cut appends the parts of the spans that pass through the open pixels of line k.
func cut(dst, spans []span, open uint64, k uint32) []span {
	for _, s := range spans {
		crossed := bitRange(s.lo*k>>16, ceil(s.hi*k))
		if crossed&^open == 0 {
			dst = append(dst, s)
			continue
		}
		for gaps := crossed & open; gaps != 0; {
			first := uint32(bits.TrailingZeros64(gaps))
			end := first + uint32(bits.TrailingZeros64(^(gaps >> first)))
			if part := (span{max(s.lo, slope(first, k)), min(s.hi, slope(end, k))}); part.lo < part.hi {
				dst = append(dst, part)
			}
			gaps &^= bitRange(first, end)
		}
	}
	return dst
}

// transpose exchanges x and y, by swapping ever smaller blocks across the diagonal.
func transpose(m *scene.Mask) {
	const half = len(m) / 2
	for i := 0; i < half; i += 2 {
		m[i+1], m[half+i] = m[half+i], m[i+1]
	}
	for size, low := uint(32), uint64(0xffffffff); size > 0; size, low = size/2, low^low<<(size/2) {
		for block := uint(0); block < uint(len(m)); block += 4 * size {
			for i := block; i < block+2*size; i++ {
				a, b := &m[uint8(i)], &m[uint8(i+2*size)]
				swapped := (*a>>(size&63) ^ *b) & low
				*a ^= swapped << (size & 63)
				*b ^= swapped
			}
		}
	}
}
