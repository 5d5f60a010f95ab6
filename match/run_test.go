package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/internal/testkit/tug"
)

type sink struct {
	behind   bool
	received atomic.Int64
}

func (s *sink) Ready() bool { return !s.behind }
func (s *sink) Send([]byte) { s.received.Add(1) }
func (s *sink) Flush()      {}

var pull = []byte(tug.Pull)

func newRun(t *testing.T, teamSize int, change func(*Config)) *Run {
	t.Helper()
	game, _ := tug.Settings{TeamSize: teamSize}.Open()
	setup, _ := game.Prepare(games.Request{})
	config := Config{Game: game, Setup: setup, Grace: time.Second}
	if change != nil {
		change(&config)
	}
	r, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func connect(t *testing.T, r *Run, seat int) (*Conn, *sink) {
	t.Helper()
	s := &sink{}
	conn, err := r.Connect(seat, Reader{Sink: s})
	if err != nil {
		t.Fatal(err)
	}
	return conn, s
}

func tick(r *Run, count int) (running bool) {
	for range count {
		running = r.Tick()
	}
	return running
}

func win(t *testing.T, r *Run, conn *Conn) {
	t.Helper()
	for range tug.WinningLead {
		if err := conn.Receive(pull); err != nil {
			t.Fatal(err)
		}
		r.Tick()
	}
}

func checkReplay(t *testing.T, r *Run) {
	t.Helper()
	player, err := r.Outcome().Replay.Play(games.Catalog{r.config.Game})
	if err == nil {
		err = player.Each(nil)
	}
	if err != nil || player.Tick() != r.Outcome().Ticks {
		t.Errorf("the replay does not verify: %v", err)
	}
}

func TestADroppedSeatIsKeptForTheGraceAndNoLonger(t *testing.T) {
	r := newRun(t, 1, nil)
	a, _ := connect(t, r, 0)
	connect(t, r, 1)
	a.Close()
	tick(r, 10)
	a, _ = connect(t, r, 0)
	a.Close()
	if !tick(r, 10) {
		t.Fatal("resuming did not renew the grace")
	}
	if r.Tick() {
		t.Fatal("still running after the grace")
	}
	if o := r.Outcome(); o.End != games.Forfeit || o.Winner != 1 || !slices.Equal(o.Left, []bool{true, false}) {
		t.Errorf("outcome %+v", o)
	}
	checkReplay(t, r)
}

func TestANewConnectionReplacesAHalfDeadOne(t *testing.T) {
	r := newRun(t, 1, nil)
	old, oldSink := connect(t, r, 0)
	connect(t, r, 1)
	_, newSink := connect(t, r, 0)
	_ = old.Receive(pull)
	old.Close()
	if !tick(r, 20) || oldSink.received.Load() != 0 || newSink.received.Load() != 20 {
		t.Errorf("old got %d, new got %d", oldSink.received.Load(), newSink.received.Load())
	}
	r.Inspect(func(m games.Match, _ int) {
		if rope := m.Summary().(map[string]int)["rope"]; rope != 0 {
			t.Error("the replaced connection still plays")
		}
	})
}

func TestEverybodyCutOffIsVoid(t *testing.T) {
	r := newRun(t, 1, nil)
	tick(r, 11)
	if o := r.Outcome(); !o.Void || o.End != games.Abandoned {
		t.Errorf("outcome %+v", o)
	}
}

func TestASeatThatTheServerLostIsNobodysLoss(t *testing.T) {
	for name, after := range map[string]func(*Run){
		"it does not come back": func(r *Run) { tick(r, 11) },
		"it is given up":        func(r *Run) { r.Leave(0) },
	} {
		r := newRun(t, 2, func(c *Config) { c.House = map[int]games.BotSpec{2: {}, 3: {}} })
		lost, _ := connect(t, r, 0)
		connect(t, r, 1)
		lost.Strand()
		if after(r); r.Tick() {
			t.Errorf("%s: the match goes on", name)
		} else if o := r.Outcome(); !o.Void || o.End != NodeLost {
			t.Errorf("%s: outcome %+v", name, o)
		}
	}
}

func TestADecidedMatchStaysDecided(t *testing.T) {
	for name, interrupt := range map[string]func(*Run){
		"the winner leaves": func(r *Run) { r.Leave(0) },
		"the server stops":  func(r *Run) { r.Abort(ServerStopped) },
	} {
		r := newRun(t, 1, nil)
		a, _ := connect(t, r, 0)
		connect(t, r, 1)
		win(t, r, a)
		interrupt(r)
		tick(r, tug.ClosingTicks)
		if o := r.Outcome(); o.Void || o.Winner != 0 || o.End != "pulled" || o.Left[0] {
			t.Errorf("%s: outcome %+v", name, o)
		}
	}
}

func TestAHouseBotTakesOverUntilEverybodyHasLeft(t *testing.T) {
	r := newRun(t, 2, func(c *Config) { c.House = map[int]games.BotSpec{2: {}, 3: {}} })
	connect(t, r, 0)
	connect(t, r, 1)
	r.Leave(0)
	if _, err := r.Connect(0, Reader{Sink: &sink{}}); !errors.Is(err, ErrSeatGone) || !tick(r, 20) {
		t.Fatalf("after one left: %v", err)
	}
	r.Inspect(func(m games.Match, _ int) {
		if rope := m.Summary().(map[string]int)["rope"]; rope != 5 {
			t.Errorf("rope at %d: the substitute did not pull", rope)
		}
	})
	r.Leave(1)
	if o := r.Outcome(); o.Void || o.End != games.Abandoned || !slices.Equal(o.Left, []bool{true, true, false, false}) {
		t.Errorf("outcome %+v", o)
	}
	checkReplay(t, r)
}

func TestAReaderWhoIsBehindMissesTicks(t *testing.T) {
	r := newRun(t, 1, nil)
	_, slow := connect(t, r, 0)
	_, quick := connect(t, r, 1)
	slow.behind = true
	tick(r, 5)
	slow.behind = false
	r.Tick()
	if slow.received.Load() != 1 || quick.received.Load() != 6 {
		t.Errorf("slow got %d, quick got %d", slow.received.Load(), quick.received.Load())
	}
}

func TestAFloodIsCutOffAndTheSeatRecovers(t *testing.T) {
	r := newRun(t, 1, nil)
	a, _ := connect(t, r, 0)
	b, _ := connect(t, r, 1)
	for sent := 0; a.Receive(pull) == nil; sent++ {
		if sent > inputBurstBytes {
			t.Fatal("no limit")
		}
	}
	if err := b.Receive(pull); err != nil {
		t.Errorf("the other seat: %v", err)
	}
	if r.Tick(); a.Receive(pull) != nil {
		t.Error("still refused a tick later")
	}
}

// fragile panics on its third tick, and whenever it is asked about itself afterwards.
type fragile struct {
	games.Game
	games.Match
	ticks int
}

func (f *fragile) NewMatch(setup games.Setup) (_ games.Match, err error) {
	f.Match, err = f.Game.NewMatch(setup)
	return f, err
}

func (f *fragile) Step() {
	if f.ticks++; f.ticks == 3 {
		panic("broken")
	}
	f.Match.Step()
}

func (f *fragile) Result() games.Result { panic("still broken") }

func TestAPanicVoidsOnlyItsMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := newRun(t, 1, func(c *Config) { c.Game, c.Grace = &fragile{Game: c.Game}, 0 })
		sound := newRun(t, 1, func(c *Config) { c.Grace = 0 })
		var clock Clock
		clock.Add(broken)
		clock.Add(sound)
		start := time.Now()
		if o := broken.Outcome(); !o.Void || o.End != ServerFault || o.Replay.Ticks() != 2 {
			t.Errorf("broken: %+v", o)
		}
		o := sound.Outcome()
		if o.Void || o.End != "time" || time.Since(start) != time.Duration(o.Ticks)*time.Second/10 {
			t.Errorf("sound, after %v: %+v", time.Since(start), o)
		}
		time.Sleep(time.Second) // the clock's goroutine must end too
	})
}

