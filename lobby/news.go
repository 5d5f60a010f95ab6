package lobby

import (
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// News is something that every lobby of an arena must hear. Each has only the fields of one matter.
type News struct {
	// Ended is a match's id, and Result is how it went: nil if it never started or its node was lost.
	Ended  string       `json:",omitempty"`
	Result *store.Match `json:",omitempty"`

	// Journaled is a result that has been decided, but that the database has not taken yet.
	Journaled *store.Match `json:",omitempty"`

	Ratings []Rating `json:",omitempty"`

	Player store.Player `json:",omitzero"` // whom to kick or mute
	Kick   *Error       `json:",omitempty"`
	Muted  *bool        `json:",omitempty"`

	Announcement *store.ChatLine  `json:",omitempty"`
	Chat         []store.ChatLine `json:",omitzero"` // replaces the lounge's
	NewSeason    bool             `json:",omitempty"`
}

// Rating is a player's present rating in a game.
type Rating struct {
	PlayerID int64
	Game     string
	Rating   rating.Rating
}

// Publish has this lobby hear some news, and any others of its cluster.
func (l *Lobby) Publish(news News) {
	l.Hear(news)
	if l.config.Cluster != nil {
		l.config.Cluster.Spread(news)
	}
}

// Hear acts on news in this lobby alone.
func (l *Lobby) Hear(news News) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch p := l.people[identify(news.Player)]; {
	case news.Ended != "":
		if l.noteFixture(news.Ended, news.Result); news.Result != nil {
			l.noteResult(news.Result)
		}
	case news.Ratings != nil:
		for _, changed := range news.Ratings {
			if rated := l.people[identity{id: changed.PlayerID}]; rated != nil {
				rated.ratings[changed.Game] = changed.Rating
			}
		}
	case news.Kick != nil && p != nil:
		l.kick(p, news.Kick)
	case news.Muted != nil && p != nil:
		p.mute(*news.Muted)
	case news.Announcement != nil:
		for s := range l.sessions {
			if !s.standsIn {
				s.client.Notify(Notice(news.Announcement.Message))
			}
		}
		l.showChat(*news.Announcement, share.Client{})
	case news.Chat != nil:
		l.lounge.chat = news.Chat
		l.broadcast(share.Client{})
	case news.NewSeason:
		for _, p := range l.people {
			clear(p.ratings)
		}
	}
}

func (l *Lobby) noteResult(m *store.Match) {
	var players []*person
	for _, seat := range m.Seats {
		p := l.people[identify(store.Player{ID: seat.PlayerID, Handle: seat.Name})]
		if p == nil {
			continue
		}
		players = append(players, p)
		for _, s := range p.sessions {
			s.sentTo = ""
		}
	}
	// Opponents from the queue count as recent from the end of their match too.
	if len(m.Seats) == 2 && len(players) == 2 && players[0].hasMet(players[1]) {
		players[0].meet(players[1])
	}
}
