package nav

import (
	"math"
	"math/rand/v2"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
)

// MaxSnap is the farthest that Nearest looks, in metres.
const MaxSnap = 16

// Nearest finds the walkable ground closest to p within a distance, and the index of its area.
// A point in the air belongs to the floor beneath it rather than to one above it, and a point
// beside a wall to its own side.
func (m *Mesh) Nearest(p geom.Vec, within float32) (ground geom.Vec, area int, ok bool) {
	if !(p.Len() < 4*level.MaxCoordinate && within >= 0) {
		return ground, 0, false
	}
	within = min(within, MaxSnap)
	x := steps(p.X)
	z := steps(p.Z)
	best := float32(math.MaxFloat32)
	for ring := int32(0); float32(ring)-0.5 <= min(best, within)/spacing; ring++ {
		for dz := -ring; dz <= ring; dz++ {
			stride := int32(1)
			if dz != -ring && dz != ring {
				stride = 2 * ring
			}
			for dx := -ring; dx <= ring; dx += stride {
				for i := m.column(x+dx, z+dz); i != none; i = m.cells[i].other {
					at := place(x+dx, m.cells[i].y, z+dz)
					if cost := m.snapCost(p, at, within, best); cost < best {
						ground = at
						area = int(m.cells[i].area)
						best = cost
						ok = true
					}
				}
			}
		}
	}
	if inside := p; ok {
		inside.Y = ground.Y
		if ground.Flat().Dist(p.Flat()) < spacing && m.Areas[area].Contains(inside) {
			ground = inside
		}
	}
	return ground, area, ok
}

// snapCost ranks a cell as the ground for p. It may stop early at best or more.
func (m *Mesh) snapCost(p, cell geom.Vec, within, best float32) float32 {
	gap := cell.Sub(p)
	if gap.Len() > within {
		return best
	}
	if gap.Y > level.StepHeight {
		gap.Y *= 2
	} else {
		gap.Y /= 2
	}
	const wallCost = 2 // metres
	cost := gap.Len()
	if cost < best && cost > level.BodyRadius && !m.level.Visible(p.Up(level.StepHeight), cell.Up(level.StepHeight)) {
		cost += wallCost
	}
	return cost
}

// onFloor gives a point in an area the height of the ground there.
func (m *Mesh) onFloor(p geom.Vec, area int32) geom.Vec {
	for i := m.column(steps(p.X), steps(p.Z)); i != none; i = m.cells[i].other {
		if m.cells[i].area == area {
			p.Y = m.cells[i].y
		}
	}
	return p
}

// AreasIn appends the indexes of the areas that reach into a box.
func (m *Mesh) AreasIn(dst []int, box geom.Box) []int {
	for i := range m.Areas {
		a := &m.Areas[i]
		if a.Min.X <= box.Max.X && a.Max.X >= box.Min.X && a.Min.Z <= box.Max.Z &&
			a.Max.Z >= box.Min.Z && a.Min.Y <= box.Max.Y && a.Max.Y >= box.Min.Y {
			dst = append(dst, i)
		}
	}
	return dst
}

// PointIn is a random point on the ground of an area.
func (m *Mesh) PointIn(area int, random *rand.Rand) geom.Vec {
	return m.onFloor(randomIn(m.Areas[area].Box, random), int32(area))
}

// RandomPoint is a random point on the ground in a box, such as a site or the map's bounds. Every
// square metre is as likely as any other. It fails if many tries find no ground.
func (m *Mesh) RandomPoint(box geom.Box, random *rand.Rand) (geom.Vec, bool) {
	const tries = 200
	for range tries {
		p := randomIn(box, random)
		x := steps(p.X)
		z := steps(p.Z)
		floors := 0
		for i := m.column(x, z); i != none; i = m.cells[i].other {
			if at := place(x, m.cells[i].y, z); box.Contains(at) {
				floors++
				if random.IntN(floors) == 0 {
					p = at
				}
			}
		}
		if floors > 0 {
			return p, true
		}
	}
	return geom.Vec{}, false
}

func randomIn(box geom.Box, random *rand.Rand) geom.Vec {
	size := box.Max.Sub(box.Min)
	return box.Min.Add(geom.Vec{X: float32(size.X * random.Float32()), Z: float32(size.Z * random.Float32())})
}
