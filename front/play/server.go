// Package play speaks the bot protocol: one JSON object a line, over SSH or plain TCP. It is SSH
// Fighter's protocol 2, and also the way into the lobby for every other game.
package play

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/tcp"
)

// A Joiner makes the "join" object of a matchStart, which tells a bot how to reach its seat on
// another wire. It is called under the lobby's lock, so it neither blocks nor calls the lobby.
type Joiner func(start lobby.MatchStart, player store.Player) any

// Server serves the protocol. Its fields must not change once it does.
type Server struct {
	Host        host.Host
	Joiners     map[games.Wire]Joiner
	Log         *zap.Logger
	Disconnects *disconnect.Counter
	Backlogs    *share.Pool // from NewBacklogs; nil for no limit but each connection's own

	views viewCache
}

// NewBacklogs makes the pool for replies that clients have asked for and not read.
func NewBacklogs(shares *share.Registry) *share.Pool {
	return shares.Pool(share.Limit{Name: "output_bytes", Total: 128 << 20})
}

// Stream is a client's bytes. Read returns io.EOF only for an intended end of input.
type Stream interface {
	io.ReadWriter
	// Abort cuts the connection, releasing a blocked Read or Write.
	Abort()
}

// Serve talks to one client until it is done, and says why it ended. player is nil if the client
// has yet to show an API key. The caller then closes the stream.
func (s *Server) Serve(stream Stream, player *store.Player) disconnect.Reason {
	return newConn(s, s.Host.Games()).serve(stream, player)
}

// ServeTCP serves the direct port until the listener is closed.
func (s *Server) ServeTCP(listener net.Listener) error {
	return tcp.Serve(listener, func(conn *tcp.Conn) { s.Serve(conn, nil) })
}

const storePatience = 5 * time.Second

// signIn finds the bot that owns an API key.
func (s *Server) signIn(key string) (store.Player, error) {
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	player, err := s.Host.BotByKey(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return player, errInvalidKey
	}
	if refusal, ok := errors.AsType[store.Refusal](err); ok {
		return player, &lobby.Error{Code: lobby.ErrBlocked.Code, Message: refusal.Error(), HangUp: true}
	}
	return player, err
}
