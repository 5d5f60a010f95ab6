package schema

import "github.com/arenad/arenad/games/sshfighter/rules"

type field struct {
	name   string
	schema object
}

// definition is an object whose fields are all required.
func definition(fields []field) object {
	properties := object{}
	required := make([]string, len(fields))
	for i, f := range fields {
		properties[f.name], required[i] = f.schema, f.name
	}
	return object{"type": "object", "required": required, "properties": properties}
}

func deprecated(description string) object {
	return with(about("boolean", description), object{"deprecated": true})
}

func fighter() object {
	return definition([]field{
		{"character", about("string", "The fighter's name in the roster.")},
		{"x", about("number", "The middle of the body, from the left edge.")},
		{"y", about("number", "The height of the feet.")},
		{"vx", about("number", "Speed to the right, per tick.")},
		{"vy", about("number", "Speed upwards, per tick.")},
		{"facing", described(oneOf(-1, 1), "1 is right. To guard, hold moveX the other way.")},
		{"hp", object{"type": "integer", "minimum": 0, "maximum": rules.MaxHP}},
		{"wins", about("integer", "Rounds won in this match.")},
		{"attack", about("string", "The id of the move in progress, or none.")},
		{"attackFrame", about("integer", "Ticks since the move started.")},
		{"movePhase", described(oneOf(rules.MovePhaseNames[:]...), "The part of the move that is playing.")},
		{"hitboxActive", about("boolean", "The move is a strike in its active part, whether or not it has landed.")},
		{"attackConnected",
			about("boolean", "The latest strike has landed. It stays true until the next move or pulse.")},
		{"stun", about("integer", "Ticks left of hit stun or block stun.")},
		{"blocking", about("boolean", "Guarding on this tick. A throw goes through a guard.")},
		{"invulnerable", about("boolean", "Nothing can hit or throw the fighter.")},
		{"invulnerabilityFrames", about("integer", "Ticks left of that.")},
		{"armored", about("boolean", "Hits do half damage and do not stun.")},
		{"armorFrames", about("integer", "Ticks left of that.")},
		{"thrownFrames", about("integer", "Ticks left of being thrown.")},
		{"actionable", about("boolean",
			"Standing, and neither in a move, stunned nor thrown. It ignores the phase and hit-stop.")},
		{"pose", about("string", "What the fighter is seen to do. It shows a hit one tick late.")},
		{"crouching", typed("boolean")},
		{"special", deprecated("The move is a special. Use attack.")},
		{"active", deprecated("The same as hitboxActive.")},
		{"casting", deprecated("A special is starting up. Use movePhase.")},
	})
}

func projectile() object {
	var styles []string
	for style := range rules.StyleCount {
		styles = append(styles, style.String())
	}
	return definition([]field{
		{"id", about("integer", "Unique in the match, and kept when reflected.")},
		{"owner", described(oneOf("a", "b"), "The side that it cannot hurt.")},
		{"ownedBy", described(oneOf("you", "opponent"), "The owner, as you see it.")},
		{"x", typed("number")},
		{"y", about("number", "Height above the floor.")},
		{"vx", typed("number")},
		{"vy", about("number", "Speed upwards, per tick.")},
		{"age", about("integer", "Ticks that it has flown, from 1.")},
		{"ttl", described(typed("integer", "null"), "Ticks left, if it has a limit.")},
		{"style", oneOf(styles...)},
		{"sourceAttack", oneOf("hadouken", "bombardment", "boomerang", "lasso", "construct", "stream", "volley")},
		{"parentId", described(typed("integer", "null"), "The turret that fired it.")},
		{"state", oneOf("traveling", "outbound", "returning", "turret")},
		{"nextFireIn", described(typed("integer", "null"), "Ticks until a turret's next shot.")},
		{"reflectable", typed("boolean")},
		{"dangerous", about("boolean", "False for a turret, which only its shots make harmful.")},
		{"canHit", about("boolean", "False for a turret, and for a boomerang that has hit on this leg.")},
	})
}
