package lobby

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

const (
	// NoRegion is the region of a player who declared none.
	NoRegion = "XX"
	// MaxParty is the longest party code, in bytes.
	MaxParty = 64
	// MaxVersion is the longest name of a version.
	MaxVersion = 40
)

var versionName = regexp.MustCompile(fmt.Sprintf(`^[A-Za-z0-9._+-]{0,%d}$`, MaxVersion))

// Ticket is what a player asks for in a queue or the lounge. Its zero value is the default game
// against anybody.
type Ticket struct {
	Game      string
	Pick      int         // index into the game's Picks
	Opponents store.Scope // who else may be in the match
	Region    string      // as the client declares it
	Party     string      // players with the same code share a side
	// PartySize is how many the party waits for. Without a code, the party is the player's own sessions.
	PartySize int `json:",omitempty"`
	// Version is what a bot calls itself. Under a new name it is measured afresh.
	Version string `json:",omitempty"`
}

// ReadPartySize reads a client's text. An empty one is no size, and what is no number is one that
// CheckPartySize refuses.
func ReadPartySize(text string) int {
	size, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil {
		return -1
	}
	return size
}

// Check refuses what is wrong with a ticket whatever its game.
func (t Ticket) Check() error {
	switch {
	case t.Opponents != "" && !t.Opponents.Valid():
		return ErrOpponents
	case len(t.Party) > MaxParty:
		return ErrLongParty
	case t.Version != "" && !versionName.MatchString(t.Version):
		return ErrVersion
	}
	return nil
}

func largestParty(game *games.Info) int {
	if game.DealsSides {
		return 1
	}
	return game.Seats / 2
}

// CheckPartySize refuses a party that no side of a game could hold.
func (t Ticket) CheckPartySize(game *games.Info) error {
	if t.PartySize < 0 || t.PartySize > largestParty(game) {
		why := fmt.Sprintf("the size of a party in %s is from 1 to %d", game.Name, largestParty(game))
		return newError(ErrLongParty.Code, why)
	}
	return nil
}

// complete checks a ticket, fills in its defaults and finds its game.
func (e *environment) complete(t *Ticket) (games.Game, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	game, err := e.findGame(t.Game)
	if err != nil {
		return nil, err
	}
	info := game.Info()
	t.Game = info.Name
	t.Opponents = cmp.Or(t.Opponents, store.Everyone)
	t.Region = cmp.Or(t.Region, strings.ToUpper(e.config.Region), NoRegion)
	if t.Pick < 0 || t.Pick >= len(info.Picks) {
		t.Pick = 0
	}
	if err := t.CheckPartySize(info); err != nil {
		return nil, err
	}
	if largestParty(info) == 1 {
		t.Party, t.PartySize = "", 0
	}
	return game, nil
}

// party is the key that a waiter's party has in the queue, or is empty.
func (p *participant) party() string {
	switch {
	case p.ticket.Party != "":
		return "code " + p.ticket.Party
	case p.ticket.PartySize > 1:
		return fmt.Sprint("player ", p.history.identity)
	}
	return ""
}

func (e *environment) findGame(name string) (games.Game, error) {
	game, err := e.config.Games.Find(name)
	if err != nil {
		return nil, &Error{Code: "invalid_game", Message: err.Error()}
	}
	return game, nil
}

// nameVersion stores the version that a bot's ticket names, if it is a new one.
func (s *Session) nameVersion(t Ticket) error {
	if t.Version == "" || kindOf(s.Player) != store.Bot {
		return nil
	}
	l := s.lobby
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	unavailable := func(err error) error {
		l.config.Log.Warn("version not stored", zap.Error(err))
		return ErrStorage
	}
	standing, err := l.config.Store.Standing(ctx, store.Entry{PlayerID: s.Player.ID, Game: t.Game})
	if err != nil {
		return unavailable(err)
	}
	if standing.Label == t.Version {
		return nil
	}
	if err := l.limits.versions.Take(s.who, 1); err != nil {
		return overShare("version_rate_limited", err)
	}
	fresh, err := l.config.Store.NameVersion(ctx, s.Player.ID, t.Game, t.Version)
	if err != nil {
		return unavailable(err)
	}
	l.Publish(News{Ratings: []Rating{{PlayerID: s.Player.ID, Game: t.Game, Rating: fresh}}})
	return nil
}
