package scene

import (
	"image/color"
	"math/bits"
	"sync"
)

// Blocks is a set of characters to draw pictures with.
type Blocks uint8

// The sets.
const (
	Quadrants Blocks = iota // 2 x 2 to a cell, and quarter rows
	Octants                 // 2 x 4; they need Unicode 16
	Halves                  // 1 x 2; every font has them
)

// A cell is sampled in two columns and four rows. A shape has a bit for each sample that is ink,
// in reading order from bit 0.
const (
	sampleColumns = 2
	sampleRows    = 4

	// flatBelow is the difference, summed over the channels, at which a second colour is worth its bytes.
	flatBelow = 18
)

type (
	shape   uint8
	rgb     [3]int32
	samples [sampleColumns * sampleRows]rgb
)

// shapes are the ways in which a set can split a cell. A shape's inverse is the same split.
var shapes = [...][]shape{
	Quadrants: {0x0F, 0x55, 0x05, 0x0A, 0x50, 0xA0, 0xA5, 0xC0, 0xFC},
	Halves:    {0x0F},
}

// olderBlocks are the shapes that have a character outside Unicode's run of octants.
var olderBlocks = map[shape]rune{
	0x00: ' ', 0xFF: '█', 0x0F: '▀', 0xF0: '▄', 0x55: '▌', 0xAA: '▐', 0xC0: '▂', 0xFC: '▆',
	0x05: '▘', 0x0A: '▝', 0x50: '▖', 0xA0: '▗', 0xA5: '▚', 0x5A: '▞', 0x5F: '▛', 0xAF: '▜', 0xF5: '▙', 0xFA: '▟',
	0x01: 0x1CEA8, 0x02: 0x1CEAB, 0x40: 0x1CEA3, 0x80: 0x1CEA0, 0x03: 0x1FB82, 0x3F: 0x1FB85, 0x14: 0x1FBE6, 0x28: 0x1FBE7,
}

var shapeRunes = sync.OnceValue(func() *[256]rune {
	var runes [256]rune
	next := rune(0x1CD00)
	for s := range runes {
		if runes[s] = olderBlocks[shape(s)]; runes[s] == 0 {
			runes[s] = next
			next++
		}
	}
	return &runes
})

// fit is the cell that looks most like the samples.
func (b Blocks) fit(s *samples) Cell {
	all := s.sum(0xFF)
	var best shape
	if b == Octants {
		best = s.threshold()
	} else {
		best = s.closest(shapes[b], all)
	}
	inked := int32(bits.OnesCount8(uint8(best)))
	if best != 0 {
		part := s.sum(best)
		if ink, paper := part.mean(inked), all.minus(part).mean(int32(len(s))-inked); difference(ink, paper) >= flatBelow {
			return Cell{Rune: shapeRunes()[best], Ink: ink, Paper: paper}
		}
	}
	return Cell{Rune: ' ', Paper: all.mean(int32(len(s)))}
}

// closest is the shape with the least squared error, which is the one whose two parts lie farthest
// apart for their sizes.
func (s *samples) closest(candidates []shape, all rgb) (best shape) {
	var bestScore int32
	for _, candidate := range candidates {
		part, inked, total := s.sum(candidate), int32(bits.OnesCount8(uint8(candidate))), int32(len(s))
		var score int32
		for c := range part {
			gap := part[c]*total - all[c]*inked
			score += gap * gap
		}
		if score /= inked * (total - inked); score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// threshold splits the samples in the middle of the channel that varies most.
func (s *samples) threshold() (split shape) {
	var channel int
	var widest, middle int32
	for c := range s[0] {
		low, high := s[0][c], s[0][c]
		for i := range s {
			low, high = min(low, s[i][c]), max(high, s[i][c])
		}
		if high-low >= widest {
			channel, widest, middle = c, high-low, (low+high)/2
		}
	}
	for i := range s {
		if s[i][channel] > middle {
			split |= 1 << i
		}
	}
	return split
}

func (s *samples) sum(part shape) rgb {
	var r, g, b int32
	for ; part != 0; part &= part - 1 {
		sample := &s[bits.TrailingZeros8(uint8(part))]
		r, g, b = r+sample[0], g+sample[1], b+sample[2]
	}
	return rgb{r, g, b}
}

func (c rgb) minus(other rgb) rgb { return rgb{c[0] - other[0], c[1] - other[1], c[2] - other[2]} }

func (c rgb) mean(count int32) color.NRGBA {
	return color.NRGBA{R: uint8(c[0] / count), G: uint8(c[1] / count), B: uint8(c[2] / count), A: 255}
}

// difference sums the gaps between two colours' channels.
func difference(a, b color.NRGBA) int {
	gap := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return gap(a.R, b.R) + gap(a.G, b.G) + gap(a.B, b.B)
}
