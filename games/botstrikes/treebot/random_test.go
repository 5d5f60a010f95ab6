package treebot_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/tree/treetest"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// author writes senseless but well-formed trees from the table of node types.
type author struct{ *rand.Rand }

func (a author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a author) keys(keys []tree.Key) (text string) {
	for _, key := range keys {
		if key.Required || a.IntN(4) > 0 {
			text += key.Name + " = " + a.value(key, key.Depth) + " "
		}
	}
	return text
}

func (a author) value(key tree.Key, depth int) string {
	number := a.pick("0", "1", "1", "2", "-1", "0.05", "300", "1000000000", "-1000000000")
	name := a.pick("A", "B", "C", "A", "B", `"'A'"`, `""`, "AllBots", "TeamName", "behind", `"100 100 0"`,
		`"1e9 -1e9 0"`, "weapon_c4", "weapon_knife")
	switch {
	case depth > 0:
		items := make([]string, a.IntN(4))
		for i := range items {
			items[i] = a.value(key, depth-1)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case key.Fields != nil:
		return "{ " + a.keys(key.Fields) + "}"
	case key.Values != nil:
		return a.pick(key.Values...)
	}
	switch key.Type {
	case "bool", "int", "float":
		return number
	case "number", "value":
		return a.pick(number, name)
	case "int or text":
		return a.pick("1", name)
	}
	return name
}

func (a author) node(depth int) string {
	defs := treebot.Library().Nodes
	def := &defs[a.IntN(len(defs))]
	if a.IntN(4) == 0 {
		def = &defs[a.IntN(3)] // a composite
	}
	var children []string
	switch class := def.Class(); {
	case class == tree.Subtree:
		return n(`subtree name = M file = "m.kv3" ` + a.keys(def.Keys[2:]))
	case class == tree.Composite:
		for range min(depth, 4) {
			children = append(children, n("decorator_succeed", a.node(depth-1)))
		}
	case class != tree.Action && depth > 0:
		children = append(children, a.node(depth-1))
	}
	return n(def.Name+" "+a.keys(def.Keys), children...)
}

func TestAnyTreeThatLoadsMakesValidCommands(t *testing.T) {
	const trees = 200
	loaded := 0
	for seed := range uint64(trees) {
		a := author{rand.New(rand.NewPCG(seed, 0))}
		parts := []string{n("decorator_sensor output = A")}
		for range 8 {
			parts = append(parts, forever(n("decorator_succeed", a.node(3))))
		}
		root := n("parallel", parts...)
		compiled, _, _ := treebot.Library().Compile(treetest.Bundle(root, "m.kv3", n("action_wait wait_time_min = A")),
			"tree.kv3")
		if compiled == nil {
			continue
		}
		loaded++
		treebot.CheckPlaces(compiled, loadYard(t))
		s := setup{
			sandbox: true,
			ffa:     seed%4 == 0,
			config:  "aim_target_acquisition_angle_penalty = 1e9 aim_target_tracking_lerp_time = -1",
		}.play(t, idle, shooter, idle)
		s.trees[0], s.trees[2] = compiled, compiled
		if seed%10 == 0 {
			s.bots[0].Trace = &tree.Trace{}
		}
		for range 40 {
			cmd := s.step(1).orders[0].Cmd
			if err := new(wire.UserCmd).Decode(cmd.Append(nil)); err != nil {
				t.Fatalf("seed %d: %v in %+v", seed, err, cmd)
			}
		}
		s.key("A")
		s.bots[0].Insight()
	}
	if loaded < trees*3/4 {
		t.Errorf("only %d of %d trees loaded", loaded, trees)
	}
}
