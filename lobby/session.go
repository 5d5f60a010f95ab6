package lobby

import (
	"strconv"
	"sync"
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

	lobby  *Lobby
	router Router
	who    share.Client
	hold   *share.Hold // nil if remote
	remote bool        // its connection is on another node
	// requests is held through a request, before any other lock, so that a session makes one at a time.
	requests sync.Mutex
	// conn is the link to a match or waiting room. Inputs read it without a lock.
	conn atomic.Pointer[match.Conn]

	// These are guarded by presence.mu.
	closed   bool
	person   *person
	counters map[string]games.Counters // by game, from the last link
	room     *match.Run                // for practice, or a waiter's lobby or warmup
	roomHold *share.Hold
	seat     *seat
}

// Connect starts a session, which the caller must Close.
func (l *Lobby) Connect(player store.Player, from share.Client, client Client) (*Session, error) {
	switch {
	case l.stopping():
		return nil, ErrClosing
	case player.Banned:
		return nil, ErrBlocked
	}
	who := ClientOf(from, player)
	hold, err := l.limits.sessions.Take(who, 1)
	if err != nil {
		return nil, ErrTooManySessions
	}
	var digits [20]byte
	id := string(kindOf(player)) + ":" + l.config.Node + string(strconv.AppendInt(digits[:0], l.serial.Add(1), 10))
	s := &Session{ID: id, Player: player, lobby: l, who: who, hold: hold}
	defer s.lock().Unlock()
	s.router = l.network.Attach(s, client)
	l.presence.add(s)
	return s, nil
}

func kindOf(player store.Player) store.Kind {
	switch {
	case player.ID == 0:
		return store.Guest
	case player.Bot:
		return store.Bot
	}
	return store.Human
}

// lock takes the lock that guards the session, and returns it.
func (s *Session) lock() *sync.Mutex {
	s.lobby.presence.mu.Lock()
	return &s.lobby.presence.mu
}

// Rating is the player's present rating in a game.
func (s *Session) Rating(game string) rating.Rating {
	defer s.lock().Unlock()
	return s.person.rating(game, s.lobby.config.Rating)
}

// Receive passes a wire message to the session's match. Outside a match it is ignored.
func (s *Session) Receive(message []byte) error {
	if conn := s.conn.Load(); conn != nil {
		return conn.Receive(message)
	}
	s.router.Forward(message)
	return nil
}

func (s *Session) leave() {
	if s.seat != nil {
		s.seat.forfeit(s)
	}
	s.closeRoom()
}

func (s *Session) close(forfeit bool) {
	if s.closed {
		return
	}
	s.closed = true
	s.hold.Release()
	switch held := s.seat; {
	case held == nil:
	case forfeit && held.holder == s:
		held.forfeit(s)
	default:
		held.dismiss(s)
	}
	s.closeRoom()
	s.lobby.presence.remove(s)
}

// checkIdle says why the session cannot start something new with a request of this kind.
func (s *Session) checkIdle(verb Verb) error {
	switch state := s.router.Activity().State; {
	case s.closed || s.lobby.stopping():
		return ErrClosing
	case s.seat != nil || state == InMatch:
		return ErrInMatch
	case state == InQueue && verb == JoinLounge:
		return ErrQueued
	case state == InQueue:
		return ErrAlreadyQueued
	case state == InLounge && verb == JoinLounge:
		return ErrAlreadyInLounge
	case state == InLounge:
		return ErrInLounge
	case s.room != nil:
		return ErrInMatch
	}
	return nil
}

// attach connects the session to a seat of a run. announce comes first, so that it reaches the
// client ahead of any observation.
func (s *Session) attach(run *match.Run, game *games.Info, seat int, announce func()) error {
	s.detach()
	sink, format := s.router.Carry(game)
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
	conn := s.conn.Swap(nil)
	if conn != nil {
		conn.Close()
		s.keepCounters(conn.Game(), conn.Counters())
	}
}

func (s *Session) keepCounters(game string, counters games.Counters) {
	if s.counters == nil {
		s.counters = map[string]games.Counters{}
	}
	s.counters[game] = counters
}

func (s *Session) carries(game *games.Info) bool {
	sink, _ := s.router.Carry(game)
	return sink != nil
}

// heldSink takes nothing until it is opened.
type heldSink struct {
	match.Sink
	open atomic.Bool
}

func (h *heldSink) Ready() bool { return h.open.Load() && h.Sink.Ready() }
