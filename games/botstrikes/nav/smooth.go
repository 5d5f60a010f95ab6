package nav

import "github.com/arenad/arenad/games/botstrikes/geom"

// A passage is a span that a path must go through.
type passage struct {
	span
	move   Move // how the path gets here
	crouch bool
	pinned bool // the path has a waypoint here even if it runs straight
}

// smooth turns the gates of a search into waypoints, as a string pulled tight through them.
func (f *Finder) smooth(dst []Waypoint, first int32, from, to geom.Vec) []Waypoint {
	areas := f.mesh.Areas
	crouch := areas[first].Crouch
	f.spans = append(f.spans[:0], passage{span: span{from, from}, crouch: crouch})
	for _, g := range f.gates {
		next := &areas[g.to]
		exit := passage{span: g.exit, crouch: crouch}
		entry := passage{span: g.entry, move: g.move, crouch: crouch || next.Crouch}
		if g.move != Walk || next.Crouch != crouch {
			// A leap, or a change of stance, is made straight on between two fixed points.
			start := g.exit.crossing(f.nodes[f.nodes[g.to].from].at, f.nodes[g.to].at)
			end := f.mesh.onFloor(geom.BoxOf(g.entry.left, g.entry.right).Nearest(start), g.to)
			exit.span = span{start, start}
			exit.pinned = true
			entry.span = span{end, end}
			entry.pinned = true
		}
		f.spans = append(f.spans, exit, entry)
		crouch = next.Crouch
	}
	f.spans = append(f.spans, passage{span: span{to, to}, crouch: crouch, pinned: true})

	start := len(dst)
	dst = append(dst, Waypoint{Position: from, Crouch: areas[first].Crouch})
	for at := 0; at < len(f.spans)-1; {
		var corner geom.Vec
		corner, at = nextCorner(f.spans, from, at)
		if corner == from {
			continue
		}
		// Some corners are only where one area meets the next. A detour from a threat is meant.
		last := len(dst) - 1
		if last > start && dst[last].Move == Walk && f.spans[at].move == Walk && len(f.Avoid) == 0 &&
			f.mesh.open(dst[last-1].Position, corner) {
			dst = dst[:last]
		}
		dst = append(dst, Waypoint{corner, f.spans[at].move, f.spans[at].crouch})
		from = corner
	}
	return dst
}

// open reports whether level ground with standing room reaches a cell to either side of a whole line.
func (m *Mesh) open(from, to geom.Vec) bool {
	if from.Y != to.Y {
		return false
	}
	samples := 1 + int(from.Dist(to)/spacing)
	for sample := range samples + 1 {
		p := from.Lerp(to, float32(sample)/float32(samples))
		if i := m.cellOn(steps(p.X), from.Y, steps(p.Z)); i == none || !m.cells[i].roomy {
			return false
		}
	}
	return true
}

// nextCorner looks from apex, on the passage at start, through the passages that follow. The view
// narrows like a funnel until one lies wholly to a side, where the path bends round the funnel's edge.
func nextCorner(passages []passage, apex geom.Vec, start int) (corner geom.Vec, index int) {
	leftAt, rightAt := start+1, start+1
	left, right := passages[leftAt].left, passages[rightAt].right
	for i := start + 1; ; i++ {
		p := &passages[i]
		switch {
		case turn(apex, right, p.left) > 0:
			return right, rightAt
		case turn(apex, left, p.right) < 0:
			return left, leftAt
		case p.pinned:
			return p.left, i
		case i == start+1 && turn(apex, left, right) <= 0:
			// The apex is in line with the first passage, so there is no funnel. Step into it.
			return geom.BoxOf(left, right).Nearest(apex), i
		}
		if turn(apex, left, p.left) >= 0 {
			left, leftAt = p.left, i
		}
		if turn(apex, right, p.right) <= 0 {
			right, rightAt = p.right, i
		}
		if turn(apex, left, right) <= 0 {
			// The funnel has closed to a line, which bends, if at all, at its nearer edge.
			if leftAt < rightAt {
				return left, leftAt
			}
			return right, rightAt
		}
	}
}
