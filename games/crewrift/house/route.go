package house

import (
	"image"
	"math"
	"sync"

	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// maxFieldBytes bounds the distance fields of one map. Kestrel's take about a tenth of it.
const maxFieldBytes = 32 << 20

// A field has, by node, one more than the number of links to the nearest of some goals. It has 0 for a node that
// was not reached.
type field []uint32

// search is the scratch space of one breadth-first search. Its field is all 0 between searches.
type search struct {
	field field
	queue []int32
}

// planFields gives the places that bots keep going to a field each, which is filled in when first used.
func (g *graph) planFields(m *shipmap.Map) {
	places := []image.Point{m.HomeSpot}
	for _, task := range m.Tasks {
		places = append(places, task.Spot)
	}
	for _, vent := range m.Vents {
		places = append(places, vent.Centre())
	}
	for _, room := range m.Rooms {
		middle, _ := m.Snap(room.Centre())
		places = append(places, middle)
	}
	g.fields = map[int32]func() field{}
	for _, place := range places[:min(len(places), maxFieldBytes/4/len(g.spots))] {
		g.fields[g.node(place)] = sync.OnceValue(func() field {
			s := search{field: make(field, len(g.spots))}
			s.spread(g, []image.Point{place}, 0)
			return s.field
		})
	}
}

// route finds the way to the nearest of the goals. It appends the waypoints to dst from the goal
// backwards, and says which goal that is, or -1 if none can be reached.
func (g *graph) route(dst []image.Point, from image.Point, goals []image.Point) (path []image.Point, goal int) {
	start := g.node(from)
	if start == 0 {
		return dst, -1
	}
	if f, known := g.nearestField(start, goals); known {
		return g.descend(dst, f, start, goals)
	}
	s := g.searches.Get().(*search)
	s.spread(g, goals, start)
	dst, goal = g.descend(dst, s.field, start, goals)
	for _, node := range s.queue {
		s.field[node] = 0
	}
	g.searches.Put(s)
	return dst, goal
}

// nearestField is the field of the goal nearest to a node, if every goal has one.
func (g *graph) nearestField(start int32, goals []image.Point) (nearest field, known bool) {
	least := uint32(math.MaxUint32)
	for _, p := range goals {
		get, ok := g.fields[g.node(p)]
		if !ok {
			return nil, false
		}
		// Taking 1 away wraps an unreached node round to the greatest distance.
		if f := get(); nearest == nil || f[start]-1 < least {
			nearest, least = f, f[start]-1
		}
	}
	return nearest, nearest != nil
}

// spread fills the field outwards from the goals, until it comes to a node or there are no more.
func (s *search) spread(g *graph, goals []image.Point, until int32) {
	s.queue = s.queue[:0]
	for _, p := range goals {
		if node := g.node(p); node != 0 {
			s.field[node] = 1
			s.queue = append(s.queue, node)
		}
	}
	for i := 0; i < len(s.queue) && s.field[until] == 0; i++ {
		node := s.queue[i]
		for _, next := range g.links[node] {
			if s.field[next] == 0 {
				s.field[next] = s.field[node] + 1
				s.queue = append(s.queue, next)
			}
		}
	}
}

// descend follows a field from a node down to a goal, and gives what route does.
func (g *graph) descend(dst []image.Point, f field, node int32, goals []image.Point) (path []image.Point, goal int) {
	if f[node] == 0 {
		return dst, -1
	}
	first := len(dst)
	dst = append(dst, make([]image.Point, f[node])...)
	for steps := f[node]; steps > 1; steps-- {
		dst[first+int(steps)-1] = g.spots[node]
		for _, next := range g.links[node] {
			if f[next] == steps-1 {
				node = next
				break
			}
		}
	}
	for g.node(goals[goal]) != node {
		goal++
	}
	dst[first] = goals[goal]
	return dst, goal
}
