// Package match runs one match, live or in lockstep: its seats, clock, reconnects and recording.
package match

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/buildinfo"
)

// Endings that are the runner's rather than the game's.
const (
	Abandoned     = "abandoned"       // every player has gone
	ServerFault   = "server_fault"    // the game panicked
	ServerStall   = "server_stall"    // the clock stood still for too long
	NodeLost      = "node_lost"       // a player was connected through a node that went away
	ServerStopped = "server_shutdown" // the server was told to stop
)

// Config describes a match to run.
type Config struct {
	ID    string
	Game  games.Game
	Setup games.Setup
	// House gives seats to house bots from the start.
	House map[int]games.BotSpec
	// Grace is how long a seat may be without a connection before its player has left. With 0 the
	// seat waits for ever, and what an absence means is up to the game.
	Grace time.Duration
	// Substitute is the house bot that takes over from a leaver, in games that have one.
	Substitute games.BotSpec
	// Unrecorded is for a match that may never end, such as a waiting room.
	Unrecorded bool
	Log        *zap.Logger // nil for none
	Metrics    *Metrics    // nil for none
}

// Outcome is how a run ended.
type Outcome struct {
	games.Result
	Void   bool   // the match counts for nothing
	Left   []bool // by seat: gone before the match was decided
	Ticks  int
	Replay *replay.Replay // nil if unrecorded
}

// Run is a match with its seats and readers. It is safe for concurrent use. Whoever holds mu owns
// the match, and never waits for I/O while it does.
type Run struct {
	config     Config
	info       *games.Info
	metrics    gameMetrics
	graceTicks int
	made       time.Time
	done       chan struct{}
	answers    chan struct{} // signalled when a seat answers or goes, for lockstep

	mu        sync.Mutex
	game      games.Match
	match     games.Match // game, or the recorder around it
	replay    *replay.Replay
	seats     []seat
	readers   []*Conn // seated or not
	ticks     int
	runningAt int    // the last tick that began undecided
	input     []byte // scratch
	outcome   *Outcome

	allowed time.Duration // for an answer: the time between ticks, or the most of it
	stalls  int
	stalled time.Duration

	audience audience
}

// New sets a match up. Nothing moves until a Clock, Drive or the caller ticks it.
func New(config Config) (_ *Run, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("setting up the match: %v", cause)
		}
	}()
	info := config.Game.Info()
	config.Log = cmp.Or(config.Log, zap.NewNop()).With(zap.String("match", config.ID))
	r := &Run{
		config: config, info: info, metrics: config.Metrics.of(info.Name),
		graceTicks: int((config.Grace*time.Duration(info.TickRate) + time.Second - 1) / time.Second),
		done:       make(chan struct{}), answers: make(chan struct{}, 1),
		seats: make([]seat, len(config.Setup.Seats)), made: time.Now(),
	}
	r.allowed = r.period()
	if err := r.createMatch(); err != nil {
		return nil, err
	}
	for i := range r.seats {
		if spec, ok := config.House[i]; ok {
			if r.seats[i].bot, err = r.match.NewBot(i, spec); err != nil {
				return nil, err
			}
			r.arrive(i)
		}
	}
	return r, nil
}

func (r *Run) createMatch() (err error) {
	if r.config.Unrecorded {
		r.game, err = r.config.Game.NewMatch(r.config.Setup)
		r.match = r.game
		return err
	}
	recorder, err := replay.Record(r.config.Game, r.config.Setup)
	if err != nil {
		return err
	}
	r.game, r.match, r.replay = recorder.Match, recorder, recorder.Replay()
	r.replay.MatchID, r.replay.StartedAt = r.config.ID, time.Now().UnixMilli()
	if commit := buildinfo.Get().Commit; commit != nil {
		r.replay.Commit = *commit
	}
	return nil
}

// enter takes the match, and reports whether it is still going. Every call is followed by a
// deferred exit.
func (r *Run) enter() bool {
	r.mu.Lock()
	return r.outcome == nil
}

// exit lets go of the match. It turns a panic into the end of this match alone.
func (r *Run) exit() {
	if cause := recover(); cause != nil {
		r.config.Log.Error("match panicked", zap.Any("cause", cause), zap.Stack("stack"))
		r.stop(ServerFault, true)
	}
	r.mu.Unlock()
}

// Tick runs one tick and sends its observations. It returns false once the match has ended.
func (r *Run) Tick() (running bool) {
	defer r.exit()
	if !r.enter() {
		return false
	}
	if r.expireSeats(); r.outcome != nil {
		return false
	}
	if r.game.Status() == games.Running {
		r.runningAt = r.ticks
	}
	r.runBots()
	r.match.Step()
	r.ticks++
	r.observe()
	// All are encoded before any is flushed, so that a shared socket sends them in one batch.
	for _, conn := range r.readers {
		conn.sink.Flush()
	}
	r.audience.noteTick(r.game, r.ticks)
	r.stopIfOver()
	return r.outcome == nil
}

func (r *Run) observe() {
	if len(r.readers) == 0 {
		return
	}
	now := time.Since(r.made)
	for _, conn := range r.readers {
		if sent := conn.observe(); conn.meter != nil {
			conn.meter.observe(now, sent)
		}
	}
}

func (r *Run) runBots() {
	for i := range r.seats {
		if bot := r.seats[i].bot; bot != nil {
			if r.input = bot.Act(r.input[:0]); len(r.input) > 0 && r.match.Input(i, r.input) != nil {
				r.metrics.badInputs.Inc()
			}
		}
	}
}

// Abort ends the match now. It is void, unless it has already been decided.
func (r *Run) Abort(reason string) {
	defer r.exit()
	if r.enter() {
		r.stop(reason, true)
	}
}

// Inspect lends the match to look, which must not change it or block. It reports whether the match
// was still going.
func (r *Run) Inspect(look func(m games.Match, ticks int)) (running bool) {
	defer r.exit()
	if !r.enter() {
		return false
	}
	look(r.game, r.ticks)
	return true
}

// Map is the match's map, or nil if the game has none.
func (r *Run) Map() *games.Map { return r.config.Setup.Map }

// Done is closed when the match has ended.
func (r *Run) Done() <-chan struct{} { return r.done }

// Outcome waits for the match to end.
func (r *Run) Outcome() Outcome {
	<-r.done
	return *r.outcome
}

func (r *Run) stopIfOver() {
	if r.game.Status() == games.Over {
		r.stop("", false)
	}
}

// stop ends the run. reason and void apply only if the game has not been decided.
func (r *Run) stop(reason string, void bool) {
	if r.outcome != nil {
		return
	}
	result, decided := r.result()
	if slices.ContainsFunc(r.seats, func(s seat) bool { return s.stranded }) {
		reason, void, decided = NodeLost, true, false
	}
	if !decided {
		result.End, result.Winner = reason, games.Draw
		if void {
			result.Unrated = reason
		}
	}
	r.addHealth(result.Seats)
	r.outcome = &Outcome{Result: result, Void: void && !decided, Ticks: r.ticks, Replay: r.replay, Left: make([]bool, len(r.seats))}
	for i, seat := range r.seats {
		r.outcome.Left[i] = seat.forfeited
	}
	if r.replay != nil {
		r.replay.Result = &result
	}
	close(r.done)
}

// result asks the game how it went, which a game that has just panicked may be unable to say.
func (r *Run) result() (result games.Result, decided bool) {
	defer func() {
		if recover() != nil {
			result, decided = games.Result{Seats: make([]games.SeatResult, len(r.seats))}, false
		}
	}()
	return r.game.Result(), r.game.Status() != games.Running
}
