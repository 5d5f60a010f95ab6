package play

import (
	"bytes"
	"sync/atomic"

	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/pace"
	"github.com/arenad/arenad/transport/ws"
)

// IsControl reports whether a message on a browser's socket is JSON. Any other is the game's own,
// none of which starts with a brace.
func IsControl(message []byte) bool { return bytes.HasPrefix(message, []byte("{")) }

// Browser is a person's page.
type Browser struct {
	Player  store.Player
	From    share.Client
	MatchID string
	// SignedIn reports whether it still is. It may wait for the database.
	SignedIn func() bool
}

var errSignedOut = &lobby.Error{Code: "signed_out", Message: "this browser has been signed out", HangUp: true}

func (c *conn) checkSignIn() {
	if !c.human.signedIn() {
		c.refuse(errSignedOut)
	}
}

// ServeHuman speaks the protocol to a browser, one object to a message. The same socket carries
// every game, in the format that people see. With a MatchID it takes the player's seat in that
// match, and can do nothing else. Any close is a drop, since a page may be reloading.
func (s *Server) ServeHuman(socket *ws.Conn, browser Browser) {
	player := browser.Player
	from := browser.From
	matchID := browser.MatchID
	c := newConn(s, s.Host.Games())
	c.out = socket.Outbox
	c.human = &human{Conn: socket, seatOnly: matchID != "", signedIn: browser.SignedIn}
	socket.ExpectPongs()
	c.from = from
	c.out.Share(s.Backlogs, from)
	if err := c.welcome(player); err != nil {
		c.refuse(err)
	} else if matchID != "" {
		c.refuse(c.session.Resume(matchID))
	}
	go func() {
		c.awaitEnd()
		text := ""
		if c.why != nil {
			text = c.why.Message
			c.put(newError(c.why))
		}
		socket.End(c.reason, text)
	}()
	pacer := pace.New(socket) // a command costs more than the socket charges for it
	reason := socket.Serve(func(message []byte) {
		c.touch()
		if IsControl(message) {
			pacer.Charge(c.handle(message), 0, c.done)
		} else if c.session != nil {
			_ = c.session.Receive(message) // the match counts what it drops
		}
	}, func() {
		c.end(disconnect.Lost)
		c.closeSession()
	})
	s.Disconnects.Count("web", reason)
}

// human is a browser's end of a match.
type human struct {
	*ws.Conn
	seatOnly bool
	signedIn func() bool
	seated   atomic.Bool
}

func (h *human) may(command string) bool {
	return !h.seatOnly || command == "ping" || command == "leave"
}

func (h *human) note(event lobby.Event) {
	switch event.(type) {
	case lobby.Queued:
		h.seated.Store(false)
	case lobby.MatchStart:
		h.seated.Store(true)
	}
}

// Ready is false in a game's waiting room, which the page has no use for.
func (h *human) Ready() bool { return h.seated.Load() && h.Conn.Ready() }
