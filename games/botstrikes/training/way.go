package training

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
)

// A way is the start of a path, and how much follows.
type way struct {
	planned, found bool
	from, to       geom.Vec // when it was planned
	next           geom.Vec // a few steps along
	beyond         float32  // metres from there to the end
}

func (w *way) length(from geom.Vec) float32 { return from.Dist(w.next) + w.beyond }

// A router plans ways. It holds only scratch memory, which two players must not share.
type router struct {
	arena  *maps.Map
	finder *nav.Finder
	path   []nav.Waypoint
}

func (r *router) enter(arena *maps.Map) {
	if r.arena != arena {
		*r = router{arena: arena, finder: nav.NewFinder(arena.Mesh())}
	}
}

// keep plans a way again once either end has moved, or forgets it if it is not wanted.
func (r *router) keep(w *way, wanted bool, from, to geom.Vec) {
	const staleMetres, aheadMetres = 0.75, 2.5
	if !wanted {
		*w = way{}
		return
	}
	if w.planned && w.from.Dist(from) < staleMetres && w.to.Dist(to) < staleMetres {
		return
	}
	*w = way{planned: true, from: from, to: to}
	r.path, w.found = r.finder.Find(r.path[:0], from, to)
	if !w.found {
		return
	}
	w.next = r.path[len(r.path)-1].Position
	left := float32(aheadMetres)
	for i := 1; i < len(r.path); i++ {
		start, end := r.path[i-1].Position, r.path[i].Position
		leg := start.Dist(end)
		if left > 0 && leg >= left {
			w.next = start.Lerp(end, left/leg)
		}
		left -= leg
	}
	w.beyond = max(0, -left)
}
