package lobby

import (
	"cmp"
	"errors"
	"runtime"
	"strconv"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	// seatsPerCore keeps a machine of today under about two thirds busy, whichever games are played.
	seatsPerCore = 600
	// roomsPerCore bounds the waiting and practice rooms apart, so that they can neither slow the
	// matches nor take their seats.
	roomsPerCore = 200
	// Each match that is watched is simulated a second time.
	spectatorsPerCore, spectatorsPerAddress = 2000, 200

	challengeBurst, challengeEvery = 10, 3 * time.Second // for a player

	versionsPerHour = 12 // for a player

	// About what the database needs for a match or a line of chat, apart from the replay or the text.
	matchRowBytes, chatRowBytes = 2 << 10, 64
)

// limits is what clients hold and spend in a lobby.
type limits struct {
	sessions, seats, rooms, spectators *share.Pool

	entries    *share.Rate // into a queue, the lounge or practice
	resumes    *share.Rate // each may cost a whole first frame
	challenges *share.Rate // they hold another member busy, or the database with forfeits to the house
	versions   *share.Rate // each makes a bot provisional, and so costs its opponents rated matches
	stakes     *share.Rate // each reads the database
	chat       *share.Rate
	loungeSent *share.Rate // to all members, by whoever made the change
	loungeView *share.Rate // to each member
	stored     *share.Rate
	extraInput *share.Rate // recorded input beyond what play needs
}

func newLimits(config Config) *limits {
	r := config.Shares
	cores := int64(runtime.GOMAXPROCS(0))
	seats := cmp.Or(int64(config.MaxMatches)*games.MaxSeats, seatsPerCore*cores)
	return &limits{
		sessions: r.Pool(share.Limit{Name: "sessions", Player: int64(config.MaxPlayerSessions), ForSeats: true}),
		seats:    r.Pool(share.Limit{Name: "seats", What: "seats in matches", Total: seats}),
		rooms:    r.Pool(share.Limit{Name: "rooms", What: "practice rooms", Total: roomsPerCore * cores}),
		spectators: r.Pool(share.Limit{
			Name: "spectators", What: "spectators", Total: spectatorsPerCore * cores, Address: spectatorsPerAddress,
		}),
		entries: r.Rate(share.Limit{
			Name: "entries", What: "entries to queues and the lounge", Address: 1000,
		}, 20*time.Second),
		resumes: r.Rate(share.Limit{Name: "resumes", Address: 1000}, 20*time.Second),
		challenges: r.Rate(share.Limit{
			Name: "challenges", Player: challengeBurst, Address: 40 * challengeBurst,
		}, challengeBurst*challengeEvery),
		versions: r.Rate(share.Limit{
			Name: "versions", What: "new versions", Player: versionsPerHour, Address: 40 * versionsPerHour,
		}, time.Hour),
		stakes: r.Rate(share.Limit{
			Name: "stakes", What: "questions about stakes", Player: 50, Address: 1000,
		}, 10*time.Second),
		chat:       r.Rate(share.Limit{Name: "chat", What: "chat", Address: 200}, 20*time.Second),
		loungeSent: r.Rate(share.Limit{Name: "lounge_bytes", Address: 20 << 20}, 10*time.Second),
		loungeView: r.Rate(share.Limit{Name: "lounge_view_bytes", Total: 512 << 10}, 4*time.Second),
		stored: r.Rate(share.Limit{
			Name: "stored_bytes", What: "stored matches", Total: int64(config.MaxStoredMB) << 20,
		}, time.Hour),
		extraInput: r.Rate(share.Limit{Name: "extra_input_bytes", Total: 256 << 20, Player: 3 << 20}, time.Hour),
	}
}

// ClientOf is a player at an address, as shares count it.
func ClientOf(from share.Client, player store.Player) share.Client {
	if player.ID == 0 {
		return from.As(player.Handle)
	}
	return from.As(strconv.FormatInt(player.ID, 10))
}

// overShare gives a share's refusal the code that clients know. It returns nil for nil.
func overShare(code string, err error) *Error {
	refusal, ok := errors.AsType[*share.Refusal](err)
	if !ok {
		return nil
	}
	return &Error{Code: code, Message: refusal.Error(), Wait: cmp.Or(refusal.Wait, ErrFull.Wait)}
}

// AdmitSpectator makes room for a spectator of any match, until the hold is released.
func (l *Lobby) AdmitSpectator(from share.Client) (*share.Hold, error) {
	return l.limits.spectators.Take(from, 1)
}

// meter counts a request against the session's shares, on its own node.
func (s *Session) meter(verb Verb) error {
	switch verb {
	case Resume:
		s.lobby.limits.resumes.Pace(s.who, 1, s.lobby.stop) // a seat is never refused
	case AskStakes:
		if err := s.lobby.limits.stakes.Take(s.who, 1); err != nil {
			return overShare("stakes_rate_limited", err)
		}
	case Queue, JoinLounge:
		if s.hold.Overdrawn() {
			return ErrTooManySessions
		}
		if err := s.lobby.limits.entries.Take(s.who, 1); err != nil {
			return overShare(ErrFull.Code, err)
		}
	}
	return nil
}

// mayRecordExtra is the session's match.Reader.Extra.
func (s *Session) mayRecordExtra(bytes int) bool {
	return s.lobby.limits.extraInput.Take(s.who, int64(bytes)) == nil
}
