package play

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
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
	handling  sync.Mutex
	session   host.Session   // nil before authentication
	ladder    *lobby.Session // the same session, or nil at a private table
	player    store.Player
	warning   string // for the reply to the command being handled
	hasQueued bool
	// unconfirmed is the first queue request until it is answered, by the queue or by a kept seat.
	unconfirmed atomic.Pointer[lobby.Ticket]

	server *Server
	from   share.Client
	games  games.Catalog
	human  *human // nil for a bot
	out    *outbox.Outbox
	done   chan struct{}     // closed once it is ending
	reason disconnect.Reason // set before that
	why    *lobby.Error      // likewise; nil unless the server has ended it
}

func newConn(server *Server, catalog games.Catalog) *conn {
	return &conn{server: server, games: catalog, opened: time.Now(), done: make(chan struct{})}
}

// end starts closing a connection that the client has left or lost. The first reason counts.
func (c *conn) end(reason disconnect.Reason) { c.hangUp(reason, nil) }

// hangUp is end by the server's choice. The client is told why, after all other messages.
func (c *conn) hangUp(reason disconnect.Reason, why *lobby.Error) {
	wasEnding := c.ending.Swap(true)
	if !wasEnding {
		c.reason = reason
		c.why = why
		close(c.done)
	}
}

// finish writes what is queued, and then why the server has hung up. A client that has stopped reading
// is given some time to come back for that, unless stop is closed.
func (c *conn) finish(stop <-chan struct{}) {
	<-c.done
	if c.reason != disconnect.SlowReader {
		if c.why != nil {
			c.put(newError(c.why))
		}
		c.out.Close()
		return
	}
	told := make(chan struct{})
	go func() {
		defer close(told)
		<-c.out.Done()
		_, _ = io.WriteString(c.stream, errorLine(c.why)) // it may never read again
	}()
	select {
	case <-told:
		return
	case <-stop:
	case <-time.After(outbox.FarewellPatience):
	}
	c.stream.Abort()
}

func endLine(batch []byte, _ int) []byte { return append(batch, '\n') }

func (c *conn) write(batch []byte) error {
	_, err := c.stream.Write(batch)
	c.touch()
	return err
}

func (c *conn) abort(cause error) {
	if errors.Is(cause, outbox.ErrSlowReader) {
		c.hangUp(disconnect.SlowReader, errSlowReader)
	}
	c.end(disconnect.Lost)
	<-c.done
	if c.reason != disconnect.SlowReader { // which finish cuts
		c.stream.Abort()
	}
}

// touch puts off the idle timeout, which for a client that has not signed in is a deadline to do so.
func (c *conn) touch() {
	if c.welcomed.Load() {
		c.active.Store(int64(time.Since(c.opened)))
	}
}

func (c *conn) attach(stream Stream) {
	c.stream = stream
	c.out = outbox.New(outbox.Wire{Seal: endLine, Write: c.write, Abort: c.abort})
}

func (c *conn) serve(stream Stream, player *store.Player) disconnect.Reason {
	c.attach(stream)
	if remote, ok := stream.(interface{ RemoteAddr() net.Addr }); ok {
		c.from = share.From(remote.RemoteAddr().String())
	}
	c.out.Share(c.server.Backlogs, c.from)
	c.put(newHi(c.info("")))
	if player != nil {
		c.refuse(c.welcome(*player))
	}
	if c.server.Host.Public() {
		pacer := pace.New(stream)
		go c.read(func(line []byte) { pacer.Charge(c.handle(line), len(line), c.done) })
	} else {
		go c.read(func(line []byte) { c.handle(line) })
	}
	c.awaitEnd()
	c.closeSession()
	c.server.Disconnects.Count("play", c.reason)
	c.finish(c.server.Host.Closed())
	return c.reason
}

// closeSession keeps the seat even after a clean end of input, which is what ssh makes of a bot's crash.
func (c *conn) closeSession() {
	c.handling.Lock()
	defer c.handling.Unlock()
	if c.session == nil {
		return
	}
	if c.why != nil {
		c.session.Refused(c.why)
	}
	c.session.Disconnected(c.reason)
}

func (c *conn) awaitEnd() {
	idle := time.NewTimer(idleLimit)
	defer idle.Stop()
	if !c.server.Host.Public() {
		idle.Stop() // the bot may be in a debugger
	}
	for {
		select {
		case <-c.done:
			return
		case <-c.server.Host.Closed():
			c.hangUp(lobby.ErrClosing.Disconnect(), lobby.ErrClosing)
		case <-idle.C:
			if left := time.Duration(c.active.Load()) + idleLimit - time.Since(c.opened); left > 0 {
				idle.Reset(left)
			} else {
				c.hangUp(disconnect.Idle, errIdle)
			}
		}
	}
}

// read handles lines until the connection ends. It may outlive serve, until the stream is closed.
func (c *conn) read(handle func(line []byte)) {
	defer func() {
		if cause := recover(); cause != nil {
			c.server.Log.Error("bot connection panicked", zap.Any("cause", cause), zap.Stack("stack"))
			c.hangUp(disconnect.Fault, errFault)
		}
	}()
	reader := lines.NewReader(c.stream, maxLineBytes)
	for !c.ending.Load() {
		line, err := reader.Next()
		switch {
		case errors.Is(err, lines.ErrTooLong):
			c.hangUp(disconnect.TooLarge, errLineTooLong)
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

func (c *conn) welcome(player store.Player) error {
	session, err := c.server.Host.Connect(player, c.from, c)
	if err != nil {
		return err
	}
	c.session = session
	c.player = player
	c.welcomed.Store(true)
	game := c.info("")
	if ladder, ok := session.(host.LadderSession); ok {
		c.ladder = ladder.Session
		c.put(newWelcome(game, player, ladder.Rating(game.Name), ladder.KeptSeats()))
	} else {
		c.put(newWelcome(game, player, rating.Anchor(rating.Start), nil))
	}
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
	if refusal.HangUp {
		c.hangUp(refusal.Disconnect(), refusal)
	} else {
		c.put(newError(refusal))
	}
}
