package lobby

import (
	"maps"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Network is the rest of the arena, as one node sees it: the matchmaker, and any other nodes. An arena
// of one has a standalone network, and package cluster has the other implementation.
type Network interface {
	// Attach is told of each new session, with a lock held, and returns what stands between it and its client.
	Attach(*Session, Client) Router
	// Matchmaker is nil if another node runs it.
	Matchmaker() *Matchmaker
	// Broadcast has the matchmaker and the other nodes hear some news.
	Broadcast(News)
	// Drain sends this node's sessions out of the queues, with ErrDraining.
	Drain()
	// Relayed is the number of this node's connections that are seated on another.
	Relayed() int

	// These are Lobby's and Session's methods of the same names, for the other nodes alone.
	Census(game string) Census
	Find(matchID string) *LiveMatch
	Redeem(pass string) (store.Player, *LiveMatch, error)
	KeptSeats(*Session) []*LiveMatch
	Playing(store.Player) []*LiveMatch
}

// Router takes one session's requests and inputs where they belong. Its node's events reach the client
// through it.
type Router interface {
	Client
	// Route is given one request at a time. One to queue or join the lounge has been checked.
	Route(Request) error
	// Forward takes a wire message while the session has no seat on this node.
	Forward(message []byte)
	// Activity is what the session is doing away from this node. It may be asked with any lock held.
	Activity() Activity
}

// Activity is what a session is doing.
type Activity struct {
	State State
	Game  string // for InQueue
}

// State is the kind of an Activity.
type State uint8

// A session is in one of these states.
const (
	Idle State = iota
	InQueue
	InLounge
	InMatch
)

// Activity is what a session does once a request to queue or join the lounge has been granted.
func (r Request) Activity() Activity {
	if r.Verb == JoinLounge {
		return Activity{State: InLounge}
	}
	return Activity{State: InQueue, Game: r.Ticket.Game}
}

// Profile is what the matchmaker or another node needs to know of a session.
type Profile struct {
	ID       string
	Player   store.Player
	Counters map[string]games.Counters
	Client   share.Client
}

// Profile describes the session as it is now.
func (s *Session) Profile() Profile {
	defer s.lock().Unlock()
	return Profile{ID: s.ID, Player: s.person.update(s.Player), Counters: s.Counters(), Client: s.who}
}

// ConnectRemote starts a session that holds a seat here for one on another node. Its requests are
// made with Apply.
func (l *Lobby) ConnectRemote(profile Profile, router Router) *Session {
	s := &Session{ID: profile.ID, Player: profile.Player, lobby: l, router: router, who: profile.Client, remote: true}
	s.counters = maps.Clone(profile.Counters)
	defer s.lock().Unlock()
	l.presence.add(s)
	return s
}

// Counters are the session's as of its last match. Only its Router may ask, from Notify.
func (s *Session) Counters() map[string]games.Counters { return maps.Clone(s.counters) }

// SetCounters takes those that the session had at the end of a match on another node.
func (s *Session) SetCounters(counters map[string]games.Counters) {
	defer s.lock().Unlock()
	for game, counted := range counters {
		s.keepCounters(game, counted)
	}
}

// Tell gives the session's client an event from the matchmaker or a host, in turn with this node's own.
func (s *Session) Tell(event Event) {
	defer s.lock().Unlock()
	if _, unseated := event.(Unseated); unseated {
		s.closeRoom()
	}
	s.router.Notify(event)
}
