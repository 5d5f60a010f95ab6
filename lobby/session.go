package lobby

import (
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Session is one connection's presence in the lobby. It is idle, queued, in the lounge or in a
// match.
type Session struct {
	ID     string
	Player store.Player

	lobby    *Lobby
	client   Client
	who      share.Client
	hold     *share.Hold // nil for a stand-in
	standsIn bool        // for a session of another lobby
	router   Router      // nil outside a cluster
	// conn is the link to a match or waiting room. Inputs read it without
	// the lobby's lock.
	conn atomic.Pointer[match.Conn]

	// Guarded by the lobby's lock. At most one of the last three is set.
	person   *person
	counters map[string]games.Counters // by game, from the last link
	sentTo   string                    // in a hall: the game of the match that it has been sent to
	room     *match.Run                // for practice, or a waiter's lobby or warmup
	roomHold *share.Hold
	waiter   *waiter
	member   *member
	place    *place
}

// Connect starts a session, which the caller must Close.
func (l *Lobby) Connect(player store.Player, from share.Client, client Client) (*Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closing:
		return nil, ErrClosing
	case player.Banned:
		return nil, ErrBlocked
	}
	who := ClientOf(from, player)
	hold, err := l.limits.sessions.Take(who, 1)
	if err != nil {
		return nil, ErrTooManySessions
	}
	s := l.newSession(player, client)
	s.who, s.hold = who, hold
	s.ID = string(s.kind()) + ":" + l.config.Node + strconv.FormatInt(l.nextSerial(), 10)
	if l.config.Cluster != nil {
		s.router, s.client = l.config.Cluster.Attach(s, client)
	}
	return s, nil
}

func (l *Lobby) newSession(player store.Player, client Client) *Session {
	s := &Session{Player: player, lobby: l, client: client, person: l.hold(player), counters: map[string]games.Counters{}}
	maps.Copy(s.person.ratings, player.Ratings)
	s.person.muted = s.person.muted || player.Muted
	s.person.sessions = append(s.person.sessions, s)
	l.sessions[s] = struct{}{}
	return s
}

func (s *Session) kind() store.Kind {
	switch {
	case s.Player.ID == 0:
		return store.Guest
	case s.Player.Bot:
		return store.Bot
	}
	return store.Human
}

// lock takes the lobby's lock and returns its release.
func (s *Session) lock() (unlock func()) {
	s.lobby.mu.Lock()
	return s.lobby.mu.Unlock
}

// Rating is the player's present rating in a game.
func (s *Session) Rating(game string) rating.Rating {
	defer s.lock()()
	return s.person.rating(game)
}

// Receive passes a wire message to the session's match. Outside a match it is ignored.
func (s *Session) Receive(message []byte) error {
	if conn := s.conn.Load(); conn != nil {
		return conn.Receive(message)
	}
	if s.router != nil {
		s.router.Forward(message)
	}
	return nil
}

func (s *Session) leave() {
	if p := s.place; p != nil {
		p.forfeit(s)
	}
	s.lobby.dequeue(s)
	s.lobby.leaveLounge(s)
}

func (s *Session) close(forfeit bool) {
	l := s.lobby
	if _, open := l.sessions[s]; !open {
		return
	}
	delete(l.sessions, s)
	s.hold.Release()
	if s.standsIn {
		l.standIns--
	}
	if p := s.place; p != nil && forfeit && p.holder == s {
		p.forfeit(s)
	} else if p != nil {
		p.dismiss(s)
	}
	l.dequeue(s)
	l.leaveLounge(s)
	s.person.sessions = slices.DeleteFunc(s.person.sessions, func(other *Session) bool { return other == s })
	l.release(s.person)
}

// idle says why the session cannot start something new, given the refusals for one that is
// queued or in the lounge.
func (s *Session) idle(queued, inLounge *Error) error {
	_, open := s.lobby.sessions[s]
	switch {
	case s.lobby.closing || !open:
		return ErrClosing
	case s.place != nil:
		return ErrInMatch
	case s.waiter != nil:
		return queued
	case s.member != nil:
		return inLounge
	case s.room != nil:
		return ErrInMatch
	}
	return nil
}

// attach connects the session to a seat of a run. announce comes first, so that it reaches the
// client ahead of any observation.
func (s *Session) attach(run *match.Run, game *games.Info, seat int, announce func()) error {
	s.detach()
	sink, format := s.client.Carry(game)
	held := &heldSink{Sink: sink}
	reader := match.Reader{Sink: held, Format: format, Previous: s.counters[game.Name]}
	if run != s.room { // which is not recorded
		reader.Extra = s.mayRecordExtra
	}
	conn, err := run.Connect(seat, reader)
	if err != nil {
		return err
	}
	s.conn.Store(conn)
	announce()
	held.open.Store(true)
	return nil
}

func (s *Session) detach() {
	if conn := s.conn.Swap(nil); conn != nil {
		conn.Close()
		s.counters[conn.Game()] = conn.Counters()
	}
}

func (s *Session) carries(game *games.Info) bool {
	sink, _ := s.client.Carry(game)
	return sink != nil
}

// heldSink takes nothing until it is opened.
type heldSink struct {
	match.Sink
	open atomic.Bool
}

func (h *heldSink) Ready() bool { return h.open.Load() && h.Sink.Ready() }
