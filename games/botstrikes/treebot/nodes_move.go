package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// moveNodes move the body.
var moveNodes = []tree.Def{
	{
		Name: "action_move_to", Build: buildMoveTo,
		Fails: "it has no destination, no path, or made no progress for 3 s",
		Keys: []tree.Key{
			tree.Position("destination").Must(),
			tree.Enum("movement_type", "BT_ACTION_MOVETO_RUN", "BT_ACTION_MOVETO_WALK"),
			tree.Enum("route_type", "BT_ACTION_MOVETO_FASTEST_ROUTE", "BT_ACTION_MOVETO_SAFEST_ROUTE"),
			tree.Float("arrival_epsilon").Or(20), tree.Float("additional_arrival_epsilon_2d"),
			tree.Float("nearest_area_distance_threshold").Or(200),
			tree.Bool("auto_look_adjust").Or(1), tree.Name("threat"), tree.Number("hiding_spot"),
			tree.Float("hiding_spot_check_distance_threshold").Or(400),
			tree.Ignored("damaging_areas_penalty_cost"),
		},
		Doc: "Follows a path to the ground nearest `destination`, until it is within `arrival_epsilon`, or within " +
			"the 2D one at any height. " +
			"With `auto_look_adjust` it looks at `threat`, else at a near `hiding_spot`, else ahead. The safest " +
			"route keeps away from enemies seen in the last 10 s.",
	},
	{
		Name: "action_combat_positioning", Keys: []tree.Key{
			tree.Name("input").Must(), tree.Name("is_attacking"),
		}, Build: buildCombatPositioning, Fails: "its input is empty",
		Doc: "Strafes across the line to `input`, and stands still or crouches while `is_attacking` is set. It runs " +
			"until it is interrupted.",
	},
	{
		Name:  "action_crouch",
		Build: keyless(instant(func(b *Bot) { b.crouched = true })),
		Doc:   "Crouches, and stays down until `action_standup`, a jump or death.",
	},
	{Name: "action_standup", Build: keyless(instant(func(b *Bot) { b.crouched = false })), Doc: "Ends a crouch."},
	{
		Name:  "action_jump",
		Build: keyless(instant(func(b *Bot) { b.crouched, b.keys = false, b.keys|wire.Jump })),
		Doc:   "Presses jump for the tick.",
	},
	{Name: "action_use", Build: press(wire.Use), Doc: "Holds use for the tick. Repeat it to defuse."},
}

// moveRequest is a walk to a goal, or, without a node, a step in a direction.
type moveRequest struct {
	node      *tree.Node
	goal      geom.Vec
	safest    bool
	lookAhead bool
	direction geom.Vec
	keys      wire.Buttons // gait and stance
}

// walk is how the bot's moves are going.
type walk struct {
	anchor sighting   // where and when it last got anywhere
	ahead  geom.Vec   // a point along the path
	node   *tree.Node // that steered in the last tick
	state  nav.Progress

	asked, ground geom.Vec // the last destination and the ground nearest to it
	snapMetres    float32
	onGround      bool
}

// groundNear is Mesh.Nearest for a destination that seldom changes.
func (b *Bot) groundNear(p geom.Vec, within float32) (geom.Vec, bool) {
	if w := &b.walk; p != w.asked || within != w.snapMetres {
		w.asked, w.snapMetres = p, within
		w.ground, _, w.onGround = b.matchState.mesh.Nearest(p, within)
		if w.onGround {
			within = w.ground.Dist(p)
		}
		b.agent.Spend(snapSteps(min(within, nav.MaxSnap)))
	}
	return b.walk.ground, b.walk.onGround
}

