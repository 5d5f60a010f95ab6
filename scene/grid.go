package scene

import (
	"image"
	"image/color"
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

// Print writes a line on the paper that is there, and returns the column after it. All but ASCII,
// ±, arrows, lines and shapes becomes a question mark, so no text can command the terminal, or take
// other than one cell for each character.
func (g *Grid) Print(x, y int, text string, ink color.NRGBA, bold bool) int {
	for _, r := range text {
		if !printable(r) {
			r = '?'
		}
		if cell := g.At(x, y); cell != nil {
			cell.Rune = r
			cell.Ink = ink
			cell.Bold = bold
		}
		x++
	}
	return x
}

func printable(r rune) bool {
	return r == '±' || r >= ' ' && r <= '~' || r == '·' || r >= '←' && r <= '↓' || r >= '─' && r <= '●'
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
