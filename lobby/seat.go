package lobby

import (
	"crypto/rand"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// seat is a connected player's place in a match. It is guarded by presence.mu.
type seat struct {
	match       *LiveMatch
	number      int
	player      store.Player
	person      *person
	pass        string
	who         share.Client
	reservation *share.Reservation
	// holder plays the seat. follower made the match, on a connection that cannot carry it, and
	// waits for the result. Either may be nil.
	holder, follower *Session
	followed         bool // it has had a follower
}

// reserve gives a session its seat in a new match.
func (p *presence) reserve(m *LiveMatch, number int, s *Session) {
	reserved := &seat{
		match: m, number: number, player: s.Player, pass: rand.Text(),
		who: s.who, reservation: p.config.Shares.Reserve(s.who),
	}
	reserved.person = p.hold(s.Player)
	reserved.person.seats = append(reserved.person.seats, reserved)
	m.reserved = append(m.reserved, reserved)
	p.passes[reserved.pass] = reserved
	if reserved.person.muted {
		m.Run.Tell(number, games.Muted)
	}
	if s.closed {
		return // on its way here from the queue, which counts as a drop
	}
	s.closeRoom()
	if err := reserved.take(s, false); err != nil {
		p.config.Log.Error("player not seated", zap.String("match", m.ID), zap.Error(err))
		s.router.Notify(Unseated{ErrMatchFailed})
		m.Run.Abort(match.ServerFault) // or the empty seat would be its player's loss
	}
}

// free ends a match's seats, and gives the sessions in them a last event.
func (p *presence) free(m *LiveMatch, last func(seat int) Event) {
	for _, reserved := range m.reserved {
		for _, s := range reserved.sessions() {
			reserved.dismiss(s)
			s.router.Notify(last(reserved.number))
		}
		reserved.vacate()
		delete(p.passes, reserved.pass)
		p.release(reserved.person)
	}
}

func (t *seat) sessions() []*Session { return without([]*Session{t.holder, t.follower}, nil) }

// take puts an idle session in the seat, instead of whichever was there.
func (t *seat) take(s *Session, resumed bool) error {
	m := t.match
	if resumed && !t.admits(s) {
		return ErrNoSeat
	}
	m.relayed = m.relayed || s.remote
	start := MatchStart{Match: m, Seat: t.number, Resumed: resumed}
	role := &t.holder
	if s.carries(m.Game) {
		if err := s.attach(m.Run, m.Game, t.number, func() { s.router.Notify(start) }); err != nil {
			return err
		}
	} else {
		role = &t.follower
		t.followed = true
		start.Pass = t.pass
		s.router.Notify(start)
	}
	if old := *role; old != nil {
		t.dismiss(old)
		old.router.Notify(Unseated{ErrReplaced})
	}
	*role = s
	s.seat = t
	t.reservation.SetWaiting(t.holder == nil)
	// A team that comes back to connections which are not yet known to be dead takes each seat once.
	t.person.seats = append(without(t.person.seats, t), t)
	return nil
}

// admits is false once the player has been away for too long, or the match has ended.
func (t *seat) admits(s *Session) bool {
	return t.match.Run.Admits(t.number) && (!s.remote || !t.match.localOnly)
}

// dismiss makes one of the seat's sessions idle.
func (t *seat) dismiss(s *Session) {
	s.seat = nil
	s.detach()
	if t.holder == s {
		t.holder = nil
		t.reservation.SetWaiting(true)
	} else {
		t.follower = nil
	}
}

// forfeit gives the seat up. Its other session, if it has one, still learns the result.
func (t *seat) forfeit(leaver *Session) {
	t.match.Run.Leave(t.number)
	t.dismiss(leaver)
	t.vacate()
}

// vacate ends the player's claim to the seat.
func (t *seat) vacate() {
	t.reservation.Release()
	t.person.seats = without(t.person.seats, t)
}

// keptFor reports whether the seat is waiting for a session like s, so that taking it displaces nobody.
func (t *seat) keptFor(s *Session) bool {
	if s.carries(t.match.Game) {
		return t.holder == nil
	}
	// A holder that has died with its follower may not have timed out yet.
	return t.follower == nil && (t.holder == nil || t.followed)
}

func (t *seat) isNamedBy(r Request) bool {
	inGame := r.Ticket.Game == "" || r.Ticket.Game == t.match.Game.Name
	return inGame && (r.Text == "" || r.Text == t.match.ID || r.Text == t.pass)
}

// resume takes back one of the player's seats. A kept one comes before one that still has a connection.
func (s *Session) resume(r Request) error {
	if err := s.checkIdle(Resume); err != nil {
		return err
	}
	var kept, held []*seat
	for _, t := range s.person.seats {
		switch {
		case !t.isNamedBy(r):
		case t.keptFor(s):
			kept = append(kept, t)
		case !r.KeptOnly:
			held = append(held, t)
		}
	}
	for _, t := range append(kept, held...) {
		if err := t.take(s, true); err == nil {
			return nil
		}
	}
	return ErrNoSeat
}

// KeptSeats lists the matches, on any node, that are keeping a seat for the session's player.
func (s *Session) KeptSeats() []*LiveMatch {
	return append(s.KeptSeatsHere(), s.lobby.network.KeptSeats(s)...)
}

// KeptSeatsHere is KeptSeats for this node's matches alone.
func (s *Session) KeptSeatsHere() (matches []*LiveMatch) {
	defer s.lock().Unlock()
	for _, t := range s.person.seats {
		if t.keptFor(s) && t.admits(s) {
			matches = append(matches, t.match)
		}
	}
	return matches
}

// Playing lists the undecided matches, on any node, in which a player has a seat, held or kept.
func (l *Lobby) Playing(player store.Player) []*LiveMatch {
	return append(l.PlayingHere(player), l.network.Playing(player)...)
}

// PlayingHere is Playing for this node's matches alone.
func (l *Lobby) PlayingHere(player store.Player) (matches []*LiveMatch) {
	l.presence.mu.Lock()
	defer l.presence.mu.Unlock()
	if found := l.presence.people[identify(player)]; found != nil {
		for _, t := range found.seats {
			if t.match.Run.Admits(t.number) {
				matches = append(matches, t.match)
			}
		}
	}
	return matches
}

// IsPass reports whether a text has the form of a pass.
func IsPass(text string) bool { return len(text) == 26 && text == strings.ToUpper(text) }

// Redeem says whose seat a pass is for, and in which match. The front then connects that player and
// resumes with the pass, which is good until the match ends.
func (l *Lobby) Redeem(pass string) (store.Player, *LiveMatch, error) {
	player, m, err := l.RedeemHere(pass)
	if err != nil {
		return l.network.Redeem(pass)
	}
	return player, m, nil
}

// RedeemHere is Redeem for this node's matches alone.
func (l *Lobby) RedeemHere(pass string) (store.Player, *LiveMatch, error) {
	l.presence.mu.Lock()
	defer l.presence.mu.Unlock()
	t := l.presence.passes[pass]
	if t == nil {
		return store.Player{}, nil, ErrNoSeat
	}
	return t.person.update(t.player), t.match, nil
}
