package match

import (
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/panics"
	"github.com/arenad/arenad/table"
)

// Endings that are the runner's rather than the game's.
const (
	ServerFault   = "server_fault"    // the game panicked
	ServerStall   = "server_stall"    // the clock stood still for too long
	NodeLost      = "node_lost"       // a player was connected through a node that went away
	ServerStopped = "server_shutdown" // the server was told to stop
)

// Outcome is how a run ended.
type Outcome struct {
	games.Result
	Void   bool           // the match counts for nothing
	Left   []bool         // by seat: gone before the match was decided
	Faults []*table.Fault // the bots that failed, and so left
	Ticks  int
	Replay *replay.Replay // nil if unrecorded

	Fingerprint uint64 // if the config asks for one
}

// hold keeps a result from everybody until it is stored. See Config.HoldResult.
type hold struct {
	decided  chan struct{} // closed once decision is set
	released chan struct{}

	// Guarded by Run.mu.
	decision *Outcome
	active   bool
	since    time.Time
	unsent   bool // the deciding tick's observations
}

// Decision waits until a run with HoldResult is decided or stopped, and returns the outcome up to
// that tick. Nothing changes it afterwards: Outcome only adds the ticks of the closing screens.
func (r *Run) Decision() Outcome {
	<-r.hold.decided
	return *r.hold.decision
}

// Release shows the deciding tick and lets the closing screens play. Call it once, after Decision.
func (r *Run) Release() {
	defer r.exit()
	r.enter()
	r.hold.active = false
	close(r.hold.released)
	if r.ended() {
		close(r.done)
		return
	}
	if r.hold.unsent {
		r.showTick()
	}
	r.stopIfOver()
}

// awaitRelease lets go of the match while its result is held, but no later than patience after the
// decision. The caller holds mu.
func (r *Run) awaitRelease(patience time.Duration) {
	if !r.hold.active {
		return
	}
	timeout := time.After(time.Until(r.hold.since.Add(patience)))
	r.mu.Unlock()
	defer r.mu.Lock()
	select {
	case <-r.hold.released:
	case <-timeout:
	}
}

// Done is closed when the match has ended, and its result is no longer held.
func (r *Run) Done() <-chan struct{} { return r.done }

// Outcome waits for Done.
func (r *Run) Outcome() Outcome {
	<-r.done
	return *r.outcome
}

// holdIfDecided starts the hold when the game has just been decided.
func (r *Run) holdIfDecided() {
	if !r.config.HoldResult || r.hold.decision != nil || !r.table.Decided() {
		return
	}
	decision := r.conclude(ServerFault, true)
	r.startHold(decision)
	if decision.Void {
		r.outcome = decision // the closing screens would name a winner
		r.table.Close()
	}
}

func (r *Run) startHold(decision *Outcome) {
	r.hold.decision = decision
	r.hold.active = true
	r.hold.since = time.Now()
	close(r.hold.decided)
}

func (r *Run) stopIfOver() {
	if !r.hold.active && r.table.Over() {
		r.stop(ServerFault, true)
	}
}

// stop ends the run. reason and void apply only if the game has not been decided.
func (r *Run) stop(reason string, void bool) {
	switch {
	case r.outcome != nil:
		return
	case r.hold.decision != nil:
		r.outcome = r.withRecording(*r.hold.decision)
	default:
		r.outcome = r.conclude(reason, void)
		if r.config.HoldResult {
			r.startHold(r.outcome)
		}
	}
	r.table.Close()
	if !r.hold.active {
		close(r.done)
	}
}

// fail ends the run after a panic. The recording may be unsound from there on, so a decided match
// keeps the one that it had at its decision.
func (r *Run) fail() {
	running := r.outcome == nil
	r.stop(ServerFault, true)
	if running && r.hold.decision != nil {
		r.outcome = r.hold.decision
	}
}

func (r *Run) conclude(reason string, void bool) *Outcome {
	result, decided, err := r.result()
	if err != nil {
		r.config.Log.Error("the game gave no result", zap.Error(err))
		result = games.Result{Seats: make([]games.SeatResult, len(r.seats))}
		reason = ServerFault
		void = true
		decided = false
	}
	if slices.ContainsFunc(r.seats, func(s seat) bool { return s.stranded }) {
		reason = NodeLost
		void = true
		decided = false
	}
	if !decided {
		result.End, result.Winner = reason, games.Draw
		if void {
			result.Unrated = reason
		}
	}
	r.addHealth(result.Seats)
	outcome := Outcome{Result: result, Void: void && !decided, Left: make([]bool, len(r.seats))}
	for i := range r.seats {
		outcome.Left[i] = r.table.Seat(i).Forfeited
		if r.seats[i].untaken && i < len(result.Seats) {
			result.Seats[i].Unrated = games.SeatNotTaken
		}
	}
	outcome.Faults = r.table.Faults()
	for _, fault := range outcome.Faults {
		r.config.Log.Warn("a bot lost its seat",
			zap.Int("seat", fault.Seat), zap.String("cause", string(fault.Cause)), zap.Error(fault.Err))
	}
	return r.withRecording(outcome)
}

// withRecording gives an outcome the ticks so far. A shallow copy of the recording will do, because
// it only grows at its end.
func (r *Run) withRecording(outcome Outcome) *Outcome {
	outcome.Ticks = r.ticks
	outcome.Fingerprint = r.table.Fingerprint()
	if r.replay != nil {
		outcome.Replay = new(*r.replay)
		outcome.Replay.Result = new(outcome.Result)
	}
	return &outcome
}

// result asks the game how it went, which a faulty game may be unable to say.
func (r *Run) result() (result games.Result, decided bool, err error) {
	defer panics.Catch(&err)
	result = r.game.Result()
	if len(result.Seats) > len(r.seats) {
		return result, false, fmt.Errorf("a result for %d seats, in a match of %d", len(result.Seats), len(r.seats))
	}
	return result, r.game.Status() != games.Running, nil
}
