package house

import (
	"image"
	"slices"
	"sync"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// cellSize is the side of the squares that the floor is cut into.
const cellSize = 4

// graph is the floor, coarsened for searching. A node is one connected piece of floor within one
// cell, so the thinnest wall still parts two nodes and the thinnest passage still joins them.
// Node 0 stands for everything that is not floor.
type graph struct {
	floor    *shipmap.Mask
	nodeAt   []int32       // by pixel
	spots    []image.Point // by node: its pixel nearest to the middle of the cell
	links    [][]int32     // by node
	searches sync.Pool     // of *search
}

type graphKey struct{}

func graphOf(m *shipmap.Map) *graph { return shipmap.Derived(m, graphKey{}, buildGraph) }

var straightSteps = [...]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

func buildGraph(m *shipmap.Map) *graph {
	g := &graph{floor: &m.Floor, nodeAt: make([]int32, m.Width*m.Height), spots: make([]image.Point, 1)}
	for y := range m.Height {
		for x := range m.Width {
			if p := image.Pt(x, y); m.Floor.At(x, y) && g.node(p) == 0 {
				corner := image.Pt(x-x%cellSize, y-y%cellSize)
				g.spots = append(g.spots, p)
				g.claim(p, image.Rectangle{corner, corner.Add(image.Pt(cellSize, cellSize))})
			}
		}
	}
	g.links = make([][]int32, len(g.spots))
	// Straight links come first, so that of equally quick routes a search finds a straight one.
	for _, step := range [...]image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
		for i, from := range g.nodeAt {
			if from == 0 {
				continue
			}
			p := image.Pt(i%m.Width, i/m.Width)
			to := g.node(p.Add(step))
			if to != 0 && to != from && canStep(g.floor, p, p.Add(step)) && !slices.Contains(g.links[from], to) {
				g.links[from], g.links[to] = append(g.links[from], to), append(g.links[to], from)
			}
		}
	}
	g.searches.New = func() any { return &search{cameFrom: make([]int32, len(g.spots))} }
	return g
}

// claim floods the newest node over the floor of its cell.
func (g *graph) claim(p image.Point, cell image.Rectangle) {
	if !p.In(cell) || !g.floor.At(p.X, p.Y) || g.node(p) != 0 {
		return
	}
	node := len(g.spots) - 1
	g.nodeAt[p.Y*g.floor.Width+p.X] = int32(node)
	if middle := cell.Min.Add(cell.Max).Div(2); span(p, middle) < span(g.spots[node], middle) {
		g.spots[node] = p
	}
	for _, step := range straightSteps {
		g.claim(p.Add(step), cell)
	}
}

func (g *graph) node(p image.Point) int32 {
	if !g.floor.Inside(p.X, p.Y) {
		return 0
	}
	return g.nodeAt[p.Y*g.floor.Width+p.X]
}

// search is the scratch space of one breadth-first search. cameFrom is all 0 between searches.
type search struct{ cameFrom, queue []int32 }

// route finds the way to the nearest of the goals. It appends the waypoints to dst from the goal
// backwards, and says which goal that is, or -1 if none can be reached.
func (g *graph) route(dst []image.Point, from image.Point, goals []image.Point) (path []image.Point, goal int) {
	s := g.searches.Get().(*search)
	defer g.searches.Put(s)
	// A goal's node is marked with a negative number until the search gets there.
	for i, p := range goals {
		s.cameFrom[g.node(p)] = int32(-1 - i)
	}
	start := g.node(from)
	end, goal := s.spread(g, start)
	if goal >= 0 {
		for dst = append(dst, goals[goal]); end != start; end = s.cameFrom[end] {
			dst = append(dst, g.spots[s.cameFrom[end]])
		}
	}
	for _, node := range s.queue {
		s.cameFrom[node] = 0
	}
	for _, p := range goals {
		s.cameFrom[g.node(p)] = 0
	}
	return dst, goal
}

func (s *search) spread(g *graph, start int32) (end int32, goal int) {
	s.queue = append(s.queue[:0], start)
	if mark := s.cameFrom[start]; mark < 0 && start != 0 {
		return start, int(-1 - mark)
	}
	s.cameFrom[start] = start
	for i := 0; i < len(s.queue); i++ {
		node := s.queue[i]
		for _, next := range g.links[node] {
			if mark := s.cameFrom[next]; mark <= 0 {
				s.cameFrom[next] = node
				s.queue = append(s.queue, next)
				if mark < 0 {
					return next, int(-1 - mark)
				}
			}
		}
	}
	return 0, -1
}

// canStep reports whether a player can go to a neighbouring pixel without cutting a corner.
func canStep(floor *shipmap.Mask, from, to image.Point) bool {
	return floor.At(to.X, to.Y) && (floor.At(from.X, to.Y) || from.X == to.X) &&
		(floor.At(to.X, from.Y) || from.Y == to.Y)
}

// span is the distance in steps, where a diagonal step counts as one.
func span(a, b image.Point) int { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) }