type stallingSink struct{ sink }

func (*stallingSink) Flush() { time.Sleep(stallLimit + time.Second) }

func TestAStalledClockVoidsItsMatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, nil)
		if _, err := r.Connect(0, Reader{Sink: &stallingSink{}}); err != nil {
			t.Fatal(err)
		}
		new(Clock).Add(r)
		if o := r.Outcome(); !o.Void || o.End != ServerStall {
			t.Errorf("outcome %+v", o)
		}
	})
}

func TestASeatIsOverdueOnlyOnceItsTimeIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, nil)
		a, _ := connect(t, r, 0)
		connect(t, r, 1)
		var overdue [][]int
		note := func(seats []int) { overdue = append(overdue, seats) }
		go r.Drive(t.Context(), Pace{Period: time.Minute, Lockstep: true, Overdue: note})
		synctest.Wait()
		_ = a.Receive(pull)
		time.Sleep(90 * time.Second)
		r.Abort(games.Forfeit)
		synctest.Wait()
		if fmt.Sprint(overdue) != "[[1]]" {
			t.Errorf("overdue: %v", overdue)
		}
	})
}

func TestLockstepWaitsForEverySeatUpToTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, nil)
		a, seen := connect(t, r, 0)
		b, _ := connect(t, r, 1)
		ctx, cancel := context.WithCancel(t.Context())
		go r.Drive(ctx, Pace{Period: time.Minute, Lockstep: true})
		for i, step := range []struct {
			act  func()
			want int64
		}{
			{func() {}, 1},
			{func() { _ = a.Receive(pull) }, 1},
			{func() { _ = b.Receive(pull) }, 2},
			{func() { _ = a.Receive(pull); time.Sleep(time.Minute) }, 3},
			{func() { _ = a.Receive(pull); b.Close() }, 4},
		} {
			step.act()
			if synctest.Wait(); seen.received.Load() != step.want {
				t.Errorf("step %d: %d ticks, want %d", i, seen.received.Load(), step.want)
			}
		}
		if cancel(); !r.Outcome().Void {
			t.Error("cancelling did not void the match")
		}
	})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	r := newRun(t, 1, nil)
	a, _ := connect(t, r, 0)
	b, _ := connect(t, r, 1)
	if allocs := testing.AllocsPerRun(300, func() {
		_, _ = a.Receive(pull), b.Receive(pull)
		r.Tick()
	}); allocs > 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}

