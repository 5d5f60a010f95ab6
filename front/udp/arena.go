package udp

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/netcode"
)

const storePatience = 5 * time.Second

var errBanned = &lobby.Error{Code: lobby.ErrBlocked.Code, Message: "your address is banned", HangUp: true}

// Arena is the port of a lobby. Connecting takes back the player's seat, or else queues, and the
// connection ends with the match. Its fields must not change once it is open.
type Arena struct {
	Game        *games.Info
	Lobby       *lobby.Lobby
	Store       *store.Store
	Log         *zap.Logger
	Registry    prometheus.Registerer // nil for no metrics
	Disconnects *disconnect.Counter
	Gate        *gate.Gate
	Shares      *share.Registry
	Limits      Limits

	Port
	invitations *share.Rate
	slots       *share.Pool
}

// Open opens the port.
func (a *Arena) Open(config Config) error {
	a.makeShares()
	// Past the limit there is room for every seat, and for the connection that it replaces.
	server := netcode.Config{Admit: a.admit, Accept: a.accept, MaxClients: a.Limits.Connections + 2*a.Lobby.FreeSeats()}
	if err := a.open(config, server); err != nil {
		return err
	}
	a.Lobby.Poll(games.Datagrams, a.Poll)
	for _, reason := range netcode.Drops() {
		promauto.With(a.Registry).NewCounterFunc(prometheus.CounterOpts{
			Name: "arenad_udp_dropped_total", Help: "Datagrams that were ignored or not sent, by reason.",
			ConstLabels: prometheus.Labels{"reason": reason.String()},
		}, func() float64 { return float64(a.Dropped(reason)) })
	}
	return nil
}

// player is one connection.
type player struct {
	arena   *Arena
	conn    *netcode.Conn
	session atomic.Pointer[lobby.Session]
	closed  chan error
}

func (a *Arena) accept(conn *netcode.Conn) netcode.Handler {
	p := &player{arena: a, conn: conn, closed: make(chan error, 1)}
	go p.serve()
	return p
}

// serve does whatever may wait for the database or the lobby, which the server's calls must not.
func (p *player) serve() {
	c := readClaim(p.conn.UserData())
	for _, addr := range []netip.Addr{p.conn.Addr().Addr(), c.askedFrom} {
		forget := p.arena.Gate.CutOnBan(addr, func() { p.refuse(errBanned) })
		defer forget()
	}
	if err := p.join(c); err != nil {
		p.refuse(err)
	}
	reason := p.arena.endings.note(p.conn, describe(<-p.closed), "")
	if session := p.session.Load(); session != nil {
		session.Close(false)
	}
	p.arena.Disconnects.Count("udp", reason)
}

func (p *player) join(c claim) (err error) {
	var who store.Player
	var reserved *lobby.LiveMatch
	if c.pass != "" {
		who, reserved, err = p.arena.Lobby.Redeem(c.pass)
	} else {
		ctx, cancel := context.WithTimeout(context.Background(), storePatience)
		defer cancel()
		who, err = p.arena.Store.Player(ctx, c.playerID)
	}
	if err != nil {
		return err
	}
	session, err := p.arena.Lobby.Connect(who, c.origin(p.conn.Addr()), p)
	if err != nil {
		return err
	}
	p.session.Store(session)
	if reserved != nil {
		return session.Resume(reserved.ID)
	}
	if p.conn.Permit().(*share.Hold).Overdrawn() {
		return session.ResumeIn(p.arena.Game.Name)
	}
	return session.Play(lobby.Ticket{Game: p.arena.Game.Name, Party: c.party, Opponents: store.Scope(c.opponents)})
}

// refuse hangs up. Only a refusal's words are for the client.
func (p *player) refuse(err error) {
	if refusal, ok := errors.AsType[*lobby.Error](err); ok {
		p.arena.endings.hangUp(p.conn, refusal.Disconnect(), refusal.Message)
		return
	}
	p.arena.Log.Error("UDP player not seated", zap.Error(err))
	p.arena.endings.hangUp(p.conn, disconnect.Fault, "")
}

// Receive implements netcode.Handler.
func (p *player) Receive(payload []byte) {
	if session := p.session.Load(); session != nil {
		_ = session.Receive(payload) // the match counts bad input
	}
}

// Closed implements netcode.Handler.
func (p *player) Closed(reason error) { p.closed <- reason }

// Carry implements lobby.Client.
func (p *player) Carry(game *games.Info) (match.Sink, string) {
	if game.Name != p.arena.Game.Name {
		return nil, ""
	}
	return sink{p.conn}, ""
}

// Notify implements lobby.Client.
func (p *player) Notify(event lobby.Event) {
	switch e := event.(type) {
	case lobby.MatchEnd:
		p.arena.endings.hangUp(p.conn, disconnect.Clean, e.Summary())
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
