package treebot

import (
	"slices"
	"strings"

	"github.com/arenad/arenad/games/botstrikes/tree"
)

// lackingNodes are about things that the game does not have. They load and never pretend: a question
// is false, a list is empty, an action fails its check and a harmless gesture succeeds.
var lackingNodes = []tree.Def{
	emptyPicker("decorator_picker_blocked_by_smoke", "smoke", tree.Ignored("distance_threshold")),
	emptyPicker("decorator_picker_grenade_type", "grenades",
		tree.Enum("types", "FLASH", "FIRE", "EXPLOSIVE", "DECOY", "SMOKE").Array()),
	impossible("decorator_find_utility_strat", "grenades",
		tree.Float("distance_threshold"), tree.Position("input_location"), tree.Name("output_location"),
		tree.Name("output_angles"), tree.Name("output_weapon"),
		tree.Record("utilities", tree.Float("x"), tree.Float("y"), tree.Float("z"), tree.Float("ang_pitch"),
			tree.Float("ang_yaw"), tree.Float("ang_roll"), tree.Text("weapon")).Array()),
	impossible("action_choose_guardian_bomb_plant_location", "Guardian mode", tree.Name("output")),
	impossible("action_drop_active_weapon", "way to drop a weapon"),
	impossible("action_parachute_positioning", "parachutes"),
	{Name: "condition_has_parachute", Lacks: "parachutes", Build: never, Doc: "It is always false."},
	{
		Name:  "action_inspect_current_weapon",
		Lacks: "inspect key",
		Build: doNothing,
		Doc:   "It does nothing and succeeds.",
	},
	{
		Name:  "action_secondary_attack",
		Lacks: "scope or second attack",
		Build: doNothing,
		Doc:   "It does nothing and succeeds.",
	},
}

func emptyPicker(name, lacks string, key tree.Key) tree.Def {
	def := tree.Picker(name, "It keeps no entry.", []tree.Key{key}, func(tree.Args) tree.Filter {
		return func(*tree.Agent, []tree.Entry, int) bool { return false }
	})
	def.Lacks = lacks
	return def
}

func impossible(name, lacks string, keys ...tree.Key) tree.Def {
	build := func(g tree.Args) tree.Behavior {
		for _, key := range keys {
			if strings.HasPrefix(key.Name, "output") {
				g.Out(key.Name) // so that the checker does not blame whoever reads it
			}
		}
		return never(g)
	}
	return tree.Def{
		Name:  name,
		Keys:  keys,
		Lacks: lacks,
		Build: build,
		Fails: "the game has no " + lacks,
		Doc:   "It always fails its check.",
	}
}

// cheatNodes do what no player can.
var cheatNodes = []tree.Def{
	{
		Name: "action_teleport", Keys: []tree.Key{tree.Position("destination").Must()}, Cheat: true,
		Build: buildTeleport, Fails: "this is no sandbox, or there is no ground at the destination",
		Doc: "Moves the bot to the ground nearest `destination`. Outside a sandbox it fails its check.",
	},
	{
		Name: "action_commit_suicide", Cheat: true, Fails: "this is no sandbox",
		Doc: "Kills the bot. Outside a sandbox it fails its check.",
		Build: keyless(tree.Behavior{
			Test: inSandbox,
			Run:  instant(func(b *Bot) { b.cheats.Suicide = true }).Run,
		}),
	},
	{
		Name: "action_acquire_items", Keys: []tree.Key{
			tree.Text("items").Array(), tree.Bool("remove_all_items"),
		}, Cheat: true, Build: buildAcquire,
		Doc: "Refills the guns and the armor, if `items` names one of them. Nothing is taken away. Outside a " +
			"sandbox it only succeeds.",
	},
}

func inSandbox(a *tree.Agent, _ *tree.State) bool { return me(a).matchState.Sandbox }

func buildTeleport(g tree.Args) tree.Behavior {
	n, destination := g.Node, g.Destination("destination")
	return tree.Behavior{Test: inSandbox, Run: func(a *tree.Agent, _ *tree.State) tree.Status {
		const snapMetres = 5
		b := me(a)
		entry, ok := a.NeedPosition(n, destination)
		if ok {
			b.cheats.To, ok = b.groundNear(FromTree(entry.At), snapMetres)
			b.cheats.Teleport = ok
		}
		return outcome(ok)
	}}
}

func buildAcquire(g tree.Args) tree.Behavior {
	items := readItems(g, "", "items")
	refill := slices.Contains(items, rifle) || slices.Contains(items, pistol) || slices.Contains(items, armor)
	return instant(func(b *Bot) { b.cheats.Refill = b.cheats.Refill || refill && b.matchState.Sandbox })
}
