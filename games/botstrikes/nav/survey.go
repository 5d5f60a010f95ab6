package nav

import (
	"math"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
)

const (
	spacing = 0.5 // metres between cells; under a body's width, so no wall hides between two
	maxJump = 1.0 // metres up
	maxDrop = 6.0 // metres down
	// maxOverhang is how far below the feet the floor under a body's middle may lie, as on steep
	// stairs. It keeps paths from hanging over edges.
	maxOverhang = 2 * level.StepHeight
	none        = -1
)

// The four ways out of a cell. Opposite ways differ in bit 1.
const (
	plusX = iota
	plusZ
	minusX
	minusZ
)

var ways = [4]struct{ x, z int32 }{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

// A cell is a place where a body can be, on a lattice. A column has one for each floor.
type cell struct {
	y     float32
	area  int32
	other int32 // the column's next cell, in no order
	roomy bool  // it and the eight cells around it are level ground with room to stand
}

// lattice finds cells by position.
type lattice struct {
	originX, originZ int32 // in lattice steps
	columns, rows    int32
	first            []int32 // of each column's cells
	cells            []cell
}

func steps(metres float32) int32 { return int32(geom.Round(metres * (1 / spacing))) }

// column is the first cell at a lattice position.
func (t *lattice) column(x, z int32) int32 {
	x, z = x-t.originX, z-t.originZ
	if x >= 0 && x < t.columns && z >= 0 && z < t.rows {
		return t.first[z*t.columns+x]
	}
	return none
}

// cellOn is the cell at a lattice position and an exact height, or none.
func (t *lattice) cellOn(x int32, y float32, z int32) int32 {
	i := t.column(x, z)
	for i != none && t.cells[i].y != y {
		i = t.cells[i].other
	}
	return i
}

// A plot is what the survey knows of a cell. Only the cell outlives the build.
type plot struct {
	x, z   int32
	next   [4]int32 // the cell that each way leads to
	move   [4]Move
	crouch bool
}

// survey floods the lattice from the spawns, so it never finds a place that cannot be reached.
type survey struct {
	lattice
	level *level.Level
	plots []plot
}

func newSurvey(l *level.Level) *survey {
	s := &survey{level: l}
	s.originX, s.originZ = steps(l.Bounds.Min.X)-2, steps(l.Bounds.Min.Z)-2
	s.columns, s.rows = steps(l.Bounds.Max.X)+3-s.originX, steps(l.Bounds.Max.Z)+3-s.originZ
	s.first = make([]int32, s.columns*s.rows)
	for i := range s.first {
		s.first[i] = none
	}
	s.cells = make([]cell, 0, len(s.first)/2)
	s.plots = make([]plot, 0, len(s.first)/2)
	for _, spawns := range l.Spawns {
		for _, spawn := range spawns {
			s.seed(spawn.Position)
		}
	}
	for i := int32(0); int(i) < len(s.plots); i++ {
		for way := range ways {
			if s.plots[i].next[way] == none {
				s.explore(i, way)
			}
		}
	}
	return s
}

func (s *survey) seed(p geom.Vec) {
	x := int32(math.Floor(float64(p.X / spacing)))
	z := int32(math.Floor(float64(p.Z / spacing)))
	for corner := range int32(4) {
		if feet, ok := s.level.Stand(place(x+corner&1, p.Y, z+corner>>1)); ok {
			s.cellAt(feet)
		}
	}
}

func place(x int32, y float32, z int32) geom.Vec {
	return geom.Vec{X: float32(float32(x) * spacing), Y: y, Z: float32(float32(z) * spacing)}
}

func (s *survey) position(i int32) geom.Vec { return place(s.plots[i].x, s.cells[i].y, s.plots[i].z) }

// cellAt finds or adds the cell where a body rests at feet. It is none if the body is not safe there.
func (s *survey) cellAt(feet geom.Vec) int32 {
	x := steps(feet.X)
	z := steps(feet.Z)
	if i := s.cellOn(x, feet.Y, z); i != none {
		return i
	}
	near := s.level.Near(feet)
	room, _ := near.Headroom(feet)
	if room < level.CrouchHeight || near.Surface(feet, level.Skin) < feet.Y-maxOverhang {
		return none
	}
	first := &s.first[(z-s.originZ)*s.columns+x-s.originX]
	s.cells = append(s.cells, cell{y: feet.Y, area: none, other: *first})
	s.plots = append(s.plots, plot{
		x: x, z: z, next: [4]int32{none, none, none, none}, crouch: room < level.StandHeight-level.Skin,
	})
	*first = int32(len(s.cells) - 1)
	return *first
}

// explore finds where one way out of a cell leads: by walking if it can, or else by a leap.
func (s *survey) explore(from int32, way int) {
	start := s.position(from)
	stride := place(ways[way].x, 0, ways[way].z)
	if feet, ok := s.walk(start, stride); ok {
		// Walks go both ways, so where two lead to one cell only the first counts.
		if to := s.cellAt(feet); to != none && s.walkTo(to, way^2) == none {
			s.plots[from].next[way], s.plots[to].next[way^2] = to, from
			s.plots[to].move[way^2] = Walk
			return
		}
	}
	// The cells on either side of a ledge are up to two apart, as a body must clear its face.
	for cells := float32(1); cells <= 2; cells++ {
		if feet, move, ok := s.leap(start, start.Add(stride.Scale(cells))); ok {
			if to := s.cellAt(feet); to != none {
				s.plots[from].next[way], s.plots[from].move[way] = to, move
				return
			}
		}
	}
}

// walk takes a crouching body one stride, following the floor.
func (s *survey) walk(feet, stride geom.Vec) (geom.Vec, bool) {
	end := feet.Add(stride)
	if near := s.level.Near(end); near.Surface(end, level.Skin) == feet.Y && near.Fits(end, level.CrouchHeight) {
		return end, true // level ground, which is nearly all of a map
	}
	const parts = 4
	for range parts {
		last := feet
		feet = feet.Add(stride.Scale(1.0 / parts))
		near := s.level.Near(feet)
		floor := near.Floor(feet.Up(level.StepHeight))
		if floor < feet.Y-level.StepHeight-level.Skin {
			return feet, false
		}
		feet.Y = floor
		if !near.Fits(feet, level.CrouchHeight) || !s.forgiving(last, feet, stride.Right()) {
			return feet, false
		}
	}
	return feet, true
}

// forgiving reports whether a step can still be taken by a body that is off to one side. Onto the
// side of a ramp or of stairs, that is so only near their foot.
func (s *survey) forgiving(low, high, side geom.Vec) bool {
	if low.Y > high.Y {
		low, high = high, low
	}
	for _, p := range [...]geom.Vec{high.Add(side), high.Sub(side)} {
		if low.Y < high.Y && s.level.Near(p).Floor(p.Up(level.StepHeight)) > low.Y+level.StepHeight+level.Skin {
			return false
		}
	}
	return true
}

// leap looks for a ledge above to, or a floor below it, that a standing body can get to from start.
func (s *survey) leap(start, to geom.Vec) (geom.Vec, Move, bool) {
	to.Y = s.level.Near(to).Floor(to.Up(maxJump))
	rise, move := to.Y-start.Y, Jump
	if rise < 0 {
		move = Drop
	}
	if rise < -maxDrop || geom.Abs(rise) <= level.StepHeight {
		return to, move, false
	}
	over := start.Lerp(to, 0.5)
	over.Y = max(start.Y, to.Y)
	for _, p := range [...]geom.Vec{start, over, to} {
		if !s.level.Near(p).Fits(p, over.Y-p.Y+level.StandHeight) {
			return to, move, false
		}
	}
	return to, move, true
}

// walkTo is the cell that a walk from i leads to, or none.
func (s *survey) walkTo(i int32, way int) int32 {
	if i == none || s.plots[i].move[way] != Walk {
		return none
	}
	return s.plots[i].next[way]
}
