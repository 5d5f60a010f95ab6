package match

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/arenad/arenad/games"
)

// ErrUnrecorded refuses a spectator, since spectators are shown the recording.
var ErrUnrecorded = errors.New("this match cannot be watched")

const maxSpectators = 1000

// ErrCrowded refuses one spectator too many.
var ErrCrowded = errors.New("this match has all the spectators that it can take")

// audience is a run's side of spectating. It is guarded by Run.mu.
type audience struct {
	showings []*showing   // one for each format that somebody is watching
	count    atomic.Int32 // spectators; Close does not hold the lock

	round     int
	roundFrom int // ticks before the round in play
	lastFrom  int // and before the one before it
	// elsewhere is set while the match may be going on in another process, even if this copy has ended.
	elsewhere bool
}

// noteTick is all that spectators cost the tick, however many they are.
func (a *audience) noteTick(game games.Match, ticks int) {
	if rounds, ok := game.(games.Rounds); ok && rounds.Round() != a.round {
		a.round = rounds.Round()
		a.lastFrom = a.roundFrom
		a.roundFrom = ticks - 1
	}
	for _, s := range a.showings {
		select {
		case s.ticked <- struct{}{}:
		default:
		}
	}
}

// Spectator is one member of the public, watching.
type Spectator struct {
	showing *showing
	sink    Sink

	// Guarded by showing.mu.
	seen   int // messages of the showing's stream
	closed bool
}

// Showing is what spectators see of this match. House bots have no secrets to keep.
func (r *Run) Showing() games.Showing {
	if len(r.config.House) == len(r.seats) {
		return games.ShowAll
	}
	return r.info.Showing
}

// Spectate shows the match to anybody, as far as Showing allows. The caller must Close the result.
// The sink is called on a goroutine that all spectators of this format share.
func (r *Run) Spectate(format string, sink Sink) (*Spectator, error) {
	if !slices.Contains(r.info.Formats, format) {
		return nil, fmt.Errorf("%s has no format %.40q", r.info.Name, format)
	}
	defer r.exit()
	r.enter()
	if r.ended() {
		return nil, ErrOver
	}
	if r.replay == nil {
		return nil, ErrUnrecorded
	}
	a := &r.audience
	if a.count.Load() >= maxSpectators {
		return nil, ErrCrowded
	}
	a.count.Add(1)
	i := slices.IndexFunc(a.showings, func(s *showing) bool { return s.format == format })
	if i < 0 {
		i = len(a.showings)
		a.showings = append(a.showings, newShowing(r, format))
		go a.showings[i].play(a.lastFrom)
	}
	spectator := &Spectator{showing: a.showings[i], sink: sink}
	spectator.showing.arrivals = append(spectator.showing.arrivals, spectator)
	return spectator, nil
}

// Done is closed when there is no more to show, which in a late showing is after the match's end.
func (s *Spectator) Done() <-chan struct{} { return s.showing.done }

// Close stops watching. The sink is not called after it returns. Closing twice does nothing.
func (s *Spectator) Close() {
	s.showing.mu.Lock()
	defer s.showing.mu.Unlock()
	if !s.closed {
		s.showing.run.audience.count.Add(-1)
	}
	s.closed = true
}
