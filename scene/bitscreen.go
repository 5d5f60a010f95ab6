package scene

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
)

// A Bitscreen v1 frame is a square of palette indices, two to a byte, the left one in the low half.
const (
	ScreenSize     = 128
	BitscreenBytes = screenPixels / 2
	screenPixels   = ScreenSize * ScreenSize
)

// Palette holds the colours of Bitscreen v1, by index.
var Palette = [16]color.NRGBA{
	RGB(0x000000), RGB(0xc2c3c7), RGB(0xfff1e8), RGB(0xff004d),
	RGB(0xff77a8), RGB(0x5f574f), RGB(0xab5236), RGB(0xffa300),
	RGB(0xffec27), RGB(0x7e2553), RGB(0x008751), RGB(0x00e436),
	RGB(0x1d2b53), RGB(0x83769c), RGB(0x29adff), RGB(0xffccaa),
}

// darkened is what each index becomes in shadow.
var darkened = [16]uint8{0, 12, 9, 5, 5, 0, 5, 5, 5, 12, 9, 9, 0, 12, 12, 9}

const (
	emptyIndex   = 12 // where no object is
	transparent  = 0xff
	visibleAlpha = 20 // the least alpha that shows
)

// Nearest is the index of the palette's closest colour to c, the lowest on a tie.
func Nearest(c color.NRGBA) uint8 {
	best, least := 0, 1<<30
	for i, p := range Palette {
		r := int(c.R) - int(p.R)
		g := int(c.G) - int(p.G)
		b := int(c.B) - int(p.B)
		if distance := r*r + g*g + b*b; distance < least {
			best, least = i, distance
		}
	}
	return uint8(best)
}

type indexedScreen [ScreenSize][ScreenSize]uint8

// indexedImage is a picture reduced to the palette.
type indexedImage struct {
	pix    []uint8 // an index or transparent
	width  int
	opaque bool
}

func (m *indexedImage) reduce(img *image.NRGBA) *indexedImage {
	m.pix = resized(m.pix, len(img.Pix)/4)
	m.width = img.Rect.Dx()
	m.opaque = true
	// Pixel art repeats its colours, so most pixels need no search.
	last, index := color.NRGBA{}, uint8(0)
	for i := range m.pix {
		p := img.Pix[4*i : 4*i+4]
		c := color.NRGBA{R: p[0], G: p[1], B: p[2], A: p[3]}
		if c.A < visibleAlpha {
			m.pix[i], m.opaque = transparent, false
			continue
		}
		if c != last {
			last, index = c, Nearest(c)
		}
		m.pix[i] = index
	}
	return m
}

func (m *indexedImage) draw(dst *indexedScreen, at image.Point, clip image.Rectangle) {
	for y := clip.Min.Y; y < clip.Max.Y; y++ {
		to := dst[y][clip.Min.X:clip.Max.X]
		from := m.pix[(y-at.Y)*m.width+clip.Min.X-at.X:][:len(to)]
		if m.opaque {
			copy(to, from)
			continue
		}
		for x, index := range from {
			if index != transparent {
				to[x] = index
			}
		}
	}
}

// A BitscreenEncoder makes Bitscreen v1 frames. The zero value is ready.
type BitscreenEncoder struct {
	screen indexedScreen
	frame  [BitscreenBytes]byte
}

// Encode returns the top-left 128 x 128 of the scene, valid until the next call.
func (e *BitscreenEncoder) Encode(s *Scene) []byte {
	for x := range e.screen[0] {
		e.screen[0][x] = emptyIndex
	}
	for y := range e.screen {
		e.screen[y] = e.screen[0]
	}
	s.paint(image.Rect(0, 0, ScreenSize, ScreenSize), func(sprite *Sprite, at image.Point, clip image.Rectangle) {
		sprite.pixels.drawIndexed(&e.screen, at, clip)
	})
	for y := range e.screen {
		row := &e.screen[y]
		out := (*[ScreenSize / 2]byte)(e.frame[y*ScreenSize/2:])
		for x := 0; x <= ScreenSize-8; x += 8 {
			// Close the gaps between eight indices, each in a byte of its own.
			v := binary.LittleEndian.Uint64(row[x:])
			v = (v | v>>4) & 0x00ff00ff00ff00ff
			v = (v | v>>8) & 0x0000ffff0000ffff
			binary.LittleEndian.PutUint32(out[x/2:], uint32(v|v>>16))
		}
	}
	return e.frame[:]
}

// DecodeBitscreen turns a frame into an image whose indices are those of Palette.
func DecodeBitscreen(frame []byte) (*image.Paletted, error) {
	if len(frame) != BitscreenBytes {
		return nil, fmt.Errorf("a Bitscreen frame has %d bytes, not %d", BitscreenBytes, len(frame))
	}
	colors := make(color.Palette, len(Palette))
	for i, c := range Palette {
		colors[i] = c
	}
	img := image.NewPaletted(image.Rect(0, 0, ScreenSize, ScreenSize), colors)
	for i, pair := range frame {
		img.Pix[2*i], img.Pix[2*i+1] = pair&15, pair>>4
	}
	return img, nil
}
