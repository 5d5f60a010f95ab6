package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// aimNodes turn the view.
var aimNodes = []tree.Def{
	{
		Name: "action_aim", Keys: []tree.Key{
			tree.Position("input").Must(), tree.Name("ready"), tree.Ignored("acquire_only"),
		}, Build: buildAim, Fails: "its input gives no position",
		Doc: "Turns to `input` with the skill's speed and errors, and keeps `ready` set while on target. It " +
			"succeeds on reaching a point, or after `aim_max_duration`.",
	},
	{
		Name: "action_look_at", Keys: []tree.Key{
			tree.Position("input_angles"), tree.Position("input_location"),
		}, Build: buildLookAt, Fails: "neither input gives a direction",
		Doc: "Turns to `input_angles` (`\"pitch yaw roll\"`, or a map point, for the way that it faces) or else to " +
			"`input_location`, with no error. It succeeds within 1°.",
	},
	{
		Name: "action_aim_projectile", Keys: []tree.Key{
			tree.Position("input").Must(), tree.Name("output").Must(),
		}, Build: buildAimProjectile, Fails: "its input gives no position",
		Doc: "Writes the angles of the straight line to `input`.",
	},
}

// hasPosition is the check of a node that needs a position.
func hasPosition(n *tree.Node, e tree.Expr) func(*tree.Agent, *tree.State) bool {
	return func(a *tree.Agent, _ *tree.State) bool {
		_, ok := a.NeedPosition(n, e)
		return ok
	}
}

func buildAim(g tree.Args) tree.Behavior {
	input := g.Position("input")
	ready := g.Out("ready")
	const succeeded = 1 // in State.Index; ready then outlives the node, for the next one to read
	return tree.Behavior{
		Test: hasPosition(g.Node, input),
		Run: func(a *tree.Agent, s *tree.State) tree.Status {
			b := me(a)
			target, ok := a.Position(input)
			if !ok {
				return tree.Failure
			}
			if s.Starting() {
				s.Until = a.Now + b.skill.aimDuration.ticks(a)
			}
			b.look.kind, b.look.target = aiming, *target
			onTarget := b.onTarget(target)
			a.Key(ready).SetFlag(onTarget)
			if a.Now >= s.Until || onTarget && b.look.target.Kind != tree.Player {
				s.Index = succeeded
				return tree.Success
			}
			return tree.Running
		},
		Reset: func(a *tree.Agent, s *tree.State) {
			if s.Index != succeeded {
				a.Key(ready).Clear()
			}
		},
	}
}

// A tree's angles are "pitch yaw roll", where positive pitch looks down and yaw turns the other way.
func anglesFromTree(v tree.Vec) angles {
	return angles{geom.Turn(0, -v.Y), geom.Clamp(geom.Turn(0, -v.X), -wire.MaxPitchDegrees, wire.MaxPitchDegrees)}
}

func (v angles) toTree() tree.Vec { return tree.Vec{X: -v.pitch, Y: -v.yaw} }

func buildLookAt(g tree.Args) tree.Behavior {
	n := g.Node
	facing := g.Position("input_angles")
	location := g.Position("input_location")
	located := g.Has("input_location")
	if !located && !g.Has("input_angles") {
		g.Report(tree.Error, "input_location", `action_look_at needs the key "input_location" or "input_angles"`)
	}
	view := func(a *tree.Agent) (angles, bool) {
		b := me(a)
		switch entry, ok := a.Position(facing); {
		case ok && entry.ID >= firstLandmarkID:
			return angles{yaw: b.matchState.landmarks[entry.ID-firstLandmarkID].Yaw}, true
		case ok:
			return anglesFromTree(entry.At), true
		case !located:
			a.NeedPosition(n, facing)
			return angles{}, false
		}
		entry, ok := a.NeedPosition(n, location)
		return b.toward(aimPoint(entry)), ok
	}
	return tree.Behavior{
		Test: func(a *tree.Agent, _ *tree.State) bool { _, ok := view(a); return ok },
		Run: func(a *tree.Agent, _ *tree.State) tree.Status {
			const withinDegrees = 1
			b := me(a)
			want, ok := view(a)
			if !ok {
				return tree.Failure
			}
			b.look = (lookRequest{kind: looking, view: want})
			if b.realView().minus(want).size() > withinDegrees {
				return tree.Running
			}
			return tree.Success
		},
	}
}

func buildAimProjectile(g tree.Args) tree.Behavior {
	input := g.Position("input")
	output := g.Out("output")
	return tree.Behavior{Test: hasPosition(g.Node, input), Run: func(a *tree.Agent, _ *tree.State) tree.Status {
		target, ok := a.Position(input)
		if ok {
			a.Key(output).SetEntry(tree.Entry{At: me(a).toward(aimPoint(target)).toTree(), Time: a.Now})
		}
		return outcome(ok)
	}}
}
