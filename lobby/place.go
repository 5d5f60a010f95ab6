package lobby

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// place is a player's seat in a match.
type place struct {
	match       *LiveMatch
	seat        int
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
func (l *Lobby) reserve(m *LiveMatch, seat int, s *Session) {
	p := &place{match: m, seat: seat, player: s.Player, person: l.hold(s.Player), pass: rand.Text()}
	p.who, p.reservation = s.who, l.config.Shares.Reserve(s.who)
	m.places = append(m.places, p)
	p.person.places = append(p.person.places, p)
	l.passes[p.pass] = p
	if p.person.muted {
		m.Run.Tell(seat, games.Muted)
	}
	if _, open := l.sessions[s]; !open {
		return // it closed on its way here from another node's queue, which counts as a drop
	}
	if err := p.take(s, false); err != nil {
		l.config.Log.Error("player not seated", zap.String("match", m.ID), zap.Error(err))
		s.client.Notify(Unseated{ErrMatchFailed})
		m.Run.Abort(match.ServerFault) // or the empty seat would be its player's loss
	}
}

// take puts an idle session in the place, instead of whichever was there.
func (p *place) take(s *Session, resumed bool) error {
	start := MatchStart{Match: p.match, Seat: p.seat, Resumed: resumed}
	role := &p.holder
	if resumed && !p.isOpen() {
		return ErrNoSeat
	}
	if !s.carries(p.match.Game) {
		role, start.Pass, p.followed = &p.follower, p.pass, true
		s.client.Notify(start)
	} else if err := s.attach(p.match.Run, p.match.Game, p.seat, func() { s.client.Notify(start) }); err != nil {
		return err
	}
	if old := *role; old != nil {
		p.dismiss(old)
		old.client.Notify(Unseated{ErrReplaced})
	}
	*role, s.place = s, p
	p.reservation.SetWaiting(p.holder == nil)
	return nil
}

// dismiss makes one of the place's sessions idle.
func (p *place) dismiss(s *Session) {
	s.place = nil
	s.detach()
	if p.holder == s {
		p.holder = nil
		p.reservation.SetWaiting(true)
	} else {
		p.follower = nil
	}
}

// forfeit gives the seat up. The place's other session, if it has one, still learns the result.
func (p *place) forfeit(leaver *Session) {
	p.match.Run.Leave(p.seat)
	p.dismiss(leaver)
	p.vacate()
}

// vacate ends the player's claim to the seat.
func (p *place) vacate() {
	p.reservation.Release()
	p.person.places = slices.DeleteFunc(p.person.places, func(other *place) bool { return other == p })
}

// keptFor reports whether the place is waiting for a session like s, so that taking it displaces nobody.
func (p *place) keptFor(s *Session) bool {
	if s.carries(p.match.Game) {
		return p.holder == nil
	}
	// A holder that has died with its follower may not have timed out yet.
	return p.follower == nil && (p.holder == nil || p.followed)
}

// resume takes back one of the player's seats. A kept one comes before one that still has a connection.
func (s *Session) resume(r Request) error {
	if err := s.idle(ErrAlreadyQueued, ErrInLounge); err != nil {
		return err
	}
	var kept, held []*place
	for _, p := range s.person.places {
		m := p.match
		switch {
		case cmp.Or(r.Text, m.ID) != m.ID || cmp.Or(r.Ticket.Game, m.Game.Name) != m.Game.Name:
		case p.keptFor(s):
			kept = append(kept, p)
		case !r.KeptOnly:
			held = append(held, p)
		}
	}
	for _, p := range append(kept, held...) {
		if err := p.take(s, true); err == nil {
			return nil
		}
	}
	return ErrNoSeat
}

// KeptSeats lists this node's matches that are keeping a seat for the session's player.
func (s *Session) KeptSeats() (matches []*LiveMatch) {
	defer s.lock()()
	for _, p := range s.person.places {
		if p.keptFor(s) && p.isOpen() {
			matches = append(matches, p.match)
		}
	}
	return matches
}

// isOpen is false once the player has been away for too long, or the match has ended.
func (p *place) isOpen() bool { return p.match.Run.Admits(p.seat) }

// IsPass reports whether a text has the form of a pass.
func IsPass(text string) bool { return len(text) == 26 && text == strings.ToUpper(text) }

// Redeem says whose seat a pass is for, and in which match. The front then connects that player and
// resumes the match. A pass is good until the match ends.
func (l *Lobby) Redeem(pass string) (store.Player, *LiveMatch, error) {
	player, m, err := l.RedeemHere(pass)
	if err != nil && l.config.Cluster != nil {
		return l.config.Cluster.Redeem(pass)
	}
	return player, m, err
}

// RedeemHere is Redeem for this node's matches alone.
func (l *Lobby) RedeemHere(pass string) (store.Player, *LiveMatch, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.passes[pass]
	if p == nil {
		return store.Player{}, nil, ErrNoSeat
	}
	return p.person.update(p.player), p.match, nil
}