// phaseSink notes how far into the period its ticks come.
type phaseSink struct {
	sink
	start time.Time
	phase atomic.Int64
}

func (p *phaseSink) Flush() { p.phase.Store(int64(time.Since(p.start) % (time.Second / 10))) }

func TestTheTickGroupsOfAGameAreSpreadOverItsPeriod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clock Clock
		var phases []time.Duration
		sinks, start := make([]phaseSink, 4*seatsPerGroup/2), time.Now()
		for i := range sinks {
			r := newRun(t, 1, nil)
			sinks[i].start = start
			if _, err := r.Connect(0, Reader{Sink: &sinks[i]}); err != nil {
				t.Fatal(err)
			}
			clock.Add(r)
		}
		time.Sleep(5 * time.Second)
		for i := range sinks {
			phases = append(phases, time.Duration(sinks[i].phase.Load())/time.Millisecond)
		}
		if got := slices.Compact(phases); !slices.Equal(got, []time.Duration{0, 50, 25, 75}) {
			t.Errorf("ticks come at %d ms", got)
		}
	})
}

// renamed is a game that the clock takes for another.
type renamed struct{ games.Game }

func (g renamed) Info() *games.Info {
	info := *g.Game.Info()
	info.Name = "other"
	return &info
}

func TestTickGroupsAreSmallerBesideAnotherGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clock Clock
		clock.Add(newRun(t, 1, func(c *Config) { c.Game = renamed{c.Game} }))
		for range seatsPerGroup / 2 {
			clock.Add(newRun(t, 1, nil))
		}
		clock.mu.Lock()
		if got := len(clock.groups); got != 1+4 {
			t.Errorf("there are %d groups", got)
		}
		clock.mu.Unlock()
		time.Sleep(5 * time.Second)
	})
}
