package terminal

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/scene"
)

// capHeight is the height of the scene font's capitals, in pixels.
const capHeight = 5

// gradient is the colours of lettering, from its top to its bottom.
type gradient [2]color.NRGBA

var (
	fire  = gradient{scene.RGB(0xffff87), scene.RGB(0xff5f00)}
	ice   = gradient{whiteColor, blueColor}
	blood = gradient{scene.RGB(0xffafaf), scene.RGB(0xd70000)}
)

// letteringRows is the rows that lettering takes, with its outline.
func letteringRows(scale int) int { return (capHeight*scale + 3) / 2 }

// lettering writes large outlined capitals, each pixel scale half cells square. It returns the
// column after them.
func (c *canvas) lettering(x, halfRow, scale int, colors gradient, text string) int {
	width := scene.TextWidth(text)
	mask := scene.NewImage(width, scene.LineHeight)
	scene.DrawText(mask, 0, 0, text, whiteColor)
	each := func(margin int, ink func(y int) color.NRGBA) {
		for i := 3; i < len(mask.Pix); i += 4 {
			if mask.Pix[i] == 0 {
				continue
			}
			pixel := scene.Box(i/4%width*scale, i/4/width*scale, scale, scale).Inset(-margin)
			for y := pixel.Min.Y; y < pixel.Max.Y; y++ {
				for dx := pixel.Min.X; dx < pixel.Max.X; dx++ {
					c.Plot(x+dx, halfRow+y, ink(y))
				}
			}
		}
	}
	each(1, func(int) color.NRGBA { return nightColor })
	each(0, func(y int) color.NRGBA { return scene.Mix(colors[0], colors[1], min(100, 100*y/(capHeight*scale-1))) })
	return x + width*scale
}

// banner centres lettering under the top of a rectangle, as large as fits up to some scale.
func (c *canvas) banner(in image.Rectangle, scale int, colors gradient, text string) {
	width := max(1, scene.TextWidth(text))
	scale = max(1, min(scale, (in.Dx()-2)/width))
	c.lettering(in.Min.X+(in.Dx()-width*scale)/2, 2*in.Min.Y+1, scale, colors, text)
}

// scale is the size of headline lettering.
func (c *canvas) scale() int {
	if c.roomy() {
		return 3
	}
	return 2
}

// logo writes the game's name from a row on, and returns the row after it.
func (c *canvas) logo(y int) int {
	const prefix, name, gap = "SSH", "FIGHTER", 4
	large := c.scale()
	small := large - 1
	x := (c.Width - scene.TextWidth(prefix)*small - gap - scene.TextWidth(name)*large) / 2
	x = c.lettering(x, 2*y+1+capHeight, small, ice, prefix)
	c.lettering(x+gap, 2*y+1, large, fire, name)
	return y + letteringRows(large)
}
