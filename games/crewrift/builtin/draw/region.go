package main

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/scene"
)

var (
	pt      = image.Pt
	box     = scene.Box
	rgb     = scene.RGB
	mapArea = box(0, 0, width, height)
)

// around is the square with a centre and a radius.
func around(centre image.Point, radius int) image.Rectangle {
	return image.Rectangle{Min: centre, Max: centre}.Inset(-radius)
}

type polygon []image.Point

// octagon is a rectangle, given by its edges, with its corners cut.
func octagon(left, top, right, bottom, cut int) polygon {
	return polygon{
		{left + cut, top}, {right - cut, top}, {right, top + cut}, {right, bottom - cut},
		{right - cut, bottom}, {left + cut, bottom}, {left, bottom - cut}, {left, top + cut},
	}
}

func (g polygon) bounds() image.Rectangle {
	var r image.Rectangle
	for _, p := range g {
		r = r.Union(box(p.X, p.Y, 1, 1))
	}
	return r
}

// contains counts the edges to the right of a pixel's middle.
func (g polygon) contains(p image.Point) bool {
	inside := false
	for i, a := range g {
		b := g[(i+1)%len(g)]
		if a.Y > b.Y {
			a, b = b, a
		}
		if a.Y <= p.Y && p.Y < b.Y && (2*(p.X-a.X)+1)*(b.Y-a.Y) < (2*(p.Y-a.Y)+1)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

// each visits the pixels of the polygon.
func (g polygon) each(visit func(image.Point)) {
	eachIn(g.bounds(), func(p image.Point) {
		if g.contains(p) {
			visit(p)
		}
	})
}

// eachIn visits the pixels of a rectangle that lie on the map.
func eachIn(r image.Rectangle, visit func(image.Point)) {
	r = r.Intersect(mapArea)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			visit(pt(x, y))
		}
	}
}

// along visits each step of a line whose parts are straight or diagonal.
func along(line []image.Point, visit func(at, direction image.Point)) {
	for i, to := range line[1:] {
		at := line[i]
		direction := pt(min(max(to.X-at.X, -1), 1), min(max(to.Y-at.Y, -1), 1))
		for ; at != to; at = at.Add(direction) {
			visit(at, direction)
		}
	}
}

// A region is a set of the map's pixels.
type region [height][width]bool

func (r *region) has(p image.Point) bool { return p.In(mapArea) && r[p.Y][p.X] }
func (r *region) add(p image.Point)      { r[p.Y][p.X] = true }
func (r *region) remove(p image.Point)   { r[p.Y][p.X] = false }

func (r *region) each(visit func(image.Point)) {
	eachIn(mapArea, func(p image.Point) {
		if r[p.Y][p.X] {
			visit(p)
		}
	})
}

var sides = []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}

// grow adds a ring of pixels around the region for each colour, and paints the ring with it.
func (r *region) grow(img *image.NRGBA, rings ...color.NRGBA) {
	var edge []image.Point
	r.each(func(p image.Point) { edge = append(edge, p) })
	for _, c := range rings {
		var next []image.Point
		for _, p := range edge {
			for _, side := range sides {
				if q := p.Add(side); q.In(mapArea) && !r.has(q) {
					r.add(q)
					img.SetNRGBA(q.X, q.Y, c)
					next = append(next, q)
				}
			}
		}
		edge = next
	}
}

// mask is an image that is opaque where the region is, or where it is not.
func (r *region) mask(inside bool) *image.NRGBA {
	img := scene.NewImage(width, height)
	eachIn(mapArea, func(p image.Point) {
		if r.has(p) == inside {
			img.SetNRGBA(p.X, p.Y, rgb(0xffffff))
		}
	})
	return img
}
