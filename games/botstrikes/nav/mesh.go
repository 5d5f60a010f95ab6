// Package nav finds and follows paths through a map.
//
// The mesh is derived from the geometry alone. A survey tries a body at every half metre that can be
// reached from a spawn, the places that it finds are merged into rectangles, and the rectangles are
// joined by gates for walking, jumping and dropping.
package nav

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
)

// A Mesh is the walkable ground of a map. It never changes, so bots share it.
type Mesh struct {
	Areas []Area
	// HidingSpots are the corners in which a crouching body is covered on two sides.
	HidingSpots []geom.Vec

	lattice
	level *level.Level
}

// Area is a rectangle in which a body can walk straight from any point to any other. Its box holds
// every position of the feet, and may be as thin as a line.
type Area struct {
	geom.Box
	Crouch bool // there is no room to stand

	gates []gate
}

// Move is a way of getting to a place.
type Move uint8

// The moves.
const (
	Walk Move = iota
	Jump
	Drop
)

// A gate leads out of an area: from anywhere on exit, straight across to entry.
type gate struct {
	exit, entry span
	to          int32
	move        Move
	cost        float32 // on top of the distance
}

// span is a segment, with its ends named as someone going through sees them.
type span struct{ left, right geom.Vec }

// maxAreaCells bounds an area's side, since a search knows little about distance within an area.
const maxAreaCells = 16

// Build derives the mesh of a map.
func Build(l *level.Level) *Mesh {
	s := newSurvey(l)
	m := &Mesh{lattice: s.lattice, level: l}
	for _, first := range s.first {
		for i := first; i != none; i = s.cells[i].other {
			if s.cells[i].area == none {
				m.Areas = append(m.Areas, s.claim(i, int32(len(m.Areas))))
			}
		}
	}
	for i := range int32(len(s.plots)) {
		for way := range ways {
			if g, ok := s.gateFrom(i, way); ok {
				area := &m.Areas[s.cells[i].area]
				area.gates = append(area.gates, g)
			}
		}
		m.cells[i].roomy = m.roomAround(s.position(i))
		if s.hides(i) {
			m.HidingSpots = append(m.HidingSpots, s.position(i))
		}
	}
	return m
}

func (m *Mesh) roomAround(p geom.Vec) bool {
	for around := range int32(9) {
		i := m.cellOn(steps(p.X)+around%3-1, p.Y, steps(p.Z)+around/3-1)
		if i == none || m.Areas[m.cells[i].area].Crouch {
			return false
		}
	}
	return true
}

// claim makes an area of the largest free rectangle that has a cell as its lowest corner.
func (s *survey) claim(corner, id int32) Area {
	free := func(i int32) bool {
		return i != none && s.cells[i].area == none && s.plots[i].crouch == s.plots[corner].crouch
	}
	var rows [maxAreaCells][maxAreaCells]int32
	bestWidth := 0
	bestDepth := 0
	width := maxAreaCells
	for z, first := 0, corner; z < maxAreaCells && free(first); z, first = z+1, s.walkTo(first, plusZ) {
		x := 0
		for i := first; x < width && free(i) && (z == 0 || s.walkTo(rows[z-1][x], plusZ) == i); i = s.walkTo(i, plusX) {
			rows[z][x] = i
			x++
		}
		width = x
		if width*(z+1) > bestWidth*bestDepth {
			bestWidth, bestDepth = width, z+1
		}
	}
	area := Area{Box: geom.Box{Min: s.position(corner), Max: s.position(corner)}, Crouch: s.plots[corner].crouch}
	for z := range bestDepth {
		for _, i := range rows[z][:bestWidth] {
			s.cells[i].area = id
			area.Box = area.Union(geom.Box{Min: s.position(i), Max: s.position(i)})
		}
	}
	return area
}

// gateFrom makes the gate whose leftmost cell is first, if there is one.
func (s *survey) gateFrom(first int32, way int) (gate, bool) {
	left, right := (way+3)%4, (way+1)%4
	to := s.plots[first].next[way]
	if to == none || s.cells[to].area == s.cells[first].area || s.abreast(first, way, left) != none {
		return gate{}, false
	}
	last, width := first, 1
	for next := s.abreast(last, way, right); next != none; next = s.abreast(last, way, right) {
		last, width = next, width+1
	}
	// Where there is room, keep a cell away from walls and edges, so that nobody scrapes a corner.
	move := s.plots[first].move[way]
	cost := [...]float32{Jump: jumpCost, Drop: dropCost}[move]
	brinkLeft := s.brink(first, way, left)
	brinkRight := s.brink(last, way, right)
	if brinkLeft && (width > 2 || width == 2 && !brinkRight) {
		first = s.abreast(first, way, right)
		brinkLeft = false
	}
	if brinkRight && first != last && !brinkLeft {
		last = s.abreast(last, way, left)
		brinkRight = false
	}
	if brinkLeft || brinkRight {
		cost += tightCost
	}
	return gate{
		exit:  span{s.position(first), s.position(last)},
		entry: span{s.position(s.plots[first].next[way]), s.position(s.plots[last].next[way])},
		to:    s.cells[to].area,
		move:  move,
		cost:  cost,
	}, true
}

// abreast is the cell to one side of i that belongs to the same gate, or none.
func (s *survey) abreast(i int32, way, side int) int32 {
	beside := s.walkTo(i, side)
	to := s.plots[i].next[way]
	if beside == none || s.cells[beside].area != s.cells[i].area || s.plots[beside].move[way] != s.plots[i].move[way] {
		return none
	}
	across := s.walkTo(to, side)
	if across == none || across != s.plots[beside].next[way] || s.cells[across].area != s.cells[to].area {
		return none
	}
	return beside
}

// brink reports whether the ground ends to one side of a crossing, anywhere in its two areas.
func (s *survey) brink(i int32, way, side int) bool {
	along := func(i int32, way int) bool {
		for area := s.cells[i].area; i != none && s.cells[i].area == area; i = s.walkTo(i, way) {
			if s.walkTo(i, side) == none {
				return true
			}
		}
		return false
	}
	return along(i, way^2) || along(s.plots[i].next[way], way)
}

func (s *survey) hides(i int32) bool {
	walled := func(way int) bool {
		head := s.position(i).Up(level.CrouchHeight - 0.1)
		return !s.level.Visible(head, head.Add(place(2*ways[way].x, 0, 2*ways[way].z)))
	}
	ends := func(way int) bool { return s.walkTo(i, way) == none }
	for way := range ways {
		next := (way + 1) % 4
		if ends(way) && ends(next) && !ends(way^2) && !ends(next^2) && walled(way) && walled(next) {
			return true
		}
	}
	return false
}
