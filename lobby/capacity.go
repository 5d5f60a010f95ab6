package lobby

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/outage"
	"github.com/arenad/arenad/share"
)

// Why no match can start just now.
var (
	ErrFull = &Error{
		Code: "server_full", Wait: 5 * time.Second,
		Message: "the server has no room for another match: try again shortly",
	}
	ErrPortOff  = &Error{Code: "invalid_game", Message: "the port on which you would play that game is turned off here"}
	ErrDraining = &Error{
		Code: "server_draining", HangUp: true,
		Message: "the server is about to stop and starts no more matches",
	}
	ErrStorage = &Error{
		Code: "storage_unavailable", Wait: 5 * time.Second,
		Message: "results cannot be stored just now, so no match starts: try again shortly",
	}
)

// capacity decides whether this node can host a match, and counts the seats of those that it does.
type capacity struct {
	*environment
	storage  *outage.Tracker
	draining atomic.Bool
}

// Trouble says why no match can start whatever the load, or is nil.
func (l *Lobby) Trouble() *Error { return l.capacity.trouble() }

// FreeSeats is how many more seats this node would host.
func (l *Lobby) FreeSeats() int { return l.capacity.freeSeats() }

// Drain stops new matches, and returns once the running ones are settled or ctx ends.
func (l *Lobby) Drain(ctx context.Context) error {
	l.capacity.draining.Store(true)
	l.network.Drain()
	for l.Unfinished() > 0 {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// Unfinished is what a drain waits for: the matches hosted here, and the seats relayed to other nodes.
func (l *Lobby) Unfinished() int {
	l.presence.mu.Lock() // which waits for a match that is being opened
	hosted := l.matches.census("").Matches
	l.presence.mu.Unlock()
	return hosted + l.network.Relayed()
}

// Undrain lets matches start again.
func (l *Lobby) Undrain() { l.capacity.draining.Store(false) }

func (c *capacity) trouble() *Error {
	switch {
	case c.stopping():
		return ErrClosing
	case c.draining.Load():
		return ErrDraining
	case c.storage.Err() != nil:
		return ErrStorage
	}
	return nil
}

func (c *capacity) freeSeats() int { return int(c.limits.seats.Total() - c.limits.seats.Used()) }

// noRoom says why a match of so many seats cannot start now, or is nil.
func (c *capacity) noRoom(seats int) *Error {
	refusal := c.trouble()
	if refusal == nil && seats > 0 && c.freeSeats() < seats {
		refusal = ErrFull
	}
	if refusal != nil {
		c.CountRefusal(refusal)
	}
	return refusal
}

// CountRefusal notes in the metrics a request for a match that no node could take.
func (e *environment) CountRefusal(why *Error) { e.metrics.refused.WithLabelValues(why.Code).Inc() }

// weight is the seats that a match takes from the pool. Under max-matches all weigh the same.
func (c *capacity) weight(game *games.Info) int64 {
	if c.config.MaxMatches > 0 {
		return games.MaxSeats
	}
	return int64(game.Seats)
}

// cannotSeat says why a session cannot have a seat in a match that so many players share, or is nil.
func (c *capacity) cannotSeat(s *Session, game *games.Info, players int) *Error {
	if unreachable := c.config.Unreachable; unreachable != nil && !s.carries(game) && unreachable(game, s.Player) {
		return ErrPortOff
	}
	err := c.limits.seats.Check(s.who, c.weight(game)/int64(players))
	if err == nil {
		err = c.limits.stored.Check(s.who)
	}
	return overShare(ErrFull.Code, err)
}

// checkRoom says why this node could not host a match for the session now, alone or at a full table.
func (s *Session) checkRoom(gameName string, alone bool) error {
	game, err := s.lobby.findGame(gameName)
	if err != nil {
		return err
	}
	players := game.Info().Seats
	if alone {
		players = 1
	}
	if refusal := s.lobby.capacity.noRoom(game.Info().Seats); refusal != nil {
		return refusal
	}
	defer s.lock().Unlock()
	if refusal := s.lobby.capacity.cannotSeat(s, game.Info(), players); refusal != nil {
		return refusal
	}
	return nil
}

// checkTable names only those who cannot have a seat, so that nobody loses its turn to another's excess.
func (c *capacity) checkTable(game *games.Info, table Table, sessions map[string]*Session) Refusals {
	if refusal := c.noRoom(game.Seats); refusal != nil {
		return table.RefuseAll(refusal)
	}
	refusals := Refusals{}
	for _, id := range table.Sessions() {
		s := sessions[id]
		if s == nil {
			refusals[id] = ErrKicked // nothing else closes a session that is still waiting
		} else if refusal := c.cannotSeat(s, game, len(sessions)); refusal != nil && table.Origin != ByContest {
			refusals[id] = refusal
		}
	}
	return refusals
}

// holdSeats charges all of a match's seats, the house's too, to its players. They stay charged until it
// ends, whoever leaves.
func (c *capacity) holdSeats(game *games.Info, players map[string]*Session) (holds []*share.Hold) {
	left := c.weight(game)
	for _, s := range players {
		part := c.weight(game) / int64(len(players))
		holds = append(holds, c.limits.seats.Force(s.who, part))
		left -= part
	}
	if left > 0 {
		holds = append(holds, c.limits.seats.Force(share.Client{}, left))
	}
	return holds
}

// releaseSeats also charges the players for what their match has stored.
func (c *capacity) releaseSeats(m *LiveMatch, replayBytes int) {
	for _, hold := range m.holds {
		hold.Release()
	}
	for _, reserved := range m.reserved {
		c.limits.stored.Charge(reserved.who, int64((replayBytes+matchRowBytes)/len(m.reserved)))
	}
}
