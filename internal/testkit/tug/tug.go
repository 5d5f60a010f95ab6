// Package tug is a tug of war: the smallest game that keeps the contract. The arena's own tests play it.
//
// A seat sends {"t":"input"} to pull on the next tick, and is sent {"t":"state","tick":1,"rope":0}.
package tug

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/arenad/arenad/games"
)

// The rules.
const (
	WinningLead  = 20  // pulls
	TimeLimit    = 600 // ticks
	ClosingTicks = 10  // between the decision and the end
)

// Pull is the one message that a seat can send.
const Pull = `{"t":"input"}`

// Settings are the operator's choices.
type Settings struct {
	TeamSize int `help:"Players on each end of the rope (default: 1)."`
}

// Open implements games.Settings.
func (s Settings) Open() (games.Game, error) {
	size := cmp.Or(s.TeamSize, 1)
	if size < 1 || 2*size > games.MaxSeats {
		return nil, fmt.Errorf("a team has 1 to %d players", games.MaxSeats/2)
	}
	return &game{games.Info{
		Name: "tug", Title: "Tug of war", Engine: "tug-1", TickRate: 10, Wire: games.Lines, Formats: []string{"json"},
		Seats: 2 * size, Sides: []string{"west", "east"}, Substitutes: size > 1, Grace: 3 * time.Second,
		House: []games.HouseLevel{{Name: "easy", Rating: 1000}, {Name: "hard", Rating: 1400}},
	}}, nil
}

type game struct{ info games.Info }

func (g *game) Info() *games.Info { return &g.info }

func (g *game) Prepare(request games.Request) (games.Setup, error) {
	if len(request.Options) > 0 {
		return games.Setup{}, errors.New("tug has no options")
	}
	setup := games.Setup{Seed: request.Seed, Seats: request.Seats}
	for i := len(setup.Seats); i < g.info.Seats; i++ {
		setup.Seats = append(setup.Seats, games.Seat{Side: i % 2})
	}
	_, err := g.NewMatch(setup)
	return setup, err
}

func (g *game) NewMatch(setup games.Setup) (games.Match, error) {
	if len(setup.Seats) != g.info.Seats {
		return nil, fmt.Errorf("tug has %d seats", g.info.Seats)
	}
	return &match{seats: setup.Seats, winner: games.Draw}, nil
}

type match struct {
	seats   []games.Seat
	pulling [games.MaxSeats]bool
	tick    int
	rope    int // side 0's lead
	end     string
	winner  int
	overAt  int // the last tick, once decided
}

func (m *match) Seat(seat int, event games.SeatEvent) {
	if event == games.Left && m.end == "" {
		m.end, m.winner, m.overAt = games.Forfeit, 1-m.seats[seat].Side, m.tick
	}
}

func (m *match) Input(seat int, input []byte) error {
	if len(input) != 1 {
		return errors.New("an input is one byte")
	}
	m.pulling[seat] = true
	return nil
}

func (m *match) Step() {
	m.tick++
	if m.end != "" {
		return
	}
	for i, seat := range m.seats {
		if m.pulling[i] {
			m.rope += 1 - 2*seat.Side
		}
	}
	clear(m.pulling[:])
	m.overAt = m.tick + ClosingTicks
	switch {
	case m.rope >= WinningLead:
		m.end, m.winner = "pulled", 0
	case m.rope <= -WinningLead:
		m.end, m.winner = "pulled", 1
	case m.tick == TimeLimit:
		m.end = "time"
	}
}

func (m *match) Hash() uint64 { return uint64(m.tick)<<32 | uint64(uint32(m.rope)) }

func (m *match) Status() games.Status {
	switch {
	case m.end == "":
		return games.Running
	case m.tick < m.overAt:
		return games.Decided
	}
	return games.Over
}

func (m *match) Result() games.Result {
	result := games.Result{End: m.end, Winner: m.winner}
	for _, seat := range m.seats {
		result.Seats = append(result.Seats, games.SeatResult{Side: seat.Side, Role: "puller"})
	}
	return result
}

func (m *match) Reward(seat int) float64 {
	if m.Status() == games.Over && m.winner == m.seats[seat].Side {
		return 1
	}
	return 0
}

func (m *match) Summary() any              { return map[string]int{"rope": m.rope} }
func (m *match) OnEvent(func(games.Event)) {}
func (m *match) Clone() games.Match        { return new(*m) }

func (m *match) NewLink(_ int, format string, _ games.Counters) (games.Link, error) {
	if format != "" && format != "json" {
		return nil, fmt.Errorf("tug has no format %q", format)
	}
	return &link{match: m}, nil
}

// link shows everybody the same, as this game has no secrets.
type link struct {
	match *match
	line  []byte
}

func (l *link) Receive(dst, message []byte) ([]byte, bool, error) {
	if !bytes.Equal(message, []byte(Pull)) {
		return dst, false, errors.New("the only message is " + Pull)
	}
	return append(dst, 1), true, nil
}

func (l *link) Observe(send func([]byte)) {
	l.line = strconv.AppendInt(append(l.line[:0], `{"t":"state","tick":`...), int64(l.match.tick), 10)
	l.line = strconv.AppendInt(append(l.line, `,"rope":`...), int64(l.match.rope), 10)
	l.line = append(l.line, '}')
	send(l.line)
}

func (m *match) NewBot(_ int, spec games.BotSpec) (games.Bot, error) {
	if spec.Level < 0 || spec.Level > 1 {
		return nil, fmt.Errorf("tug has no level %d", spec.Level)
	}
	return bot{m, 4 - 2*spec.Level}, nil
}

type bot struct {
	match *match
	every int // ticks between pulls
}

func (b bot) Act(dst []byte) []byte {
	if b.match.tick%b.every == 0 {
		return append(dst, 1)
	}
	return dst
}
