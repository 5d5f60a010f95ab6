package lobby

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

// Settings are the operator's choices for the lobby.
type Settings struct {
	HouseFill         Delay                    `default:"5s" placeholder:"5s" help:"How long a player waits before house bots take the empty seats, or \"off\"."`
	Grace             map[string]time.Duration `mapsep:"," placeholder:"GAME=3s,..." help:"How long a dropped player keeps the seat, for each game that should not have its own default."`
	Region            string                   `help:"The region of players who connect here and declare none."`
	MaxMatches        int                      `help:"Matches in play at once. The default of 0 allows 600 seats for each core."`
	MaxPlayerSessions int                      `default:"64" help:"Connections of one player."`
	MaxStoredMB       int                      `name:"max-stored-mb" default:"1024" help:"Megabytes of replays, results and chat that players may add in an hour. 0 sets no limit."`
	KeepReplays       Delay                    `default:"off" placeholder:"off" help:"Delete replays older than this, such as 90d. Results are kept."`
	KeepChat          Delay                    `default:"off" placeholder:"off" help:"Delete the lounge's lines older than this."`
	Rating            rating.Rules             `embed:"" prefix:"rating-"`
}

func (s Settings) check(catalog games.Catalog) error {
	for name, grace := range s.Grace {
		if game, err := catalog.Find(name); err != nil || game.Info().Name != name {
			return fmt.Errorf("grace: %q is none of %s", name, strings.Join(catalog.Names(), ", "))
		}
		if grace <= 0 {
			return fmt.Errorf("grace: the time for %s must be above 0", name)
		}
	}
	if s.MaxMatches < 0 || s.MaxStoredMB < 0 || s.MaxPlayerSessions < 1 {
		return errors.New("max-matches and max-stored-mb must not be below 0, and max-player-sessions must be above it")
	}
	return s.Rating.Check()
}

// Delay is a time to wait, or Never.
type Delay time.Duration

// Never is the Delay written "off".
const Never Delay = -1

// UnmarshalText reads a duration such as "5s" or "90d", or "off".
func (d *Delay) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if word == "off" {
		*d = Never
		return nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(word, "d"), 10, 16); err == nil &&
		strings.HasSuffix(word, "d") {
		word = fmt.Sprintf("%dh", 24*days)
	}
	duration, err := time.ParseDuration(word)
	if err != nil || duration < 0 {
		return fmt.Errorf(`%q is neither a time such as "5s" nor "off"`, text)
	}
	*d = Delay(duration)
	return nil
}
