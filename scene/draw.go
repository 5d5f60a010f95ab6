package scene

import (
	"image"
	"image/color"
	"strings"
)

// The helpers in this file replace pixels rather than blend them, and clip to the image.

// RGB is the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// Mix goes from a towards b, by a percentage.
func Mix(a, b color.NRGBA, percent int) color.NRGBA {
	mix := func(from, to uint8) uint8 { return uint8((int(from)*(100-percent) + int(to)*percent) / 100) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

// NewImage makes a transparent image.
func NewImage(width, height int) *image.NRGBA {
	return image.NewNRGBA(image.Rect(0, 0, width, height))
}

// Box is the rectangle with a corner and a size.
func Box(x, y, width, height int) image.Rectangle {
	return image.Rectangle{Min: image.Pt(x, y), Max: image.Pt(x+width, y+height)}
}

// Fill paints a rectangle.
func Fill(img *image.NRGBA, r image.Rectangle, c color.NRGBA) {
	r = r.Intersect(img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := img.Pix[img.PixOffset(r.Min.X, y):][:4*r.Dx()]
		for ; len(row) >= 4; row = row[4:] {
			row[0], row[1], row[2], row[3] = c.R, c.G, c.B, c.A
		}
	}
}

// Frame paints the outermost pixels of a rectangle.
func Frame(img *image.NRGBA, r image.Rectangle, c color.NRGBA) {
	Fill(img, Box(r.Min.X, r.Min.Y, r.Dx(), 1), c)
	Fill(img, Box(r.Min.X, r.Max.Y-1, r.Dx(), 1), c)
	Fill(img, Box(r.Min.X, r.Min.Y, 1, r.Dy()), c)
	Fill(img, Box(r.Max.X-1, r.Min.Y, 1, r.Dy()), c)
}

// Ellipse paints the ellipse that fits a rectangle.
func Ellipse(img *image.NRGBA, r image.Rectangle, c color.NRGBA) {
	w := r.Dx()
	h := r.Dy()
	for y := range h {
		for x := range w {
			// Twice the offset of the pixel's middle from the centre, to stay in whole numbers.
			dx, dy := 2*x+1-w, 2*y+1-h
			if dx*dx*h*h+dy*dy*w*w <= w*w*h*h {
				img.SetNRGBA(r.Min.X+x, r.Min.Y+y, c)
			}
		}
	}
}

// Line paints a line one pixel wide, with both ends.
func Line(img *image.NRGBA, from, to image.Point, c color.NRGBA) {
	d := to.Sub(from)
	steps := max(d.X, -d.X, d.Y, -d.Y, 1)
	for i := range steps + 1 {
		p := from.Mul(steps - i).Add(to.Mul(i)).Sub(img.Rect.Min.Mul(steps))
		p = p.Mul(2).Add(image.Pt(steps, steps)).Div(2 * steps).Add(img.Rect.Min)
		img.SetNRGBA(p.X, p.Y, c)
	}
}

// Stamp copies the pixels of src that are not transparent, with its corner at a point.
func Stamp(img *image.NRGBA, at image.Point, src *image.NRGBA) {
	for y := range src.Rect.Dy() {
		for x := range src.Rect.Dx() {
			if c := src.NRGBAAt(src.Rect.Min.X+x, src.Rect.Min.Y+y); c.A > 0 {
				img.SetNRGBA(at.X+x, at.Y+y, c)
			}
		}
	}
}

// Mirror returns a copy with left and right exchanged.
func Mirror(src *image.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(src.Rect)
	for y := src.Rect.Min.Y; y < src.Rect.Max.Y; y++ {
		for x := src.Rect.Min.X; x < src.Rect.Max.X; x++ {
			img.SetNRGBA(src.Rect.Min.X+src.Rect.Max.X-1-x, y, src.NRGBAAt(x, y))
		}
	}
	return img
}

// Outline paints the transparent pixels that have an opaque one above, below or beside them.
func Outline(img *image.NRGBA, c color.NRGBA) {
	// A mask with a clear border spares every test of bounds.
	width := img.Rect.Dx()
	height := img.Rect.Dy()
	stride := width + 2
	solid := make([]uint8, stride*(height+2))
	for y := range height {
		pixels, row := img.Pix[y*img.Stride:], solid[(y+1)*stride+1:][:width]
		for x := range row {
			row[x] = pixels[4*x+3]
		}
	}
	for y := range height {
		above := solid[y*stride+1:][:width]
		row := solid[(y+1)*stride:][:stride]
		below := solid[(y+2)*stride+1:][:width]
		for x := range width {
			if row[x]|row[x+2]|above[x]|below[x] != 0 && row[x+1] == 0 {
				img.SetNRGBA(img.Rect.Min.X+x, img.Rect.Min.Y+y, c)
			}
		}
	}
}

// Inks gives the colour of each character of a pattern. Other characters are transparent.
type Inks map[byte]color.NRGBA

// Pattern makes an image from rows of characters, which are separated by white space.
func Pattern(art string, inks Inks) *image.NRGBA {
	rows := strings.Fields(art)
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	img := NewImage(width, len(rows))
	for y, row := range rows {
		for x := range len(row) {
			img.SetNRGBA(x, y, inks[row[x]])
		}
	}
	return img
}
