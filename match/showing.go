package match

import (
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/scene"
)

// showing plays a match's recording as it grows, and encodes it once for all its spectators. It has
// its own copy of the match and its own goroutine, so it can be late and never holds up a player.
// It stops when its last spectator has gone.
type showing struct {
	run      *Run
	format   string
	ticked   chan struct{}
	done     chan struct{}
	arrivals []*Spectator // guarded by run.mu

	mu         sync.Mutex // held while sending; the tick never needs it
	spectators []*Spectator

	// The rest belongs to the goroutine.
	recording replay.Replay // a shallow copy, which is safe because a recording only grows at its end
	player    *replay.Player
	frame     []byte // the latest messages, back to back
	ends      []int
	messages  int          // so far
	relay     *scene.Relay // nil unless each message builds on the last
}

func newShowing(r *Run, format string) *showing {
	s := &showing{run: r, format: format, ticked: make(chan struct{}, 1), done: make(chan struct{})}
	if format == games.SpriteFormat {
		s.relay = new(scene.Relay)
	}
	return s
}

// play runs the showing. A late one starts after tick from.
func (s *showing) play(from int) {
	defer func() {
		if cause := recover(); cause != nil {
			s.run.config.Log.Error("showing panicked", zap.Any("cause", cause), zap.Stack("stack"))
		}
		s.run.mu.Lock()
		s.retire()
		s.run.mu.Unlock()
		close(s.done)
	}()
	if err := s.follow(from); err != nil {
		s.run.config.Log.Error("showing failed", zap.Error(err))
	}
}

func (s *showing) follow(from int) (err error) {
	shown, reader := s.run.Showing(), games.AllSeeing
	if shown == games.ShowPublic {
		reader = games.Public
	}
	late := shown == games.ShowRoundLate
	allowed, ended, watched := s.refresh(late)
	if !watched {
		return nil
	}
	if s.player, err = s.recording.Play(games.Catalog{s.run.config.Game}); err != nil {
		return err
	}
	if !late {
		from = allowed
	}
	if err := s.advance(from); err != nil {
		return err
	}
	link, err := s.player.Match.NewLink(reader, s.format, nil)
	if err != nil {
		return err
	}
	var pace <-chan time.Time
	if late {
		ticker := time.NewTicker(s.run.period())
		defer ticker.Stop()
		pace = ticker.C
	}
	for encoded := -1; watched; allowed, ended, watched = s.refresh(late) {
		target := allowed
		if late {
			target = min(allowed, s.player.Tick()+1)
		}
		if err := s.advance(target); err != nil {
			return err
		}
		if encoded != target {
			encoded = target
			s.frame = s.frame[:0]
			s.ends = s.ends[:0]
			link.Observe(s.collect)
		}
		s.deliver()
		if ended && target == allowed {
			return nil
		}
		s.await(pace)
	}
	return nil
}

// await waits for a late showing's own pace, or else for the match.
func (s *showing) await(pace <-chan time.Time) {
	if pace != nil {
		<-pace
		return
	}
	select {
	case <-s.ticked:
	case <-s.run.done:
	}
}

// refresh takes in what is new: the recording, how many of its ticks may be shown, and spectators.
// With none left, the showing retires in the same breath, so that nobody joins one that has stopped.
func (s *showing) refresh(late bool) (allowed int, ended, watched bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.run
	r.mu.Lock()
	defer r.mu.Unlock()
	s.recording = *r.replay
	allowed = r.ticks
	ended = r.outcome != nil && !r.hold.active
	if r.hold.active && r.hold.unsent {
		allowed--
	}
	if late && (!ended || r.audience.elsewhere) {
		allowed = r.audience.roundFrom
	}
	s.spectators = append(s.spectators, s.arrivals...)
	s.spectators = slices.DeleteFunc(s.spectators, func(s *Spectator) bool { return s.closed })
	s.arrivals = nil
	if len(s.spectators) == 0 {
		s.retire()
	}
	return allowed, ended, len(s.spectators) > 0
}

func (s *showing) retire() {
	a := &s.run.audience
	a.showings = slices.DeleteFunc(a.showings, func(other *showing) bool { return other == s })
}

func (s *showing) advance(tick int) error {
	for s.player.Tick() < tick {
		more, err := s.player.Step()
		if !more {
			return err
		}
	}
	return nil
}

func (s *showing) collect(message []byte) {
	s.frame = append(s.frame, message...)
	s.ends = append(s.ends, len(s.frame))
	s.messages++
	if s.relay != nil {
		_ = s.relay.Apply(message) // a game's own stream is well formed
	}
}

// deliver brings every spectator who can take it up to date.
func (s *showing) deliver() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var catchUp []byte
	catchUpFrom := -1
	for _, spectator := range s.spectators {
		if spectator.closed || spectator.seen == s.messages || !spectator.sink.Ready() {
			continue
		}
		if s.relay != nil && spectator.seen != s.messages-len(s.ends) {
			if catchUpFrom != spectator.seen {
				catchUp, catchUpFrom = s.relay.AppendCatchUp(catchUp[:0], spectator.seen), spectator.seen
			}
			spectator.sink.Send(catchUp)
		} else {
			start := 0
			for _, end := range s.ends {
				spectator.sink.Send(s.frame[start:end])
				start = end
			}
		}
		spectator.seen = s.messages
		spectator.sink.Flush()
	}
}
