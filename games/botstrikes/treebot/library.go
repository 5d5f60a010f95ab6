// Package treebot plays BotStrikes from a behavior tree. A bot reads its seat's snapshot and the
// map, and makes an ordinary command. It has no other way to the match.
package treebot

import (
	"slices"
	"sync"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Library is every node, key and cvar that a BotStrikes tree may use.
var Library = sync.OnceValue(func() *tree.Library {
	library := &tree.Library{
		Nodes: slices.Concat(tree.CoreNodes(), senseNodes, placeNodes, moveNodes, aimNodes, fightNodes, itemNodes,
			talkNodes, lackingNodes, cheatNodes),
		Cvars:  map[string]float64{"mp_plant_c4_anywhere": 0, "mp_guardian_target_site": 0},
		Config: readConfig,
	}
	for _, key := range gameKeys() {
		library.Keys = append(library.Keys, key.name)
	}
	return library
})

// Unit is the length of a tree's unit in metres.
const Unit = 0.0254

// ToTree converts a position on the map, where y is up, to a tree's units and axes, where z is.
func ToTree(p geom.Vec) tree.Vec {
	p = p.Scale(1 / Unit)
	return tree.Vec{X: p.X, Y: -p.Z, Z: p.Y}
}

// FromTree is the reverse of ToTree.
func FromTree(p tree.Vec) geom.Vec { return geom.Vec{X: p.X, Y: p.Z, Z: -p.Y}.Scale(Unit) }

// metres converts a tree's length.
func metres(units float32) float32 { return float32(units * Unit) }

// aimPoint is the part of an entry to look at.
func aimPoint(e *tree.Entry) geom.Vec { return FromTree(e.At).Up(metres(e.Height)) }

// spot is a place on the floor. Looking at it looks at the chest of someone who stands there.
func spot(p geom.Vec) tree.Entry { return tree.Entry{At: ToTree(p), Height: chestHeight / Unit} }

// me is the bot that an agent runs for.
func me(a *tree.Agent) *Bot { return a.Body.(*Bot) }

// test builds a node that has nothing but a question about the bot.
func test(holds func(*Bot) bool) tree.Behavior {
	return tree.Behavior{Test: func(a *tree.Agent, _ *tree.State) bool { return holds(me(a)) }}
}

// instant builds an action that succeeds on the tick when it runs.
func instant(do func(*Bot)) tree.Behavior {
	return tree.Behavior{Run: func(a *tree.Agent, _ *tree.State) tree.Status {
		do(me(a))
		return tree.Success
	}}
}

// keyless is the Build of a node that reads no keys.
func keyless(behavior tree.Behavior) func(tree.Args) tree.Behavior {
	return func(tree.Args) tree.Behavior { return behavior }
}

// press is the Build of an action that holds a key for the tick.
func press(key wire.Buttons) func(tree.Args) tree.Behavior {
	return keyless(instant(func(b *Bot) { b.keys |= key }))
}

var (
	never     = keyless(test(func(*Bot) bool { return false }))
	doNothing = keyless(instant(func(*Bot) {}))
)

func outcome(ok bool) tree.Status {
	if ok {
		return tree.Success
	}
	return tree.Failure
}
