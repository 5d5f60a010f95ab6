package host

import (
	"sync"
	"sync/atomic"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
)

// Guest is a session at a private host, on any wire.
type Guest struct {
	Pick int // what it asked for when it last queued

	account *Account
	game    *games.Info
	client  lobby.Client
	busy    atomic.Bool // queued or in a match
	conn    atomic.Pointer[match.Conn]

	ending sync.Once
	gone   chan struct{}
	reason disconnect.Reason // set before gone is closed
}

// Start seats the guest.
func (g *Guest) Start(m *lobby.LiveMatch, seat int) error {
	sink, format := g.client.Carry(g.game)
	conn, err := m.Run.Connect(seat, match.Reader{Sink: sink, Format: format, Previous: g.conn.Load().Counters()})
	if err != nil {
		return err
	}
	g.conn.Store(conn)
	g.client.Notify(lobby.MatchStart{Match: m, Seat: seat})
	return nil
}

// End tells the guest its result. It may then queue again.
func (g *Guest) End(end lobby.MatchEnd) {
	g.busy.Store(false)
	g.client.Notify(end)
}

// Gone is closed when the connection has ended, or has left a queue or match.
func (g *Guest) Gone() <-chan struct{} { return g.gone }

// Reason says why, once it is Gone.
func (g *Guest) Reason() disconnect.Reason { return g.reason }

func (g *Guest) ask(ticket lobby.Ticket, inLounge bool) error {
	wasBusy := g.busy.Swap(true)
	if wasBusy {
		return lobby.ErrAlreadyQueued
	}
	g.Pick = ticket.Pick
	ticket.Game = g.game.Name
	if inLounge {
		g.client.Notify(lobby.JoinedLounge{Ticket: ticket})
	} else {
		g.client.Notify(lobby.Queued{Ticket: ticket})
	}
	return g.account.Queued(g)
}

// Queue implements Session.
func (g *Guest) Queue(ticket lobby.Ticket) error { return g.ask(ticket, false) }

// ResumeOrQueue implements Session.
func (g *Guest) ResumeOrQueue(ticket lobby.Ticket) error { return g.Queue(ticket) }

// Play implements Session.
func (g *Guest) Play(ticket lobby.Ticket) error { return g.Queue(ticket) }

// JoinLounge implements Session. A bot that waits for a challenge is given a match unasked.
func (g *Guest) JoinLounge(ticket lobby.Ticket) error { return g.ask(ticket, true) }

// Resume implements Session. The owner decides what a new connection gets, when it queues.
func (*Guest) Resume(string) error { return lobby.ErrNoSeat }

// ResumeIn implements Session.
func (*Guest) ResumeIn(string) error { return lobby.ErrNoSeat }

// Leave implements Session. The owner is counting on a guest that has queued, so to it the guest is gone.
func (g *Guest) Leave() {
	if g.busy.Load() {
		g.Disconnected(disconnect.Clean)
	}
}

// Dequeue implements Session.
func (g *Guest) Dequeue() { g.Leave() }

// LeaveLounge implements Session.
func (g *Guest) LeaveLounge() { g.Leave() }

// Receive implements Session.
func (g *Guest) Receive(message []byte) error {
	conn := g.conn.Load()
	if conn == nil {
		return nil
	}
	err := conn.Receive(message)
	if err != nil {
		g.Refused(err)
	}
	return err
}

// Refused implements Session.
func (g *Guest) Refused(why error) {
	if g.account.Refused != nil {
		g.account.Refused(why)
	}
}

// Disconnected implements Session. The first reason counts. What becomes of the seat is up to the owner.
func (g *Guest) Disconnected(reason disconnect.Reason) {
	g.ending.Do(func() {
		g.reason = reason
		close(g.gone)
	})
}
