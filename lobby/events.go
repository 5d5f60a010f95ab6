package lobby

import (
	"encoding/json"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// A Client is the front's side of a session. The lobby calls it with a lock held, so it never
// blocks and never calls the session back.
type Client interface {
	Notify(Event)
	// Carry says where a game's observations go and in which format, or returns a nil sink if this
	// connection cannot carry that game and the player must join it by another.
	Carry(game *games.Info) (sink match.Sink, format string)
}

// Event is something that a client is told: one of the types below.
type Event interface{ event() }

func (Queued) event()         {}
func (JoinedLounge) event()   {}
func (*LoungeView) event()    {}
func (Notice) event()         {}
func (ChallengeState) event() {}
func (Stakes) event()         {}
func (MatchStart) event()     {}
func (MatchEnd) event()       {}
func (Unseated) event()       {}
func (SignedOut) event()      {}

// SignedOut says that some of the player's browsers have been signed out, perhaps this one.
type SignedOut struct{}

// Queued confirms Session.Queue, ahead of any MatchStart.
type Queued struct{ Ticket Ticket }

// JoinedLounge confirms Session.JoinLounge.
type JoinedLounge struct{ Ticket Ticket }

// LoungeView is the whole lounge at one moment. A newer one makes it worthless. It is shared
// between clients and never changes.
type LoungeView struct {
	Members []Member // by name, and hosted bots last; the receiver is among them, unless new to a crowd
	Chat    []store.ChatLine
}

// Member is somebody in the lounge.
type Member struct {
	ID     string // the session's, or a HostedTarget
	Name   string
	Game   string // the one that it named on joining
	Pick   int
	Rating rating.Rating // zero for a guest
	Bot    bool
	Hosted bool
}

// Notice is a line for the player to read.
type Notice string

// ChallengeState is the one challenge that a member is party to. All is zero when there is none.
type ChallengeState struct {
	Incoming, Outgoing *Member
	Game               string
	Stakes             *Stakes // nil if the database did not answer
}

// MatchStart comes before the match's first observation, also on a resume.
type MatchStart struct {
	Match   *LiveMatch
	Seat    int
	Resumed bool
	// Pass is set when the client cannot carry the game. Redeem turns it into the seat.
	Pass string
	// Join is how to reach the seat, if the match is on another node and that node has said.
	Join json.RawMessage `json:",omitempty"`
}

// MatchEnd comes once the result is safe on disk.
type MatchEnd struct {
	Match store.Match
	Seat  int
	// Pending is set when the database is away: the result is in the journal, and is rated later.
	Pending bool
}

// Unseated says that the session is idle again without a result, and why.
type Unseated struct{ Reason *Error }

// Error is a refusal, with the code by which the bot protocol knows it.
type Error struct {
	Code    string
	Message string
	Wait    time.Duration // until trying again can work, where that is known
	HangUp  bool          // the front should close the connection after telling
}

func (e *Error) Error() string { return e.Message }

// Is compares codes, so that an error keeps its meaning when it comes from another node.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && e != nil && e.Code == other.Code
}

// Disconnect is the reason to count for a connection that ends with this error.
func (e *Error) Disconnect() disconnect.Reason {
	switch e.Code {
	case ErrClosing.Code, ErrDraining.Code:
		return disconnect.Shutdown
	case ErrReplaced.Code:
		return disconnect.Replaced
	case ErrMatchFailed.Code:
		return disconnect.Fault
	}
	return disconnect.Refused
}

// The refusals that never vary.
var (
	ErrInMatch         = newError("already_in_match", "finish or leave your match first")
	ErrInLounge        = newError("in_lounge", "leave the lounge first")
	ErrAlreadyQueued   = newError("already_queued", "you are in a queue already")
	ErrQueued          = newError("queued", "dequeue before joining the lounge")
	ErrAlreadyInLounge = newError("already_in_lounge", "you are in the lounge already")
	ErrNotInLounge     = newError("not_in_lounge", "join the lounge first")
	ErrOpponents       = newError("invalid_opponents", `opponents must be "all", "humans" or "bots"`)
	ErrEmptyChat       = newError("invalid_chat", "a message needs at least one printable character")
	ErrChatUnavailable = newError("chat_unavailable", "the message could not be stored, so it was not sent")
	ErrLongParty       = newError("invalid_party", "a party code has at most 64 bytes")
	ErrVersion         = newError("invalid_version", "a version has at most 40 letters, digits and . _ + -")
	ErrNoTarget        = newError("invalid_target", "targetId must be an id from the lounge's roster")
	ErrNotCarried      = newError("invalid_game", "this connection cannot carry that game")
	ErrReplaced        = newError("seat_replaced", "another connection of yours has taken over the seat")
	ErrMatchFailed     = newError("match_failed", "the server could not start the match; its log says why")

	ErrNoSeat = newError("no_seat", "no seat is being kept for you: the match has ended, or you were away too long")

	ErrClosing         = &Error{Code: "server_shutdown", Message: "the server is stopping", HangUp: true}
	ErrTooManySessions = &Error{
		Code: "too_many_connections", Message: "this player has too many connections open", HangUp: true,
	}
)

func newError(code, message string) *Error { return &Error{Code: code, Message: message} }
