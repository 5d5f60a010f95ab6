package games

import "io"

// A Match is one game in progress. It is used by one goroutine at a time, together with its links
// and bots. In a steady tick none of them allocates.
type Match interface {
	// Seat tells the match what happened to a player. Like an input, it is recorded.
	Seat(seat int, event SeatEvent)
	// Input takes what Link.Receive or Bot.Act made, for the next tick. It keeps no reference to
	// the bytes. Any bytes are safe, and an error means that nothing changed.
	Input(seat int, input []byte) error
	// Step runs one tick.
	Step()
	// Hash covers all state that decides later ticks. It is taken on every tick.
	Hash() uint64
	Status() Status
	// Result describes the match so far. Its End and Winner count once the match is Decided.
	Result() Result
	// Reward is what the last tick earned the seat.
	Reward(seat int) float64

	// NewLink connects a reader to a seat, or to Public or AllSeeing. An empty format is the
	// default one. previous is from the same connection's link to its last match of this game, or nil.
	NewLink(seat int, format string, previous Counters) (Link, error)
	// NewBot makes a house bot for a seat, at any point of the match.
	NewBot(seat int, spec BotSpec) (Bot, error)

	// Summary is a small JSON-encodable report for lists of live matches. It holds only what
	// every seat knows.
	Summary() any
	// OnEvent asks for events, for tools. They reveal everything and never affect the match.
	OnEvent(func(Event))
	// Clone copies the match, without its links, bots or event listener.
	Clone() Match
}

// Rounds is a Match whose secrets last no longer than a round.
type Rounds interface {
	// Round changes on the first tick of each round.
	Round() int
}

// Readers without a seat.
const (
	// Public sees only what every seat knows.
	Public = -1
	// AllSeeing sees everything, so it is for operators, replays and delayed showings.
	AllSeeing = -2
)

// A Link is one reader's end of a match. It holds what belongs to the reader rather than the game:
// its acknowledgements, the sprites that it has been sent, its unacknowledged events.
type Link interface {
	// Receive reads one wire message and appends the input that it holds to dst: nothing if it
	// holds none. Inputs are small, and alike from tick to tick, because replays store them.
	// answered reports that the reader is done with the latest observation, which is what lockstep
	// waits for. Any bytes are safe. Receive does not change the match.
	Receive(dst, message []byte) (input []byte, answered bool, err error)
	// Observe encodes what this reader may know now, and passes each message to send, which must
	// not keep it. It is skipped on ticks when the reader is behind, so it works from what it
	// last sent. A Lines message has no newline. Observe does not change the match.
	Observe(send func(message []byte))
}

// Counters are what belongs to a connection rather than to one of its matches, such as how many
// inputs it has sent. They are plain numbers, so that the next match may be on another machine.
type Counters []uint32

// CountersOf asks a link that has a Counters method. Any other, or none, gives nil.
func CountersOf(link Link) Counters {
	if counting, ok := link.(interface{ Counters() Counters }); ok {
		return counting.Counters()
	}
	return nil
}

// Onlooking is a Link that can show its seat to somebody who is not playing it.
type Onlooking interface {
	// Onlook adds what the seat's own client would know without being told, and stops waiting for
	// acknowledgements.
	Onlook()
}

// A Bot plays a seat from inside the server, on no more than that seat may know.
type Bot interface {
	// Act appends the input for the next tick to dst, or nothing. It does not change the match,
	// and its choices depend only on the setup, the spec and what it has seen.
	Act(dst []byte) []byte
}

// BotSpec chooses a house bot.
type BotSpec struct {
	Level int // index into Info.House
	// Rated holds the bot to whatever further limits the game has for the ladder.
	Rated bool
	// Program, if set, plays in place of the house level. Owner tells its author from others.
	Program Program
	Owner   string
	// Log, if set, takes what the program has to say to its author, a line at a time.
	Log io.Writer
}

// SeatEvent is a change in who holds a seat.
type SeatEvent uint8

// Replays store these numbers. A match ignores an event that makes no sense for the seat.
const (
	Joined   SeatEvent = iota + 1 // the player or house bot has arrived
	Dropped                       // the connection is lost; the seat is kept and lets go of its keys
	Resumed                       // a new connection holds the seat, with or without a drop before
	Left                          // gone for good; it decides nothing in a match already Decided
	Replaced                      // gone for good, and a house bot plays on in the seat
	Muted                         // the seat's chat is dropped from now on
	Unmuted
)

// Status is how far a match has come.
type Status uint8

// A match only moves forward through these.
const (
	Running Status = iota
	Decided        // the result stands, while the closing screens play
	Over
)

// Draw is the Winner of a match that no side won.
const Draw = -1

// Forfeit is the End of a match that was decided by a player's leaving.
const Forfeit = "forfeit"

// Abandoned is the End of a match that was stopped because every player had gone.
const Abandoned = "abandoned"

// SeatNotTaken is why a seat counts for nothing when its person never came, and the End of a match that cannot go
// on without it.
const SeatNotTaken = "seat_not_taken"

// Result is how a match went.
type Result struct {
	End     string       `json:"end"`               // such as "ko", "time" or "forfeit"
	Winner  int          `json:"winner"`            // a side, or Draw
	Unrated string       `json:"unrated,omitempty"` // why the rules themselves rate nobody
	Seats   []SeatResult `json:"seats"`
	// Advantage is how many Elo points side 0 is worth, between equal players.
	Advantage float64 `json:"-"`
	Arena     string  `json:"arena,omitempty"` // the stage or map
}

// SeatResult is how a match went for one seat.
type SeatResult struct {
	Side    int            `json:"side"`
	Role    string         `json:"role"`              // the fighter, role or team; statistics group by it
	Score   int            `json:"score"`             // rounds won, or the game's points
	Unrated string         `json:"unrated,omitempty"` // why the rules do not rate this seat
	Stats   map[string]int `json:"stats"`             // counters, with snake_case names
	Health  *Health        `json:"health,omitempty"`  // added by the runner, for a bot on a connection
}

// Event is something that a tool may want to list, such as a hit or a vote.
type Event struct {
	Tick int    `json:"tick"`
	Type string `json:"type"`
	Data any    `json:"data,omitempty"`
}
