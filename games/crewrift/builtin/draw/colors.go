package main

import (
	"image"
	"image/color"
)

// Each colour is chosen for the Bitscreen palette entry that it falls to as well: the hull is navy
// and black, the rims of the walls are light, and every floor differs from both. None falls to
// the bright yellow of the task arrows.
var (
	void      = rgb(0x05060f)
	ink       = rgb(0x0a0c18)
	hullDark  = rgb(0x172040)
	hullMid   = rgb(0x1f2b52)
	hullLight = rgb(0x2a3964)
	hullTrim  = rgb(0x34467a)
	slate     = rgb(0x4d5266)
	steel     = rgb(0x7c82a0)
	silver    = rgb(0xb9c0d4)
	white     = rgb(0xf6f2ee)
	sky       = rgb(0x38b0f8)
	ice       = rgb(0xa8e4ff)
	amber     = rgb(0xf08c18)
	yellow    = rgb(0xfcbc20)
	red       = rgb(0xf02848)
	wine      = rgb(0x7e2553)
	pink      = rgb(0xff80b0)
	leaf      = rgb(0x2ad048)
	pine      = rgb(0x0c7a4c)
	rust      = rgb(0xa85a38)
	soil      = rgb(0x5a4636)
)

// flooring gives the colour of a floor at a point.
type flooring func(image.Point) color.NRGBA

// tiles alternates two colours, with a seam between them.
func tiles(size int, even, odd, seam uint32) flooring {
	return func(p image.Point) color.NRGBA {
		switch {
		case p.X%size == 0 || p.Y%size == 0:
			return rgb(seam)
		case (p.X/size+p.Y/size)%2 == 0:
			return rgb(even)
		}
		return rgb(odd)
	}
}

// dotted puts a mark in each square of a flooring.
func dotted(base flooring, spacing int, mark uint32, at ...image.Point) flooring {
	return func(p image.Point) color.NRGBA {
		for _, q := range at {
			if p.X%spacing == q.X && p.Y%spacing == q.Y {
				return rgb(mark)
			}
		}
		return base(p)
	}
}

var (
	deckPlate    = dotted(tiles(14, 0x80859f, 0x7b809a, 0x6f7492), 14, 0x9499b0, pt(2, 2), pt(12, 12))
	carpet       = tiles(18, 0x6f7fb0, 0x6a79aa, 0x6271a2)
	moss         = dotted(tiles(12, 0x2c8a5c, 0x288456, 0x22784e), 12, 0x40a068, pt(3, 4), pt(4, 3), pt(8, 8))
	tarmac       = tiles(22, 0x64605c, 0x605c59, 0x55514f)
	labTiles     = tiles(11, 0xb4c6d6, 0xaabed0, 0x9cb2c8)
	wardTiles    = tiles(10, 0xcdd6d2, 0xbccdc8, 0xb2c2be)
	treadPlate   = dotted(tiles(24, 0x666460, 0x62605c, 0x514f4c), 6, 0x73706a, pt(1, 2), pt(2, 1), pt(4, 4), pt(5, 5))
	reactorPlate = tiles(12, 0x7a6c98, 0x756792, 0x6c608c)
	copperPlate  = dotted(tiles(16, 0x9c6244, 0x955c40, 0x8a5238), 16, 0xb87a54, pt(2, 2), pt(14, 2),
		pt(2, 14), pt(14, 14))
	circuits = dotted(tiles(8, 0x5c84a4, 0x587e9e, 0x527698), 16, 0x50c0f0, pt(0, 0))
	parquet  = tiles(16, 0x8470a4, 0x7e6a9e, 0x746296)
)
