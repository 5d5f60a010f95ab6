package level

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

const (
	cellSize = 4 // metres
	// Reach is how far around a point Near looks: past a body's radius and one tick of its movement.
	Reach = 0.6
	// maxCellSolids bounds the cost of every query.
	maxCellSolids = 256
	// maxEntries bounds the index and the navigation mesh: it is about four floors of the widest map.
	maxEntries = 1 << 16
)

// grid is the spatial index: square columns, each listing the solids within Reach, tallest first.
type grid struct {
	bounds        geom.Box
	columns, rows int
	cells         [][]*Solid
}

// newGrid indexes the solids. An error comes with the index of the solid that caused it.
func newGrid(bounds geom.Box, solids []Solid) (g grid, culprit int, err error) {
	pad := geom.Vec{X: Reach, Y: Reach, Z: Reach}
	g.bounds = geom.Box{Min: bounds.Min.Sub(pad.Scale(2)), Max: bounds.Max.Add(pad.Scale(2))}
	lastColumn, lastRow := g.locate(g.bounds.Max)
	g.columns, g.rows = lastColumn+1, lastRow+1
	g.cells = make([][]*Solid, g.columns*g.rows)
	entries := 0
	for i := range solids {
		left, top := g.locate(solids[i].Min.Sub(pad))
		right, bottom := g.locate(solids[i].Max.Add(pad))
		entries += (right - left + 1) * (bottom - top + 1)
		if entries > maxEntries {
			return g, i, fmt.Errorf("the map is too large: added up, its solids touch more than %d squares of %d m",
				maxEntries, cellSize)
		}
		for row := top; row <= bottom; row++ {
			for column := left; column <= right; column++ {
				cell := &g.cells[row*g.columns+column]
				if len(*cell) == maxCellSolids {
					return g, i, fmt.Errorf("more than %d solids crowd one %d m square of the map",
						maxCellSolids, cellSize)
				}
				*cell = append(*cell, &solids[i])
			}
		}
	}
	for _, cell := range g.cells {
		slices.SortStableFunc(cell, func(a, b *Solid) int { return cmp.Compare(b.Max.Y, a.Max.Y) })
	}
	return g, 0, nil
}

func (g *grid) locate(p geom.Vec) (column, row int) {
	return int((p.X - g.bounds.Min.X) * (1.0 / cellSize)), int((p.Z - g.bounds.Min.Z) * (1.0 / cellSize))
}

func (g *grid) has(column, row int) bool {
	return uint(column) < uint(g.columns) && uint(row) < uint(g.rows)
}

// Near lists every solid within Reach of p along x and z, at any height, and perhaps a few more.
func (l *Level) Near(p geom.Vec) Solids {
	column, row := l.grid.locate(p)
	if !l.grid.has(column, row) {
		return nil
	}
	return l.grid.cells[row*l.grid.columns+column]
}

// query says which solid a ray is looking for.
type query uint8

const (
	anySolid query = iota
	firstSolid
	firstThick
)

// cast returns 1 and nil if the ray meets nothing.
func (g *grid) cast(r *geom.Ray, want query) (share float32, met *Solid) {
	share = 1
	lowest := min(r.From.Y, r.From.Y+r.Delta.Y)
	var w walk
	for w.start(g, r); w.before(share); w.advance() {
		for _, solid := range w.cell() {
			if solid.Max.Y < lowest {
				break
			}
			if at, ok := solid.hit(r); ok && at < share && (want != firstThick || !solid.Thin) {
				share, met = at, solid
				if want == anySolid {
					return share, met
				}
			}
		}
	}
	return share, met
}

// A walk visits the cells under a ray in order. Its places are shares of the ray.
type walk struct {
	grid                           *grid
	column, row, stepX, stepZ      int
	at, end                        float32
	nextX, nextZ, strideX, strideZ float32
}

func (w *walk) start(g *grid, r *geom.Ray) {
	w.grid = g
	w.at, w.end = r.Clip(&g.bounds)
	if w.at < w.end {
		w.column, w.row = g.locate(g.bounds.Nearest(r.At(w.at)))
		w.stepX, w.nextX, w.strideX = crossings(w.column, r.From.X-g.bounds.Min.X, r.Inverse.X)
		w.stepZ, w.nextZ, w.strideZ = crossings(w.row, r.From.Z-g.bounds.Min.Z, r.Inverse.Z)
	}
}

// before reports whether the walk is in a cell that the ray enters before a share.
func (w *walk) before(share float32) bool {
	return w.at < w.end && w.at < share && w.grid.has(w.column, w.row)
}

func (w *walk) cell() []*Solid { return w.grid.cells[w.row*w.grid.columns+w.column] }

func (w *walk) advance() {
	if w.nextX < w.nextZ {
		w.at = w.nextX
		w.nextX = w.nextX + w.strideX
		w.column = w.column + w.stepX
	} else {
		w.at = w.nextZ
		w.nextZ = w.nextZ + w.strideZ
		w.row = w.row + w.stepZ
	}
}

// crossings describes how a ray passes the cell borders of one axis: the change of index, the share
// at the first border, and the share between borders.
func crossings(index int, from, inverse float32) (step int, first, stride float32) {
	step = -1
	if inverse > 0 {
		step, index = 1, index+1
	}
	return step, float32((float32(index*cellSize) - from) * inverse), float32(cellSize * geom.Abs(inverse))
}

// Visible reports whether no solid stands between two points.
func (l *Level) Visible(from, to geom.Vec) bool {
	var blocker *Solid
	return l.VisiblePast(from, to, &blocker)
}

// VisiblePast is Visible for a line that is asked about again and again. blocker remembers the solid
// that was last in the way, which is tried first. It changes the speed and never the answer.
func (l *Level) VisiblePast(from, to geom.Vec, blocker **Solid) bool {
	r := geom.NewRay(from, to)
	if *blocker != nil {
		if _, ok := (*blocker).hit(&r); ok {
			return false
		}
	}
	_, *blocker = l.grid.cast(&r, anySolid)
	return *blocker == nil
}

// Trace finds the first solid between two points, and the share of the way at which it stands.
// It returns 1 and nil if there is none.
func (l *Level) Trace(from, to geom.Vec) (share float32, solid *Solid) {
	r := geom.NewRay(from, to)
	return l.grid.cast(&r, firstSolid)
}

// TraceBullet follows a bullet, in shares of the ray. It stops at the first solid that is not thin,
// or at 1. cover is where it first enters any solid, so past that it has gone through thin cover.
func (l *Level) TraceBullet(r *geom.Ray) (cover, stop float32) {
	cover, solid := l.grid.cast(r, firstSolid)
	if solid == nil || !solid.Thin {
		return cover, cover
	}
	stop, _ = l.grid.cast(r, firstThick)
	return cover, stop
}
