package play

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/lobby"
)

// command is one kind of message from a bot.
type command struct {
	help      string
	anonymous bool // allowed before authentication
	run       func(c *conn, message gjson.Result) error
}

var commands map[string]command

// The table is filled here because help lists it.
func init() {
	commands = map[string]command{
		"ping": {"Get a pong. Keeps a waiting connection open.", true, reply(nil, "pong")},
		"help": {
			"Get this list.",
			true, func(c *conn, _ gjson.Result) error { c.put(newHelp()); return nil },
		},
		"hello": {
			"{key}: sign in on the direct TCP port, with a key from `ssh HOST token`.",
			true, (*conn).hello,
		},

		"queue": {
			"{char, opponents: all|humans|bots, game, region, party, partySize, version}: wait for a match.",
			false, withTicket((*conn).queue),
		},
		"dequeue": {"Stop waiting.", false, reply(host.Session.Dequeue, "dequeued")},
		"input": {
			"{moveX, down, jump, punch, kick, throw, motion}: your decision for the next tick.",
			false, (*conn).input,
		},
		"resume": {
			"{mid}: take your seat back after a lost connection. mid may be left out.",
			false, ladderOnly((*conn).resume),
		},
		"leave": {
			"Forfeit the match, or leave the queue or the lounge.",
			false, reply(host.Session.Leave, "left"),
		},

		"joinLounge":  {"{char, game, version}: enter the lounge.", false, withTicket((*conn).joinLounge)},
		"leaveLounge": {"Leave the lounge.", false, reply(host.Session.LeaveLounge, "leftLounge")},
		"chat": {
			"{message}: say up to 140 characters in the lounge.",
			false, ladderOnly((*conn).chat),
		},
		"stakes": {
			"{targetId, game}: ask what a challenge would do to your rating.",
			false, ladderOnly((*conn).stakes),
		},
		"challenge": {
			"{targetId, game}: challenge an id from the roster, or house:LEVEL.",
			false, ladderOnly((*conn).challenge),
		},
		"acceptChallenge": {
			"Play the member who challenged you.",
			false, plain((*lobby.Session).AcceptChallenge),
		},
		"declineChallenge": {
			"Refuse the incoming challenge.",
			false, plain((*lobby.Session).DeclineChallenge),
		},
		"cancelChallenge": {"Take your challenge back.", false, plain((*lobby.Session).CancelChallenge)},
	}
}

var commandNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(commands)) })

// handle answers one line, and returns what it cost.
func (c *conn) handle(line []byte) (cost int) {
	c.handling.Lock()
	defer c.handling.Unlock()
	if len(line) == 0 || c.ending.Load() {
		return 1
	}
	if !gjson.ValidBytes(line) || string(line) == "null" {
		c.reject(errInvalidJSON)
		return commandCost
	}
	if c.session != nil && isPlainInput(line) {
		_ = c.session.Receive(line) // an input is never answered; the match counts what it drops
		return 1
	}
	message := gjson.ParseBytes(line)
	name := message.Get("t").Str
	command, known := commands[name]
	switch {
	case c.session == nil && !command.anonymous:
		c.refuse(errAnonymous)
	case c.human != nil && !c.human.may(name):
		c.refuse(errSeatOnly)
	case !known:
		c.reject(&lobby.Error{
			Code: "unknown_command",
			Message: fmt.Sprintf(`unknown "t" %.40q%s; send {"t":"help"} for the list`,
				name, spell.Hint(name, commandNames())),
		})
	default:
		c.reject(command.run(c, message))
	}
	if name == "input" {
		return 1
	}
	return commandCost
}

// reject is refuse for a line, of which the host is told too. The caller holds c.handling.
func (c *conn) reject(err error) {
	if err != nil && c.session != nil {
		c.session.Refused(err)
	}
	c.refuse(err)
}

// isPlainInput spots nearly every line, which then needs no copy.
func isPlainInput(line []byte) bool { return bytes.HasPrefix(line, []byte(`{"t":"input"`)) }

// reply is a command that always succeeds.
func reply(action func(host.Session), answer string) func(*conn, gjson.Result) error {
	return func(c *conn, _ gjson.Result) error {
		if action != nil {
			action(c.session)
		}
		c.put(bare{answer})
		return nil
	}
}

// plain is a command without fields, which the lobby answers.
func plain(action func(*lobby.Session) error) func(*conn, gjson.Result) error {
	return ladderOnly(func(c *conn, _ gjson.Result) error { return action(c.ladder) })
}

func ladderOnly(run func(*conn, gjson.Result) error) func(*conn, gjson.Result) error {
	return func(c *conn, message gjson.Result) error {
		if c.ladder == nil {
			return &lobby.Error{
				Code:    "unknown_command",
				Message: fmt.Sprintf("a private table has no %q: queue, and wait for matchStart", message.Get("t").Str),
			}
		}
		return run(c, message)
	}
}

func withTicket(action func(*conn, lobby.Ticket) error) func(*conn, gjson.Result) error {
	return func(c *conn, message gjson.Result) error {
		var ticket lobby.Ticket
		ticket, c.warning = readTicket(message, c.games)
		if err := c.checkReach(ticket.Game); err != nil {
			return err
		}
		return action(c, ticket)
	}
}

// checkReach refuses a game whose port is off, since a bot that cannot reach its seat would lose.
func (c *conn) checkReach(name string) error {
	game, err := c.games.Find(name)
	if err != nil {
		return nil // the lobby says so, in its order of refusals
	}
	if sink, _ := c.Carry(game.Info()); sink == nil && c.server.Joiners[game.Info().Wire] == nil {
		return &lobby.Error{
			Code:    lobby.ErrNotCarried.Code,
			Message: "this server has closed the port for " + game.Info().Name,
		}
	}
	return nil
}

func (c *conn) hello(message gjson.Result) error {
	if c.session != nil {
		return errAuthenticated
	}
	player, err := c.server.signIn(message.Get("key").Str)
	if err != nil {
		return err
	}
	return c.welcome(player)
}

// queue gives a bot that has restarted its kept seat, since most bots know no other way to ask.
func (c *conn) queue(ticket lobby.Ticket) error {
	if c.human != nil || c.hasQueued {
		return c.session.Queue(ticket)
	}
	c.unconfirmed.Store(&ticket)
	err := c.session.ResumeOrQueue(ticket)
	if err != nil {
		c.unconfirmed.Store(nil)
		return err
	}
	c.hasQueued = true
	return nil
}

func (c *conn) joinLounge(ticket lobby.Ticket) error { return c.session.JoinLounge(ticket) }

func (c *conn) input(message gjson.Result) error {
	_ = c.session.Receive([]byte(message.Raw)) // as in handle
	return nil
}

func (c *conn) resume(message gjson.Result) error { return c.session.Resume(message.Get("mid").Str) }

func (c *conn) chat(message gjson.Result) error { return c.ladder.Chat(message.Get("message").Str) }

func (c *conn) stakes(message gjson.Result) error {
	return c.ladder.AskStakes(message.Get("targetId").Str, message.Get("game").String())
}

func (c *conn) challenge(message gjson.Result) error {
	game := message.Get("game").String()
	if err := c.checkReach(game); err != nil {
		return err
	}
	return c.ladder.Challenge(message.Get("targetId").Str, game)
}
