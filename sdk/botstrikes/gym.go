package botstrikes

import (
	"errors"
	"fmt"

	"github.com/arenad/arenad/games"
	game "github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/table"
)

// ErrOver is what stepping a finished match gives.
var ErrOver = errors.New("the match is over")

// A Gym is a match in this process that ticks when it is told to. Its seats send and receive the
// same bytes as an Agent, so they have the same limits and know no more. One goroutine at a time may
// use it.
type Gym struct {
	table *table.Table
	match *game.Match
	seats []gymSeat
	input []byte
	err   error // from a seat's hear
}

type gymSeat struct {
	clientState
	link    games.Link
	house   bool
	receive func(message []byte)
}

// NewGym starts a match. setup is JSON with the options of `arenad gym botstrikes`, or empty. house
// names a house level for each seat, or "" for a seat of the caller's; it may be short.
func NewGym(seed int64, setup string, house ...string) (*Gym, error) {
	rules, err := game.Settings{}.Open()
	if err != nil {
		return nil, err
	}
	prepared, err := rules.Prepare(games.Request{Seed: seed, Options: []byte(setup)})
	if err != nil {
		return nil, err
	}
	if len(house) > len(prepared.Seats) {
		return nil, fmt.Errorf("house levels are given for %d seats, and the table has %d",
			len(house), len(prepared.Seats))
	}
	t, err := table.New(table.Config{Game: rules, Setup: prepared})
	if err != nil {
		return nil, err
	}
	g := &Gym{table: t, match: t.Match().(*game.Match), seats: make([]gymSeat, len(prepared.Seats))}
	for seat := range g.seats {
		s := &g.seats[seat]
		s.world = g.match.Arena()
		s.receive = func(message []byte) { g.err = errors.Join(g.err, s.hear(message)) }
		if s.link, err = g.match.NewLink(seat, "", nil); err != nil {
			return nil, err
		}
		s.house = seat < len(house) && house[seat] != ""
		if s.house {
			if err := g.seatHouse(rules.Info(), seat, house[seat]); err != nil {
				return nil, err
			}
		}
		t.Join(seat)
	}
	return g, g.observe()
}

func (g *Gym) seatHouse(info *games.Info, seat int, name string) error {
	level, err := info.FindHouse(name)
	if err != nil {
		return fmt.Errorf("seat %d: %w", seat, err)
	}
	return g.table.SitHouse(seat, games.BotSpec{Level: level})
}

// Seats is the size of the table. With teams, the even seats play the odd ones.
func (g *Gym) Seats() int { return len(g.seats) }

// Map is the match's map.
func (g *Gym) Map() *maps.Map { return g.match.Arena() }

// Observation is what a seat knows, until the next step. A house seat's is never Joined.
func (g *Gym) Observation(seat int) *Observation { return &g.seats[seat].observation }

// Snapshot is a seat's newest snapshot as it came, with nothing predicted.
func (g *Gym) Snapshot(seat int) *wire.Snapshot { return &g.seats[seat].newest }

// Reward is what the last step earned a seat.
func (g *Gym) Reward(seat int) float64 { return g.match.Reward(seat) }

// Done reports whether the match is over.
func (g *Gym) Done() bool { return g.table.Over() }

// Result describes the match so far.
func (g *Gym) Result() games.Result { return g.match.Result() }

// Step runs one tick, with an action for each seat. Those of house seats are passed over. An error
// means that nothing has changed.
func (g *Gym) Step(actions []Action) error {
	if g.Done() {
		return ErrOver
	}
	if len(actions) != len(g.seats) {
		return fmt.Errorf("the table has %d seats, and there are %d actions", len(g.seats), len(actions))
	}
	for seat, action := range actions {
		if err := checkAction(action); err != nil {
			return fmt.Errorf("seat %d: %w", seat, err)
		}
	}
	for seat := range g.seats {
		if s := &g.seats[seat]; !s.house {
			message, _ := s.act(actions[seat]) // checked above
			g.deliver(seat, message)
		}
	}
	g.table.Step()
	return errors.Join(g.observe(), g.table.Err())
}

// Say sends a line of chat from a seat, to be heard after the next step.
func (g *Gym) Say(seat int, scope wire.Scope, text string) error {
	if seat < 0 || seat >= len(g.seats) {
		return fmt.Errorf("the table has no seat %d", seat)
	}
	message, err := g.seats[seat].say(scope, text)
	if err == nil {
		g.deliver(seat, message)
	}
	return err
}

func (g *Gym) deliver(seat int, message []byte) {
	g.input, _, _ = g.seats[seat].link.Receive(g.input[:0], message) // clientState encodes only valid ones
	_ = g.table.Input(seat, g.input)                                 // the match may pass it over, as on the wire
}

func (g *Gym) observe() error {
	for seat := range g.seats {
		if s := &g.seats[seat]; !s.house {
			s.link.Observe(s.receive)
			s.observe()
		}
	}
	return g.err
}
