package play

import (
	"fmt"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// A Host stands in for the lobby at a private table.
type Host interface {
	// SignIn names the holder of a key.
	SignIn(key string) (name string, known bool)
	// Queue is told that the holder of a key wants a match. The host answers with Start, in time.
	Queue(key string, guest *Guest, pick int)
	// Refused is told what was wrong with a message from the holder of a key.
	Refused(key string, why error)
}

// Guest is a bot at a private table. It speaks the part of the protocol that leads to a match, and
// is read as fast as it writes.
type Guest struct {
	conn *conn
	host Host
	key  string      // empty before hello
	busy atomic.Bool // queued or in a match
	seat atomic.Pointer[match.Conn]
}

// ServePrivate talks to one bot of one game until the stream ends.
func ServePrivate(stream Stream, game games.Game, host Host) {
	c := newConn(&Server{Log: zap.NewNop()}, games.Catalog{game})
	c.attach(stream)
	c.put(newHi(game.Info()))
	g := &Guest{conn: c, host: host}
	c.read(g.handle)
	<-c.done
	if c.why != nil {
		host.Refused(g.key, c.why)
	}
	c.finish(nil)
}

func (g *Guest) handle(line []byte) {
	switch {
	case len(line) == 0:
	case isPlainInput(line):
		g.input(line)
	case !gjson.ValidBytes(line):
		g.refuse(errInvalidJSON)
	default:
		g.refuse(g.command(line))
	}
}

func (g *Guest) refuse(err error) {
	if err != nil {
		g.host.Refused(g.key, err)
		g.conn.refuse(err)
	}
}

func (g *Guest) command(line []byte) error {
	c := g.conn
	name := gjson.GetBytes(line, "t").Str
	if g.key == "" && !commands[name].anonymous {
		return errAnonymous
	}
	switch name {
	case "input":
		g.input(line)
	case "ping":
		c.put(bare{"pong"})
	case "help":
		c.put(newHelp())
	case "hello":
		return g.hello(gjson.GetBytes(line, "key").Str)
	case "queue", "joinLounge":
		return g.queue(gjson.ParseBytes(line), name == "queue")
	case "leave", "dequeue", "leaveLounge":
		c.put(bare{map[string]string{"leave": "left", "dequeue": "dequeued", "leaveLounge": "leftLounge"}[name]})
		if g.busy.Load() {
			c.end(disconnect.Clean) // the host is counting on it, and has to be told
		}
	default:
		return &lobby.Error{Code: "unknown_command", Message: fmt.Sprintf("a private table has no %.40q: queue, and wait for matchStart", name)}
	}
	return nil
}

func (g *Guest) input(line []byte) {
	if seat := g.seat.Load(); seat != nil {
		if err := seat.Receive(line); err != nil {
			g.host.Refused(g.key, err) // an input is never answered
		}
	}
}

func (g *Guest) hello(key string) error {
	name, known := g.host.SignIn(key)
	switch {
	case g.key != "":
		return errAuthenticated
	case !known:
		return errInvalidKey
	}
	g.key = key
	g.conn.put(newWelcome(g.conn.info(""), store.Player{Handle: name}, rating.Anchor(rating.Start), nil))
	return nil
}

// queue also serves a bot that waits in the lounge for a challenge: it is given a match unasked.
func (g *Guest) queue(message gjson.Result, inQueue bool) error {
	if g.busy.Swap(true) {
		return lobby.ErrAlreadyQueued
	}
	c := g.conn
	var ticket lobby.Ticket
	ticket, c.warning = readTicket(message, c.games)
	ticket.Game = c.info("").Name
	if inQueue {
		c.Notify(lobby.Queued{Ticket: ticket})
	} else {
		c.Notify(lobby.JoinedLounge{Ticket: ticket})
	}
	g.host.Queue(g.key, g, ticket.Pick)
	return nil
}

// Start seats the bot in a match that has not had a tick yet.
func (g *Guest) Start(start lobby.MatchStart) error {
	seat, err := start.Match.Run.Connect(start.Seat, match.Reader{Sink: g.conn.out, Previous: g.seat.Load().Counters()})
	if err == nil {
		g.seat.Store(seat)
		g.conn.Notify(start)
	}
	return err
}

// End tells the bot its result. It may then queue again.
func (g *Guest) End(end lobby.MatchEnd) {
	g.busy.Store(false)
	g.conn.Notify(end)
}

// Reason says why the connection has ended, once it is Gone.
func (g *Guest) Reason() disconnect.Reason { return g.conn.reason }

// Gone is closed when the connection has ended.
func (g *Guest) Gone() <-chan struct{} { return g.conn.done }
