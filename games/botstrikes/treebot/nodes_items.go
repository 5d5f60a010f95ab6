package treebot

import (
	"slices"
	"strings"
	"sync"

	"github.com/arenad/arenad/games/botstrikes/level"
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/hint/spell"
)

// item is what a Counter-Strike class name stands for here.
type item uint8

const (
	rifle  = item(wire.Rifle)
	pistol = item(wire.Pistol)
	knife  = item(wire.Knife)
	bomb   = iota + 1
	armor
	best
	lacking // the game has no such thing, so nobody owns it
)

// weapon is NoWeapon for an item that is not one.
func (i item) weapon() wire.Weapon {
	if i > knife {
		return wire.NoWeapon
	}
	return wire.Weapon(i)
}

type itemClass struct {
	name string
	item item
}

var itemClasses = sync.OnceValue(func() (classes []itemClass) {
	add := func(kind item, prefix, names string) {
		for name := range strings.FieldsSeq(names) {
			classes = append(classes, itemClass{prefix + name, kind})
		}
	}
	add(rifle, "weapon_", "rifle ak47 aug famas galilar m4a1 m4a1_silencer sg556 bizon mac10 mp5sd mp7 mp9 p90 ump45")
	add(pistol, "weapon_", "pistol cz75a deagle elite fiveseven glock hkp2000 p250 revolver tec9 usp_silencer")
	add(knife, "weapon_", "knife bayonet")
	add(bomb, "weapon_", "c4")
	add(armor, "item_", "kevlar assaultsuit")
	add(lacking, "weapon_", "awp g3sg1 scar20 ssg08 mag7 nova sawedoff xm1014 m249 negev taser healthshot shield "+
		"decoy flashbang hegrenade incgrenade molotov smokegrenade tagrenade")
	add(lacking, "item_", "defuser cutters heavyassaultsuit")
	return classes
})

// readItem maps the class name in a key.
func readItem(g tree.Args, key string) item {
	name := strings.ToLower(g.Text(key))
	switch {
	case name == "best":
		return best
	case strings.HasPrefix(name, "weapon_knife"):
		return knife
	}
	var names []string
	for _, class := range itemClasses() {
		if _, short, _ := strings.Cut(class.name, "_"); name == class.name || name == short {
			if class.item == lacking {
				g.Report(tree.Note, key, "the game has no %s, so no bot owns one", class.name)
			}
			return class.item
		}
		names = append(names, class.name)
	}
	if !g.Saturated() {
		g.Report(tree.Warning, key, "unknown item %q, which no bot owns%s", name, spell.Hint(name, names))
	}
	return lacking
}

// readItems maps the class names in a single key, if it is given, and in an array.
func readItems(g tree.Args, single, array string) (items []item) {
	if single != "" && g.Has(single) {
		items = append(items, readItem(g, single))
	}
	for _, one := range g.Each(array) {
		if kind := readItem(one, array); !slices.Contains(items, kind) {
			items = append(items, kind)
		}
	}
	return items
}

var (
	itemKeys  = []tree.Key{tree.Text("item"), tree.Text("items_one_of").Array()}
	weaponKey = tree.Text("weapon").Must()
	slots     = map[string]item{"RIFLE": rifle, "PISTOL": pistol, "KNIFE": knife, "GRENADES": lacking, "C4": bomb}
)

// itemNodes ask about what the bot carries, and choose among it.
var itemNodes = []tree.Def{
	{
		Name: "condition_owns_item", Keys: itemKeys, Doc: "The bot carries `item`, or one of `items_one_of`.",
		Build: func(g tree.Args) tree.Behavior {
			items := readItems(g, "item", "items_one_of")
			return test(func(b *Bot) bool { return slices.ContainsFunc(items, b.owns) })
		},
	},
	{
		Name: "condition_is_inv_slot_empty", Keys: []tree.Key{tree.Enum("slot", "RIFLE", "PISTOL", "KNIFE", "GRENADES",
			"C4").Must()}, Doc: "The bot carries nothing in `slot`.",
		Build: func(g tree.Args) tree.Behavior {
			kind := slots[g.Enum("slot")]
			return test(func(b *Bot) bool { return !b.owns(kind) })
		},
	},
	{
		Name: "condition_is_weapon_equipped", Keys: []tree.Key{weaponKey}, Doc: "`weapon` is in hand.",
		Build: func(g tree.Args) tree.Behavior {
			kind := readItem(g, "weapon")
			return test(func(b *Bot) bool { return b.held() == b.resolve(kind) })
		},
	},
	{
		Name: "condition_is_weapon_suitable", Keys: []tree.Key{tree.Name("input").Must(), weaponKey},
		Doc: "The bot owns `weapon`, and the first entry of `input` is in its reach, which limits only the knife.",
		Build: func(g tree.Args) tree.Behavior {
			input := g.In("input")
			kind := readItem(g, "weapon")
			return test(func(b *Bot) bool {
				return b.owns(kind) && b.inReach(b.resolve(kind).weapon(), b.agent.Key(input).List())
			})
		},
	},
	{
		Name: "action_equip_item", Keys: itemKeys, Fails: "the bot owns no such item",
		Doc:   "Selects the first of `item` and `items_one_of` that the bot owns.",
		Build: func(g tree.Args) tree.Behavior { return equip(readItems(g, "item", "items_one_of")) },
	},
	{
		Name: "action_equip_weapon", Keys: []tree.Key{weaponKey}, Fails: "the bot owns no such weapon",
		Doc:   "Selects `weapon`. `BEST` is the rifle if it has ammunition, else the pistol if it has, else the knife.",
		Build: func(g tree.Args) tree.Behavior { return equip([]item{readItem(g, "weapon")}) },
	},
	{
		Name: "decorator_buy_service", Keys: []tree.Key{tree.Name("output").Must()},
		Build: buildBuyService, Lacks: "shop",
		Doc: "Sets `output` once in a life, when the bot is in its resupply zone and short of ammunition.",
	},
	{
		Name: "action_buy", Build: doNothing, Lacks: "shop",
		Doc: "Succeeds. The resupply zone, named `supply`, refills whoever stands in it.",
	},
	{
		Name: "action_custom_buy", Keys: []tree.Key{tree.Text("item_aliases").Array()}, Build: doNothing, Lacks: "shop",
		Doc: "Succeeds, like `action_buy`.",
	},
	{
		Name: "action_coordinated_buy", Build: buildCoordinatedBuy, Lacks: "shop",
		Fails: "the team has too few bots that share state",
		Keys: []tree.Key{
			tree.Record("purchases", tree.Text("items").Array(), tree.Name("id")).Array(),
			tree.Name("id_no_purchase"), tree.Enum("team_filter", teamFilters...), tree.Ignored("save_threshold"),
		},
		Doc: "Sets each purchase's `id` key on one of the bots that share state, in seat order, and " +
			"`id_no_purchase` on the rest.",
	},
}

