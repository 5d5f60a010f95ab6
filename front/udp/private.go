package udp

import (
	"bytes"
	"sync/atomic"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/netcode"
)

// Foyer is a port whose clients wait for a host to seat them, in any of its matches.
type Foyer struct{ Port }

// OpenFoyer opens a port. arrive is told each client, with the key of its invitation, and must not
// block.
func OpenFoyer(config Config, arrive func(key string, visitor *Visitor)) (*Foyer, error) {
	f := &Foyer{}
	return f, f.open(config, func(conn *netcode.Conn) netcode.Handler {
		v := &Visitor{sink: sink{conn}, gone: make(chan struct{})}
		arrive(string(bytes.TrimRight(conn.UserData()[:], "\x00")), v)
		return v
	})
}

// Invite makes an invitation that carries a short key.
func (f *Foyer) Invite(key string) []byte {
	var data netcode.UserData
	copy(data[:], key)
	return f.invite(&data)
}

// Visitor is a client of a Foyer, for one match.
type Visitor struct {
	sink sink
	seat atomic.Pointer[match.Conn]
	gone chan struct{}
}

// Start seats the client.
func (v *Visitor) Start(start lobby.MatchStart) error {
	seat, err := start.Match.Run.Connect(start.Seat, match.Reader{Sink: v.sink})
	v.seat.Store(seat)
	return err
}

// End disconnects the client, which is how this wire says that a match is over.
func (v *Visitor) End(lobby.MatchEnd) { v.sink.Close() }

// Gone is closed when the connection has ended.
func (v *Visitor) Gone() <-chan struct{} { return v.gone }

// Receive implements netcode.Handler.
func (v *Visitor) Receive(payload []byte) {
	if seat := v.seat.Load(); seat != nil {
		_ = seat.Receive(payload) // the match counts bad input
	}
}

// Closed implements netcode.Handler.
func (v *Visitor) Closed(error) { close(v.gone) }
