// Package wsseat seats WebSocket clients in a host's matches, for any game and format. The
// socket carries the game's own messages and nothing else; it closes, with the result as the
// close frame's text, when the match ends.
package wsseat

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/ws"
)

// Path is where bots connect.
const Path = "/player"

// Server serves seats. Its fields must not change once it does.
type Server struct {
	Host        host.Host
	Log         *zap.Logger
	Disconnects *disconnect.Counter

	serving sync.WaitGroup
}

// Request is who wants to play what.
type Request struct {
	Player  store.Player
	Ticket  lobby.Ticket // its Game may be empty, for the first whose bots use WebSockets
	Format  string       // empty for the game's default
	MatchID string       // or a seat's pass: to take that seat only, and never queue
}

// JoinURL is where the holder of a pass takes its seat, given the http or https address of the site.
func JoinURL(site, pass string) string {
	return "ws" + strings.TrimPrefix(site, "http") + Path + "?token=" + url.QueryEscape(pass)
}

// ServeHTTP seats a bot: ?token=API_KEY or a pass, with optional protocol, game, opponents, party,
// partySize and version.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	token := strings.TrimSpace(query.Get("token"))
	if !ws.IsUpgrade(r) || token == "" {
		const usage = "connect a WebSocket to " + Path + "?token=API_KEY; the command `ssh HOST token` makes a key"
		s.refuse(w, http.StatusBadRequest, usage)
		return
	}
	request := Request{
		Format: query.Get("protocol"),
		Ticket: lobby.Ticket{
			Game: query.Get("game"), Opponents: store.Scope(query.Get("opponents")), Version: query.Get("version"),
			Party: query.Get("party"), PartySize: lobby.ReadPartySize(query.Get("partySize")),
		},
	}
	player, seatedIn, err := s.Host.Redeem(token)
	if err == nil {
		request.MatchID, request.Ticket.Game = token, seatedIn.Game.Name
	} else {
		player, err = s.Host.BotByKey(r.Context(), token)
	}
	request.Player = player
	_, refused := errors.AsType[store.Refusal](err)
	switch {
	case err == nil:
		s.Play(w, r, request)
	case errors.Is(err, store.ErrNotFound):
		s.refuse(w, http.StatusForbidden, "the token is neither an API key nor the pass of a match in play")
	case refused:
		s.refuse(w, http.StatusForbidden, err.Error())
	case r.Context().Err() != nil: // the client has hung up
	default:
		s.Log.Error("API key not checked", zap.Error(err))
		s.refuse(w, http.StatusServiceUnavailable, "the database is away: try again shortly")
	}
}

func (s *Server) refuse(w http.ResponseWriter, status int, why string) {
	s.Disconnects.Count("ws", disconnect.Refused)
	http.Error(w, why, status)
}

// Play upgrades a request from a player who has been identified. It resumes the player's seat in
// the game, or else queues, and returns when the connection has ended.
func (s *Server) Play(w http.ResponseWriter, r *http.Request, request Request) {
	s.serving.Add(1)
	defer s.serving.Done()
	c, err := s.newClient(&request)
	if err != nil {
		s.refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	if err := c.upgrade(w, r); err != nil {
		return
	}
	s.Disconnects.Count("ws", s.serve(c, request, share.From(r.RemoteAddr)))
}

// Wait returns once every connection has ended, which they do when the lobby closes.
func (s *Server) Wait() { s.serving.Wait() }

func (s *Server) newClient(request *Request) (*client, error) {
	catalog := s.Host.Games()
	usual := slices.IndexFunc(catalog, func(game games.Game) bool { return game.Info().Wire == games.WebSocket })
	game, err := catalog.Find(cmp.Or(request.Ticket.Game, catalog[max(usual, 0)].Info().Name))
	if err != nil {
		return nil, err
	}
	request.Ticket.Game = game.Info().Name
	return newClient(game.Info(), request.Format)
}

func newClient(game *games.Info, format string) (*client, error) {
	c := &client{game: game, format: cmp.Or(strings.ToLower(format), game.Formats[0])}
	if !slices.Contains(game.Formats, c.format) {
		offered := strings.Join(game.Formats, " or ")
		return nil, fmt.Errorf("the protocol of %s is %s, not %.40q", game.Name, offered, format)
	}
	return c, nil
}

// upgrade has answered the request if it fails.
func (c *client) upgrade(w http.ResponseWriter, r *http.Request) (err error) {
	kind := ws.Binary
	if c.game.Text(c.format) {
		kind = ws.Text
	}
	c.conn, err = ws.Upgrade(w, r, kind)
	return err
}

func (s *Server) serve(c *client, request Request, from share.Client) disconnect.Reason {
	session, err := s.Host.Connect(request.Player, from, c)
	if err != nil {
		c.conn.End(disconnect.Refused, err.Error())
		return c.conn.Serve(func([]byte) {}, func() {})
	}
	if request.MatchID != "" {
		err = session.Resume(request.MatchID)
	} else {
		err = session.Play(request.Ticket)
	}
	if err != nil {
		c.conn.End(disconnect.Refused, err.Error())
	}
	go func() {
		select {
		case <-s.Host.Closed():
			c.conn.End(disconnect.Shutdown, lobby.ErrClosing.Message)
		case <-c.conn.Ending():
		}
	}()
	// The runner counts bad messages. This wire has no way to answer them, and any close is a drop.
	receive := func(message []byte) { _ = session.Receive(message) }
	return c.conn.Serve(receive, func() { session.Disconnected(c.conn.Reason()) })
}

// client is the host's view of one socket.
type client struct {
	conn   *ws.Conn
	game   *games.Info
	format string
}

func (c *client) Carry(game *games.Info) (match.Sink, string) {
	if game.Name != c.game.Name {
		return nil, ""
	}
	return c.conn, c.format
}

func (c *client) Notify(event lobby.Event) {
	switch e := event.(type) {
	case lobby.MatchEnd:
		c.conn.End(disconnect.Clean, e.Summary())
	case lobby.Unseated:
		c.conn.End(e.Reason.Disconnect(), e.Reason.Message)
	}
}