func (b *Bot) gun(weapon wire.Weapon) *wire.Gun {
	switch weapon {
	case wire.Rifle:
		return &b.view.Player.Rifle
	case wire.Pistol:
		return &b.view.Player.Pistol
	}
	return nil
}

func (b *Bot) ammo(weapon wire.Weapon) int {
	if gun := b.gun(weapon); gun != nil {
		return int(gun.Magazine) + int(gun.Reserve)
	}
	return 0
}

func (b *Bot) carriesBomb() bool {
	return b.view.Bomb.State == wire.BombCarried && b.view.Bomb.Carrier == b.seat
}

func (b *Bot) owns(kind item) bool {
	switch kind {
	case bomb:
		return b.carriesBomb()
	case armor:
		return b.view.Player.Armor > 0
	}
	return kind != lacking
}

func (b *Bot) held() item {
	if b.bombInHand {
		return bomb
	}
	return item(b.view.Player.Weapon)
}

// resolve turns best into the weapon that it stands for now.
func (b *Bot) resolve(kind item) item {
	switch {
	case kind != best:
		return kind
	case b.ammo(wire.Rifle) > 0:
		return rifle
	case b.ammo(wire.Pistol) > 0:
		return pistol
	}
	return knife
}

func equip(items []item) tree.Behavior {
	return tree.Behavior{
		Test: func(a *tree.Agent, s *tree.State) bool {
			s.Index = int32(slices.IndexFunc(items, me(a).owns))
			return s.Index >= 0
		},
		Run: func(a *tree.Agent, s *tree.State) tree.Status {
			b := me(a)
			if kind := b.resolve(items[s.Index]); kind == bomb {
				b.bombInHand = true
			} else if kind != armor {
				b.bombInHand, b.weapon = false, kind.weapon()
			}
			return tree.Success
		},
	}
}

func buildBuyService(g tree.Args) tree.Behavior {
	const short, served = 1, 2 // in State.Kept
	output := g.Out("output")
	return tree.Behavior{Test: func(a *tree.Agent, s *tree.State) bool {
		b := me(a)
		p := &b.view.Player
		zone := level.Zone{Center: b.view.Supply.Position, Radius: b.view.Supply.Radius}
		// The zone refills a bot on the tick when it enters, so the shortage is that of the tick before.
		if s.Kept == short && zone.Contains(p.Position) {
			s.Kept = served
			a.Key(output).SetFlag(true)
		} else if s.Kept != served && p.Rifle.Reserve+p.Pistol.Reserve < fullReserves {
			s.Kept = short
		}
		return true
	}}
}

// fullReserves is the spare rounds of both guns after a resupply.
const fullReserves = 90 + 24

func buildCoordinatedBuy(g tree.Args) tree.Behavior {
	var ids []tree.Slot
	for _, purchase := range g.Each("purchases") {
		ids = append(ids, purchase.Record("purchases").Out("id"))
	}
	others := g.Out("id_no_purchase")
	filter := teamFilter(g.Enum("team_filter"))
	buyers := func(a *tree.Agent) int {
		if b := me(a); !filter.admits(b, b.seat) {
			return 0
		}
		return a.TeamSize()
	}
	return tree.Behavior{
		Test: func(a *tree.Agent, _ *tree.State) bool { return buyers(a) >= len(ids) },
		Run: func(a *tree.Agent, _ *tree.State) tree.Status {
			for i := range buyers(a) {
				if i < len(ids) {
					a.Tell(i, ids[i])
				} else {
					a.Tell(i, others)
				}
			}
			return tree.Success
		},
	}
}
