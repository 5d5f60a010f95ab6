package replay

import (
	"bytes"

	"github.com/arenad/arenad/games"
)

// HouseBot is enough to make a seat's house bot again.
type HouseBot struct {
	Level int  `json:"level"`
	Rated bool `json:"rated,omitempty"`
	Since int  `json:"since,omitempty"` // ticks played when it took the seat
	// Program and Owner are never recorded. Whoever has the program may fill them in for a Rerun.
	Program games.Program `json:"-"`
	Owner   string        `json:"-"`
}

// NewBot makes a bot, and records which unless it runs somebody's own program.
func (r *Recorder) NewBot(seat int, spec games.BotSpec) (games.Bot, error) {
	bot, err := r.Match.NewBot(seat, spec)
	if err == nil && spec.Program == nil {
		if r.replay.House == nil {
			r.replay.House = map[int]HouseBot{}
		}
		r.replay.House[seat] = HouseBot{Level: spec.Level, Rated: spec.Rated, Since: r.replay.Ticks()}
	}
	return bot, err
}

// Rerun is a replayed match whose house bots think again beside it, so that a tool can look into
// them. The recorded inputs still drive the match. It suits bots that give an input on every tick.
type Rerun struct {
	games.Match
	player *Player
	bots   [games.MaxSeats]games.Bot
	input  []byte
}

// Rerun has the house bots think along. The player must be before its first tick.
func (p *Player) Rerun() *Rerun {
	r := &Rerun{Match: p.Match, player: p}
	p.Match = r
	return r
}

// Faithful reports whether a seat has a house bot that has so far done just what was recorded. One
// whose tree has changed since the match has not.
func (r *Rerun) Faithful(seat int) bool { return r.bots[seat] != nil }

// Seat passes the event on, and makes the house bot that came with it.
func (r *Rerun) Seat(seat int, event games.SeatEvent) {
	r.Match.Seat(seat, event)
	house, housed := r.player.replay.House[seat]
	if housed && house.Since == r.player.tick && (event == games.Joined || event == games.Replaced) {
		// A level that this arena lacks leaves the seat without a bot.
		spec := games.BotSpec{Level: house.Level, Rated: house.Rated, Program: house.Program, Owner: house.Owner}
		r.bots[seat], _ = r.NewBot(seat, spec)
	}
}

// Input has the seat's bot choose again, and passes the recorded input on.
func (r *Rerun) Input(seat int, input []byte) error {
	if bot := r.bots[seat]; bot != nil {
		r.input = bot.Act(r.input[:0])
		if !bytes.Equal(r.input, input) {
			r.bots[seat] = nil
		}
	}
	return r.Match.Input(seat, input)
}
