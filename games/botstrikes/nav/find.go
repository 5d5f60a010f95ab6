package nav

import (
	"slices"

	"github.com/arenad/arenad/games/botstrikes/geom"
)

// A Waypoint is a corner of a path.
type Waypoint struct {
	Position geom.Vec
	Move     Move // how to get here from the waypoint before
	Crouch   bool // the way here has no room to stand
}

// Costs of a search, in metres of walking.
const (
	jumpCost    = 3
	dropCost    = 1
	tightCost   = 2 // for a gate with no room to spare
	crouchShare = 3 // a crouching metre counts as this many
	avoidRadius = 12
	avoidShare  = 4 // likewise a metre within avoidRadius of something to avoid
)

// snapDistance is how far from the ground the ends of a path may be, in metres.
const snapDistance = 5

// A Finder searches one mesh for paths. It allocates nothing once its buffers have grown, and serves
// one goroutine.
type Finder struct {
	// Avoid makes paths keep away from some points where they can.
	Avoid []geom.Vec
	// Visited counts the areas that all searches so far have looked at, for budgets.
	Visited int

	mesh   *Mesh
	search uint32
	nodes  []node // by area
	open   []entry
	gates  []*gate
	spans  []passage
}

type node struct {
	search uint32 // the rest is stale unless this is the current search
	closed bool
	cost   float32
	at     geom.Vec // where the best way so far comes in
	from   int32
	gate   *gate
}

type entry struct {
	estimate float32
	area     int32
}

// NewFinder makes a finder for a mesh.
func NewFinder(m *Mesh) *Finder {
	return &Finder{mesh: m, nodes: make([]node, len(m.Areas))}
}

// Find appends a short path between the ground nearest to two points. The first waypoint is where
// the path starts. It fails if either point is far from the ground, or no way leads there.
func (f *Finder) Find(dst []Waypoint, from, to geom.Vec) ([]Waypoint, bool) {
	from, first, fromOK := f.mesh.Nearest(from, snapDistance)
	to, last, toOK := f.mesh.Nearest(to, snapDistance)
	if !fromOK || !toOK || !f.connect(int32(first), int32(last), from, to) {
		return dst, false
	}
	f.gates = f.gates[:0]
	for n := &f.nodes[last]; n.gate != nil; n = &f.nodes[n.from] {
		f.gates = append(f.gates, n.gate)
	}
	slices.Reverse(f.gates)
	return f.smooth(dst, int32(first), from, to), true
}

// connect is A* over the areas.
func (f *Finder) connect(first, last int32, from, to geom.Vec) bool {
	f.search++
	f.nodes[first] = node{search: f.search, at: from}
	f.open = append(f.open[:0], entry{area: first})
	for len(f.open) > 0 {
		current := f.pop()
		n, area := &f.nodes[current], &f.mesh.Areas[current]
		if n.closed {
			continue
		}
		if current == last {
			return true
		}
		n.closed = true
		f.Visited++
		share := f.share(area)
		for i := range area.gates {
			g := &area.gates[i]
			next := &f.nodes[g.to]
			if next.search == f.search && next.closed {
				continue
			}
			at := g.entry.crossing(n.at, to)
			cost := n.cost + float32(n.at.Dist(at)*share) + g.cost
			// Ways into an area come in at different points, so they compare by what is left too.
			estimate := cost + at.Dist(to)
			if next.search != f.search || estimate < next.cost+next.at.Dist(to) {
				*next = node{search: f.search, cost: cost, at: at, from: current, gate: g}
				f.push(entry{estimate, g.to})
			}
		}
	}
	return false
}

// share is what a metre in an area costs.
func (f *Finder) share(area *Area) float32 {
	for _, threat := range f.Avoid {
		if area.Nearest(threat).Dist(threat) < avoidRadius {
			return avoidShare
		}
	}
	if area.Crouch {
		return crouchShare
	}
	return 1
}

// crossing is the point of a span by which the way between two points is shortest.
func (s *span) crossing(from, to geom.Vec) geom.Vec {
	along := s.right.Sub(s.left).Flat()
	squared := along.Dot(along)
	if squared == 0 {
		return s.left
	}
	before := geom.Abs(turn(s.left, s.right, from))
	after := geom.Abs(turn(s.left, s.right, to))
	if before > 0 {
		from = from.Lerp(to, before/(before+after))
	}
	return s.left.Lerp(s.right, geom.Clamp(from.Sub(s.left).Dot(along)/squared, 0, 1))
}

// turn is positive if p is to the right of the line from a through b, and negative if to the left.
func turn(a, b, p geom.Vec) float32 { return b.Sub(a).Right().Dot(p.Sub(a)) }

// push and pop keep open a binary heap. container/heap would allocate for each entry.
func (f *Finder) push(e entry) {
	f.open = append(f.open, e)
	for i := len(f.open) - 1; i > 0 && f.open[(i-1)/2].estimate > e.estimate; i = (i - 1) / 2 {
		f.open[i], f.open[(i-1)/2] = f.open[(i-1)/2], e
	}
}

func (f *Finder) pop() int32 {
	top, last := f.open[0], f.open[len(f.open)-1]
	f.open = f.open[:len(f.open)-1]
	for i := 0; i < len(f.open); {
		child := 2*i + 1
		if child+1 < len(f.open) && f.open[child+1].estimate < f.open[child].estimate {
			child++
		}
		if child >= len(f.open) || f.open[child].estimate >= last.estimate {
			f.open[i] = last
			break
		}
		f.open[i], i = f.open[child], child
	}
	return top.area
}
