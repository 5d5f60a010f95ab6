package lobby

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

// Settings are the operator's choices for the lobby.
type Settings struct {
	HouseFill Delay                    `default:"5s" placeholder:"5s" help:"How long a player waits before house bots take the empty seats, or \"off\"."`
	Grace     map[string]time.Duration `mapsep:"," placeholder:"GAME=3s,..." help:"How long a dropped player keeps the seat, for each game that should not have its own default."`
	Rating    rating.Rules             `embed:"" prefix:"rating-"`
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
	if r := s.Rating; r.K < 1 || r.Established < 0 || r.DailyCap < 1 || r.HouseGap < 1 {
		return errors.New("rating-k, rating-daily-cap and rating-house-gap must be above 0, and rating-established not below")
	}
	return nil
}

// Delay is a time to wait, or Never.
type Delay time.Duration

// Never is the Delay written "off".
const Never Delay = -1

// UnmarshalText reads a duration such as "5s", or "off".
func (d *Delay) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if word == "off" {
		*d = Never
		return nil
	}
	duration, err := time.ParseDuration(word)
	if err != nil || duration < 0 {
		return fmt.Errorf(`%q is neither a time such as "5s" nor "off"`, text)
	}
	*d = Delay(duration)
	return nil
}
