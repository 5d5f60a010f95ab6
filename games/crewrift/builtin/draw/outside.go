package main

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/scene"
)

func (s *ship) drawSpace() {
	s.fill(mapArea, void)
	for range 520 {
		s.set(pt(s.random.IntN(width), s.random.IntN(height)),
			s.pick(hullTrim, hullTrim, hullTrim, steel, steel, silver, ice))
	}
	for range 36 {
		p := pt(s.random.IntN(width), s.random.IntN(height))
		for _, side := range sides {
			s.set(p.Add(side), steel)
		}
		s.set(p, white)
	}
	s.drawPlanet(pt(70, 640), 120, []color.NRGBA{
		rgb(0xf0a868), rgb(0xd8784c), rgb(0xe89058), rgb(0xb8583c), rgb(0xf4c088),
	})
	s.drawPlanet(pt(130, 92), 26, []color.NRGBA{rgb(0x68b8e8), rgb(0x4890d0), rgb(0x88d0f0)})
}

// drawPlanet draws a banded globe that is lit from the upper right.
func (s *ship) drawPlanet(centre image.Point, radius int, bands []color.NRGBA) {
	sun := centre.Add(pt(radius/2, -radius/2))
	eachIn(around(centre, radius), func(p image.Point) {
		d := p.Sub(centre)
		fromSun := p.Sub(sun)
		if d.X*d.X+d.Y*d.Y >= radius*radius {
			return
		}
		latitude := (d.Y + 2*radius - d.X/3 + d.X*d.X/(4*radius)) / (radius/14 + 3)
		night := (fromSun.X*fromSun.X + fromSun.Y*fromSun.Y) * 5 / (2 * radius * radius)
		s.set(p, scene.Mix(bands[latitude*latitude/3%len(bands)], hullDark, min(night*22, 92)))
	})
}

func (s *ship) drawHull() {
	for _, fin := range fins {
		s.plate(fin, func(p image.Point) color.NRGBA {
			slant := p.X - 2*max(p.Y-height/2, height/2-p.Y)/3
			switch {
			case slant >= 620 && slant < 644 || slant >= 650 && slant < 656:
				return rgb(0xc85838)
			case p.Y%15 == 0:
				return hullDark
			}
			return hullLight
		})
	}
	plating := &ship{NRGBA: scene.NewImage(width, height), random: s.random}
	plating.drawPanels(hull.bounds())
	s.plate(hull, func(p image.Point) color.NRGBA { return plating.NRGBAAt(p.X, p.Y) })
}

// plate paints a part of the hull and its rim.
func (s *ship) plate(area polygon, f flooring) {
	part := new(region)
	area.each(func(p image.Point) {
		part.add(p)
		s.set(p, f(p))
	})
	part.grow(s.NRGBA, ink, hullTrim, hullTrim, hullTrim, steel, ink)
}

// drawPanels splits an area into plates of uneven size. No two stretches of hull look alike, so a
// player who has only pixels can tell where it is.
func (s *ship) drawPanels(r image.Rectangle) {
	first, second := r, r
	switch cut := 35 + s.random.IntN(30); {
	case max(r.Dx(), r.Dy()) < 34+s.random.IntN(24):
		s.drawPanel(r)
		return
	case r.Dx() > r.Dy():
		first.Max.X = r.Min.X + r.Dx()*cut/100
		second.Min.X = first.Max.X
	default:
		first.Max.Y = r.Min.Y + r.Dy()*cut/100
		second.Min.Y = first.Max.Y
	}
	s.drawPanels(first)
	s.drawPanels(second)
}

func (s *ship) drawPanel(r image.Rectangle) {
	c := s.pick(hullMid, hullMid, hullDark, rgb(0x23305a))
	s.fill(r, rgb(0x0c1226))
	r.Max = r.Max.Sub(pt(1, 1))
	s.fill(r, c)
	s.fill(box(r.Min.X, r.Min.Y, r.Dx(), 1), hullLight)
	inner := r.Inset(5)
	switch s.random.IntN(9) {
	case 0: // a radiator
		for y := inner.Min.Y; y < inner.Max.Y; y += 3 {
			s.fill(box(inner.Min.X, y, inner.Dx(), 1), ink)
		}
	case 1: // a hatch
		scene.Frame(s.NRGBA, inner, hullLight)
	case 2: // running lights
		for i := range 3 {
			s.fill(box(inner.Min.X+3*i, inner.Min.Y, 2, 1), s.pick(hullTrim, pine, rust))
		}
	case 3, 4: // rivets
		for _, p := range []image.Point{inner.Min, inner.Max, {inner.Min.X, inner.Max.Y}, {inner.Max.X, inner.Min.Y}} {
			s.set(p, hullTrim)
		}
	}
}

func (s *ship) drawPipes() {
	for _, pipe := range pipes {
		along(pipe, func(at, _ image.Point) { s.disc(at, 3, ink) })
		along(pipe, func(at, _ image.Point) { s.disc(at, 2, hullTrim) })
		along(pipe, func(at, _ image.Point) { s.set(at.Sub(pt(1, 1)), rgb(0x5c6ca0)) })
		for _, joint := range pipe {
			s.slab(around(joint, 4), hullTrim)
		}
	}
}

// drawDrives draws the three turbines behind the aft rooms, with their nozzles and exhaust.
func (s *ship) drawDrives() {
	for _, y := range engineRows {
		for i, c := range []color.NRGBA{hullDark, hullTrim, sky, ice, white} {
			length, radius := 140-26*i, 38-7*i
			eachIn(box(1090, y-radius, length, 2*radius), func(p image.Point) {
				if dy := p.Y - y; (p.X-1090+flicker(p.Y))*radius*radius < length*(radius*radius-dy*dy) {
					s.set(p, c)
				}
			})
		}
		s.drawBarrel(box(1008, y-26, 56, 52), slate)
		for x := 1014; x < 1056; x += 14 {
			s.drawBarrel(box(x, y-29, 7, 58), rust)
		}
		for i := range 4 {
			s.drawBarrel(box(1063+8*i, y-28-4*i, 9, 56+8*i), steel)
		}
	}
}

// flicker shortens some rows of a flame.
func flicker(y int) int { return y / 2 * 7 % 5 * 3 }

// drawBarrel shades a rectangle as a cylinder that lies along the ship.
func (s *ship) drawBarrel(r image.Rectangle, c color.NRGBA) {
	s.fill(r, ink)
	r = r.Inset(1)
	shades := []color.NRGBA{
		c, scene.Mix(c, white, 40), scene.Mix(c, white, 15), c, c, scene.Mix(c, ink, 25), scene.Mix(c, ink, 45),
	}
	for y := range r.Dy() {
		s.fill(box(r.Min.X, r.Min.Y+y, r.Dx(), 1), shades[y*len(shades)/r.Dy()])
	}
}
