// Package sshfighter is SSH Fighter, a one-against-one fighting game at 30 ticks a second, as a
// games.Game. The combat is in rules, the messages in wire, the house bots in house and the art in
// picture.
package sshfighter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/games/sshfighter/house"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/training"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// Name is the game's name in commands, URLs and the database.
const Name = "sshfighter"

// The observation formats.
const (
	FormatJSON   = "json"   // input and state lines
	FormatSprite = "sprite" // Sprite v1, for people
)

const (
	defaultMaxRounds = 9
	highestMaxRounds = 99
)

// Settings are the operator's choices.
type Settings struct {
	MaxRounds int `help:"Rounds after which an undecided fight ends unrated (default: 9)." placeholder:"N"`
}

// Open implements games.Settings.
func (s Settings) Open() (games.Game, error) {
	maxRounds := cmp.Or(s.MaxRounds, defaultMaxRounds)
	if err := checkMaxRounds(maxRounds); err != nil {
		return nil, err
	}
	info := &games.Info{
		Name:     Name,
		Title:    "SSH Fighter",
		Engine:   "sf-8",
		TickRate: rules.TickRate,
		Wire:     games.Lines,
		Formats:  []string{FormatJSON, FormatSprite},
		Seats:    2,
		Sides:    wire.SideNames[:],
		Grace:    3 * time.Second,
		Picks:    rules.Names(),
		Showing:  games.ShowAll,
	}
	for _, level := range house.Levels {
		info.House = append(info.House, games.HouseLevel{Name: level.Name, Rating: level.Rating})
	}
	return &game{info: info, maxRounds: maxRounds}, nil
}

type game struct {
	info      *games.Info
	maxRounds int
}

func (g *game) Info() *games.Info { return g.info }

func (g *game) Prepare(request games.Request) (games.Setup, error) {
	stage := rand.New(rand.NewPCG(uint64(request.Seed), 0)).IntN(len(rules.Stages))
	chosen := options{Stage: rules.Stages[stage], MaxRounds: g.maxRounds, Practice: request.Purpose == games.Waiting}
	if err := chosen.decode(request.Options); err != nil {
		return games.Setup{}, err
	}
	if chosen.Practice && request.Purpose == games.Ladder {
		return games.Setup{}, errors.New("a practice fight cannot be played on the ladder")
	}
	seats := fillSeats(request.Seats, chosen.Practice)
	if chosen.Chars == nil {
		for _, seat := range seats {
			if seat.Pick < 0 || seat.Pick >= len(rules.Roster) {
				return games.Setup{}, fmt.Errorf("there is no fighter %d: the roster runs from 0 to %d",
					seat.Pick, len(rules.Roster)-1)
			}
			chosen.Chars = append(chosen.Chars, rules.Roster[seat.Pick].Name)
		}
	}
	config, stage, err := chosen.resolve(seats)
	if err != nil {
		return games.Setup{}, err
	}
	chosen.Stage = rules.Stages[stage]
	for side, cursor := range config.Cursors {
		seats[side].Side = side
		seats[side].Pick = cursor
		chosen.Chars[side] = rules.Roster[cursor].Name
	}
	complete, err := json.Marshal(chosen)
	return games.Setup{Seed: request.Seed, Seats: seats, Options: complete}, err
}

func fillSeats(asked []games.Seat, practice bool) []games.Seat {
	seats := slices.Clone(asked)
	if len(seats) == 0 {
		seats = []games.Seat{{Name: "A"}}
		if !practice {
			seats = append(seats, games.Seat{Name: "B", Pick: 1})
		}
	}
	if practice && len(seats) == 1 {
		seats = append(seats, games.Seat{Name: "DUMMY", Pick: 1})
	}
	return seats
}

func (g *game) NewMatch(setup games.Setup) (games.Match, error) {
	var chosen options
	if err := chosen.decode(setup.Options); err != nil {
		return nil, err
	}
	config, stage, err := chosen.resolve(setup.Seats)
	if err != nil {
		return nil, err
	}
	return &match{
		fight:  rules.NewFight(config),
		seed:   setup.Seed,
		stage:  stage,
		names:  [2]string{setup.Seats[0].Name, setup.Seats[1].Name},
		leaver: rules.Nobody,
	}, nil
}

// Tasks implements features.Trainable.
func (*game) Tasks() []*features.Task { return training.Tasks() }
