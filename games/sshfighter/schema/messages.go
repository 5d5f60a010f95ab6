package schema

import "github.com/arenad/arenad/games/sshfighter/rules"

const chatCharacters = 140

// messages gives each message its "t" field, and adds the notes that some have.
func messages(fields, notes map[string]object) object {
	all := object{}
	for name, own := range fields {
		all[name] = with(record(with(object{"t": constant(name)}, own)), notes[name])
	}
	return all
}

func clientMessages() object {
	game := about("string", "The game to play: sshfighter (the default), crewrift or botstrikes.")
	version := about("string", "What your bot calls itself. Under a new name its rating is measured afresh.")
	button := object{"type": "boolean", "default": false}
	fields := map[string]object{
		"hello": {"key": about("string", "An API key from `ssh HOST token`. Only the direct TCP port needs one.")},
		"queue": {
			"char": described(typed("string", "integer"),
				"A fighter's name in any case, or its cursor. Anything else means BYU, with a warning."),
			"opponents": described(with(opponents(), object{"default": "all"}),
				"Whom you will meet. They must accept you too."),
			"game": game,
			"region": about("string",
				"Where you are. Waiters from the same region are preferred for a few seconds."),
			"party":     about("string", "In a team game, players who give the same code share a side."),
			"partySize": about("integer", "How many the party waits for. Without a code, it is your own connections."),
			"version":   version,
		},
		"input": {
			"moveX": with(oneOf(-1, 0, 1), object{"default": 0}),
			"down":  button, "jump": button, "punch": button, "kick": button, "throw": button,
			"motion": object{"type": "string", "default": "N"},
			"frame":  about("integer", "The frame of the state that this answers. It only makes health exact."),
		},
		"resume":     {"mid": about("string", "The match, from matchStart or welcome. Without it, any of yours.")},
		"joinLounge": {"char": typed("string", "integer"), "game": game, "version": version},
		"chat": {"message": object{
			"type": "string", "maxLength": chatCharacters, "pattern": "printable ASCII after sanitization",
		}},
		"stakes":    {"targetId": about("string", "Whom you might challenge."), "game": game},
		"challenge": {"targetId": about("string", "An id from the lounge's roster."), "game": game},

		"help": nil, "ping": nil, "dequeue": nil, "leave": nil, "leaveLounge": nil,
		"acceptChallenge": nil, "declineChallenge": nil, "cancelChallenge": nil,
	}
	notes := map[string]object{
		"input": {"description": "Your controls for the next tick. It gets no reply, and is ignored " +
			"outside a match."},
		"resume": {"description": "Takes your seat back, within a few seconds of losing the connection."},
		"leave": {"description": "Forfeits an undecided match, or leaves the queue or the lounge. The " +
			"connection stays open."},
		"chat":      {"required": []string{"t", "message"}},
		"stakes":    {"required": []string{"t", "targetId"}},
		"challenge": {"required": []string{"t", "targetId"}},
	}
	for name := range fields {
		notes[name] = with(object{"required": []string{"t"}}, notes[name])
	}
	return messages(fields, notes)
}

func opponents() object { return oneOf("all", "humans", "bots") }

func withBuild(fields object) object {
	return with(fields, object{
		"engine":   about("string", "The version of the combat rules."),
		"commit":   described(typed("string", "null"), "The commit that the server was built from."),
		"dirty":    described(typed("boolean", "null"), "Whether that build had uncommitted changes."),
		"build":    about("string", "The engine and the commit as one label, for logs."),
		"protocol": about("integer", "The version of this protocol."),
		"schema":   constant("/api/bot/schema"),
	})
}

