package udp

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/netcode"
)

const storePatience = 5 * time.Second

var errBanned = &lobby.Error{Code: lobby.ErrBlocked.Code, Message: "your address is banned", HangUp: true}

// Server seats a host's players. Connecting takes back the player's seat, or else queues, and the
// connection ends with the match.
type Server struct {
	Port
	host        host.Host
	game        *games.Info
	log         *zap.Logger
	disconnects *disconnect.Counter // or nil
	gate        *gate.Gate          // or nil
}

// Open opens a port without limits, for the first game of a private host.
func Open(config Config, private host.Host, log *zap.Logger) (*Server, error) {
	s := &Server{host: private, game: private.Games()[0].Info(), log: log}
	if err := s.open(config, netcode.Config{Accept: s.accept}); err != nil {
		return nil, err
	}
	return s, nil
}

// Token makes an invitation for a player.
func (s *Server) Token(player store.Player) []byte {
	return s.invite(claim{playerID: player.ID}.userData())
}

// player is one connection.
type player struct {
	server  *Server
	conn    *netcode.Conn
	session atomic.Pointer[host.Session]
	closed  chan error
}

func (s *Server) accept(conn *netcode.Conn) netcode.Handler {
	p := &player{server: s, conn: conn, closed: make(chan error, 1)}
	go p.serve()
	return p
}

// serve does whatever may wait for the database or the lobby, which the server's calls must not.
func (p *player) serve() {
	c := readClaim(p.conn.UserData())
	if p.server.gate != nil {
		for _, addr := range []netip.Addr{p.conn.Addr().Addr(), c.askedFrom} {
			forget := p.server.gate.CutOnBan(addr, func() { p.refuse(errBanned) })
			defer forget()
		}
	}
	if err := p.join(c); err != nil {
		p.refuse(err)
	}
	reason := p.server.endings.note(p.conn, describe(<-p.closed), "")
	if session := p.session.Load(); session != nil {
		(*session).Disconnected(reason)
	}
	p.server.disconnects.Count("udp", reason)
}

func (p *player) join(c claim) (err error) {
	var who store.Player
	if c.pass != "" {
		who, _, err = p.server.host.Redeem(c.pass)
	} else {
		ctx, cancel := context.WithTimeout(context.Background(), storePatience)
		defer cancel()
		who, err = p.server.host.Player(ctx, c.playerID)
	}
	if err != nil {
		return err
	}
	session, err := p.server.host.Connect(who, c.origin(p.conn.Addr()), p)
	if err != nil {
		return err
	}
	p.session.Store(&session)
	if c.pass != "" {
		return session.Resume(c.pass)
	}
	if slot, ok := p.conn.Permit().(*share.Hold); ok && slot.Overdrawn() {
		return session.ResumeIn(p.server.game.Name)
	}
	c.ticket.Game = p.server.game.Name
	return session.Play(c.ticket)
}

// refuse hangs up. Only a refusal's words are for the client.
func (p *player) refuse(err error) {
	if refusal, ok := errors.AsType[*lobby.Error](err); ok {
		p.server.endings.hangUp(p.conn, refusal.Disconnect(), refusal.Message)
		return
	}
	p.server.log.Error("UDP player not seated", zap.Error(err))
	p.server.endings.hangUp(p.conn, disconnect.Fault, "")
}

// Receive implements netcode.Handler.
func (p *player) Receive(payload []byte) {
	if session := p.session.Load(); session != nil {
		_ = (*session).Receive(payload) // the match counts bad input
	}
}

// Closed implements netcode.Handler.
func (p *player) Closed(reason error) { p.closed <- reason }

// Carry implements lobby.Client.
func (p *player) Carry(game *games.Info) (match.Sink, string) {
	if game.Name != p.server.game.Name {
		return nil, ""
	}
	return sink{p.conn}, ""
}

// Notify implements lobby.Client.
func (p *player) Notify(event lobby.Event) {
	switch e := event.(type) {
	case lobby.MatchEnd:
		p.server.endings.hangUp(p.conn, disconnect.Clean, e.Summary())
	case lobby.Unseated:
		p.refuse(e.Reason)
	}
}

func describe(reason error) disconnect.Reason {
	switch {
	case errors.Is(reason, netcode.ErrDisconnected):
		return disconnect.Clean
	case errors.Is(reason, netcode.ErrTimedOut):
		return disconnect.Lost
	}
	return disconnect.Shutdown
}
