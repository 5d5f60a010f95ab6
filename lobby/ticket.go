package lobby

import (
	"cmp"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

const (
	// NoRegion is the region of a player who declared none.
	NoRegion = "XX"
	// MaxParty is the longest party code, in bytes.
	MaxParty = 64
)

// Ticket is what a player asks for in a queue or the lounge. Its zero value is the default game
// against anybody.
type Ticket struct {
	Game      string
	Pick      int         // index into the game's Picks
	Opponents store.Scope // who else may be in the match
	Region    string      // as the client declares it
	Party     string      // players with the same code share a side
}

// admit completes a ticket and finds its game.
func (l *Lobby) admit(t *Ticket) (games.Game, error) {
	if t.Opponents == "" {
		t.Opponents = store.Everyone
	}
	if !t.Opponents.Valid() {
		return nil, ErrOpponents
	}
	if len(t.Party) > MaxParty {
		return nil, ErrLongParty
	}
	game, err := l.findGame(t.Game)
	if err != nil {
		return nil, err
	}
	info := game.Info()
	t.Game = info.Name
	if t.Pick < 0 || t.Pick >= len(info.Picks) {
		t.Pick = 0
	}
	t.Region = cmp.Or(t.Region, strings.ToUpper(l.config.Region), NoRegion)
	if info.DealsSides || info.Seats == 2 {
		t.Party = ""
	}
	return game, nil
}

func (l *Lobby) findGame(name string) (games.Game, error) {
	game, err := l.config.Games.Find(name)
	if err != nil {
		return nil, &Error{Code: "invalid_game", Message: err.Error()}
	}
	return game, nil
}
