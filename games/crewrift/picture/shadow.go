package picture

import (
	"image"
	"math/bits"
	"slices"

	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// sight finds the shadows of a whole view at once, exactly as Map.Shadowed does for one pixel.
//
// In an octant, the ray to the pixel n lines away and d to the side crosses line k at d*k/n rounded
// down. So a wall at (k, b) hides just the slopes from b/k up to (b+1)/k, and it is enough to
// follow the few spans of slope that are still lit from line to line.
type sight struct {
	rows, columns wallLines
}

// wallLines is the walls as lines of bits, with a solid margin that holds any view. It is stored in strips of
// 64 pixels, so that a view is in a few runs of memory.
type wallLines [][]uint64 // by strip, then by line

const margin = radius

func newSight(m *shipmap.Map) *sight {
	s := &sight{rows: solidLines(m.Width, m.Height), columns: solidLines(m.Height, m.Width)}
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
	w := make(wallLines, (length+2*margin)/64+2)
	for i := range w {
		w[i] = slices.Repeat([]uint64{^uint64(0)}, count+2*margin)
	}
	return w
}

func (w wallLines) open(along, line int) {
	w[(along+margin)/64][line+margin] &^= 1 << ((along + margin) % 64)
}

// view copies the walls around a point. Each of its lines is a row of the mask.
func (w wallLines) view(walls *scene.Mask, along, line int) {
	strip, shift := uint(along)/64, uint(along)%64
	left := w[strip][line:][:screenSize]
	middle := w[strip+1][line:][:screenSize]
	right := w[strip+2][line:][:screenSize]
	for i := range screenSize {
		walls[2*i] = left[i]>>shift | middle[i]<<1<<(63-shift)
		walls[2*i+1] = middle[i]>>shift | right[i]<<1<<(63-shift)
	}
}

// shade marks the pixels of the view from a point of the map that are hidden and are not walls.
func (s *sight) shade(mask *scene.Mask, from image.Point) {
	var walls, lit, litSideways scene.Mask
	s.columns.view(&walls, from.Y, from.X)
	light(&litSideways, &walls)
	transpose(&litSideways)
	s.rows.view(&walls, from.X, from.Y)
	light(&lit, &walls)
	lit[2*radius+1] |= 1      // the viewer's own pixel
	lit[0] |= lit[2] >> 1 & 1 // the corner is 64 to the side, past any word of light, and as lit as its neighbour
	for i := range mask {
		mask[i] = ^(lit[i] | litSideways[i] | walls[i])
	}
}

// A span is the slopes from lo up to hi, in 16.16 fixed point. Rounding a fraction with a
// denominator up to 64 down to that precision changes no comparison made here.
type span struct{ lo, hi uint32 }

func slope(side, line uint32) uint32 { return side << 16 / line }
func ceil(fixed uint32) uint32       { return (fixed + 0xffff) >> 16 }

// bitRange has the bits from first up to end.
func bitRange(first, end uint32) uint64 { return (1<<end - 1) &^ (1<<first - 1) }

// light marks what is lit in the four octants whose rays mainly cross the rows.
func light(lit, walls *scene.Mask) {
	// Even a forest of single pixels leaves far fewer spans than this.
	var buffers [2][radius]span
	for octant := range 4 {
		step, lines := 1, uint32(radius-1)
		backwards := octant&1 != 0
		if octant&2 != 0 {
			step, lines = -1, radius
		}
		spans := append(buffers[0][:0], span{0, 1<<16 + 1})
		spare := buffers[1][:0]
		for k := uint32(1); k <= lines && len(spans) > 0; k++ {
			row := uint8(2 * (radius + step*int(k)))
			solid := walls[row+1] // bit d is the pixel d to the side
			if backwards {
				solid = bits.Reverse64(walls[row])<<1 | solid&1
			}
			var seen uint64
			next := spare[:0]
			for _, s := range spans {
				crossed := bitRange(s.lo*k>>16, ceil(s.hi*k))
				if crossed&solid == 0 {
					next = append(next, s)
					seen |= s.pixels(k)
					continue
				}
				for gaps := crossed &^ solid; gaps != 0; {
					past := gaps + gaps&-gaps // the carry clears the first gap, and marks its end
					first, end := uint32(bits.TrailingZeros64(gaps)), uint32(bits.TrailingZeros64(past))
					gaps &= past
					if part := (span{max(s.lo, slope(first, k)), min(s.hi, slope(end, k))}); part.lo < part.hi {
						next = append(next, part)
						seen |= part.pixels(k)
					}
				}
			}
			spans, spare = next, spans
			if backwards {
				lit[row] = bits.Reverse64(seen >> 1)
			} else {
				lit[row+1] = seen
			}
		}
	}
}

// pixels has a bit for each pixel of line k that the span lights.
func (s span) pixels(k uint32) uint64 { return bitRange(ceil(s.lo*k), ceil(s.hi*k)) }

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
