// Package table is the one loop that steps a match: its seats, inputs, opening and recording. The
// ladder, private tables, duels, the gyms and batches differ only in their clock and in who sits down.
//
// A Table has no lock, goroutine or clock, and a steady tick allocates nothing. Package match adds
// what connections need.
package table

import (
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// Config describes a table.
type Config struct {
	Game   games.Game
	Setup  games.Setup
	Record bool
	// Opening has the table play the first moves of every seat, drawn from the seed, so that bots
	// that leave nothing to chance still play different games. See games.Opening.
	Opening bool
	// Fingerprint has the table keep one, at the cost of hashing the match now and then.
	Fingerprint bool
	// Latency is the ticks that each input takes to reach the match, except those of house bots.
	Latency int
	// Substitute is the house bot that takes over from a leaver, in games that have one.
	Substitute games.BotSpec
	// Limit is each bot's time to think. The zero value is no limit.
	Limit TimeLimit
}

// Table is a match and those who sit at it. One goroutine at a time may use it.
type Table struct {
	// target is match, inside whichever of the recorder, the fingerprint and the opening were asked
	// for. So a table pays nothing for those that it lacks.
	target  games.Match
	match   games.Match
	ticks   int
	bots    []seatedBot // in the order of their seats
	delayed delayLine   // nil without latency

	input       []byte // scratch
	refused     int
	fingerprint *fingerprint // or nil
	seats       []Seat
	replay      *replay.Replay
	config      *Config
}

// Seat is what has become of one seat.
type Seat struct {
	Joined    bool
	Gone      bool   // its player has left for good
	Forfeited bool   // and did so before the match was decided
	Fault     *Fault // why, if the player was a bot that failed
}

// New starts a match with empty seats.
func New(config Config) (*Table, error) {
	if err := CheckLatency(config.Latency); err != nil {
		return nil, err
	}
	t := &Table{config: &config, seats: make([]Seat, len(config.Setup.Seats))}
	if config.Latency > 0 {
		t.delayed = make(delayLine, config.Latency+1)
	}
	if config.Record {
		recorder, err := replay.Record(config.Game, config.Setup)
		if err != nil {
			return nil, err
		}
		t.match, t.target = recorder.Match, recorder
		t.replay = recorder.Replay()
	} else {
		match, err := config.Game.NewMatch(config.Setup)
		if err != nil {
			return nil, err
		}
		t.match, t.target = match, match
	}
	if config.Fingerprint {
		t.fingerprint = &fingerprint{Match: t.target}
		t.target = t.fingerprint
	}
	t.addOpening()
	return t, nil
}

// Match is for reading, and for making links. Only the table changes it.
func (t *Table) Match() games.Match { return t.match }

// Replay is the recording, which grows with the match, or nil if there is none.
func (t *Table) Replay() *replay.Replay { return t.replay }

// Ticks is how many have run.
func (t *Table) Ticks() int { return t.ticks }

// Seat reports on a seat.
func (t *Table) Seat(seat int) Seat { return t.seats[seat] }

// Decided reports whether the result stands. Whoever needs only the result stops here.
func (t *Table) Decided() bool { return t.match.Status() != games.Running }

// Over reports whether the closing screens have played too. Whoever speaks the game's wire stops
// here, since bots expect to see them.
func (t *Table) Over() bool { return t.match.Status() == games.Over }

// Join tells the match that somebody now holds a seat, for the first time or again.
func (t *Table) Join(seat int) {
	event := games.Joined
	if t.seats[seat].Joined {
		event = games.Resumed
	}
	t.seats[seat].Joined = true
	t.target.Seat(seat, event)
}

// JoinAll is Join for every seat.
func (t *Table) JoinAll() {
	for seat := range t.seats {
		t.Join(seat)
	}
}

// Tell passes the match an event that does not change who holds the seat, such as Dropped or Muted.
func (t *Table) Tell(seat int, event games.SeatEvent) { t.target.Seat(seat, event) }

// Leave gives a seat up for good, and closes its bot. If the game has substitutes, one plays on; the
// error says that none could be made, and the seat is then left empty.
func (t *Table) Leave(seat int) error {
	s := &t.seats[seat]
	if s.Gone {
		return nil
	}
	t.removeBot(seat)
	s.Gone = true
	s.Forfeited = !t.Decided()
	if !s.Forfeited || !t.config.Game.Info().Substitutes {
		t.Tell(seat, games.Left)
		return nil
	}
	if !s.Joined {
		t.Join(seat)
	}
	t.Tell(seat, games.Replaced)
	t.Tell(seat, games.Muted) // its words would stand under the leaver's name
	return t.SitHouse(seat, t.config.Substitute)
}

// Input takes a seat's input for the next tick. An empty one is no input. An error means that the
// match has passed it over, and goes on.
func (t *Table) Input(seat int, input []byte) error { return t.send(seat, input, true) }

func (t *Table) send(seat int, input []byte, late bool) error {
	if len(input) == 0 {
		return nil
	}
	if t.delayed != nil && late {
		t.delayed.add(t.ticks, seat, input)
		return nil
	}
	return t.target.Input(seat, input)
}

// Step has the bots act, and runs one tick. A bot that fails leaves, with a Fault.
func (t *Table) Step() {
	if t.delayed != nil {
		t.deliver()
	}
	if len(t.bots) > 0 {
		t.runBots()
	}
	t.target.Step()
	t.ticks++
}

// Clone copies the table, without its bots, recording or fingerprint.
func (t *Table) Clone() *Table {
	match := t.match.Clone()
	clone := &Table{match: match, target: match, ticks: t.ticks, seats: slices.Clone(t.seats), config: t.config}
	clone.delayed = t.delayed.clone()
	clone.addOpening()
	return clone
}
