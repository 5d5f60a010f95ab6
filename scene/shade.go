package scene

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math/bits"
)

// A Mask has one bit for each pixel of a Bitscreen-sized screen. Pixel (x, y) is bit x%64 of
// word 2y + x/64.
type Mask [screenPixels / 64]uint64

// runEnd is the first pixel at or after start, counting row by row, whose bit is not set as given.
func (m *Mask) runEnd(start int, set bool) int {
	var flip uint64
	if set {
		flip = ^flip
	}
	i := start >> 6
	if word := (m[i] ^ flip) >> (start & 63); word != 0 {
		return start + bits.TrailingZeros64(word)
	}
	for i++; i < len(m); i++ {
		if word := m[i] ^ flip; word != 0 {
			return i<<6 + bits.TrailingZeros64(word)
		}
	}
	return screenPixels
}

// A Shade is a screen-sized sprite of one colour, for shadows that change on every frame. It goes
// from its mask to the wire without ever becoming pixels. On Bitscreen it darkens what is below.
type Shade struct {
	Sprite
	mask  Mask
	color color.NRGBA
}

// NewShade makes a shade that covers nothing yet.
func NewShade(label string, c color.NRGBA) *Shade {
	s := &Shade{color: c}
	s.Sprite = Sprite{width: ScreenSize, height: ScreenSize, label: []byte(label), pixels: s}
	return s
}

// Redraw returns the mask for its owner to change, before the scene is next encoded.
func (s *Shade) Redraw() *Mask {
	s.version++
	return &s.mask
}

// A Snappy copy is a tag that holds a length of up to 64 bytes, and a 16-bit distance back.
const (
	pixelsPerCopy = 16
	copySize      = 3
	literalPixel  = 3 << 2 // the tag of four literal bytes
)

func appendCopy(dst []byte, pixels, back int) []byte {
	return append(dst, byte((4*pixels-1)<<2|2), byte(4*back), byte(4*back>>8))
}

// repeats is enough full-length copies of the previous pixel to fill a screen.
var repeats = bytes.Repeat(appendCopy(nil, pixelsPerCopy, 1), screenPixels/pixelsPerCopy)

// appendSnappy starts each run by copying from the longest earlier run of its kind, and goes on by
// repeating the previous pixel.
func (s *Shade) appendSnappy(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, 4*screenPixels)
	colors := [2]color.NRGBA{{}, s.color}
	var longest [2]struct{ start, length int }
	for start, kind := 0, s.mask[0]&1; start < screenPixels; kind ^= 1 {
		length := s.mask.runEnd(start, kind == 1) - start
		earlier := &longest[kind&1]
		done := min(length, earlier.length, pixelsPerCopy)
		if done > 0 {
			dst = appendCopy(dst, done, start-earlier.start)
		} else {
			c := colors[kind&1]
			dst = append(dst, literalPixel, c.R, c.G, c.B, c.A)
			done = 1
		}
		left := uint(length - done)
		if left >= pixelsPerCopy {
			dst = append(dst, repeats[:left/pixelsPerCopy*copySize]...)
		}
		if left%pixelsPerCopy > 0 {
			dst = appendCopy(dst, int(left%pixelsPerCopy), 1)
		}
		if length > earlier.length {
			earlier.start, earlier.length = start, length
		}
		start += length
	}
	return dst
}

func (s *Shade) image() *image.NRGBA {
	img := NewImage(ScreenSize, ScreenSize)
	for i := range screenPixels {
		if s.mask[i/64]>>(i%64)&1 != 0 {
			img.SetNRGBA(i%ScreenSize, i/ScreenSize, s.color)
		}
	}
	return img
}

func (s *Shade) drawIndexed(dst *indexedScreen, at image.Point, clip image.Rectangle) {
	for y := clip.Min.Y; y < clip.Max.Y; y++ {
		origin := (y-at.Y)*ScreenSize - at.X // adding a screen x gives a pixel of the mask
		for x := clip.Min.X; x < clip.Max.X; {
			x = s.mask.runEnd(origin+x, false) - origin
			if x >= clip.Max.X {
				break
			}
			end := min(s.mask.runEnd(origin+x, true)-origin, clip.Max.X)
			run := dst[y][x:end]
			for i, index := range run {
				run[i] = darkened[index&15]
			}
			x = end
		}
	}
}
