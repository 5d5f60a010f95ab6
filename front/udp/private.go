package udp

import (
	"bytes"
	"sync/atomic"

	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/netcode"
)

// Foyer is a port whose clients wait for a host to seat them, in any of its matches.
type Foyer struct{ Port }

// OpenFoyer opens a port. arrive is told each client, with the key of its invitation, and must not
// block. refused is told what is wrong with each bad message.
func OpenFoyer(config Config, arrive func(key string, visitor *Visitor), refused func(key string, why error)) (*Foyer, error) {
	f := &Foyer{}
	accept := func(conn *netcode.Conn) netcode.Handler {
		key := string(bytes.TrimRight(conn.UserData()[:], "\x00"))
		v := &Visitor{sink: sink{conn}, endings: &f.endings, gone: make(chan struct{})}
		v.refused = func(why error) { refused(key, why) }
		arrive(key, v)
		return v
	}
	return f, f.open(config, netcode.Config{Accept: accept})
}

// Invite makes an invitation that carries a short key.
func (f *Foyer) Invite(key string) []byte {
	var data netcode.UserData
	copy(data[:], key)
	return f.invite(&data)
}

// Visitor is a client of a Foyer, for one match.
type Visitor struct {
	sink    sink
	endings *endings
	seat    atomic.Pointer[match.Conn]
	gone    chan struct{}
	reason  disconnect.Reason // set before gone is closed
	refused func(error)
}

// Start seats the client.
func (v *Visitor) Start(start lobby.MatchStart) error {
	seat, err := start.Match.Run.Connect(start.Seat, match.Reader{Sink: v.sink})
	v.seat.Store(seat)
	return err
}

// End disconnects the client, which is how this wire says that a match is over.
func (v *Visitor) End(end lobby.MatchEnd) {
	v.endings.hangUp(v.sink.Conn, disconnect.Clean, end.Summary())
}

// Reason says why the connection has ended, once it is Gone.
func (v *Visitor) Reason() disconnect.Reason { return v.reason }

// Gone is closed when the connection has ended.
func (v *Visitor) Gone() <-chan struct{} { return v.gone }

// Receive implements netcode.Handler.
func (v *Visitor) Receive(payload []byte) {
	if seat := v.seat.Load(); seat != nil {
		if err := seat.Receive(payload); err != nil {
			v.refused(err)
		}
	}
}

// Closed implements netcode.Handler.
func (v *Visitor) Closed(cause error) {
	v.reason = v.endings.note(v.sink.Conn, describe(cause), "")
	close(v.gone)
}
