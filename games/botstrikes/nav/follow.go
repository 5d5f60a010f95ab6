package nav

import (
	"cmp"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Progress is how a walk is going.
type Progress uint8

// The states of a walk.
const (
	Moving  Progress = iota
	Arrived          // at the ground nearest to the goal
	NoPath           // no way leads there, or the goal is far from the ground
)

// Steering is what a follower asks for on one tick.
type Steering struct {
	Progress Progress
	// Keys move along the path whichever way the player faces, so the view is free for aiming.
	Keys wire.Buttons
	// Look is a point on the ground ahead, for a player with nothing better to look at.
	Look geom.Vec
}

// Distances are in metres.
const (
	arriveRadius = 0.35
	cornerRadius = 0.3
	goalSlack    = 1   // a goal that moves less than this keeps its path
	strayRadius  = 1.5 // a body farther than this from its path gets a new one
	lookAhead    = 5
	pursuit      = 1.5
	snagTicks    = 10 // without getting closer, before it tries a diagonal
	stallTicks   = 32 // without getting closer, before it looks for another path
	escapeTicks  = 16
	retryTicks   = 32 // after a search fails
)

// A Follower walks a player to a goal, and finds a new path when it needs one.
type Follower struct {
	// Finder may be shared by the followers of one goroutine.
	Finder *Finder

	goal    geom.Vec
	path    []Waypoint
	next    int     // index of the waypoint ahead; 0 without a path
	closest float32 // to that waypoint, so far
	waited  int     // ticks since it got closer, or since a search failed
	failed  bool

	stalls    int // in a row, near stalledAt
	stalledAt geom.Vec
	escape    int // ticks left of backing off
}

// NewFollower makes a follower with a finder of its own.
func NewFollower(m *Mesh) *Follower { return &Follower{Finder: NewFinder(m)} }

// Reset forgets the path.
func (f *Follower) Reset() { *f = Follower{Finder: f.Finder, path: f.path} }

// Path is the waypoints that are still ahead.
func (f *Follower) Path() []Waypoint {
	if f.next == 0 {
		return nil
	}
	return f.path[f.next:]
}

// Steer is called once a tick, with the player's own state and the yaw that it will move by.
func (f *Follower) Steer(p *wire.Player, yaw float32, goal geom.Vec) Steering {
	f.waited++
	if f.waited > stallTicks && f.next > 0 {
		f.stall(p.Position)
	}
	if f.escape > 0 {
		const goldenAngle = 137.5 // degrees, so that no way out is tried twice
		f.escape--
		return Steering{Keys: KeysToward(geom.Heading(float32(f.stalls%360)*goldenAngle), yaw) | wire.Jump, Look: goal}
	}
	if f.stale(p, goal) {
		f.plan(p.Position, goal)
	}
	if f.failed {
		return Steering{Progress: NoPath, Look: goal}
	}
	// A body runs on for a few ticks after it is told to turn, so steer from where it will be.
	const leadSeconds = 0.06
	soon := p.Position.Add(p.Velocity.Flat().Scale(leadSeconds))
	for f.next < len(f.path)-1 && f.passed(p, soon) {
		f.next = f.next + 1
		f.closest = 2 * level.MaxCoordinate
		f.waited = 0
	}
	target := f.path[f.next]
	distance := target.Position.Sub(soon).Flat().Len()
	if f.next == len(f.path)-1 && distance < arriveRadius && onLevel(p, target, maxOverhang) {
		f.waited = 0
		return Steering{Progress: Arrived, Look: f.look(p.Position)}
	}
	if distance < f.closest-0.1 {
		f.closest, f.waited = distance, 0
	}
	// Making for a point a little way along the leg brings a body that has drifted back onto it.
	abeam := f.onLeg(soon)
	way := abeam.Add(target.Position.Flat().Sub(abeam).Limit(pursuit)).Sub(soon)
	if f.waited > snagTicks {
		// Walls follow the axes, so a diagonal slides off the corner that has caught the body.
		way = geom.Vec{X: sign(way.X), Z: sign(way.Z)}
	}
	keys := KeysToward(way, yaw)
	// A step that is only just low enough, or a roof only just high enough, may not be so from where
	// the body really is.
	caught := f.waited > 2*snagTicks
	if target.Crouch || caught {
		keys |= wire.Crouch
	}
	if (target.Move == Jump || caught) && p.Grounded && !p.JumpHeld && target.Position.Y > p.Position.Y+cornerRadius {
		keys |= wire.Jump
	}
	return Steering{Keys: keys, Look: f.look(p.Position)}
}

// stall gives up a path that leads no farther. If a new one has failed here too, the body backs off.
func (f *Follower) stall(at geom.Vec) {
	if at.Dist(f.stalledAt) > strayRadius {
		f.stalls = 0
	}
	f.next, f.stalledAt = 0, at
	f.stalls++
	if f.stalls > 1 {
		f.escape = escapeTicks
	}
}

func (f *Follower) stale(p *wire.Player, goal geom.Vec) bool {
	moved := goal.Dist(f.goal)
	switch {
	case f.failed:
		return moved > goalSlack || f.waited > retryTicks
	case f.next == 0 || moved > goalSlack:
		return true
	case !p.Grounded:
		return false
	}
	here := p.Position.Flat()
	nearEnd := f.next == len(f.path)-1 && f.path[f.next].Position.Flat().Dist(here) < goalSlack
	return f.onLeg(here).Dist(here) > strayRadius || nearEnd && moved > arriveRadius
}

// onLeg is the point of the current leg that is nearest to p, at height 0.
func (f *Follower) onLeg(p geom.Vec) geom.Vec {
	from := f.path[f.next-1].Position.Flat()
	to := f.path[f.next].Position.Flat()
	leg := to.Sub(from)
	return from.Lerp(to, geom.Clamp(p.Sub(from).Dot(leg)/max(leg.Dot(leg), level.Skin), 0, 1))
}

func sign(x float32) float32 { return float32(cmp.Compare(x, 0)) }

func (f *Follower) plan(from, goal geom.Vec) {
	path, ok := f.Finder.Find(f.path[:0], from, goal)
	if len(path) == 1 {
		path = append(path, path[0])
	}
	f.goal = goal
	f.path = path
	f.failed = !ok
	f.next = 0
	f.closest = 2 * level.MaxCoordinate
	f.waited = 0
	if ok {
		f.next = 1
	}
}

// passed reports whether the body is at the waypoint ahead, or just beyond it.
func (f *Follower) passed(p *wire.Player, soon geom.Vec) bool {
	target := f.path[f.next]
	left := target.Position.Sub(soon).Flat()
	distance := left.Len()
	beyond := distance < 2*cornerRadius && left.Dot(target.Position.Sub(f.path[f.next-1].Position)) < 0
	if target.Move == Drop {
		return p.Grounded && onLevel(p, target, level.StepHeight) // wherever it came down
	}
	return (distance < cornerRadius || beyond) && onLevel(p, target, cornerRadius)
}

func onLevel(p *wire.Player, w Waypoint, slack float32) bool {
	return geom.Abs(w.Position.Y-p.Position.Y) <= slack
}

// look is the point lookAhead along the path, carried straight on past its end.
func (f *Follower) look(from geom.Vec) geom.Vec {
	left := float32(lookAhead)
	for _, w := range f.path[f.next:] {
		leg := from.Dist(w.Position)
		if leg >= left {
			return from.Lerp(w.Position, left/leg)
		}
		from, left = w.Position, left-leg
	}
	return from.Add(from.Sub(f.path[len(f.path)-2].Position).Flat().Unit().Scale(left))
}

// KeysToward picks the one or two keys that move most nearly in a direction, for a player facing yaw.
func KeysToward(direction geom.Vec, yaw float32) (keys wire.Buttons) {
	const tanSixteenth = 0.41421356 // each of the eight directions owns an eighth of the turn
	heading := geom.Heading(yaw)
	ahead := direction.Dot(heading)
	right := direction.Dot(heading.Right())
	if least := geom.Abs(right) * tanSixteenth; ahead > least {
		keys |= wire.Forward
	} else if ahead < -least {
		keys |= wire.Back
	}
	if least := geom.Abs(ahead) * tanSixteenth; right > least {
		keys |= wire.Right
	} else if right < -least {
		keys |= wire.Left
	}
	return keys
}
