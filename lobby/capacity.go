package lobby

import (
	"context"
	"time"

	"github.com/arenad/arenad/games"
)

// Why no match can start just now.
var (
	ErrFull     = &Error{Code: "server_full", Message: "the server has no room for another match: try again shortly", Wait: 5 * time.Second}
	ErrPortOff  = &Error{Code: "invalid_game", Message: "the port on which you would play that game is turned off here"}
	ErrDraining = &Error{Code: "server_draining", Message: "the server is about to stop and starts no more matches", HangUp: true}
	ErrStorage  = &Error{Code: "storage_unavailable", Message: "results cannot be stored just now, so no match starts: try again shortly", Wait: 5 * time.Second}
)

// Trouble says why no match can start whatever the load, or is nil.
func (l *Lobby) Trouble() *Error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.trouble()
}

func (l *Lobby) trouble() *Error {
	switch {
	case l.closing:
		return ErrClosing
	case l.draining:
		return ErrDraining
	case l.StorageError() != nil:
		return ErrStorage
	}
	return nil
}

// FreeSeats is how many more seats this node would host.
func (l *Lobby) FreeSeats() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.freeSeats()
}

func (l *Lobby) freeSeats() int {
	if l.dispatch != nil {
		return games.MaxSeats // a hall asks the hosts
	}
	return int(l.limits.seats.Total() - l.limits.seats.Used())
}

// noRoom says why a match of this game cannot start now, or is nil.
func (l *Lobby) noRoom(game *games.Info) *Error {
	refusal := l.trouble()
	if refusal == nil && l.freeSeats() < game.Seats {
		refusal = ErrFull
	}
	if refusal != nil {
		l.metrics.refused.WithLabelValues(refusal.Code).Inc()
	}
	return refusal
}

// Drain stops new matches, and returns once the running ones are settled or ctx ends.
func (l *Lobby) Drain(ctx context.Context) error {
	l.mu.Lock()
	l.draining = true
	for s := range l.sessions {
		if s.waiter != nil {
			l.dequeue(s)
			s.client.Notify(Unseated{ErrDraining})
		}
	}
	l.mu.Unlock()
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
	count := l.CensusHere("").Matches
	if l.config.Cluster != nil {
		count += l.config.Cluster.Relayed()
	}
	return count
}

// Undrain lets matches start again.
func (l *Lobby) Undrain() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draining = false
}
