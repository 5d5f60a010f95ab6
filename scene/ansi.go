package scene

import (
	"image"
	"image/color"
	"strconv"
	"unicode/utf8"
)

// alikeBelow is the difference under which a colour is not worth the 17 bytes that it takes to set.
const alikeBelow = 10

// A CellEncoder keeps a terminal showing a grid, by sending the cells that have changed. The
// terminal must not wrap at the end of a line. The zero value is ready.
type CellEncoder struct {
	shown     Grid
	trueColor bool
	cursor    image.Point
	pen       Cell // the terminal's present colours; clear ones are unknown
}

// Forget makes the next frame a whole one, for a terminal that may show anything.
func (e *CellEncoder) Forget() { e.shown.Resize(0, 0) }

// Append appends what turns the last grid into this one, in 24-bit colour or else in 256 colours.
func (e *CellEncoder) Append(dst []byte, g *Grid, trueColor bool) []byte {
	if g.Bounds() != e.shown.Bounds() || trueColor != e.trueColor {
		e.shown.Resize(g.Width, g.Height)
		clear(e.shown.Cells)
		e.trueColor, e.cursor, e.pen = trueColor, image.Pt(-1, -1), Cell{}
		dst = append(dst, "\x1b[m"...)
	}
	for y := range g.Height {
		shown := e.shown.Row(y)
		for x, cell := range g.Row(y) {
			if cell != shown[x] && !e.looksAlike(cell, shown[x]) {
				shown[x] = cell
				dst = e.appendCell(e.appendMove(dst, x, y), cell)
			}
		}
	}
	return dst
}

func (e *CellEncoder) alike(a, b color.NRGBA) bool {
	if e.trueColor {
		return a.A == b.A && difference(a, b) < alikeBelow
	}
	return a.A == b.A && xtermIndex(a) == xtermIndex(b)
}

func (e *CellEncoder) looksAlike(a, b Cell) bool {
	return a.Rune == b.Rune && e.alike(a.Paper, b.Paper) && (a.Rune == ' ' || a.Bold == b.Bold && e.alike(a.Ink, b.Ink))
}

func (e *CellEncoder) appendMove(dst []byte, x, y int) []byte {
	switch {
	case y != e.cursor.Y || x < e.cursor.X:
		dst = appendNumber(append(dst, "\x1b["...), y+1, ';')
		dst = appendNumber(dst, x+1, 'H')
	case x > e.cursor.X:
		dst = appendNumber(append(dst, "\x1b["...), x-e.cursor.X, 'C')
	}
	e.cursor = image.Pt(x+1, y)
	return dst
}

// inverses gives the block that looks the same once its colours are exchanged, from '▀' on.
var inverses = [...]rune{
	'▀' - '▀': '▄', '▄' - '▀': '▀', '▌' - '▀': '▐', '▐' - '▀': '▌', '▚' - '▀': '▞', '▞' - '▀': '▚',
	'▘' - '▀': '▟', '▝' - '▀': '▙', '▖' - '▀': '▜', '▗' - '▀': '▛',
}

// cheapest is the way of drawing a cell that changes the pen least.
func (e *CellEncoder) cheapest(c Cell) Cell {
	i := int(c.Rune - '▀')
	switch {
	case i < 0 || i >= len(inverses):
	case e.alike(c.Ink, c.Paper):
		c.Rune = ' '
	case inverses[i] != 0 && (e.alike(c.Ink, e.pen.Paper) || e.alike(c.Paper, e.pen.Ink)):
		c.Rune, c.Ink, c.Paper = inverses[i], c.Paper, c.Ink
	}
	if c.Rune == ' ' {
		c.Ink, c.Bold = e.pen.Ink, e.pen.Bold
	}
	return c
}

func (e *CellEncoder) appendCell(dst []byte, c Cell) []byte {
	c = e.cheapest(c)
	start := len(dst)
	dst = append(dst, "\x1b["...)
	empty := len(dst)
	if c.Bold && !e.pen.Bold {
		dst = append(dst, "1;"...)
	} else if !c.Bold && e.pen.Bold {
		dst = append(dst, "22;"...)
	}
	e.pen.Bold = c.Bold
	if !e.alike(c.Ink, e.pen.Ink) {
		dst, e.pen.Ink = e.appendColor(append(dst, "38;"...), c.Ink), c.Ink
	}
	if !e.alike(c.Paper, e.pen.Paper) {
		dst, e.pen.Paper = e.appendColor(append(dst, "48;"...), c.Paper), c.Paper
	}
	if len(dst) == empty {
		dst = dst[:start]
	} else {
		dst[len(dst)-1] = 'm'
	}
	return utf8.AppendRune(dst, c.Rune)
}

func (e *CellEncoder) appendColor(dst []byte, c color.NRGBA) []byte {
	if !e.trueColor {
		return appendNumber(append(dst, "5;"...), int(xtermIndex(c)), ';')
	}
	dst = appendNumber(append(dst, "2;"...), int(c.R), ';')
	dst = appendNumber(dst, int(c.G), ';')
	return appendNumber(dst, int(c.B), ';')
}

func appendNumber(dst []byte, n int, after byte) []byte {
	return append(strconv.AppendInt(dst, int64(n), 10), after)
}
