// Package games is the contract between a game and the rest of the arena.
//
// A game is a deterministic function from inputs to observations. Live play, training, duels,
// replays and house bots all drive that function, so none of it may touch a clock, a socket or a
// global random source, or depend on map order.
//
//	wire message --Link.Receive--> input --Match.Input--> Match.Step --Link.Observe--> wire message
//	                    Bot.Act -----^   (a replay records the inputs)
package games

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/internal/hint/spell"
)

// A Game makes matches. It is safe for concurrent use.
type Game interface {
	Info() *Info
	// Prepare checks a request, fills in every default and loads the map. Its errors are shown to
	// users, so they name the cause.
	Prepare(Request) (Setup, error)
	// NewMatch starts a match. It reads nothing but the setup, which may come from a stranger's
	// replay file and so is checked again.
	NewMatch(Setup) (Match, error)
}

// Settings are the operator's choices for one game, as a struct with command-line tags. The zero
// value gives the defaults.
type Settings interface {
	Open() (Game, error)
}

// Wire is the kind of connection that a game's bots use.
type Wire uint8

// The three kinds of wire.
const (
	Lines     Wire = iota // one JSON object a line, on the lobby's own connection
	WebSocket             // binary WebSocket messages
	Datagrams             // netcode payloads
)

// Info is what the arena needs to know about a game without playing it.
type Info struct {
	Name     string // in commands, URLs and the database
	Title    string // for people
	Engine   string // changes whenever the same inputs would give other hashes
	TickRate int    // ticks a second
	Wire     Wire
	Formats  []string // observation formats; the first is the default
	Seats    int      // at a ladder table
	Sides    []string // names of the two sides
	// DealsSides is set when the game assigns sides itself, in secret. Otherwise the lobby fills
	// Seat.Side, with half of the table on each.
	DealsSides bool
	Dealt      int // the seats to which it deals the second side at a ladder table
	// Substitutes is set when a house bot takes over from a player who leaves. Otherwise leaving
	// forfeits the match.
	Substitutes bool
	Grace       time.Duration // how long a dropped player keeps the seat, unless the operator says
	Picks       []string      // what a player chooses before a match, such as a fighter
	House       []HouseLevel  // weakest first
	KeyStats    []string      // the counters of SeatResult.Stats that a result shows first
	Showing     Showing
}

// Showing is what spectators see of a match that has a player in it.
type Showing uint8

// The zero value gives nothing away.
const (
	ShowPublic    Showing = iota // live, as Public
	ShowAll                      // live, as AllSeeing: the game has no secrets
	ShowRoundLate                // as AllSeeing, each round once it is over; the match implements Rounds
)

// SpriteFormat is the name of Sprite v1 in every game that offers it.
const SpriteFormat = "sprite"

// Picture is the format in which people see the game.
func (i *Info) Picture() string {
	if slices.Contains(i.Formats, SpriteFormat) {
		return SpriteFormat
	}
	return i.Formats[0]
}

// Text reports whether a format's messages are JSON rather than binary.
func (i *Info) Text(format string) bool {
	return i.Wire == Lines && (format == "" || format == i.Formats[0])
}

// HouseLevel is one strength of house bot.
type HouseLevel struct {
	Name   string // such as "easy"
	Rating int    // fixed and measured; it anchors the ladder
	Usual  bool   // see Info.UsualHouse
}

// UsualHouse is the index of the level that fills a duel's or a contest's spare seats: the one that is marked Usual,
// or else the middle one.
func (i *Info) UsualHouse() int {
	if marked := slices.IndexFunc(i.House, func(level HouseLevel) bool { return level.Usual }); marked >= 0 {
		return marked
	}
	return (len(i.House) - 1) / 2
}

// FindHouse is the index of the house level with this name, in any case.
func (i *Info) FindHouse(name string) (int, error) {
	var names []string
	for level, house := range i.House {
		if strings.EqualFold(house.Name, name) {
			return level, nil
		}
		names = append(names, house.Name)
	}
	return 0, fmt.Errorf("%s has no house level %.40q%s; its levels are %s",
		i.Name, name, spell.Hint(name, names), strings.Join(names, ", "))
}

// Purpose says what a match is for, which selects the game's defaults.
type Purpose uint8

// The purposes of a match.
const (
	// Private is training or a private table, with the original server's defaults.
	Private Purpose = iota
	// Ladder is a match on the arena, under the operator's settings.
	Ladder
	// Waiting is a lobby or warmup for one queued player. It never starts and never ends.
	Waiting
)

// Request asks for a match.
type Request struct {
	Purpose Purpose
	Seed    int64
	Seats   []Seat          // nil for a default table
	Options json.RawMessage // the game's own, as in the gym's "setup"; may be empty
	// Dealt lists seats that a game that deals its sides gives the second, so that a contest can balance them.
	Dealt []int
}

// Setup decides a match completely, together with its inputs. It holds no secret but the seed.
type Setup struct {
	Seed    int64           `json:"seed"`
	Seats   []Seat          `json:"seats"`
	Options json.RawMessage `json:"options,omitempty"` // complete, so later defaults cannot change it
	Map     *Map            `json:"map,omitempty"`
}

// Seat says who sits in one place.
type Seat struct {
	Name  string `json:"name"`
	Side  int    `json:"side"`            // index into Info.Sides, unless the game deals them
	Pick  int    `json:"pick"`            // index into Info.Picks
	Human bool   `json:"human,omitempty"` // plays without the limits put on bots
}
