package treebot

import (
	"sync"

	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// gameKey is a read-only blackboard key that the bot fills from its view.
type gameKey struct {
	name  string
	doc   string // empty if the reference leaves it out
	fill  func(*Bot, *tree.Value)
	fixed bool // it is filled at the spawn alone
}

type filledKey struct {
	slot tree.Slot
	fill func(*Bot, *tree.Value)
}

var gameKeys = sync.OnceValue(func() []gameKey {
	key := func(name, doc string, fill func(*Bot, *tree.Value)) gameKey {
		return gameKey{name: name, doc: doc, fill: fill}
	}
	fixed := func(k gameKey) gameKey {
		k.fixed = true
		return k
	}
	number := func(name, doc string, value func(*Bot) int) gameKey {
		return key(name, doc, func(b *Bot, v *tree.Value) { v.SetNumber(float64(value(b))) })
	}
	zero := func(name string) gameKey { return fixed(number(name, "0.", func(*Bot) int { return 0 })) }
	count := func(name, doc, side string, living bool) gameKey {
		return number(name, doc, func(b *Bot) (players int) {
			for _, row := range &b.view.Roster {
				if row.Active && (row.Alive || !living) && b.sideOf(row.Team) == side {
					players++
				}
			}
			return players
		})
	}
	keys := []gameKey{
		fixed(key("TeamName", "`T` when attacking, `CT` when defending; missing in free-for-all.",
			func(b *Bot, v *tree.Value) { v.SetText(b.sideWord) })),
		fixed(number("RoundNumber", "The round, from 1; 0 in warmup and without rounds.", func(b *Bot) int {
			return int(b.view.Round.Number)
		})),
		count("NumberOfTerrorists", "Attackers.", attackers, false),
		count("NumberOfAliveTerrorists", "Living attackers.", attackers, true),
		count("NumberOfCounterTerrorists", "Defenders.", defenders, false),
		count("NumberOfAliveCounterTerrorists", "Living defenders.", defenders, true),
		key("BombIsBeingDefused", "1 for the bot that is defusing; otherwise missing.", func(b *Bot, v *tree.Value) {
			v.SetFlag(b.view.Bomb.State == wire.BombPlanted && b.view.Bomb.Progress > 0)
		}),
		key("LastCoopSpawnPointLocation", "Where the bot spawned.", func(b *Bot, v *tree.Value) {
			v.SetEntry(spot(b.spawnedAt))
		}),
		key("LastCoopSpawnPointName", "That spawn's name, if it has one.", func(b *Bot, v *tree.Value) {
			v.SetText(b.spawnWord)
		}),
		number("AmmoCount/current",
			"Magazine plus reserve of the weapon in hand. `AmmoCount/weapon_ak47` and the like give each weapon's.",
			func(b *Bot) int { return b.ammo(b.view.Player.Weapon) }),
		zero("AccountBalance"), zero("BlindnessPercentage"), zero("GuardianWaveNumber"),
	}
	for _, class := range itemClasses() {
		keys = append(keys, number("AmmoCount/"+class.name, "", func(b *Bot) int {
			return b.ammo(class.item.weapon())
		}))
	}
	return keys
})
