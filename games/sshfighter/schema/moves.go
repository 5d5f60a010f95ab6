package schema

import (
	"fmt"
	"strings"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

var descriptions = [rules.MoveCount]string{
	rules.Armor:        "Braces, then lands one heavy blow.",
	rules.Blink:        "Appears in front of the rival and strikes.",
	rules.Bombardment:  "Leaps forward and drops two bombs on a slant.",
	rules.Boomerang:    "Throws a blade that can hit on its way out and again on its way back.",
	rules.Branchwalk:   "A low, fast leap forward that ends in a strike.",
	rules.Construct:    "Sets down a turret that fires at the rival by itself.",
	rules.Context:      "A very high rising strike. On the way down it can be cut short by the dive.",
	rules.Electric:     "A flurry on both sides, from where the fighter stands.",
	rules.Entropy:      "Opens a well that drags the rival in and wears it down from afar.",
	rules.FreeTier:     "Stands open for a second, then heals.",
	rules.Hadouken:     "Sends one shot across the stage.",
	rules.Hurricane:    "Spins forward through the air, hitting again and again.",
	rules.InkTempest:   "A storm of short strikes in front.",
	rules.Lasso:        "Throws a rope that pulls the rival in.",
	rules.MergeComet:   "Hops up, then dives. The faster the fall, the harder the hit.",
	rules.Nova:         "A burst on both sides.",
	rules.NullStep:     "Appears behind the rival and strikes.",
	rules.PhaseDash:    "Dashes through the rival, and can strike on the way and again from behind.",
	rules.PlotTwist:    "Steps back out of reach, then lunges.",
	rules.Reflect:      "Sends projectiles back, half as fast again.",
	rules.Rolling:      "Flies at the rival head first.",
	rules.Shoryuken:    "A fast rising strike that catches jumps. It is not invincible.",
	rules.StoryArc:     "A high arc forward that strikes on the way up.",
	rules.Stream:       "Sends three small shots in a row.",
	rules.Testimony:    "A beam across most of the stage. A jump clears it.",
	rules.VerticalRoll: "Spins almost straight up.",
	rules.Volley:       "Sends three small shots at three heights.",
}

// Describe says in a sentence or two what a special does.
func Describe(move rules.MoveID) string { return descriptions[move] }

func projectileStyles() object {
	const fireball = "Flies level until it hits or leaves the stage. It cancels with opposing fireballs and motes."
	notes := [rules.StyleCount]object{
		rules.Blue:      {"behavior": fireball},
		rules.Fire:      {"behavior": fireball},
		rules.Sonic:     {"behavior": fireball},
		rules.Citation:  {"behavior": fireball},
		rules.Knowledge: {"behavior": "Falls on a straight slant.", "vy": rules.Bombardment.Data().Shots[0].VY},
		rules.Mote:      {"behavior": "A small level shot. It cancels with opposing fireballs and motes."},
		rules.Blade: {
			"behavior": "Flies out, then homes on its owner. It can hit once on each leg.",
			"reach":    rules.BoomerangReach,
		},
		rules.Rope: {
			"behavior": "A clean hit pulls the target towards the owner.",
			"ttl":      rules.Lasso.Data().Shots[0].TTL, "reflectable": false,
		},
		rules.Turret: {
			"behavior": fmt.Sprintf("Stands still and fires a mote every %d ticks. A side can have %d.",
				rules.TurretReload, rules.MaxTurrets),
			"ttl": rules.Construct.Data().Shots[0].TTL, "dangerous": false,
		},
	}
	all := object{}
	for style := range rules.StyleCount {
		data := style.Data()
		entry := with(object{"damage": data.Damage, "chip": data.Chip}, notes[style])
		if data.Radius > 0 {
			entry["radius"] = data.Radius
		}
		all[data.Name] = entry
	}
	return all
}

// normals keeps the published "reach" of the punch and kick and "kb" of the throw, which combat
// does not use.
func normals() object {
	normal := func(id rules.MoveID, more object) object {
		move := id.Data()
		return with(object{
			"startup": move.Startup, "active": move.Active, "recovery": move.Recovery(),
			"dmg": move.Damage, "range": move.Reach, "kb": move.Push,
		}, more)
	}
	throw := rules.Throw.Data()
	return object{
		"punch":    normal(rules.Punch, object{"chip": rules.Punch.Data().Chip, "reach": 22}),
		"kick":     normal(rules.Kick, object{"chip": rules.Kick.Data().Chip, "reach": 30}),
		"jumpkick": normal(rules.JumpKick, object{"chip": rules.JumpKick.Data().Chip}),
		"throw": normal(rules.Throw, object{
			"total": throw.Total, "vert": throw.Height, "kb": 6.5,
			"impact": "Goes through guard and armor, and tosses the rival over your head.",
		}),
	}
}

func characters() []object {
	all := make([]object, len(rules.Roster))
	for cursor, character := range rules.Roster {
		var specials []object
		for _, s := range character.Specials {
			specials = append(specials, special(s))
		}
		all[cursor] = object{
			"cursor": cursor, "name": character.Name, "specials": specials,
			"archetype": character.Archetype, "difficulty": character.Difficulty,
		}
	}
	return all
}

func special(s rules.Special) object {
	button, key := "punch", "W"
	if s.Button == rules.KickButton {
		button, key = "kick", "E"
	}
	motion := s.Motion.String()
	return object{
		"id": s.Move.String(), "name": s.Name, "description": descriptions[s.Move],
		"button": button, "buttonKey": key,
		"motionRelative":          strings.Split(strings.NewReplacer("L", "B", "R", "F").Replace(motion), ""),
		"motionFacingRight":       motion,
		"motionFacingLeft":        s.Motion.Facing(-1).String(),
		"displayInputFacingRight": s.Motion.Arrows() + " + " + key,
		"timingAndImpact":         timingAndImpact(s.Move),
	}
}

// potential is the most that a move can do.
type potential struct {
	damage, topDamage, chip, hits int
	reach                         float64
}

func timingAndImpact(id rules.MoveID) object {
	move := id.Data()
	p := potentialOf(id)
	return object{
		"startup": move.Startup, "active": move.Active, "recovery": move.Recovery(),
		"damagePerHit": p.damage, "maxHits": p.hits, "maxDamage": p.hits * p.topDamage,
		"chipPerHit": p.chip, "range": p.reach, "impact": impact(id),
	}
}

func potentialOf(id rules.MoveID) potential {
	move := id.Data()
	if len(move.Shots) > 0 {
		return shotPotential(move.Shots)
	}
	top, hits := move.Strike, min(move.Damage, 1)
	if id == rules.MergeComet {
		top = rules.CometStrike(-rules.WorldHeight) // faster than any fall
	}
	if move.Pulse > 0 {
		hits = (move.Active + move.Pulse - 1) / move.Pulse
	}
	return potential{move.Damage, top.Damage, top.Chip, hits, top.Reach}
}

func shotPotential(shots []rules.Shot) potential {
	shot := shots[0]
	hits := len(shots)
	reach := float64(rules.RightWall - rules.LeftWall)
	switch shot.Style {
	case rules.Turret:
		shot, hits = rules.TurretShot, (shot.TTL-rules.TurretLastShot-1)/rules.TurretReload
	case rules.Blade:
		hits, reach = 2, rules.BoomerangReach
	case rules.Rope:
		reach = shot.VX * float64(shot.TTL)
	}
	style := shot.Style.Data()
	return potential{style.Damage, style.Damage, style.Chip, hits, reach}
}

func impact(id rules.MoveID) string {
	move := id.Data()
	var facts []string
	add := func(applies bool, format string, values ...any) {
		if applies {
			facts = append(facts, fmt.Sprintf(format, values...))
		}
	}
	add(len(move.Shots) > 0, "Only its projectiles hit, and they cause no hit-stop.")
	add(move.Push > 0, "Pushes at speed %g.", move.Push)
	add(move.Lift > 0, "Lifts at speed %g.", move.Lift)
	add(move.Pulse > 0, "Can hit every %d ticks.", move.Pulse)
	add(move.BothSides, "Also hits behind.")
	add(move.Armor > 0, "Armored for %d ticks.", move.Armor)
	add(move.Intangible > 0, "Intangible for %d ticks.", move.Intangible)
	add(id == rules.FreeTier, "Heals %d unless interrupted.", rules.HealHP)
	return strings.Join(facts, " ")
}
