package lobby

import (
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// News is something that the matchmaker and every node must hear. Each has only the fields of one matter.
type News struct {
	// Ended is a match's id, and Result is how it went: nil if it never started or its node was lost.
	Ended  string       `json:",omitempty"`
	Result *store.Match `json:",omitempty"`

	Ratings []Rating `json:",omitempty"`

	Player    store.Player `json:",omitzero"` // whom to kick, mute or sign out
	Kick      *Error       `json:",omitempty"`
	SignedOut bool         `json:",omitempty"`
	Muted     *bool        `json:",omitempty"`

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

// Publish has the whole arena hear some news.
func (l *Lobby) Publish(news News) {
	l.network.Broadcast(news)
	l.Hear(news)
}

// Hear acts on news on this node alone.
func (l *Lobby) Hear(news News) {
	l.presence.hear(news)
	if news.Muted != nil {
		l.matches.muteHosted(news.Player, *news.Muted)
	}
}

// hasStanding is any record of a player that embeds a standing.
type hasStanding interface{ current() *standing }

func (s *standing) current() *standing { return s }

// updateStandings applies news of ratings and mutes to the players that it is about.
func updateStandings[Record hasStanding](news News, players map[identity]Record) {
	for _, changed := range news.Ratings {
		if player, known := players[identity(changed.PlayerID)]; known {
			player.current().setRating(changed.Game, changed.Rating)
		}
	}
	if player, known := players[identify(news.Player)]; known && news.Muted != nil {
		player.current().muted = *news.Muted
	}
	if news.NewSeason {
		for _, player := range players {
			player.current().ratings = nil
		}
	}
}
