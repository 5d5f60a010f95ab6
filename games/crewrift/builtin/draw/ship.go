package main

import (
	"image"
	"image/color"
	"math/rand/v2"
	"strings"

	"github.com/arenad/arenad/scene"
)

// ship is the map while it is being drawn.
type ship struct {
	*image.NRGBA
	random *rand.Rand
	deck   *region // where sight passes
	floor  *region // the deck without its furniture
}

// drawShip returns the three layers of a map: picture, floor and walls.
func drawShip() []layer {
	s := &ship{NRGBA: scene.NewImage(width, height), random: rand.New(rand.NewPCG(1235, 659)), deck: new(region)}
	s.drawSpace()
	s.drawHull()
	s.drawPipes()
	s.drawCorridors()
	for _, room := range rooms {
		s.drawDoorways(room.floor)
		s.lay(room.floor, room.flooring)
	}
	s.floor = new(*s.deck)
	s.drawWalls()
	s.drawDrives()
	s.furnish()
	s.drawStations()
	s.drawSigns()
	return []layer{
		{"picture", true, s.NRGBA}, {"floor", false, s.floor.mask(true)}, {"walls", false, s.deck.mask(false)},
	}
}

func (s *ship) set(p image.Point, c color.NRGBA) { s.SetNRGBA(p.X, p.Y, c) }
func (s *ship) tint(p image.Point, c color.NRGBA, percent int) {
	s.set(p, scene.Mix(s.NRGBAAt(p.X, p.Y), c, percent))
}
func (s *ship) fill(r image.Rectangle, c color.NRGBA) { scene.Fill(s.NRGBA, r, c) }
func (s *ship) disc(centre image.Point, radius int, c color.NRGBA) {
	scene.Ellipse(s.NRGBA, around(centre, radius), c)
}

// slab is a raised block, lit from above.
func (s *ship) slab(r image.Rectangle, c color.NRGBA) {
	s.fill(r, ink)
	r = r.Inset(1)
	s.fill(r, c)
	s.fill(box(r.Min.X, r.Min.Y, r.Dx(), 1), scene.Mix(c, white, 25))
	s.fill(box(r.Min.X, r.Max.Y-1, r.Dx(), 1), scene.Mix(c, ink, 30))
}

func (s *ship) pick(colors ...color.NRGBA) color.NRGBA { return colors[s.random.IntN(len(colors))] }

func (s *ship) lay(area polygon, f flooring) {
	area.each(func(p image.Point) {
		s.deck.add(p)
		s.set(p, f(p))
	})
}

func (s *ship) drawCorridors() {
	const r = corridorRadius
	for _, line := range corridors {
		along(line, func(at, _ image.Point) { s.lay(octagon(at.X-r, at.Y-r, at.X+r, at.Y+r, 8), deckPlate) })
	}
	s.lay(crossing, deckPlate)
	for _, line := range corridors {
		along(line, func(at, direction image.Point) {
			if (at.X*direction.X*direction.X+at.Y*(1-direction.X*direction.X))%12 < 5 {
				s.fill(around(at, 1), rgb(0xa4aac0))
			}
		})
	}
}

// drawDoorways paints a dashed line across each corridor where it meets a room.
func (s *ship) drawDoorways(room polygon) {
	room.each(func(p image.Point) {
		for _, side := range sides {
			q := p.Add(side.Mul(2))
			if s.deck.has(q) && !room.contains(q) && (q.X*side.Y*side.Y+q.Y*side.X*side.X)%5 < 3 {
				s.set(q, rgb(0xd89c38))
			}
		}
	})
}

const faceHeight = 11

func (s *ship) drawWalls() {
	cutaway := new(*s.deck)
	s.deck.each(func(foot image.Point) {
		if s.deck.has(foot.Add(pt(0, -1))) {
			return
		}
		for up := 1; up <= faceHeight && !s.deck.has(foot.Sub(pt(0, up))); up++ {
			p := foot.Sub(pt(0, up))
			cutaway.add(p)
			s.set(p, faceColor(p.X, up))
		}
		for down, percent := range []int{16, 12, 6} {
			if p := foot.Add(pt(0, down)); s.deck.has(p) {
				s.tint(p, ink, percent)
			}
		}
	})
	cutaway.grow(s.NRGBA, ink, silver, rgb(0x9aa2bc), steel, ink)
}

// faceColor is a panelled wall with a strip of lamps, at a height above the floor.
func faceColor(x, up int) color.NRGBA {
	switch {
	case up == 1:
		return ink
	case up == 7 && x%28 >= 10 && x%28 < 18:
		return ice
	case x%28 == 0 || up == 2:
		return rgb(0x3c4468)
	case up == 4:
		return rgb(0x4c5470)
	}
	return rgb(0x565c74)
}

// drawSigns names each room on the hull beside it.
func (s *ship) drawSigns() {
	for _, room := range rooms {
		text := strings.ToUpper(room.name)
		at := signs[room.name]
		plate := box(at.X, at.Y, scene.TextWidth(text)+6, 11)
		s.fill(plate, ink)
		scene.Frame(s.NRGBA, plate, steel)
		scene.DrawText(s.NRGBA, at.X+3, at.Y+3, text, white)
	}
}

var signs = map[string]image.Point{
	"Bridge": {174, 231}, "Hydroponics": {388, 391}, "Observatory": {306, 72}, "Shuttle Bay": {288, 593},
	"Science Bay": {452, 567}, "Med Bay": {690, 436}, "Engineering Nook": {846, 569}, "Storage Deck": {619, 409},
	"Reactor": {966, 228}, "Starboard Engine": {910, 74}, "Port Engine": {924, 509}, "Data Storage": {698, 108},
	"Engineering": {564, 70},
}
