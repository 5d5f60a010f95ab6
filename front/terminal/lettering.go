package terminal

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/scene"
)

// CapHeight is the height of the scene font's capitals, in pixels.
const CapHeight = 5

// Gradient is the colours of lettering, from its top to its bottom.
type Gradient [2]color.NRGBA

var (
	GoldGradient = Gradient{scene.RGB(0xffff87), scene.RGB(0xff5f00)}
	BlueGradient = Gradient{whiteColor, blueColor}
	RedGradient  = Gradient{scene.RGB(0xffafaf), scene.RGB(0xd70000)}
)

// LetteringRows is the rows that lettering takes, with its outline.
func LetteringRows(scale int) int { return (CapHeight*scale + 3) / 2 }

// Lettering writes large outlined capitals, each pixel scale half cells square. It returns the
// column after them.
func (c *Canvas) Lettering(x, halfRow, scale int, colors Gradient, text string) int {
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
	each(1, func(int) color.NRGBA { return NightColor })
	each(0, func(y int) color.NRGBA { return scene.Mix(colors[0], colors[1], min(100, 100*y/(CapHeight*scale-1))) })
	return x + width*scale
}

// Banner centres lettering under the top of a rectangle, as large as fits up to some scale.
func (c *Canvas) Banner(in image.Rectangle, scale int, colors Gradient, text string) {
	width := max(1, scene.TextWidth(text))
	scale = max(1, min(scale, (in.Dx()-2)/width))
	c.Lettering(in.Min.X+(in.Dx()-width*scale)/2, 2*in.Min.Y+1, scale, colors, text)
}

// Scale is the size of headline lettering.
func (c *Canvas) Scale() int {
	if c.Roomy() {
		return 3
	}
	return 2
}
