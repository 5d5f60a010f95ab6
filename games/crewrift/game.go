// Package crewrift is the social deduction game on the Sprite v1 and Bitscreen v1 wires. It joins
// the rules, the picture and the house bots into a games.Game.
package crewrift

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/internal/input/jsonfield"
)

// Name is the game's name in commands, URLs and the database.
const Name = "crewrift"

// The observation formats.
const (
	Sprite    = "sprite"
	Bitscreen = "bitscreen"
	// Rewards is the original's text stream of everyone's totals, for games.AllSeeing alone.
	Rewards = "rewards"
)

var info = games.Info{
	Name: Name, Title: "Crewrift", Engine: "crewrift-1", TickRate: rules.TickRate,
	Wire: games.WebSocket, Formats: []string{Sprite, Bitscreen},
	Seats: 8, Sides: []string{rules.Crew.String(), rules.Imposter.String()},
	DealsSides: true, Dealt: 2, Substitutes: true, Grace: 30 * time.Second, House: house.Levels,
}

// Settings are the operator's choices.
type Settings struct {
	Map    string        `placeholder:"FILE" help:"Crewrift map: a .resources file with its .aseprite beside it (default: the built-in kestrel)."`
	Length time.Duration `placeholder:"7m" help:"Playing time after which a Crewrift ladder game is a draw; meetings do not count (default: 10000 ticks, about 7m)."`
	Rules  string        `placeholder:"FILE" help:"JSON config that changes the rules of Crewrift ladder games."`
}

// Open checks the settings and reads the files that they name.
func (s Settings) Open() (games.Game, error) {
	file := rules.NewFile()
	file.KillCooldownTicks = 500
	file.TimeLimitDraws = true
	file.ShowPlayerLabels = false
	file.GameOverTicks = 120
	if s.Rules != "" {
		text, err := jsonfield.ReadFile(s.Rules)
		if err == nil {
			err = file.ReadStrict(text)
		}
		if err != nil {
			return nil, fmt.Errorf("the Crewrift ladder's rules: %w", err)
		}
	}
	if s.Length != 0 {
		file.MaxTicks = int(s.Length.Seconds() * rules.TickRate)
		if file.MaxTicks < 1 {
			return nil, fmt.Errorf("the Crewrift match length is %v, but must be at least one tick", s.Length)
		}
	}
	g := &game{ladder: file.Config}
	// A ladder game is one game in real time, with seats that the arena fills and keeps.
	c := &g.ladder
	c.MaxGames = 1
	c.Speed = 1
	c.FastMode = false
	c.Slots = nil
	c.Players = nil
	c.ClosedRoster = false
	c.DisconnectTimeoutTicks = rules.MaxSetting
	if s.Map == "" && s.Rules == "" {
		return g, c.Check() // the built-in map is not parsed until it is played
	}
	var err error
	if g.packed, err = ReadMap(cmp.Or(s.Map, file.MapPath)); err != nil {
		return nil, err
	}
	_, err = g.Prepare(games.Request{Purpose: games.Ladder})
	return g, err
}

var builtinMap = sync.OnceValue(func() *games.Map {
	return shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite)
})

// ReadMap reads a map's two files. The empty path and the built-in map's name give that map.
func ReadMap(path string) (*games.Map, error) {
	if path == "" || path == builtin.Name {
		return builtinMap(), nil
	}
	return shipmap.ReadFiles(path)
}

type game struct {
	ladder rules.Config
	packed *games.Map // nil for the built-in map
}

// New is the game with the default settings.
func New() games.Game {
	g, _ := Settings{}.Open() // the defaults read no file
	return g
}

func (*game) Info() *games.Info { return &info }

// Prepare reads the request's options as a config file, laid over the defaults for its purpose.
func (g *game) Prepare(request games.Request) (games.Setup, error) {
	file := rules.NewFile()
	file.MaxGames = 1
	if request.Purpose != games.Private {
		file.Config = g.ladder
	}
	if len(request.Seats) > 0 {
		file.MinPlayers = min(len(request.Seats), rules.MaxSeats)
	}
	if err := file.ReadStrict(request.Options); err != nil {
		return games.Setup{}, err
	}
	seats := request.Seats
	if len(seats) == 0 {
		seats = make([]games.Seat, max(file.Needed(), file.RosterSize()))
	}
	if request.Purpose == games.Waiting {
		seats, file.MinPlayers = seats[:1], info.Seats
	}
	if len(request.Dealt) > 0 {
		slots := make([]rules.Slot, len(seats))
		for _, seat := range request.Dealt[:min(len(request.Dealt), file.Imposters(len(seats)))] {
			slots[seat].Role = rules.Imposter
		}
		file.Slots = slots
	}
	if file.Seed == rules.RandomSeed {
		file.Seed = request.Seed
	}
	packed := g.packed
	err := error(nil)
	if packed == nil || file.MapPath != "" {
		if packed, err = ReadMap(file.MapPath); err != nil {
			return games.Setup{}, err
		}
	}
	return NewSetup(file, seats, packed)
}

// NewSetup checks a config against a map, and leaves its tokens and its map path behind.
func NewSetup(file *rules.File, seats []games.Seat, packed *games.Map) (games.Setup, error) {
	options, err := json.Marshal(file.Config)
	if err != nil {
		return games.Setup{}, err
	}
	setup := games.Setup{Seed: file.Seed, Seats: slices.Clone(seats), Options: options, Map: packed}
	for slot := range setup.Seats {
		setup.Seats[slot].Name = seatName(&file.Config, setup.Seats[slot], slot)
	}
	_, err = newMatch(setup, &file.Config)
	return setup, err
}

func seatName(config *rules.Config, seat games.Seat, slot int) string {
	return cmp.Or(CleanName(seat.Name), CleanName(config.Name(slot)), fmt.Sprint("Player", slot+1))
}

func (*game) NewMatch(setup games.Setup) (games.Match, error) {
	file := rules.NewFile()
	if err := file.ReadStrict(setup.Options); err != nil {
		return nil, err
	}
	m, err := newMatch(setup, &file.Config)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Tasks implements features.Trainable.
func (*game) Tasks() []*features.Task { return training.Tasks(ButtonNames) }

// Starters implements features.Teaching.
func (*game) Starters() []features.Starter { return training.Starters() }

// Rewards implements features.Teaching.
func (*game) Rewards() []features.Reward { return training.Rewards() }
