// Package botstrikes is a 64 Hz bomb-site shooter, fitted to the arena's game contract.
//
// The rules are in sim, movement in physics, maps in level and maps, paths in nav, and the bytes of
// protocol 15 in wire. Behavior trees are read by kv3 and treefile, run by tree, and meet the game in
// treebot; the built-in ones are in house.
package botstrikes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/training"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// Name is the game's name in commands and URLs.
const Name = "botstrikes"

// Format is the one observation format.
const Format = "protocol15"

var sides = []string{"Amber", "Teal"} // wire teams 1 and 2; the first attacks first

// Settings are the operator's choices.
type Settings struct {
	Map    string `placeholder:"NAME|FILE" help:"BotStrikes map: kiln, crucible or a .bsm file (default: kiln)."`
	Rounds int    `placeholder:"N" help:"Rounds that win a BotStrikes ladder match (default: 8)."`

	House HouseSettings `kong:"-"`
}

// Open checks the settings and reads the map.
func (s Settings) Open() (games.Game, error) {
	g := &Game{rounds: cmp.Or(s.Rounds, defaultRounds), customMap: s.Map != "", house: s.House}
	if g.rounds < 1 || g.rounds > maxRounds {
		return nil, fmt.Errorf("botstrikes: rounds must be from 1 to %d, not %d", maxRounds, g.rounds)
	}
	var err error
	if g.file, err = maps.Read(cmp.Or(s.Map, maps.Default)); err != nil {
		return nil, err
	}
	g.info = &games.Info{
		Name: Name, Title: "BotStrikes", Engine: "bs-1", TickRate: wire.TickRate,
		Wire: games.Datagrams, Formats: []string{Format},
		Seats: sim.MaxSeats, Sides: sides, Substitutes: true, Grace: 30 * time.Second, Showing: games.ShowRoundLate,
		KeyStats: []string{"kills", "deaths", "damage"},
	}
	if g.info.House, g.firstSkill, err = s.House.levels(); err != nil {
		return nil, err
	}
	return g, nil
}

// Game is BotStrikes under an operator's settings.
type Game struct {
	info      *games.Info
	file      *games.Map
	customMap bool
	rounds    int

	house      HouseSettings
	firstSkill int // of info.House[0]
}

// Info implements games.Game.
func (g *Game) Info() *games.Info { return g.info }

// Map is the map of the ladder and the warmup.
func (g *Game) Map() *games.Map { return g.file }

// Prepare implements games.Game. The request's options are an Options.
func (g *Game) Prepare(request games.Request) (games.Setup, error) {
	setup := games.Setup{Seed: request.Seed, Seats: slices.Clone(request.Seats)}
	options, err := readOptions(request.Options)
	if err != nil {
		return setup, err
	}
	if setup.Map, err = g.chooseMap(options, request.Purpose); err != nil {
		return setup, err
	}
	if setup.Seats == nil {
		players := cmp.Or(options.Players, sim.MaxSeats)
		if err := checkSeatCount(players); err != nil {
			return setup, err
		}
		for seat := range players {
			setup.Seats = append(setup.Seats, games.Seat{Name: fmt.Sprintf("player%d", seat+1), Side: seat % 2})
		}
	}
	options.complete(request.Purpose, g.rounds)
	options.Map, options.Players = setup.Map.Name, len(setup.Seats)
	if setup.Options, err = json.Marshal(options); err != nil {
		return setup, err
	}
	_, _, err = configure(setup, options)
	return setup, err
}

func (g *Game) chooseMap(options Options, purpose games.Purpose) (*games.Map, error) {
	switch {
	case options.Map == "" && options.Mode == FreeForAll && !g.customMap:
		return maps.BuiltIn(maps.Deathmatch)
	case options.Map == "" || options.Map == g.file.Name:
		return g.file, nil
	case purpose == games.Private:
		return maps.Read(options.Map)
	}
	return maps.BuiltIn(options.Map) // only someone at the keyboard may name a file
}

// NewMatch implements games.Game. The match is a *Match.
func (g *Game) NewMatch(setup games.Setup) (games.Match, error) {
	options, err := readOptions(setup.Options)
	if err != nil {
		return nil, err
	}
	config, arena, err := configure(setup, options)
	if err != nil {
		return nil, err
	}
	return &Match{game: g, setup: setup, options: options, config: config, arena: arena, world: sim.New(config)}, nil
}

func checkSeatCount(seats int) error {
	if seats < 1 || seats > sim.MaxSeats {
		return fmt.Errorf("a BotStrikes table has 1 to %d seats, not %d", sim.MaxSeats, seats)
	}
	return nil
}

// configure checks a setup and turns it into the rules' terms.
func configure(setup games.Setup, options Options) (config sim.Config, arena *maps.Map, err error) {
	if err := checkSeatCount(len(setup.Seats)); err != nil {
		return config, nil, err
	}
	if setup.Map == nil {
		return config, nil, errors.New("the setup has no map")
	}
	if arena, err = maps.Open(setup.Map); err != nil {
		return config, nil, err
	}
	if config, err = options.config(arena.Level); err != nil {
		return config, nil, err
	}
	for _, seat := range options.Unarmed {
		if seat < 0 || seat >= len(setup.Seats) {
			return config, nil, fmt.Errorf("unarmed: there is no seat %d at a table of %d", seat, len(setup.Seats))
		}
	}
	config.Seed = setup.Seed
	for i, seat := range setup.Seats {
		if seat.Side != 0 && seat.Side != 1 {
			return config, nil, fmt.Errorf("seat %d: the side must be 0 or 1, not %d", i, seat.Side)
		}
		who := sim.SeatConfig{Human: seat.Human, Unarmed: slices.Contains(options.Unarmed, i)}
		if options.Mode == Teams {
			who.Team = wire.Team1 + wire.Team(seat.Side)
		}
		config.Seats = append(config.Seats, who)
	}
	return config, arena, nil
}

// Tasks implements features.Trainable.
func (*Game) Tasks() []*features.Task { return training.Tasks() }

// Starters implements features.Teaching.
func (*Game) Starters() []features.Starter { return training.Starters() }

// Rewards implements features.Teaching.
func (*Game) Rewards() []features.Reward { return training.Rewards() }
