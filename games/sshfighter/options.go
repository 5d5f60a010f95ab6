package sshfighter

import (
	"encoding/json"
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/internal/input/jsonfield"
)

// options are the game's part of a setup.
type options struct {
	Chars     []string `json:"chars"`
	Stage     string   `json:"stage"`
	MaxRounds int      `json:"maxRounds"`
	Practice  bool     `json:"practice,omitempty"` // an endless fight against a still dummy in seat b
}

// decode sets the options that data names, and leaves the others.
func (o *options) decode(data json.RawMessage) error { return jsonfield.Decode(data, o) }

// resolve checks complete options, and looks their names up.
func (o *options) resolve(seats []games.Seat) (config rules.Config, stage int, err error) {
	if len(seats) != 2 {
		return config, 0, fmt.Errorf("a fight has 2 seats, not %d", len(seats))
	}
	if len(o.Chars) != 2 {
		return config, 0, fmt.Errorf("chars must name 2 fighters, not %d", len(o.Chars))
	}
	config = rules.Config{MaxRounds: o.MaxRounds, Endless: o.Practice}
	for side, name := range o.Chars {
		if config.Cursors[side], err = spell.Choose("fighter", name, rules.Names()); err != nil {
			return config, 0, err
		}
	}
	if stage, err = spell.Choose("stage", o.Stage, rules.Stages); err != nil {
		return config, 0, err
	}
	return config, stage, checkMaxRounds(o.MaxRounds)
}

func checkMaxRounds(rounds int) error {
	if rounds < rules.RoundsToWin || rounds > highestMaxRounds {
		return fmt.Errorf("a fight's round limit must be from %d to %d, not %d",
			rules.RoundsToWin, highestMaxRounds, rounds)
	}
	return nil
}
