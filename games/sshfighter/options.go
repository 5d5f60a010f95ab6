package sshfighter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/internal/spell"
)

// options are the game's part of a setup.
type options struct {
	Chars     []string `json:"chars"`
	Stage     string   `json:"stage"`
	MaxRounds int      `json:"maxRounds"`
	Practice  bool     `json:"practice,omitempty"` // an endless fight against a still dummy in seat b
}

// decode sets the options that data names, and leaves the others.
func (o *options) decode(data json.RawMessage) error {
	if len(data) == 0 {
		return nil
	}
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil {
		return errors.New(`the setup must be a JSON object, such as {"chars":["BYU","MEN"]}`)
	}
	known := map[string]struct {
		field any
		want  string
	}{
		"chars":     {&o.Chars, "a list of two fighters' names"},
		"stage":     {&o.Stage, "a stage's name"},
		"maxRounds": {&o.MaxRounds, "a whole number"},
		"practice":  {&o.Practice, "true or false"},
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		option, ok := known[key]
		if !ok {
			return unknown("setup key", key, slices.Sorted(maps.Keys(known)))
		}
		if json.Unmarshal(given[key], option.field) != nil {
			return fmt.Errorf("%s must be %s", key, option.want)
		}
	}
	return nil
}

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
		if config.Cursors[side], err = lookUp("fighter", name, rules.Names()); err != nil {
			return config, 0, err
		}
	}
	if stage, err = lookUp("stage", o.Stage, rules.Stages); err != nil {
		return config, 0, err
	}
	return config, stage, checkMaxRounds(o.MaxRounds)
}

func lookUp(what, name string, known []string) (int, error) {
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		return i, nil
	}
	return 0, unknown(what, name, known)
}

func unknown(what, name string, known []string) error {
	return fmt.Errorf("unknown %s %.40q%s; choose from %s", what, name, spell.Hint(name, known), strings.Join(known, ", "))
}

func checkMaxRounds(rounds int) error {
	if rounds < rules.RoundsToWin || rounds > highestMaxRounds {
		return fmt.Errorf("a fight's round limit must be from %d to %d, not %d", rules.RoundsToWin, highestMaxRounds, rounds)
	}
	return nil
}
