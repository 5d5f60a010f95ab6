// Package schema builds /api/bot/schema: the bot protocol and the move list, for programs to read.
// Every figure about combat comes from the rules' own data.
package schema

import (
	"maps"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/internal/hint/sshhint"
)

const protocolVersion = 2

type object = map[string]any

// Build makes the schema. generatedFor describes the server's build.
func Build(generatedFor any) map[string]any {
	return object{
		"title":           "SSH Fighter bot API",
		"schemaVersion":   1,
		"protocolVersion": protocolVersion,
		"generatedFor":    generatedFor,
		"documentation":   "/bots",
		"transport": object{
			"recommended": "Run `" + sshhint.Bot + " MYBOT@HOST play`, and talk on its standard input and output.",
			"framing":     "UTF-8 with one JSON object a line. Blank lines and unknown fields are ignored.",
			"authentication": "Over SSH your key is your identity. On the direct TCP port, answer hi with hello " +
				"and an API key.",
			"limits": object{
				"maximumLineBytes": 65536,
				"idleDisconnectMs": 120000,
				"chatCharacters":   chatCharacters,
				"chatRateLimitMs":  700,
			},
			"ordering": "Messages arrive in order. A reader that falls behind skips to the newest state, and loses " +
				"nothing else.",
		},
		"simulation":       simulation(),
		"clientMessages":   clientMessages(),
		"serverMessages":   serverMessages(),
		"definitions":      object{"fighter": fighter(), "projectile": projectile()},
		"projectileStyles": projectileStyles(),
		"attacks":          object{"normals": normals(), "characters": characters()},
		"compatibility": object{
			"current":                   protocolVersion,
			"protocol2":                 "States describe both fighters and every projectile in full.",
			"deprecatedProtocol1Fields": []string{"fighter.special", "fighter.active", "fighter.casting"},
			"policy": "Fields and messages may be added at any time, so ignore those that you do " +
				"not know. The engine's name changes whenever combat does.",
		},
	}
}

func simulation() object {
	return object{
		"tickHz":  rules.TickRate,
		"stateHz": rules.TickRate,
		"world": object{
			"width":      rules.WorldWidth,
			"height":     rules.WorldHeight,
			"stageLeft":  rules.LeftWall,
			"stageRight": rules.RightWall,
			"origin":     "x grows to the right from the left edge; y is the height above the floor.",
		},
		"match": object{
			"roundSeconds": rules.RoundSeconds, "roundsToWin": rules.RoundsToWin, "phases": rules.PhaseNames,
		},
		"inputSemantics": object{
			"held":          []string{"moveX", "down"},
			"edgeTriggered": []string{"jump", "punch", "kick", "throw"},
			// Third-party bots look for "snapshot" and for the last sentence.
			"omitted": "Each input is a snapshot of your controls: a field left out counts as 0, false or \"N\". " +
				"With no input at all, moveX, down and motion stay as they were. Send one decision per state.",
			"motion": "Screen directions (L, R, D, U), oldest first. If the string ends in a special's motion, " +
				"that special's button starts it. The empty string keeps the last motion.",
		},
	}
}

// typed is a JSON Schema for values of one type or of several.
func typed(kinds ...string) object {
	if len(kinds) == 1 {
		return object{"type": kinds[0]}
	}
	return object{"type": kinds}
}

// about describes a field of one type.
func about(kind, description string) object { return described(typed(kind), description) }

func described(o object, description string) object {
	return with(o, object{"description": description})
}

func oneOf[T any](values ...T) object { return object{"enum": values} }

func constant(value string) object { return object{"const": value} }

func listOf(items object) object { return object{"type": "array", "items": items} }

func record(fields object) object { return object{"properties": fields} }

func with(o, more object) object {
	maps.Copy(o, more)
	return o
}
