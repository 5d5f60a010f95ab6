package scene

import (
	"image/color"
	"math"
	"sync"
)

// The first 16 of a terminal's 256 colours are whatever its user likes, so they are never used.
const firstFixedColor = 16

// XtermColor is a fixed colour of a terminal: one of a 6 x 6 x 6 cube, or of 24 greys.
func XtermColor(index uint8) color.NRGBA {
	if grey := int(index) - 232; grey >= 0 {
		return RGB(0x010101 * uint32(8+10*grey))
	}
	levels := [6]uint8{0, 95, 135, 175, 215, 255}
	cube := index - firstFixedColor
	return color.NRGBA{R: levels[cube/36], G: levels[cube/6%6], B: levels[cube%6], A: 255}
}

// nearestColors has the nearest fixed colour for each one of five bits a channel.
type nearestColors [1 << 15]uint8

var xtermTable = sync.OnceValue(func() *nearestColors {
	var palette [256][3]int32
	for index := firstFixedColor; index < len(palette); index++ {
		palette[index] = appearance(XtermColor(uint8(index)))
	}
	var table nearestColors
	for key := range table {
		level := func(shift int) uint8 { return uint8(key >> shift & 31 * 255 / 31) }
		wanted := appearance(color.NRGBA{R: level(10), G: level(5), B: level(0)})
		least := int32(math.MaxInt32)
		// The cube has nothing between 0 and 95, so without a lean to hue most dark colours turn grey.
		wanted[1], wanted[2] = wanted[1]*4/3, wanted[2]*4/3
		for index := firstFixedColor; index < len(palette); index++ {
			p := &palette[index]
			gap := [3]int32{wanted[0] - p[0], wanted[1] - p[1], wanted[2] - p[2]}
			if distance := gap[0]*gap[0] + gap[1]*gap[1] + gap[2]*gap[2]; distance < least {
				table[key], least = uint8(index), distance
			}
		}
	}
	return &table
})

// appearance is brightness and two axes of hue.
func appearance(c color.NRGBA) [3]int32 {
	r := int32(c.R)
	g := int32(c.G)
	b := int32(c.B)
	return [3]int32{(3*r + 6*g + b) * 3 / 10, 2 * (r - g), r + g - 2*b}
}

func (t *nearestColors) index(c color.NRGBA) uint8 {
	return t[int(c.R>>3)<<10|int(c.G>>3)<<5|int(c.B>>3)]
}