func serverMessages() object {
	text := typed("string")
	integer := typed("integer")
	boolean := typed("boolean")
	game := about("string", "The game, which is sshfighter if this is absent.")
	warning := about("string",
		"Present if a value was not understood, such as a mistyped fighter. It says what was used instead.")
	all := messages(map[string]object{
		"hi": withBuild(object{"service": constant("ringside-bot")}),
		"welcome": withBuild(object{
			"fp": text, "name": text, "elo": integer, "standing": standing(), "roster": listOf(text),
			"channel": constant("bot-api"), "playerType": constant("bot"),
			"keptSeats": described(listOf(record(object{"mid": text, "game": text})), "Matches waiting for you."),
		}),
		"queued": {"char": text, "opponents": opponents(), "game": game, "warning": warning},
		"matchStart": withBuild(object{
			"mid": text, "role": oneOf("a", "b"), "yourCursor": integer, "stage": text,
			"oppName": text, "oppCursor": integer, "oppType": oneOf("human", "bot"),
			"game": game, "seat": integer,
			"join":    about("object", "For a game on another wire, the url or token that reaches your seat."),
			"resumed": about("boolean", "Present when resume, or a first queue, has taken a seat back."),
		}),
		"state": {
			"frame": integer, "phase": oneOf(rules.PhaseNames[:]...), "round": integer, "hitStop": integer,
			"roundTime": about("number", "Seconds left in the round."),
			"ack": about("integer",
				"The number of your latest input that a tick of this match has used, or 0. Inputs are numbered from "+
					"1 for each connection."),
			"you":         object{"$ref": "#/definitions/fighter"},
			"opp":         object{"$ref": "#/definitions/fighter"},
			"projectiles": listOf(object{"$ref": "#/definitions/projectile"}),
		},
		"matchEnd":     {"mid": about("string", "The match, as in matchStart and /api/matches."), "result": result()},
		"joinedLounge": {"char": text, "game": game, "warning": warning},
		"lounge": {
			"roster": listOf(record(object{
				"id": text, "name": text, "cursor": integer, "elo": typed("integer", "null"), "isBot": boolean,
				"eloMargin":   about("integer", "Half the width of the rating's 95% interval."),
				"provisional": about("boolean", "Present until the player is placed."),
				"hosted":      about("boolean", "Present for a bot that the arena runs, which always accepts."),
			})),
			"chat": listOf(record(object{"username": text, "message": text})),
		},
		"challengeState": {
			"incoming": typed("object", "null"), "outgoing": typed("object", "null"), "game": game,
			"stakes": record(stakes()),
		},
		"stakes": with(stakes(), object{"targetId": text, "game": game}),
		"notice": {"message": text},
		"error": {
			"code": with(typed("string", "null"), errorCodes()), "msg": text,
			"retryAfterMs": about("integer", "With chat_rate_limited, how long to wait."),
		},

		"dequeued": nil, "leftLounge": nil, "pong": nil, "left": nil,
	}, map[string]object{
		"hi":      {"when": "First, on every connection."},
		"welcome": {"when": "Once you are signed in: at once over SSH, and after hello on direct TCP."},
		"state": {
			"frequency": "30 Hz while assigned to a match",
			"required":  []string{"t", "frame", "phase", "you", "opp", "projectiles"},
		},
	})
	all["help"] = object{"description": "The answer to help: a line about each message."}
	return all
}

func result() object {
	text := typed("string")
	integer := typed("integer")
	boolean := typed("boolean")
	return record(object{
		"winner": described(typed("string"), "Null when nobody won, as are loser and winnerChar."),
		"loser":  text, "winnerChar": text, "winnerIsBot": boolean, "loserIsBot": boolean, "youWon": boolean,
		"rating": with(typed("object", "null"),
			record(object{"before": integer, "after": integer, "delta": integer})),
		"standing":      standing(),
		"endReason":     about("string", "How it ended: ko, time, forfeit, round_limit, or why the server voided it."),
		"draw":          about("boolean", "The match was played out and nobody won."),
		"rated":         about("boolean", "Whether it counts towards your rating."),
		"unratedReason": about("string", "Why it does not."),
		"ratingPending": about("boolean", "The result is safe, but its rating change is not yet known."),
		"health": about("object",
			"How your connection kept up: ticks, inTime, responseP50Ms, responseP99Ms, skippedTicks, droppedInputs, "+
				"droppedChat, serverStalls, serverStallMs, and idle if you never pressed anything."),
	})
}

func stakes() object {
	return object{
		"win":           about("integer", "With loss, what the result would add to your rating."),
		"loss":          typed("integer"),
		"unratedReason": about("string", "Why a win would not be rated."),
		"text":          about("string", "All of that, to print."),
	}
}

func standing() object {
	return record(object{
		"elo":         typed("integer"),
		"low":         about("integer", "With high, the rating's 95% interval."),
		"high":        typed("integer"),
		"provisional": about("boolean", "True until proven reaches needed."),
		"proven":      about("integer", "Matches played out against established opponents."),
		"needed":      typed("integer"),
		"text":        about("string", "All of that, to print."),
	})
}

func errorCodes() object {
	return oneOf[any](
		"access_blocked", "already_authenticated", "invalid_api_key", "authentication_required",
		"already_in_match", "in_lounge", "already_queued", "invalid_opponents", "queued", "already_in_lounge",
		"not_in_lounge", "invalid_chat", "chat_rate_limited", "invalid_target", "line_too_long", "invalid_json",
		"unknown_command", "bot_server_unavailable", nil,
		"invalid_game", "invalid_party", "chat_unavailable", "match_failed", "no_seat",
		"invalid_version", "version_rate_limited", "stakes_rate_limited",
		"seat_replaced", "server_shutdown",
		"server_draining", "server_full", "storage_unavailable", "too_many_connections", "kicked", "muted",
		"seat_only", "signed_out",
		"idle_timeout", "slow_reader", "server_fault",
	)
}
