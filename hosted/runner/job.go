package runner

import (
	"time"

	"github.com/arenad/arenad/games"
)

// Job is a match for a worker.
type Job struct {
	ID       string // for the replay
	Game     string
	Setup    games.Setup
	Entrants []Entrant
	Opening  bool // see table.Config
	Latency  int  // likewise
	Record   bool
	MaxTicks int // 0 to play until the match is decided
	// Bank is each seat's CPU time for starting, and for ticks that take over half of their length. 0 is timeBank.
	Bank time.Duration
}

// Entrant is a hosted bot or a house level, with its seats.
type Entrant struct {
	Bot   *Bot // nil for the house
	Level int  // the house's
	Seats []int
	Muted bool
}

// Played is how a job went. The first fault of a bot ends the match, as its forfeit.
type Played struct {
	// Started is false if a bot could not be loaded. Only Reports is then set.
	Started     bool
	Result      games.Result
	Left        []bool // by seat: its bot was at fault
	Ticks       int
	Fingerprint uint64   // see table.Table.Fingerprint
	Replay      []byte   // as replay.Replay.Encode gives it; nil unless the job is recorded
	Reports     []Report // by entrant
	// CPU is what the job cost in all, its programs included.
	CPU time.Duration
}

// Report is what only a bot's owner may know of a match.
type Report struct {
	Fault string // what it did wrong, or empty
	Log   Log
	// Inputs is how many it gave, and Pick what it asked to play as, or -1.
	Inputs, Pick int
	// Title and Remarks come from loading it.
	Title   string
	Remarks []string
}

// request is a message to a worker. A live job is followed by Feed, and at last by End.
type request struct {
	Job      *Job
	Files    map[string][]byte // by key, for the bots that the worker has not seen
	Live     bool
	Programs Programs
	Feed     []byte // as match.Run.AppendRecording gives it
	End      bool
	View     *View // in place of playing the job
}

// reply is a message from a worker. For a live job an empty one says that the bot is ready.
type reply struct {
	Inputs []seatInput
	Played *Played
	View   []byte
	Error  string // the worker's own
	// Spent means that the worker exits after this reply.
	Spent bool
}

type seatInput struct {
	Seat  int
	Input []byte
}
