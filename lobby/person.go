package lobby

import (
	"maps"
	"slices"
	"time"

	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	recentFor   = 2 * time.Minute
	recentCount = 3
)

// identity tells players apart: by id, or by name for guests.
type identity struct {
	id    int64
	guest string
}

func identify(p store.Player) identity {
	if p.ID == 0 {
		return identity{guest: p.Handle}
	}
	return identity{id: p.ID}
}

// person is what a player's connections share. It outlasts them a little, so that reconnecting
// resets no limit.
type person struct {
	identity identity
	holds    int // sessions and seats
	forget   *time.Timer
	ratings  map[string]rating.Rating // by game
	unrated  rating.Rating            // in any other
	sessions []*Session
	places   []*place
	muted    bool
	recent   []meeting // newest last

	chatFull time.Duration // the chat limiter's state, on the lobby's uptime
}

type meeting struct {
	with identity
	at   time.Time
}

// hold returns a player's person, which stays until release.
func (l *Lobby) hold(player store.Player) *person {
	p := l.people[identify(player)]
	if p == nil {
		p = &person{identity: identify(player), ratings: map[string]rating.Rating{}}
		p.unrated = rating.New(l.config.Rating.Established)
		l.people[p.identity] = p
	}
	if p.forget != nil {
		p.forget.Stop()
		p.forget = nil
	}
	p.holds++
	return p
}

func (l *Lobby) release(p *person) {
	if p.holds--; p.holds > 0 {
		return
	}
	p.forget = l.after(recentFor, func() {
		if p.holds == 0 && l.people[p.identity] == p {
			delete(l.people, p.identity)
		}
	})
}

// update adds what has changed since a player was read from the store.
func (p *person) update(player store.Player) store.Player {
	player.Ratings, player.Muted = maps.Clone(p.ratings), p.muted
	return player
}

func (p *person) rating(game string) rating.Rating {
	if known, ok := p.ratings[game]; ok {
		return known
	}
	return p.unrated
}

// meet makes two players each other's most recent opponent.
func (p *person) meet(other *person) {
	for one, with := range map[*person]identity{p: other.identity, other: p.identity} {
		one.recent = slices.DeleteFunc(one.recent, func(m meeting) bool { return m.with == with })
		one.recent = append(one.recent, meeting{with, time.Now()})
		one.recent = one.recent[max(0, len(one.recent)-recentCount):]
	}
}

func (p *person) hasMet(other *person) bool {
	return slices.ContainsFunc(p.recent, func(m meeting) bool { return m.with == other.identity })
}

func (p *person) metRecently(other *person) bool {
	return slices.ContainsFunc(p.recent, func(m meeting) bool {
		return m.with == other.identity && time.Since(m.at) < recentFor
	})
}