func buildMoveTo(g tree.Args) tree.Behavior {
	const (
		stallTicks = 3 * tree.TickRate
		// The ground is where a body's middle can be, which is this far from a wall at most.
		wallMetres = 0.75
	)
	n, destination := g.Node, g.Destination("destination")
	arrival := metres(g.Length("arrival_epsilon"))
	flatArrival := metres(g.Length("additional_arrival_epsilon_2d"))
	snap := max(metres(g.Length("nearest_area_distance_threshold")), wallMetres)
	threat := g.In("threat")
	hidingSpot := g.In("hiding_spot")
	spotRange := g.Length("hiding_spot_check_distance_threshold")
	request := moveRequest{
		node:      n,
		safest:    g.Enum("route_type") == "BT_ACTION_MOVETO_SAFEST_ROUTE",
		lookAhead: g.Bool("auto_look_adjust"),
	}
	if g.Enum("movement_type") == "BT_ACTION_MOVETO_WALK" {
		request.keys = wire.Walk
	}
	return tree.Behavior{Run: func(a *tree.Agent, s *tree.State) tree.Status {
		b := me(a)
		entry, ok := a.NeedPosition(n, destination)
		if !ok {
			return tree.Failure
		}
		goal, ok := b.groundNear(FromTree(entry.At), snap)
		state := nav.Moving
		if s.Starting() {
			s.Until = a.Now
		} else if b.walk.node == n {
			state = b.walk.state
		}
		switch left := goal.Sub(b.view.Player.Position); {
		case !ok || state == nav.NoPath || a.Now-max(s.Until, b.walk.anchor.tick) > stallTicks:
			return tree.Failure
		case state == nav.Arrived || left.Len() <= arrival || flatArrival > 0 && left.Flat().Len() <= flatArrival:
			return tree.Success
		}
		b.move = request
		b.move.goal = goal
		if request.lookAhead && b.look.kind <= watching {
			if list := a.Key(threat).List(); len(list) > 0 {
				b.look = lookRequest{kind: watching, target: list[0]}
			} else if list := a.Key(hidingSpot).List(); len(list) > 0 && a.At.Distance(list[0].At) <= spotRange {
				b.look = lookRequest{kind: watching, target: list[0]}
			}
		}
		return tree.Running
	}}
}

// step turns the tick's move into keys, for the heading that the bot has.
func (b *Bot) step() {
	const progressMetres = 1
	p := &b.view.Player
	w := &b.walk
	yaw := b.facing.yaw
	if phase := b.view.Round.Phase; phase == wire.PhaseFreeze || p.Position.Dist(w.anchor.at) > progressMetres {
		w.anchor = sighting{p.Position, b.now}
	}
	b.keys |= b.move.keys
	w.node = b.move.node
	if w.node == nil {
		if b.move.direction != (geom.Vec{}) {
			b.keys |= nav.KeysToward(b.move.direction, yaw)
		}
		return
	}
	finder := b.follower.Finder
	finder.Avoid, finder.Visited = finder.Avoid[:0], 0
	for i := 0; b.move.safest && i < len(b.senses.lastSeen); i++ {
		const rememberTicks = 10 * tree.TickRate
		if seen := b.senses.lastSeen[i]; seen.tick > 0 && b.now-seen.tick < rememberTicks {
			finder.Avoid = append(finder.Avoid, seen.at)
		}
	}
	steering := b.follower.Steer(p, yaw, b.move.goal)
	b.pathDebt += finder.Visited
	b.keys |= steering.Keys
	w.state, w.ahead = steering.Progress, steering.Look
}

func buildCombatPositioning(g tree.Args) tree.Behavior {
	input := g.In("input")
	attacking := g.In("is_attacking")
	// State.Draw is the side, 1 or -1, and State.Index the stance.
	const (
		strafing = iota
		standing
		crouching
	)
	return tree.Behavior{Test: hasEntries(input), Run: func(a *tree.Agent, s *tree.State) tree.Status {
		b := me(a)
		list := a.Key(input).List()
		b.move = moveRequest{}
		if !a.Key(attacking).Empty() || len(list) == 0 {
			if s.Index == strafing {
				s.Index = standing
				if a.Rand.Float64() < b.skill.crouchChance {
					s.Index = crouching
				}
			}
			if s.Index == crouching {
				b.move.keys = wire.Crouch
			}
			return tree.Running
		}
		s.Index = strafing
		if s.Starting() || s.Draw == 0 {
			s.Draw = float32(2*a.Rand.IntN(2) - 1)
		}
		const clearMetres = 0.7
		here := b.view.Player.Position
		side := FromTree(list[0].At).Sub(here).Right().Unit()
		a.Spend(sightSteps)
		_, clear := b.matchState.level.Stand(here.Add(side.Scale(s.Draw * clearMetres)))
		if !clear || a.Now >= s.Until {
			s.Draw, s.Until = -s.Draw, a.Now+b.skill.dodgeTime.ticks(a)
			_, clear = b.matchState.level.Stand(here.Add(side.Scale(s.Draw * clearMetres)))
			if !clear {
				return tree.Running
			}
		}
		b.move.direction = side.Scale(s.Draw)
		return tree.Running
	}}
}
