package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

const (
	coverShare = 0.5 // of a bullet's damage passes thin cover
	armorShare = 0.5 // of the damage to a torso goes to the armor, while it lasts
	knifeSweep = 0.2 // metres by which a blow may miss a body and still land
)

var zones = [...]struct {
	name  string
	share float32 // of the weapon's damage
}{wire.Head: {"head", 4}, wire.Torso: {"torso", 1}, wire.Limb: {"limb", 0.75}}

// attack fires a bullet or lands a blow, against the bodies as the attacker saw them.
func (w *World) attack(seat int) {
	p := &w.players[seat]
	eye := p.eye()
	ray := geom.NewRay(eye, eye.Add(p.aim(w.chance(forSpread, uint64(seat), w.tick)).Scale(weapons[p.Weapon].reach)))
	cover, stop := w.config.Level.TraceBullet(&ray)
	if p.Weapon == wire.Knife {
		stop = cover
	}
	event := wire.Event{
		Type: wire.EventShot, Other: wire.NoSeat, Weapon: p.Weapon, Through: stop > cover, Position: ray.At(stop),
	}
	seen, fraction := w.seenBy(p)
	if victim, zone, share := w.firstBody(seat, &ray, stop, seen, fraction); share < stop {
		stop, event.Through = share, share > cover
		damage := w.wound(victim, wire.Event{Other: uint8(seat), Zone: zone, Through: event.Through, Weapon: p.Weapon})
		p.stats.Hits++
		event.Killed = !w.players[victim].Alive
		if w.sees(w.frame(seen), seat, 1<<victim) != 0 {
			event.Other = uint8(victim)
			event.Zone = zone
			event.Damage = damage
			event.Position = ray.At(share)
		} else {
			// The shooter learns that it hit, but not whom or where.
			event.Unseen, event.Position = true, ray.At(cover)
		}
	}
	p.stats.Shots++
	w.events[seat].add(event)
	if p.Weapon != wire.Knife {
		p.kick()
		f := w.now()
		f.shooters.add(seat)
		f.shots[seat] = shot{from: eye, to: ray.At(stop), heardAt: blur(p.Position), weapon: p.Weapon}
	}
}

// seenBy is the moment that a player's command was aimed at: a tick, and a share of the next.
func (w *World) seenBy(p *player) (tick uint32, fraction float32) {
	rewind := p.rewind
	if p.AI {
		rewind += physics.PerceptionDelayTicks << 8
	}
	return w.tick - uint32(rewind+255)>>8, float32(-rewind&255) / 256
}

// firstBody finds the enemy that a ray meets first, if that is before stop. Bullets pass teammates.
func (w *World) firstBody(
	seat int, ray *geom.Ray, stop float32, tick uint32, fraction float32,
) (victim int, zone wire.Zone, share float32) {
	var sweep geom.Vec
	if w.players[seat].Weapon == wire.Knife {
		sweep = geom.Vec{X: knifeSweep, Z: knifeSweep}
	}
	before := w.frame(tick)
	after := w.frame(tick + 1)
	share = stop
	for other := range before.living.all {
		if p := &w.players[other]; other == seat || w.allies(seat, other) || !p.Alive || p.life != before.lives[other] {
			continue
		}
		body := &before.bodies[other]
		feet := body.Position
		if fraction > 0 {
			feet = feet.Lerp(after.bodies[other].Position, fraction)
		}
		for part := range wire.Zone(len(zones)) {
			box := physics.HitBox(feet, body.Crouched, part)
			box.Min, box.Max = box.Min.Sub(sweep), box.Max.Add(sweep)
			if enter, exit := ray.Clip(&box); enter < exit && enter < share {
				victim = other
				zone = part
				share = enter
			}
		}
	}
	return victim, zone, share
}

// wound applies a blow, which names the attacker as Other, and returns what the armor let through.
func (w *World) wound(victim int, blow wire.Event) wire.Damage {
	p, attacker := &w.players[victim], &w.players[blow.Other]
	damage := float32(weapons[blow.Weapon].damage * zones[blow.Zone].share)
	if blow.Through {
		damage = float32(damage * coverShare)
	}
	if blow.Zone == wire.Torso {
		absorbed := min(p.Armor, float32(damage*armorShare))
		p.Armor, damage = p.Armor-absorbed, damage-absorbed
	}
	attacker.stats.Damage += min(damage, p.Health)
	attacker.reward += float32(min(damage, p.Health) * damageReward)
	w.hurt(victim, damage, blow)
	return wire.DamageOf(damage)
}

func (w *World) hurt(victim int, damage float32, blow wire.Event) {
	p := &w.players[victim]
	blow.Damage = wire.DamageOf(damage)
	w.events[victim].add(wire.Event{Type: wire.EventHurt, Other: blow.Other, Damage: blow.Damage})
	w.reportBlow("hit", victim, blow)
	p.Health -= damage
	if p.Health <= 0 {
		w.kill(victim, blow)
	}
}
