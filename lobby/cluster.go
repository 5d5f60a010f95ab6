package lobby

import (
	"context"
	"maps"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// This file is all that a cluster needs of a lobby. In a cluster each node has a lobby for its own
// connections and the matches that it hosts. The leader has a second one, the hall, for everybody's
// queues and lounge. A session reaches the hall, or another node's match, through a stand-in there.

// Cluster is the other nodes.
type Cluster interface {
	// Attach is told of each new session, with the lobby's lock held. It returns a client to use instead.
	Attach(*Session, Client) (Router, Client)
	// Hall is nil unless this node leads.
	Hall() *Lobby
	// Spread has the other nodes' lobbies, and the hall, hear some news.
	Spread(News)
	Redeem(pass string) (store.Player, *LiveMatch, error)
	// Find returns a copy of a match that is in play on another node, or nil.
	Find(matchID string) *LiveMatch
	Census(game string) Census
	// Relayed is the number of this node's connections that are seated on another.
	Relayed() int
}

// Router takes a session's requests and inputs where they belong.
type Router interface {
	Route(Request) error
	Forward(message []byte)
}

// Table is a match that a hall has arranged, and that some node must Host.
type Table struct {
	MatchID  string
	Game     string
	Origin   origin
	Entrants []TableEntrant
}

// TableEntrant is a session, or a house bot of a level.
type TableEntrant struct {
	Session string
	Ticket  Ticket
	Level   int
}

// NewHall makes the leader's second lobby. dispatch is called with its lock held, and says why no
// node can host a table.
func (l *Lobby) NewHall(ctx context.Context, dispatch func(Table) *Error) (*Lobby, error) {
	config := l.config
	config.Cluster = nil
	hall, err := newLobby(ctx, config, l.limits)
	if err == nil {
		hall.metrics, hall.dispatch = l.metrics, dispatch
	}
	return hall, err
}

func (l *Lobby) send(matchID string, game games.Game, entrants []entrant, origin origin) bool {
	table := Table{MatchID: matchID, Game: game.Info().Name, Origin: origin}
	for _, e := range entrants {
		sent := TableEntrant{Ticket: e.ticket, Level: e.level}
		if e.session != nil {
			sent.Session, e.session.sentTo = e.session.ID, table.Game
		}
		table.Entrants = append(table.Entrants, sent)
	}
	refusal := l.dispatch(table)
	if refusal != nil {
		l.metrics.refused.WithLabelValues(refusal.Code).Inc()
		turnAway(entrants, refusal)
	}
	return refusal == nil
}

// Host plays a table with these idle sessions, by id. If it cannot, it tells those who cannot
// have a seat why.
func (l *Lobby) Host(table Table, sessions map[string]*Session) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	entrants := make([]entrant, len(table.Entrants))
	for i, e := range table.Entrants {
		entrants[i] = entrant{session: sessions[e.Session], ticket: e.Ticket, level: e.Level}
	}
	game, err := l.findGame(table.Game)
	if err != nil {
		turnAway(entrants, ErrMatchFailed)
		return false
	}
	if table.Origin != byContest && l.turnAwayUnseatable(game.Info(), entrants) {
		return false
	}
	return l.host(table.MatchID, game, entrants, table.Origin)
}

// Papers are what another lobby needs to know of a session.
type Papers struct {
	ID       string
	Player   store.Player
	Counters map[string]games.Counters
	Client   share.Client
}

// Papers describes the session as it is now.
func (s *Session) Papers() Papers {
	defer s.lock()()
	return Papers{s.ID, s.person.update(s.Player), maps.Clone(s.counters), s.who}
}

// StandIn starts a session for one that is in another lobby. Requests are made with Apply.
func (l *Lobby) StandIn(papers Papers, client Client) *Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.newSession(papers.Player, client)
	s.ID, s.standsIn = papers.ID, true
	s.who = ClientOf(papers.Client, papers.Player)
	l.standIns++
	maps.Copy(s.counters, papers.Counters)
	return s
}

// Counters are the session's as of its last match. Only its Client may ask, from Notify.
func (s *Session) Counters() map[string]games.Counters { return maps.Clone(s.counters) }

// Returned takes the counters that the session's stand-in had at the end of a match.
func (s *Session) Returned(counters map[string]games.Counters) {
	defer s.lock()()
	maps.Copy(s.counters, counters)
}

// Vet says why the session cannot go to the hall with a Queue or JoinLounge request, and completes its
// ticket.
func (s *Session) Vet(r *Request) error {
	defer s.lock()()
	if err := s.idle(ErrAlreadyQueued, ErrInLounge); err != nil {
		return err
	}
	if _, err := s.lobby.admit(&r.Ticket); err != nil {
		return err
	}
	if trouble := s.lobby.trouble(); trouble != nil && r.Verb == Queue {
		return trouble
	}
	return nil
}

// Wait opens the waiting room of a session that is queued in the hall. Dequeue closes it.
func (s *Session) Wait(ticket Ticket) {
	defer s.lock()()
	if game, err := s.lobby.findGame(ticket.Game); err == nil && s.idle(ErrQueued, ErrInLounge) == nil {
		s.openWaitingRoom(game, ticket)
	}
}

// ownCensus is this node's share of the arena's.
func (l *Lobby) ownCensus(game string) Census {
	c := l.CensusHere(game)
	if l.config.Cluster != nil {
		if hall := l.config.Cluster.Hall(); hall != nil {
			c = c.Plus(hall.CensusHere(game))
		}
	}
	return c
}

// Shares is ownCensus for each game, and for all under the empty name.
func (l *Lobby) Shares() map[string]Census {
	shares := map[string]Census{"": l.ownCensus("")}
	for _, game := range l.config.Games.Names() {
		shares[game] = l.ownCensus(game)
	}
	return shares
}

// MarkRelayed notes that a player hears of the match through another node, which voids it if it loses this one.
func (m *LiveMatch) MarkRelayed() { m.relayed.Store(true) }
