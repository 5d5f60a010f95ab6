package wsseat

import (
	"net/http"
	"sync/atomic"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
)

// Guest is a client of a private table, for one match.
type Guest struct {
	client *client
	seat   atomic.Pointer[match.Conn]
}

// ServePrivate upgrades a request, hands the client to arrive to be seated, and returns when the
// connection has ended. refused is told what is wrong with each bad message.
func ServePrivate(w http.ResponseWriter, r *http.Request, game *games.Info, arrive func(*Guest), refused func(error)) {
	c, err := newClient(game, r.URL.Query().Get("protocol"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if c.upgrade(w, r) != nil {
		return
	}
	g := &Guest{client: c}
	arrive(g)
	c.conn.Serve(func(message []byte) {
		if seat := g.seat.Load(); seat != nil {
			if err := seat.Receive(message); err != nil {
				refused(err)
			}
		}
	}, func() {})
}

// Start seats the client.
func (g *Guest) Start(start lobby.MatchStart) error {
	seat, err := start.Match.Run.Connect(start.Seat, match.Reader{Sink: g.client.conn, Format: g.client.format})
	g.seat.Store(seat)
	return err
}

// End closes the socket, with the result as on the ladder.
func (g *Guest) End(end lobby.MatchEnd) { g.client.Notify(end) }

// Reason says why the connection has ended, once it is Gone.
func (g *Guest) Reason() disconnect.Reason { return g.client.conn.Reason() }

// Gone is closed when the connection has begun to end.
func (g *Guest) Gone() <-chan struct{} { return g.client.conn.Ending() }
