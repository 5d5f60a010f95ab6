package scene

import (
	"image"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

// A Sprite is a labelled picture. One made by NewSprite never changes and may be shared between
// goroutines; one inside a Canvas or a Shade belongs to that value's owner.
type Sprite struct {
	width, height int
	label         []byte
	version       uint64 // rises with each change, so that encoders know when to send it again
	pixels        source
}

// source gives a sprite's pixels in the form that each encoder wants.
type source interface {
	// appendSnappy appends the straight RGBA pixels as one raw Snappy block.
	appendSnappy(dst []byte) []byte
	image() *image.NRGBA
	// drawIndexed paints the part clip of the screen, with the sprite's corner at the given point.
	drawIndexed(dst *indexedScreen, at image.Point, clip image.Rectangle)
}

// Bounds is the sprite's rectangle, with its corner at the origin.
func (s *Sprite) Bounds() image.Rectangle { return image.Rect(0, 0, s.width, s.height) }

// Label is the text that Sprite v1 bots recognise the sprite by.
func (s *Sprite) Label() string { return string(s.label) }

// Image is the sprite's pixels, which the caller must not change.
func (s *Sprite) Image() *image.NRGBA { return s.pixels.image() }

// NewSprite makes a sprite of an image, which must not change afterwards. It is compressed, and
// reduced to the palette, at most once and only if an encoder asks.
func NewSprite(label string, img *image.NRGBA) *Sprite {
	return NewSpriteWithFallback(label, img, img)
}

// NewSpriteWithFallback is NewSprite for a picture whose nearest palette colours would mislead:
// Bitscreen frames show fallback, which has the same size, in its place.
func NewSpriteWithFallback(label string, img, fallback *image.NRGBA) *Sprite {
	img = packed(img)
	return &Sprite{
		width: img.Rect.Dx(), height: img.Rect.Dy(), label: []byte(label),
		pixels: &fixed{
			rgba:       func() *image.NRGBA { return img },
			compressed: sync.OnceValue(func() []byte { return slices.Clone(snappy.Encode(nil, img.Pix)) }),
			indexed:    sync.OnceValue(func() *indexedImage { return new(indexedImage).reduce(packed(fallback)) }),
		},
	}
}

// packed returns img with its corner at the origin and no gaps between its rows.
func packed(img *image.NRGBA) *image.NRGBA {
	size := img.Rect.Size()
	if img.Rect.Min == (image.Point{}) && len(img.Pix) == 4*size.X*size.Y {
		return img
	}
	out := NewImage(size.X, size.Y)
	Stamp(out, image.Point{}, img)
	return out
}

// fixed holds pixels that never change. Each form is made on first use.
type fixed struct {
	rgba       func() *image.NRGBA
	compressed func() []byte
	indexed    func() *indexedImage
}

func (f *fixed) appendSnappy(dst []byte) []byte { return append(dst, f.compressed()...) }
func (f *fixed) image() *image.NRGBA            { return f.rgba() }
func (f *fixed) drawIndexed(dst *indexedScreen, at image.Point, clip image.Rectangle) {
	f.indexed().draw(dst, at, clip)
}

// A Canvas is a sprite that its owner redraws or relabels. The zero value is ready for Redraw. It
// keeps its buffers, and must not be copied after first use.
type Canvas struct {
	Sprite
	rgba       image.NRGBA
	compressed []byte // empty when out of date
	indexed    indexedImage
	reduced    bool // indexed is up to date
}

// Redraw resizes the canvas, to at least one pixel each way, and returns it blank. Draw on the
// result before the scene is next encoded.
func (c *Canvas) Redraw(width, height int) *image.NRGBA {
	c.width = max(width, 1)
	c.height = max(height, 1)
	c.pixels = c
	c.version++
	c.compressed, c.reduced = c.compressed[:0], false
	c.rgba = image.NRGBA{Pix: resized(c.rgba.Pix, 4*c.width*c.height), Stride: 4 * c.width, Rect: c.Bounds()}
	clear(c.rgba.Pix)
	return &c.rgba
}

// SetLabel copies label, and reports whether it differs from the last one.
func (c *Canvas) SetLabel(label []byte) bool {
	if string(c.label) == string(label) {
		return false
	}
	c.label = append(c.label[:0], label...)
	c.version++
	return true
}

func (c *Canvas) appendSnappy(dst []byte) []byte {
	if len(c.compressed) == 0 {
		c.compressed = s2.EncodeSnappy(resized(c.compressed, s2.MaxEncodedLen(len(c.rgba.Pix))), c.rgba.Pix)
	}
	return append(dst, c.compressed...)
}

func (c *Canvas) image() *image.NRGBA { return &c.rgba }

func (c *Canvas) drawIndexed(dst *indexedScreen, at image.Point, clip image.Rectangle) {
	if !c.reduced {
		c.indexed.reduce(&c.rgba)
		c.reduced = true
	}
	c.indexed.draw(dst, at, clip)
}

// resized returns a slice of length n, in the storage of s if that is large enough.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
