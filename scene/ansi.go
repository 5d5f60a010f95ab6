package scene

import (
	"bytes"
	"image"
	"image/color"
	"unicode/utf8"
	"unsafe"
)

// A 24-bit colour takes 17 bytes to set, so one that is near enough is used instead: the pen's, or
// one of the 256, which take 9. In a picture an edge hides more error than a flat area does.
const (
	flatTolerance = 10
	edgeTolerance = 44
)

// A CellEncoder keeps a terminal showing a grid, by sending the cells that have changed. The
// terminal has under 1000 cells each way, and must not wrap at the end of a line.
// The zero value is ready.
type CellEncoder struct {
	shown     Grid
	trueColor bool
	xterm     *nearestColors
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
		e.trueColor = trueColor
		e.cursor = image.Pt(-1, -1)
		e.pen = Cell{}
		dst = append(dst, "\x1b[m"...)
	}
	e.xterm = xtermTable()
	for y := range g.Height {
		shown := e.shown.Row(y)
		if bytes.Equal(memory(shown), memory(g.Row(y))) {
			continue
		}
		for x, cell := range g.Row(y) {
			switch {
			case cell == shown[x]:
			case !isPlain(cell.Rune) || !isPlain(shown[x].Rune) && shown[x].Rune != 0:
				dst = e.appendText(dst, g.Row(y), x, y)
			case !e.looksAlike(cell, shown[x]):
				shown[x] = cell
				dst = e.appendCell(e.appendMove(dst, x, y), cell)
			case !trueColor: // it looks the very same, so it need not be examined again
				shown[x] = cell
			}
		}
	}
	return dst
}

// appendText sends the rest of a row from a change that may involve a wide character. Each such character is placed
// by itself, since terminals disagree on their widths, and half of one is shown as a space.
func (e *CellEncoder) appendText(dst []byte, row []Cell, from, y int) []byte {
	from = max(0, from-1)
	if row[from].Rune == covered {
		from = max(0, from-1)
	}
	for x := from; x < len(row); x++ {
		cell := row[x]
		_, width := measure(cell.Rune)
		whole := width == 2 && x+1 < len(row) && row[x+1].Rune == covered
		if cell.Rune == covered || width == 2 && !whole {
			cell.Rune = ' '
		}
		dst = e.appendCell(e.appendMove(dst, x, y), cell)
		if !isPlain(cell.Rune) {
			e.cursor = image.Pt(-1, -1)
		}
		if whole {
			x++
		}
	}
	copy(e.shown.Row(y)[from:], row[from:])
	return dst
}

// memory lets rows be compared at once. Padding that differs only costs the closer look.
func memory(cells []Cell) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*int(unsafe.Sizeof(Cell{})))
}

// tolerance is the difference from its colours at which a cell would look wrong.
func (c Cell) tolerance() int {
	if c.Rune < '▀' {
		return flatTolerance
	}
	return min(flatTolerance+difference(c.Ink, c.Paper)/4, edgeTolerance)
}

func (e *CellEncoder) alike(a, b color.NRGBA, tolerance int) bool {
	if e.trueColor {
		return a.A == b.A && difference(a, b) < tolerance
	}
	return a.A == b.A && e.xterm.index(a) == e.xterm.index(b)
}

func (e *CellEncoder) looksAlike(a, b Cell) bool {
	return a.Rune == b.Rune && e.alike(a.Paper, b.Paper, flatTolerance) &&
		(a.Rune == ' ' || a.Bold == b.Bold && e.alike(a.Ink, b.Ink, a.tolerance()))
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
	0: '▄', '▄' - '▀': '▀', '▌' - '▀': '▐', '▐' - '▀': '▌', '▚' - '▀': '▞', '▞' - '▀': '▚',
	'▘' - '▀': '▟', '▝' - '▀': '▙', '▖' - '▀': '▜', '▗' - '▀': '▛',
}

// cheapest is the way of drawing a cell that changes the pen least.
func (e *CellEncoder) cheapest(c Cell, tolerance int) Cell {
	i := int(c.Rune - '▀')
	switch {
	case i < 0 || i >= len(inverses):
	case e.alike(c.Ink, c.Paper, flatTolerance):
		c.Rune = ' '
	case inverses[i] != 0 && (e.alike(c.Ink, e.pen.Paper, tolerance) || e.alike(c.Paper, e.pen.Ink, tolerance)):
		c.Rune = inverses[i]
		c.Ink, c.Paper = c.Paper, c.Ink
	}
	if c.Rune == ' ' {
		c.Ink, c.Bold = e.pen.Ink, e.pen.Bold
	}
	return c
}

func (e *CellEncoder) appendCell(dst []byte, c Cell) []byte {
	tolerance := c.tolerance()
	c = e.cheapest(c, tolerance)
	start := len(dst)
	dst = append(dst, "\x1b["...)
	empty := len(dst)
	if c.Bold && !e.pen.Bold {
		dst = append(dst, "1;"...)
	} else if !c.Bold && e.pen.Bold {
		dst = append(dst, "22;"...)
	}
	e.pen.Bold = c.Bold
	if !e.alike(c.Ink, e.pen.Ink, tolerance) {
		dst, e.pen.Ink = e.appendColor(append(dst, "38;"...), c.Ink, tolerance)
	}
	if !e.alike(c.Paper, e.pen.Paper, tolerance) {
		dst, e.pen.Paper = e.appendColor(append(dst, "48;"...), c.Paper, tolerance)
	}
	if len(dst) == empty {
		dst = dst[:start]
	} else {
		dst[len(dst)-1] = 'm'
	}
	return utf8.AppendRune(dst, c.Rune)
}

// appendColor also returns the colour that the pen then counts as having.
func (e *CellEncoder) appendColor(dst []byte, c color.NRGBA, tolerance int) ([]byte, color.NRGBA) {
	switch index := e.xterm.index(c); {
	case !e.trueColor:
		return appendNumber(append(dst, "5;"...), int(index), ';'), c
	case difference(c, XtermColor(index)) < tolerance:
		return appendNumber(append(dst, "5;"...), int(index), ';'), XtermColor(index)
	}
	dst = appendNumber(append(dst, "2;"...), int(c.R), ';')
	dst = appendNumber(dst, int(c.G), ';')
	return appendNumber(dst, int(c.B), ';'), c
}

// appendNumber takes one below 1000, as all colours and places are.
func appendNumber(dst []byte, n int, after byte) []byte {
	if n >= 100 {
		dst = append(dst, '0'+byte(n/100))
	}
	if n >= 10 {
		dst = append(dst, '0'+byte(n/10%10))
	}
	return append(dst, '0'+byte(n%10), after)
}
