// Package fireflies is a game for two in a meadow at night. A firefly scores once it is in its catcher's jar. Each
// one in the net slows the catcher down, and a dash into a rival steals the rival's catch.
package fireflies

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/arenad/arenad/games"
)

// Name is the game's name in commands, URLs and the database.
const Name = "fireflies"

const (
	tickRate       = 20
	seats          = 2
	defaultSeconds = 45
	maxSeconds     = 600
	formatJSON     = "json"
)

var info = games.Info{
	Name:     Name,
	Title:    "Fireflies",
	Engine:   Name + "-1",
	TickRate: tickRate,
	Wire:     games.Lines,
	Formats:  []string{formatJSON, games.SpriteFormat},
	Seats:    seats,
	Sides:    []string{"west", "east"},
	Grace:    5 * time.Second,
	Showing:  games.ShowAll,
	// From `duel fireflies easy medium hard -n 2000`, with medium set to 1200.
	House: []games.HouseLevel{
		{Name: "easy", Rating: 1129},
		{Name: "medium", Rating: 1200},
		{Name: "hard", Rating: 1371},
	},
}

// Settings are the operator's choices.
type Settings struct {
	Seconds int `placeholder:"N" help:"The length of a match of Fireflies (default: 45)."`
}

// Open implements games.Settings.
func (s Settings) Open() (games.Game, error) {
	defaults := options{Seconds: cmp.Or(s.Seconds, defaultSeconds)}
	return &game{defaults}, defaults.check()
}

// options are stored in each replay, so that it still plays after the defaults change.
type options struct {
	Seconds int `json:"seconds"`
}

func (o *options) read(text []byte) error {
	if len(text) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(o); err != nil {
			return fmt.Errorf("the options of %s: %w", Name, err)
		}
	}
	return o.check()
}

func (o *options) check() error {
	if o.Seconds < 1 || o.Seconds > maxSeconds {
		return fmt.Errorf("a match lasts 1 to %d seconds, not %d", maxSeconds, o.Seconds)
	}
	return nil
}

type game struct{ defaults options }

func (*game) Info() *games.Info { return &info }

func (g *game) Prepare(request games.Request) (games.Setup, error) {
	setup := games.Setup{Seed: request.Seed, Seats: request.Seats}
	if len(setup.Seats) > seats {
		return setup, fmt.Errorf("%s has %d seats", Name, seats)
	}
	for side := len(setup.Seats); side < seats; side++ {
		setup.Seats = append(setup.Seats, games.Seat{Side: side})
	}
	chosen := g.defaults
	err := chosen.read(request.Options)
	if err != nil {
		return setup, err
	}
	setup.Options, err = json.Marshal(chosen)
	return setup, err
}

// NewMatch checks the setup again, since it may come from a stranger's replay.
func (*game) NewMatch(setup games.Setup) (games.Match, error) {
	if len(setup.Seats) != seats {
		return nil, fmt.Errorf("%s has %d seats", Name, seats)
	}
	var chosen options
	if err := chosen.read(setup.Options); err != nil {
		return nil, err
	}
	names := [seats]string{setup.Seats[0].Name, setup.Seats[1].Name}
	return &match{meadow: newMeadow(setup.Seed, chosen.Seconds), names: names, winner: games.Draw}, nil
}
