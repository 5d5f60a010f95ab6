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
	nodeAt   []int32                // by pixel
	spots    []image.Point          // by node: its pixel nearest to the middle of the cell
	links    [][]int32              // by node
	fields   map[int32]func() field // by the node of their goal
	searches sync.Pool              // of *search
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
	g.searches.New = func() any { return &search{field: make(field, len(g.spots))} }
	g.planFields(m)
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

// canStep reports whether a player can go to a neighbouring pixel without cutting a corner.
func canStep(floor *shipmap.Mask, from, to image.Point) bool {
	return floor.At(to.X, to.Y) && (floor.At(from.X, to.Y) || from.X == to.X) &&
		(floor.At(to.X, from.Y) || from.Y == to.Y)
}

// span is the distance in steps, where a diagonal step counts as one.
func span(a, b image.Point) int { return max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y) }
