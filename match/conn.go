package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
)

// Why a connection cannot be made, or a message is not taken.
var (
	ErrOver     = errors.New("the match is over")
	ErrSeatGone = errors.New("the seat has been given up")
	ErrFlood    = errors.New("too much input")
)

// A Sink takes a reader's observations. It is called on the tick path, so it never blocks and
// never calls back into the run.
type Sink interface {
	// Ready is false while the reader is behind. It then misses ticks rather than collect a backlog.
	Ready() bool
	// Send queues a copy of one message.
	Send(message []byte)
	// Flush follows the tick's messages.
	Flush()
}

// Reader is a connection that wants to see a match.
type Reader struct {
	Sink   Sink
	Format string
	// Previous is from the connection's last match of this game, if any.
	Previous games.Counters
	// Extra, if set, is asked whether input beyond what play needs may be recorded. It must not block.
	Extra func(bytes int) bool
}

// Conn joins one reader to a match.
type Conn struct {
	run   *Run
	seat  int
	link  games.Link
	sink  Sink
	send  func([]byte) // sink.Send, bound once
	meter *meter       // the seat's, or nil

	extra     func(bytes int) bool
	firstTick int

	// Guarded by run.mu.
	playBytes int // of input, not counting the extra
	closed    bool
	owes      bool // an answer to the latest observation
}

// Connect seats a reader, in place of any connection that holds the seat. With games.Public or
// games.AllSeeing for a seat it only watches.
func (r *Run) Connect(seat int, reader Reader) (conn *Conn, err error) {
	err = ErrOver // stands if the game panics
	defer r.exit()
	r.enter()
	if r.ended() {
		return nil, ErrOver
	}
	if seat >= len(r.seats) {
		return nil, fmt.Errorf("there is no seat %d", seat)
	}
	if seat >= 0 && !r.open(seat) {
		return nil, ErrSeatGone
	}
	link, linkErr := r.game.NewLink(seat, reader.Format, reader.Previous)
	if linkErr != nil {
		return nil, linkErr
	}
	c := &Conn{
		run: r, seat: seat, link: link, sink: reader.Sink, send: reader.Sink.Send,
		extra: reader.Extra, firstTick: r.ticks,
	}
	if seat >= 0 {
		if old := r.seats[seat].conn; old != nil {
			r.detach(old)
		}
		r.seats[seat].conn = c
		r.seats[seat].absentTicks = 0
		r.seats[seat].stranded = false
		r.table.Join(seat)
		c.startMeter()
	}
	r.readers = append(r.readers, c)
	return c, nil
}

// Receive takes one wire message from the reader. It reports a message that is malformed or over
// the seat's budget; either way the match goes on. A closed Conn ignores everything.
func (c *Conn) Receive(message []byte) error {
	r := c.run
	defer r.exit()
	r.enter()
	if r.ended() || c.closed {
		return nil
	}
	input, answered, err := c.link.Receive(r.input[:0], message)
	if cap(input) > cap(r.input) {
		r.input = input
	}
	// A message may go wrong after a part that counts.
	if len(input) > 0 && c.seat >= 0 {
		input = c.afford(input)
		allowed := len(input) > 0 && r.seats[c.seat].budget.spend(len(input), r.ticks, r.info.TickRate)
		if !allowed {
			r.metrics.floodInputs.Inc()
			c.measure(false, ErrFlood)
			return ErrFlood
		}
		err = errors.Join(err, r.table.Input(c.seat, input))
		c.notePresses(input)
	}
	if err != nil {
		r.metrics.badInputs.Inc()
	}
	c.measure(answered, err)
	if answered && c.owes {
		c.owes = false
		r.wake()
	}
	return err
}

// Close ends the connection. A seat is kept for its player to resume. Closing twice does nothing.
func (c *Conn) Close() {
	r := c.run
	defer r.exit()
	r.enter()
	if r.ended() || c.closed {
		return
	}
	r.detach(c)
	if c.seat >= 0 {
		r.table.Tell(c.seat, games.Dropped)
	}
}

// Strand closes a connection that the server has lost. Unless the player resumes, the match is then
// void rather than that player's loss. A result that is already decided stands: it has been shown.
func (c *Conn) Strand() {
	c.Close()
	if c.seat >= 0 {
		c.run.Strand(c.seat)
	}
}

// Strand marks a seat's absence as the server's fault. It does nothing to one that is connected.
func (r *Run) Strand(seat int) {
	defer r.exit()
	r.enter()
	if !r.ended() && r.awaited(seat) && !r.table.Decided() {
		r.seats[seat].stranded = true
	}
}

// Counters are for the connection's next match of this game. A nil Conn has none.
func (c *Conn) Counters() games.Counters {
	if c == nil {
		return nil
	}
	defer c.run.exit()
	c.run.enter()
	return games.CountersOf(c.link)
}

// Game is the name of the game.
func (c *Conn) Game() string { return c.run.info.Name }

func (r *Run) detach(c *Conn) {
	c.closed = true
	r.readers = slices.DeleteFunc(r.readers, func(other *Conn) bool { return other == c })
	if c.seat >= 0 {
		r.seats[c.seat].conn = nil
		r.wake()
	}
}

func (c *Conn) observe() (sent bool) {
	if !c.sink.Ready() {
		c.run.metrics.skippedFrames.Inc()
		return false
	}
	c.owes = true
	c.link.Observe(c.send)
	return true
}
