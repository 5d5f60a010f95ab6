package lobby

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// presence is who is on this node: the sessions, their players, and the seats that those hold.
type presence struct {
	*environment

	mu       sync.Mutex // also guards every session, person and seat
	sessions map[string]*Session
	remote   map[*Session]struct{} // apart, since a session's next may open before its last has closed
	people   map[identity]*person
	passes   map[string]*seat
}

func newPresence(env *environment) *presence {
	return &presence{
		environment: env, sessions: map[string]*Session{}, remote: map[*Session]struct{}{},
		people: map[identity]*person{}, passes: map[string]*seat{},
	}
}

// identity tells players apart: it is the id, or for a guest a hash of the name, below zero.
type identity int64

var guestSeed = maphash.MakeSeed()

func identify(p store.Player) identity {
	if p.ID == 0 {
		return ^identity(maphash.String(guestSeed, p.Handle) >> 1)
	}
	return identity(p.ID)
}

func (i identity) isGuest() bool { return i < 0 }

// standing is what changes about a player while it is here. News keeps it up to date.
type standing struct {
	ratings map[string]rating.Rating // by game; replaced whole, so it may be shared
	muted   bool
}

// learn takes what a player's newest session knows.
func (s *standing) learn(player store.Player) {
	if len(s.ratings) == 0 {
		s.ratings = player.Ratings
	} else {
		for game, known := range player.Ratings {
			s.setRating(game, known)
		}
	}
	s.muted = s.muted || player.Muted
}

func (s *standing) setRating(game string, now rating.Rating) {
	ratings := map[string]rating.Rating{}
	maps.Copy(ratings, s.ratings)
	ratings[game] = now
	s.ratings = ratings
}

func (s *standing) rating(game string, rules rating.Rules) rating.Rating {
	if known, ok := s.ratings[game]; ok {
		return known
	}
	return rating.New(rules.Established)
}

// update adds what has changed since a player was read from the store.
func (s *standing) update(player store.Player) store.Player {
	player.Ratings, player.Muted = s.ratings, s.muted
	return player
}

// person is what a player's sessions on one node share.
type person struct {
	standing
	identity identity
	holds    int // sessions and seats
	sessions []*Session
	seats    []*seat // the one taken longest ago first
}

// hold returns a player's person, which stays until release.
func (p *presence) hold(player store.Player) *person {
	who := identify(player)
	found := p.people[who]
	if found == nil {
		found = &person{identity: who}
		p.people[who] = found
	}
	found.holds++
	return found
}

func (p *presence) release(held *person) {
	held.holds--
	if held.holds == 0 {
		delete(p.people, held.identity)
	}
}

func (p *presence) add(s *Session) {
	s.person = p.hold(s.Player)
	s.person.learn(s.Player)
	s.person.sessions = append(s.person.sessions, s)
	if s.remote {
		p.remote[s] = struct{}{}
	} else {
		p.sessions[s.ID] = s
	}
}

func (p *presence) remove(s *Session) {
	if s.remote {
		delete(p.remote, s)
	} else {
		delete(p.sessions, s.ID)
	}
	s.person.sessions = without(s.person.sessions, s)
	p.release(s.person)
}

// without removes an item from a list, in place.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

// The methods below take the lock themselves.

func (p *presence) connections() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.sessions)
}

// find returns those of these sessions that are open.
func (p *presence) find(ids []string) map[string]*Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	found := map[string]*Session{}
	for _, id := range ids {
		if s := p.sessions[id]; s != nil {
			found[id] = s
		}
	}
	return found
}

func (p *presence) hear(news News) {
	p.mu.Lock()
	defer p.mu.Unlock()
	updateStandings(news, p.people)
	switch named := p.people[identify(news.Player)]; {
	case news.Kick != nil && named != nil:
		named.kick(news.Kick)
	case news.Muted != nil && named != nil:
		named.tellMuted()
	case news.SignedOut && named != nil:
		for _, s := range named.sessions {
			if !s.remote {
				s.router.Notify(SignedOut{})
			}
		}
	case news.Announcement != nil:
		for _, s := range p.sessions {
			s.router.Notify(Notice(news.Announcement.Message))
		}
	}
}

func (p *person) kick(why *Error) {
	for _, held := range p.seats {
		held.match.Run.Leave(held.number)
	}
	for _, s := range slices.Clone(p.sessions) {
		s.close(true)
		s.router.Notify(Unseated{why})
	}
}

func (p *person) tellMuted() {
	for _, held := range p.seats {
		held.match.Run.Tell(held.number, muteEvent(p.muted))
	}
}

func muteEvent(muted bool) games.SeatEvent {
	if muted {
		return games.Muted
	}
	return games.Unmuted
}
