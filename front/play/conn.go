package play

import (
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/lines"
	"github.com/arenad/arenad/transport/outbox"
	"github.com/arenad/arenad/transport/pace"
)

const (
	maxLineBytes = 65536
	idleLimit    = 120 * time.Second
	commandCost  = 10 // for the pacer, where an input costs 1
)

// conn is one client. What every tick touches comes first, to share the processor's cache lines.
type conn struct {
	stream   Stream // nil for a browser
	opened   time.Time
	active   atomic.Int64 // time of the last traffic either way, since opened
	welcomed atomic.Bool
	ending   atomic.Bool

	// handling is held while a line is handled, so that the session is not closed under it.
	handling sync.Mutex
	session  *lobby.Session // nil before authentication
	warning  string         // for the reply to the command being handled

	server *Server
	games  games.Catalog
	human  *human // nil for a bot
	out    *outbox.Outbox
	done   chan struct{}     // closed once it is ending
	reason disconnect.Reason // set before that
}

func newConn(server *Server, catalog games.Catalog) *conn {
	return &conn{server: server, games: catalog, opened: time.Now(), done: make(chan struct{})}
}

// end starts closing the connection. The first reason counts.
func (c *conn) end(reason disconnect.Reason) {
	if !c.ending.Swap(true) {
		c.reason = reason
		close(c.done)
	}
}

func (c *conn) write(batch outbox.Batch) error {
	_, err := c.stream.Write(batch.Bytes)
	c.touch()
	return err
}

func (c *conn) abort(cause error) {
	if errors.Is(cause, outbox.ErrSlowReader) {
		c.end(disconnect.SlowReader)
	}
	c.end(disconnect.Lost)
	c.stream.Abort()
}

// touch puts off the idle timeout, which for a client that has not signed in is a deadline to do so.
func (c *conn) touch() {
	if c.welcomed.Load() {
		c.active.Store(int64(time.Since(c.opened)))
	}
}

func (c *conn) attach(stream Stream) {
	c.stream, c.out = stream, outbox.New(outbox.Wire{Write: c.write, Abort: c.abort, Terminator: "\n"})
}

func (c *conn) serve(stream Stream, player *store.Player) disconnect.Reason {
	c.attach(stream)
	c.put(newHi(c.info("")))
	if player != nil {
		c.refuse(c.welcome(*player))
	}
	pacer, done := pace.New(), c.done
	go c.read(func(line []byte) { pacer.Charge(c.handle(line), len(line), done) })
	c.awaitEnd()
	c.closeSession(c.reason == disconnect.Clean)
	c.out.Close()
	return c.reason
}

func (c *conn) closeSession(forfeit bool) {
	c.handling.Lock()
	defer c.handling.Unlock()
	if c.session != nil {
		c.session.Close(forfeit)
	}
}

func (c *conn) awaitEnd() {
	idle := time.NewTimer(idleLimit)
	defer idle.Stop()
	for {
		select {
		case <-c.done:
			return
		case <-c.server.Lobby.Closed():
			c.refuse(lobby.ErrClosing)
		case <-idle.C:
			if left := time.Duration(c.active.Load()) + idleLimit - time.Since(c.opened); left > 0 {
				idle.Reset(left)
			} else {
				c.end(disconnect.Idle)
			}
		}
	}
}

// read handles lines until the connection ends. It may outlive serve, until the stream is closed.
func (c *conn) read(handle func(line []byte)) {
	defer func() {
		if cause := recover(); cause != nil {
			c.server.Log.Error("bot connection panicked", zap.Any("cause", cause), zap.Stack("stack"))
			c.end(disconnect.Fault)
		}
	}()
	reader := lines.NewReader(c.stream, maxLineBytes)
	for !c.ending.Load() {
		line, err := reader.Next()
		switch {
		case errors.Is(err, lines.ErrTooLong):
			c.refuse(errLineTooLong)
			c.end(disconnect.TooLarge)
		case errors.Is(err, io.EOF):
			c.end(disconnect.Clean)
		case err != nil:
			c.end(disconnect.Lost)
		default:
			c.touch()
			handle(line)
		}
	}
}

func (c *conn) welcome(player store.Player) (err error) {
	if c.session, err = c.server.Lobby.Connect(player, c); err != nil {
		return err
	}
	c.welcomed.Store(true)
	game := c.info("")
	c.put(newWelcome(game, player, c.session.Rating(game.Name)))
	return nil
}

func (c *conn) put(message any) {
	line, err := json.Marshal(message)
	if err != nil {
		c.server.Log.Error("message not encoded", zap.Error(err))
		return
	}
	c.out.Put(line)
}

// refuse reports an error, if there is one, and hangs up if it is of that kind.
func (c *conn) refuse(err error) {
	if err == nil || c.ending.Load() {
		return
	}
	refusal, ok := errors.AsType[*lobby.Error](err)
	if !ok {
		c.server.Log.Error("bot command failed", zap.Error(err))
		refusal = errUnavailable
	}
	c.put(errorMessage{T: "error", Code: refusal.Code, Msg: refusal.Message, RetryAfterMs: refusal.Wait.Milliseconds()})
	if refusal.HangUp {
		c.end(refusal.Disconnect())
	}
}
