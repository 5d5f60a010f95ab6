package duel

import (
	"cmp"
	"fmt"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/disconnect"
)

// watch ends the match if a seat's program goes.
func (t *activeGame) watch(seat int) {
	p := &t.places[seat]
	select {
	case <-t.run.Done():
		return
	case <-p.guest.Gone():
	case <-p.process.exited:
	}
	t.run.Abort(games.Forfeit)
	p.process.awaitExit(exitLimit) // a crash closes the socket before it is explained
	t.blame(seat, p.departure())
}

// departure says how a program went. One that is cut off usually exits next, which is not the cause.
func (p *place) departure() string {
	if !closed(p.guest.Gone()) {
		return p.process.ending()
	}
	switch reason := p.guest.Reason(); reason {
	case disconnect.Clean:
		return cmp.Or(p.process.ending(), "left the match")
	case disconnect.Lost:
		return cmp.Or(p.process.ending(), "lost its connection")
	default:
		return fmt.Sprintf("was cut off (%s): %s", reason, reason.Text())
	}
}

// blameSilence is for a seat whose answer is overdue.
func (t *activeGame) blameSilence(seat int, limit time.Duration) {
	what := fmt.Sprintf("did not answer a tick within %v", limit)
	if t.places[seat].process.refusal.Load() == nil {
		what += " (a bot that does not answer every tick needs --rate)"
	}
	t.blame(seat, what)
}

// blame records a seat's fault, with the bad message that may have led to it.
func (t *activeGame) blame(seat int, what string) {
	p := &t.places[seat]
	wasCutOff := p.guest != nil && closed(p.guest.Gone()) && p.guest.Reason() == disconnect.TooLarge
	if why := p.process.refusal.Load(); why != nil && !wasCutOff {
		what += fmt.Sprintf(", after a message that was refused: %v", *why)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults[seat] = what
}
