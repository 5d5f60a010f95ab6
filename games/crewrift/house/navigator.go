package house

import (
	"cmp"
	"image"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

const (
	lookAhead    = 6  // waypoints that a bot tries to cut across
	offRoute     = 10 // pixels from its next waypoint at which it plans again, unless the way is open
	stalledTicks = 12
)

// navigator turns "go there" into buttons.
type navigator struct {
	path    []image.Point // the goal first and the next waypoint last
	last    image.Point   // where the bot stood a tick ago
	clearAt int           // the last tick at which the way ahead was open for two ticks or more
	stalled int           // ticks without moving
}

// nearest plans for the closest of some floor pixels and returns which that is, or -1.
func (l *navigator) nearest(v *rules.View, goals []image.Point) (goal int) {
	me := v.Me()
	l.path, goal = l.path[:0], -1
	if !me.Dead {
		// A crowded home circle can put a player on furniture, next to the floor.
		from, _ := v.Map.Snap(me.Pos)
		l.path, goal = graphOf(v.Map).route(l.path, from, goals)
		return goal
	}
	for i, p := range goals {
		if goal < 0 || span(me.Pos, p) < span(me.Pos, goals[goal]) {
			goal = i
		}
	}
	return goal
}

// toward gives this tick's buttons for reaching a floor pixel and stopping on it. It reports
// whether there is a way.
func (l *navigator) toward(v *rules.View, goal image.Point) (buttons rules.Buttons, ok bool) {
	me := v.Me()
	floor := &v.Map.Floor
	l.stalled++
	if me.Pos != l.last {
		l.last, l.stalled = me.Pos, 0
	}
	if me.Dead || span(me.Pos, goal) <= rules.ViewRadius && isOpen(floor, me.Pos, goal) {
		l.path = l.path[:0]
		return l.head(v, goal), true
	}
	onPath, open := len(l.path) > 0 && span(l.path[0], goal) <= cellSize, false
	if onPath {
		open = l.advance(floor, me.Pos)
	}
	if !onPath || !open && span(me.Pos, l.path[len(l.path)-1]) > offRoute {
		if l.nearest(v, []image.Point{goal}) < 0 {
			return 0, false
		}
		open = l.advance(floor, me.Pos)
	}
	aim := l.path[len(l.path)-1]
	if l.stalled > stalledTicks || !open {
		aim = firstStep(floor, me.Pos, aim)
	}
	return l.head(v, aim), true
}

// head steers for an aim to which the way is open.
func (l *navigator) head(v *rules.View, aim image.Point) rules.Buttons {
	if span(v.Me().Pos, aim)*v.Config.MotionScale >= 3*v.Config.MaxSpeed {
		l.clearAt = v.Tick
	}
	return steer(v, aim)
}

// advance drops the waypoints that can be skipped, and reports whether the way to the next is open.
func (l *navigator) advance(floor *shipmap.Mask, from image.Point) (open bool) {
	next := len(l.path) - 1
	for i := max(0, next-2); i <= next; i++ {
		gap := span(from, l.path[i])
		if gap > lookAhead*cellSize || !isOpen(floor, from, l.path[i]) {
			continue
		}
		if gap <= 1 && i > 0 { // near enough: stopping on it would only lose speed
			l.path = l.path[:i]
			return isOpen(floor, from, l.path[i-1])
		}
		l.path = l.path[:i+1]
		return true
	}
	return false
}

// isOpen reports whether steer's way is all floor: diagonally while both axes differ, then straight.
func isOpen(floor *shipmap.Mask, from, to image.Point) bool {
	if floor.Covers(from, to) {
		return true // as in most rooms, and much quicker than walking the way
	}
	for from != to {
		next := from.Add(image.Pt(cmp.Compare(to.X, from.X), cmp.Compare(to.Y, from.Y)))
		if !canStep(floor, from, next) {
			return false
		}
		from = next
	}
	return true
}

// firstStep searches pixel by pixel, for tight places where no waypoint is in a straight line. It
// returns the neighbour of from that leads to a goal nearby, or the goal itself if none does.
func firstStep(floor *shipmap.Mask, from, goal image.Point) image.Point {
	const side = 2*offRoute + 1
	corner := from.Sub(image.Pt(offRoute, offRoute))
	var seen [side][side]bool
	queue := append(make([]image.Point, 0, side*side+1), goal)
	for i := 0; i < len(queue); i++ {
		for _, step := range straightSteps {
			p := queue[i].Add(step)
			if p == from {
				return queue[i]
			}
			if at := p.Sub(corner); span(p, from) <= offRoute && !seen[at.Y][at.X] && floor.At(p.X, p.Y) {
				seen[at.Y][at.X] = true
				queue = append(queue, p)
			}
		}
	}
	return goal
}

// steer pushes each axis toward the aim, and lets go in time to coast onto it.
func steer(v *rules.View, aim image.Point) rules.Buttons {
	gap := aim.Sub(v.Me().Pos)
	return push(&v.Config, gap.X, v.Self.Velocity.X, rules.Left, rules.Right) |
		push(&v.Config, gap.Y, v.Self.Velocity.Y, rules.Up, rules.Down)
}

func push(c *rules.Config, gap, velocity int, back, forward rules.Buttons) rules.Buttons {
	coast := velocity * c.FrictionNum / max(c.FrictionDen-c.FrictionNum, 1) / c.MotionScale
	switch {
	case gap > max(coast, 0):
		return forward
	case gap < min(coast, 0):
		return back
	}
	return 0
}
