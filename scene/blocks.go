package scene

import (
	"image/color"
	"math/bits"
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
	shape uint8
	// A sum of colours has red, green and blue in 21 bits each, so that one addition does all three.
	sum     uint64
	samples [sampleColumns * sampleRows]sum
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
	0x01: 0x1CEA8, 0x02: 0x1CEAB, 0x40: 0x1CEA3, 0x80: 0x1CEA0, 0x03: 0x1FB82, 0x3F: 0x1FB85,
	0x14: 0x1FBE6, 0x28: 0x1FBE7,
}

var shapeRunes = func() (runes [256]rune) {
	next := rune(0x1CD00)
	for s := range runes {
		runes[s] = olderBlocks[shape(s)]
		if runes[s] == 0 {
			runes[s] = next
			next++
		}
	}
	return runes
}()

// fit is the cell that looks most like the samples.
func (b Blocks) fit(s *samples) Cell {
	var all, varied sum
	for _, sample := range s {
		all, varied = all+sample, varied|(sample^s[0])
	}
	var best shape
	switch {
	case varied == 0:
	case b == Octants:
		best = s.threshold()
	default:
		best = s.closest(shapes[b], all)
	}
	if best != 0 {
		part := s.sum(best)
		inked := bits.OnesCount8(uint8(best))
		if ink, paper := part.mean(inked), (all - part).mean(len(s)-inked); difference(ink, paper) >= flatBelow {
			return Cell{Rune: shapeRunes[best], Ink: ink, Paper: paper}
		}
	}
	return Cell{Rune: ' ', Paper: all.mean(len(s))}
}

// weights are inversely as the product of the sizes of a shape's two parts, by the size of one.
var weights = [len(samples{})]int64{0, 1680 / 7, 1680 / 12, 1680 / 15, 1680 / 16, 1680 / 15, 1680 / 12, 1680 / 7}

// closest is the shape with the least squared error, which is the one whose two parts lie farthest
// apart for their sizes.
func (s *samples) closest(candidates []shape, all sum) (best shape) {
	// Each row's parts are indexed by its two bits of a shape.
	var rows [sampleRows][4]sum
	for y := range rows {
		rows[y] = [4]sum{0, s[2*y], s[2*y+1], s[2*y] + s[2*y+1]}
	}
	var bestScore int64
	for _, c := range candidates {
		inked := bits.OnesCount8(uint8(c))
		part := (rows[0][c&3] + rows[1][c>>2&3] + rows[2][c>>4&3] + rows[3][c>>6]) * sum(len(s))
		share := all * sum(inked)
		r := part.channel(0) - share.channel(0)
		g := part.channel(1) - share.channel(1)
		b := part.channel(2) - share.channel(2)
		if score := int64(r*r+g*g+b*b) * weights[inked]; score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

// threshold splits the samples in the middle of the channel that varies most.
func (s *samples) threshold() (split shape) {
	var channel, widest, middle int
	for c := range 3 {
		low, high := 255, 0
		for _, sample := range s {
			low, high = min(low, sample.channel(c)), max(high, sample.channel(c))
		}
		if high-low >= widest {
			channel = c
			widest = high - low
			middle = (low + high) / 2
		}
	}
	for i, sample := range s {
		if sample.channel(channel) > middle {
			split |= 1 << i
		}
	}
	return split
}

func (s *samples) sum(part shape) (total sum) {
	for ; part != 0; part &= part - 1 {
		total += s[bits.TrailingZeros8(uint8(part))]
	}
	return total
}

const channelBits = 21

func sumOf(r, g, b uint8) sum { return sum(r) | sum(g)<<channelBits | sum(b)<<(2*channelBits) }

func (s sum) channel(c int) int { return int(s >> (c * channelBits) & (1<<channelBits - 1)) }

func (s sum) mean(count int) color.NRGBA {
	of := func(c int) uint8 { return uint8(uint32(s.channel(c)) / uint32(count)) }
	return color.NRGBA{R: of(0), G: of(1), B: of(2), A: 255}
}

// difference sums the gaps between two colours' channels.
func difference(a, b color.NRGBA) int {
	gap := func(x, y uint8) int { d := int(x) - int(y); return max(d, -d) }
	return gap(a.R, b.R) + gap(a.G, b.G) + gap(a.B, b.B)
}
