package scene

import (
	"image"
	"image/color"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// A Cell is one character of a terminal. Its colours are opaque.
type Cell struct {
	Rune       rune
	Ink, Paper color.NRGBA
	Bold       bool
}

// A Grid is a rectangle of cells. Its methods clip to it. The zero value is empty.
type Grid struct {
	Width, Height int
	Cells         []Cell // row by row
}

// Resize leaves the cells undefined.
func (g *Grid) Resize(width, height int) {
	g.Width = width
	g.Height = height
	g.Cells = resized(g.Cells, width*height)
}

// Bounds is the grid's rectangle, with its corner at the origin.
func (g *Grid) Bounds() image.Rectangle { return image.Rect(0, 0, g.Width, g.Height) }

// Row is the cells of a row that exists.
func (g *Grid) Row(y int) []Cell { return g.Cells[y*g.Width:][:g.Width] }

// At is the cell in a place, or nil outside the grid.
func (g *Grid) At(x, y int) *Cell {
	if x < 0 || y < 0 || x >= g.Width || y >= g.Height {
		return nil
	}
	return &g.Cells[y*g.Width+x]
}

// Fill blanks a rectangle.
func (g *Grid) Fill(r image.Rectangle, paper color.NRGBA) {
	r = r.Intersect(g.Bounds())
	if r.Empty() {
		return
	}
	first := g.Row(r.Min.Y)[r.Min.X:r.Max.X]
	for x := range first {
		first[x] = Cell{Rune: ' ', Paper: paper}
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		copy(g.Row(y)[r.Min.X:], first)
	}
}

// Copy puts src's corner at a point.
func (g *Grid) Copy(at image.Point, src *Grid) {
	r := src.Bounds().Add(at).Intersect(g.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		copy(g.Row(y)[r.Min.X:r.Max.X], src.Row(y - at.Y)[r.Min.X-at.X:])
	}
}

// covered is the Rune of the cell that the wide character to its left takes too.
const covered = -1

// Print writes a line on the paper that is there, and returns the column after it. What is not printable becomes a
// question mark, so no text can command the terminal. A cell holds one character, so marks and joiners are left out.
func (g *Grid) Print(x, y int, text string, ink color.NRGBA, bold bool) int {
	for _, r := range text {
		shown, width := measure(r)
		for i := range width {
			if cell := g.At(x+i, y); cell != nil {
				cell.Rune = [2]rune{shown, covered}[i]
				cell.Ink = ink
				cell.Bold = bold
			}
		}
		x += width
	}
	return x
}

// Columns is how many cells Print takes for a text.
func Columns(text string) (columns int) {
	for _, r := range text {
		_, width := measure(r)
		columns += width
	}
	return columns
}

func measure(r rune) (shown rune, width int) {
	switch {
	case isPlain(r):
		return r, 1
	case unicode.IsMark(r) || unicode.Is(unicode.Join_Control, r):
		return r, 0
	case !unicode.IsGraphic(r):
		return '?', 1
	}
	return r, min(ansi.StringWidthWc(string(r)), 2)
}

// isPlain reports whether every terminal gives a character one cell.
func isPlain(r rune) bool {
	return r >= ' ' && r <= '~' || r >= '─' && r <= '●' || r == '·' || r >= '←' && r <= '↓'
}

// Plot paints half a cell, which is about square: halfRow counts two for each row.
func (g *Grid) Plot(x, halfRow int, c color.NRGBA) {
	cell := g.At(x, halfRow>>1)
	if cell == nil {
		return
	}
	switch cell.Rune {
	case '▀':
	case ' ':
		cell.Ink = cell.Paper
	default:
		cell.Paper = Mix(cell.Ink, cell.Paper, 50)
		cell.Ink = cell.Paper
	}
	cell.Rune, cell.Bold = '▀', false
	if halfRow&1 == 0 {
		cell.Ink = c
	} else {
		cell.Paper = c
	}
}
