// Package match runs a table for connections, live or in lockstep: its lock, clock, reconnects,
// health and spectators.
package match

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/failure/panics"
	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/table"
)

// inspectPatience is how long after a decision Inspect waits for a held result.
const inspectPatience = 4 * time.Second

// Config describes a match to run.
type Config struct {
	ID    string
	Game  games.Game
	Setup games.Setup
	// House gives seats to house bots from the start.
	House map[int]games.BotSpec
	// Bots gives seats to bots made elsewhere, which may be table.Fallible or io.Closer. They are
	// closed when the match ends.
	Bots map[int]games.Bot
	// Limit is the time to think for each bot in this process. A Clock sets one if there is none.
	Limit table.TimeLimit
	// Opening and Fingerprint are as in table.Config.
	Opening, Fingerprint bool
	Latency              int // as there too
	// Grace is how long a seat may be without a connection before its player has left. With 0 the
	// seat waits for ever, and what an absence means is up to the game.
	Grace time.Duration
	// HumanGrace is the same for a person, who may have a page to load. It counts only if it is longer.
	HumanGrace time.Duration
	// Substitute is the house bot that takes over from a leaver, in games that have one.
	Substitute games.BotSpec
	// Unrecorded is for a match that may never end, such as a waiting room.
	Unrecorded bool
	// HoldResult stops the match when it is decided, before anybody is shown that, until its owner
	// has stored the Decision and called Release.
	HoldResult bool
	Log        *zap.Logger // nil for none
	Metrics    *Metrics    // nil for none
}

// Run is a match with its seats and readers. It is safe for concurrent use. Whoever holds mu owns
// the match, and never waits for I/O while it does.
type Run struct {
	config  Config
	info    *games.Info
	metrics gameMetrics
	made    time.Time
	done    chan struct{}
	answers chan struct{} // signalled when a seat answers or goes, for lockstep
	hasBots atomic.Bool   // the table runs some, so a tick may take long

	mu      sync.Mutex
	table   *table.Table
	game    games.Match    // the table's, or a Mirror's copy
	replay  *replay.Replay // likewise
	seats   []seat
	readers []*Conn // seated or not
	ticks   int
	input   []byte // scratch
	outcome *Outcome
	hold    hold

	allowed time.Duration // for an answer: the time between ticks, or the most of it
	stalls  int
	stalled time.Duration

	audience audience
}

// New sets a match up. Nothing moves until a Clock, Drive or the caller ticks it.
func New(config Config) (_ *Run, err error) {
	defer panics.Catch(&err)
	info := config.Game.Info()
	config.Log = cmp.Or(config.Log, zap.NewNop()).With(zap.String("match", config.ID))
	r := &Run{
		config: config, info: info, metrics: config.Metrics.of(info.Name),
		done: make(chan struct{}), answers: make(chan struct{}, 1),
		seats: make([]seat, len(config.Setup.Seats)), made: time.Now(),
		hold: hold{decided: make(chan struct{}), released: make(chan struct{})},
	}
	r.allowed = r.period()
	r.table, err = table.New(table.Config{
		Game: config.Game, Setup: config.Setup, Record: !config.Unrecorded,
		Opening: config.Opening, Fingerprint: config.Fingerprint, Substitute: config.Substitute, Limit: config.Limit,
		Latency: config.Latency,
	})
	if err != nil {
		return nil, err
	}
	r.game = r.table.Match()
	r.replay = r.table.Replay()
	if r.replay != nil {
		r.replay.MatchID = config.ID
		r.replay.StartedAt = time.Now().UnixMilli()
		if commit := buildinfo.Get().Commit; commit != nil {
			r.replay.Commit = *commit
		}
	}
	if err := r.seatBots(); err != nil {
		r.table.Close()
		return nil, err
	}
	return r, nil
}

func (r *Run) seatBots() (err error) {
	defer panics.Catch(&err)
	for seat := range r.seats {
		if spec, ok := r.config.House[seat]; ok {
			err = r.table.SitHouse(seat, spec)
		} else if bot := r.config.Bots[seat]; bot != nil {
			r.table.Sit(seat, bot)
		} else {
			continue
		}
		if err != nil {
			return err
		}
		r.seats[seat].internal = true
		r.hasBots.Store(true)
		r.table.Join(seat)
	}
	return nil
}

// enter takes the match. Every call is paired with a deferred exit.
func (r *Run) enter() { r.mu.Lock() }

// ended needs the lock.
func (r *Run) ended() bool { return r.outcome != nil }

// exit lets go of the match. It turns a panic into the end of this match alone.
func (r *Run) exit() {
	if cause := recover(); cause != nil {
		r.config.Log.Error("match panicked", zap.Any("cause", cause), zap.Stack("stack"))
		r.fail()
	}
	r.mu.Unlock()
}

// Tick runs one tick and sends its observations. It returns false once the match has ended.
func (r *Run) Tick() (running bool) {
	defer r.exit()
	r.enter()
	if r.ended() {
		return false
	}
	if r.hold.active {
		return true
	}
	r.expireSeats()
	if r.outcome != nil || r.hold.active {
		return r.outcome == nil
	}
	refused := r.table.Refused()
	r.table.Step()
	r.ticks = r.table.Ticks()
	if more := r.table.Refused() - refused; more > 0 {
		r.metrics.badInputs.Add(float64(more))
	}
	r.holdIfDecided()
	if r.hold.active {
		r.hold.unsent = true
	} else {
		r.showTick()
		r.stopIfOver()
	}
	return r.outcome == nil
}

func (r *Run) showTick() {
	r.observe()
	// All are encoded before any is flushed, so that a shared socket sends them in one batch.
	for _, conn := range r.readers {
		conn.sink.Flush()
	}
	r.audience.noteTick(r.game, r.ticks)
}

func (r *Run) observe() {
	if len(r.readers) == 0 {
		return
	}
	now := time.Since(r.made)
	for _, conn := range r.readers {
		sent := conn.observe()
		if conn.meter != nil {
			conn.meter.observe(now, sent)
		}
	}
}

// Abort ends the match now. It is void, unless it has already been decided.
func (r *Run) Abort(reason string) {
	defer r.exit()
	r.enter()
	if !r.ended() {
		r.stop(reason, true)
	}
}

// Inspect lends the match to look, which must not change it or block. It reports whether the match
// was still going. One whose result is held for long counts as ended.
func (r *Run) Inspect(look func(m games.Match, ticks int)) (running bool) {
	defer r.exit()
	r.enter()
	r.awaitRelease(inspectPatience)
	if r.outcome != nil || r.hold.active {
		return false
	}
	look(r.game, r.ticks)
	return true
}

// Map is the match's map, or nil if the game has none.
func (r *Run) Map() *games.Map { return r.config.Setup.Map }
