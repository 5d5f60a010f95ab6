package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/failure/panics"
)

// Cause names why a bot lost its seat.
type Cause string

// The causes.
const (
	Panicked  Cause = "panicked"
	OutOfTime Cause = "out_of_time"
	Failed    Cause = "failed" // it reported an error, or its process ended
)

// Fault is a bot's failure, which cost it its seat.
type Fault struct {
	Seat  int
	Tick  int // how many had run
	Cause Cause
	Err   error
}

func (f *Fault) Error() string { return fmt.Sprintf("seat %d, tick %d: %v", f.Seat, f.Tick, f.Err) }

func (f *Fault) Unwrap() error { return f.Err }

// ErrOutOfTime, or an error that wraps it, is a fault with the cause OutOfTime.
var ErrOutOfTime = errors.New("the bot ran out of time")

// Fallible is a games.Bot that can fail without a panic. A bot may also be an io.Closer: it is then
// closed once, when it leaves or the table is closed.
type Fallible interface {
	// Err is asked after each Act. With an error the input is not used, and the bot leaves.
	Err() error
}

// TimeLimit is how long a bot may think. It is checked when Act returns, so a bot that may never
// return must be run where it can be killed.
type TimeLimit struct {
	PerTick time.Duration // 0 for no limit
	// Bank pays for ticks that take longer, and is refilled by those that take less.
	Bank time.Duration
	// Now reads the clock that bots are charged by, such as a thread's CPU time. With nil it is the
	// wall clock, and one tick then costs at most half of the bank: the process may have been stopped.
	Now func() time.Duration
}

var processStart = time.Now()

func (l *TimeLimit) now() time.Duration {
	if l.Now != nil {
		return l.Now()
	}
	return time.Since(processStart)
}

type seatedBot struct {
	bot       games.Bot
	fallible  Fallible // nil unless the bot is one
	seat      int
	house     bool          // it has no latency
	overdrawn time.Duration // taken from the bank
}

// Sit has a bot play a seat from the next tick, in place of any other. It does not Join the seat.
func (t *Table) Sit(seat int, bot games.Bot) { t.sit(seat, bot, false) }

func (t *Table) sit(seat int, bot games.Bot, house bool) {
	t.removeBot(seat)
	fallible, _ := bot.(Fallible)
	t.bots = append(t.bots, seatedBot{bot: bot, fallible: fallible, seat: seat, house: house})
	slices.SortFunc(t.bots, func(a, b seatedBot) int { return a.seat - b.seat })
}

// SitHouse is Sit for one of the game's own bots.
func (t *Table) SitHouse(seat int, spec games.BotSpec) error {
	bot, err := t.target.NewBot(seat, spec) // a recording notes which
	if err != nil {
		return err
	}
	t.sit(seat, bot, true)
	return nil
}

// HasBot reports whether a bot of the table's plays a seat.
func (t *Table) HasBot(seat int) bool {
	return slices.ContainsFunc(t.bots, func(b seatedBot) bool { return b.seat == seat })
}

// SetLimit changes Config.Limit.
func (t *Table) SetLimit(limit TimeLimit) {
	config := *t.config // clones share it
	config.Limit = limit
	t.config = &config
}

// Refused is how many of the bots' inputs the match has passed over.
func (t *Table) Refused() int { return t.refused }

// Fail is Leave for a seat whose bot has failed, at this table or at the end of a connection.
func (t *Table) Fail(seat int, cause error) error {
	if t.seats[seat].Gone {
		// It is a substitute. Another would fail in the same way.
		t.removeBot(seat)
		t.Tell(seat, games.Left)
		return nil
	}
	fault := &Fault{Seat: seat, Tick: t.ticks, Cause: Failed, Err: cause}
	if _, panicked := errors.AsType[*panics.Error](cause); panicked {
		fault.Cause = Panicked
	} else if errors.Is(cause, ErrOutOfTime) {
		fault.Cause = OutOfTime
	}
	t.seats[seat].Fault = fault
	return t.Leave(seat)
}

// Faults lists the failures so far, by seat.
func (t *Table) Faults() (faults []*Fault) {
	for i := range t.seats {
		if fault := t.seats[i].Fault; fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults
}

// Err is the first of Faults, or nil. It is for tools, where no bot should fail.
func (t *Table) Err() error {
	if faults := t.Faults(); len(faults) > 0 {
		return faults[0]
	}
	return nil
}

// Close closes the bots. Closing twice does nothing.
func (t *Table) Close() {
	for len(t.bots) > 0 {
		t.removeBot(t.bots[0].seat)
	}
}

func (t *Table) removeBot(seat int) {
	i := slices.IndexFunc(t.bots, func(b seatedBot) bool { return b.seat == seat })
	if i < 0 {
		return
	}
	bot := t.bots[i].bot
	t.bots = slices.Delete(t.bots, i, i+1)
	_ = closeBot(bot) // it has no seat left to lose
}

func closeBot(bot games.Bot) (err error) {
	defer panics.Catch(&err)
	if closer, ok := bot.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

func (t *Table) runBots() {
	var failures []Fault
	for i := range t.bots {
		b := &t.bots[i]
		if err := t.think(b); err != nil {
			failures = append(failures, Fault{Seat: b.seat, Err: err})
			continue
		}
		if err := t.send(b.seat, t.input, !b.house); err != nil {
			t.refused++
		}
	}
	for _, failure := range failures {
		_ = t.Fail(failure.Seat, failure.Err) // without a substitute, the seat stands still
	}
}

// think leaves a bot's input in t.input.
func (t *Table) think(b *seatedBot) (err error) {
	defer panics.Catch(&err)
	limit := &t.config.Limit
	if limit.PerTick == 0 {
		t.input = b.bot.Act(t.input[:0])
	} else {
		start := limit.now()
		t.input = b.bot.Act(t.input[:0])
		if err := b.charge(limit.now()-start, limit); err != nil {
			return err
		}
	}
	if b.fallible != nil {
		return b.fallible.Err()
	}
	return nil
}

func (b *seatedBot) charge(took time.Duration, limit *TimeLimit) error {
	excess := took - limit.PerTick
	if limit.Now == nil && limit.Bank > 0 {
		excess = min(excess, limit.Bank/2)
	}
	b.overdrawn = max(0, b.overdrawn+excess)
	if b.overdrawn > limit.Bank {
		return fmt.Errorf("%w: it has %v for a tick, and has spent its bank of %v",
			ErrOutOfTime, limit.PerTick, limit.Bank)
	}
	return nil
}
