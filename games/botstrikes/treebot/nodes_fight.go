package treebot

import (
	"github.com/arenad/arenad/games/botstrikes/tree"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// fightNodes work the weapon in hand.
var fightNodes = []tree.Def{
	{
		Name: "action_attack", Keys: []tree.Key{
			tree.Name("input"), tree.Name("ready"), tree.Name("output"),
		}, Build: buildAttack,
		Doc: "Waits for `ready`, fires one burst with `output` set, and sits out the cooldown. It reloads an empty " +
			"magazine, and swings a knife only when `input` is in reach.",
	},
	{
		Name: "action_pull_trigger", Keys: []tree.Key{tree.Ignored("ratio")},
		Doc: "Holds fire for the tick, or plants if the bomb is in hand. Repeat it to plant.",
		Build: keyless(instant(func(b *Bot) {
			if b.bombInHand {
				b.keys |= wire.Use
			} else {
				b.keys |= wire.Fire
			}
		})),
	},
	{Name: "action_reload", Build: press(wire.Reload), Doc: "Presses reload for the tick."},
	{Name: "condition_is_reloading", Build: keyless(test((*Bot).reloading)), Doc: "A reload is under way."},
	{
		Name: "condition_out_of_ammo", Doc: "The gun in hand has nothing in its magazine or in reserve.",
		Build: keyless(test(func(b *Bot) bool {
			held := b.held().weapon()
			return b.gun(held) != nil && b.ammo(held) == 0
		})),
	},
}

// knifeReach is how near, in units, a target's feet must be for a blow.
const knifeReach = 1.8 / Unit

// trigger belongs to the bot, so that interrupting an attack does not cut its pauses short.
type trigger struct{ pressAt, restUntil int32 }

func (b *Bot) reloading() bool {
	return b.view.Player.Weapon != wire.Knife && b.view.Player.WeaponTimer > 0
}

// inReach reports whether a weapon can hit the first entry of a list.
func (b *Bot) inReach(weapon wire.Weapon, targets []tree.Entry) bool {
	return len(targets) > 0 && (weapon != wire.Knife || b.agent.At.Distance(targets[0].At) <= knifeReach)
}

func buildAttack(g tree.Args) tree.Behavior {
	input := g.In("input")
	ready := g.In("ready")
	output := g.Out("output")
	// State.Index is the stage, and State.Until the end of the burst.
	const (
		waiting = iota
		firing
		resting
	)
	return tree.Behavior{
		Run: func(a *tree.Agent, s *tree.State) tree.Status {
			b := me(a)
			p := &b.view.Player
			gun := b.gun(p.Weapon)
			pattern := &b.skill.bursts[p.Weapon]
			empty := gun != nil && gun.Magazine == 0
			if empty && gun.Reserve > 0 && !b.reloading() {
				b.keys |= wire.Reload
			}
			able := !empty && !b.reloading() && !b.bombInHand && p.DrawTimer == 0
			if s.Index == waiting && able && a.Now >= b.trigger.restUntil &&
				(!ready.Given() || !a.Key(ready).Empty()) &&
				(gun != nil || !input.Given() || b.inReach(p.Weapon, a.Key(input).List())) {
				const leastTicks = 5 // the motor may need that long to press the key
				s.Index, s.Until = firing, a.Now+max(leastTicks, pattern.length.ticks(a))
			}
			if s.Index == firing && (a.Now >= s.Until || !able) {
				s.Index, b.trigger.restUntil = resting, a.Now+pattern.cooldown.ticks(a)
			}
			a.Key(output).SetFlag(s.Index == firing)
			if s.Index == firing {
				b.squeeze(tree.Ticks(pattern.cadence))
			}
			if s.Index == resting && a.Now >= b.trigger.restUntil {
				return tree.Success
			}
			return tree.Running
		},
		Reset: func(a *tree.Agent, _ *tree.State) { a.Key(output).Clear() },
	}
}

// squeeze holds the trigger, or with a cadence taps it: the key is let go once it is seen to be down.
func (b *Bot) squeeze(cadence int32) {
	if cadence > 0 && b.view.Player.FireHeld && b.now >= b.trigger.pressAt {
		const lagTicks = 3 // from asking for a key until seeing it down
		b.trigger.pressAt = b.now + max(1, cadence-lagTicks)
	}
	if b.now >= b.trigger.pressAt {
		b.keys |= wire.Fire
	}
}
