package match

import (
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/games"
)

const tugPeriod = 100 * time.Millisecond

// healthOf plays 100 ticks in which bot is called on each observation, and returns seat 0's health.
func healthOf(t *testing.T, bot func(r *Run, conn *Conn, s *sink, tick int)) (health games.Health) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, func(c *Config) { c.House = map[int]games.BotSpec{1: {}} })
		conn, s := connect(t, r, 0)
		for tick := range 100 {
			_, _ = r.Input(0, []byte{1}), r.Input(1, []byte{1}) // so that neither wins
			r.Tick()
			bot(r, conn, s, tick)
			time.Sleep(tugPeriod)
		}
		r.Abort(ServerStopped)
		time.Sleep(time.Minute) // for the answers that are still on their way
		seats := r.Outcome().Seats
		if health = *seats[0].Health; seats[1].Health != nil {
			t.Error("a house bot has health")
		}
	})
	return health
}

func answerAfter(conn *Conn, delay time.Duration) {
	time.AfterFunc(delay, func() { _ = conn.Receive(pull) })
}

func TestHealthTellsBotsApart(t *testing.T) {
	for name, c := range map[string]struct {
		delayMs          func(tick int) int // or 0 for no answer
		inTime, p50, p99 float64
	}{
		"quick":                 {func(int) int { return 3 }, 1, 3, 3},
		"silent":                {func(int) int { return 0 }, 0, 0, 0},
		"far away":              {func(int) int { return 250 }, 0, 250, 250},
		"sometimes slow":        {func(tick int) int { return 2 + 80*(tick%10/9) }, 1, 2, 82},
		"silent in a countdown": {func(tick int) int { return 5 * min(tick/20, 1) }, 0.8, 5, 2005},
		"always busy":           {func(tick int) int { return 30*tick + 130 }, 0, 1240, 2380},
		"catches up after a pause": {
			func(tick int) int { return 3 + max(40-tick, 0)*100*min(tick/10, 1) }, 0.7, 3, 2903,
		},
		"every other tick": {func(tick int) int { return 5 * (1 - tick%2) }, 0.5, 105, 105},
	} {
		h := healthOf(t, func(_ *Run, conn *Conn, _ *sink, tick int) {
			if delay := c.delayMs(tick); delay > 0 {
				answerAfter(conn, time.Duration(delay)*time.Millisecond)
			}
		})
		if math.Abs(h.InTime-c.inTime) > 0.011 || math.Abs(h.ResponseP50Ms-c.p50) > 0.04*c.p50 ||
			math.Abs(h.ResponseP99Ms-c.p99) > 0.04*c.p99 {
			t.Errorf("%s: %+v", name, h)
		}
	}
}

func TestABotThatGivesNoInputIsIdle(t *testing.T) {
	for lastTick, idle := range map[int]bool{-1: true, 0: false} {
		h := healthOf(t, func(_ *Run, conn *Conn, _ *sink, tick int) {
			if tick <= lastTick {
				_ = conn.Receive(pull)
			}
		})
		if h.Idle != idle {
			t.Errorf("with inputs up to tick %d: %+v", lastTick, h)
		}
	}
}

func TestHealthCountsWhatWasDroppedAndExcusesAStall(t *testing.T) {
	h := healthOf(t, func(r *Run, conn *Conn, s *sink, tick int) {
		s.behind = tick >= 96
		switch tick {
		case 10:
			_ = conn.Receive([]byte("nonsense"))
		case 50:
			time.Sleep(time.Second)
			r.noteStall(time.Second)
		}
		if tick <= 96 {
			answerAfter(conn, time.Microsecond)
		}
	})
	want := games.Health{
		Ticks: 98, InTime: 0.9795, ResponseP50Ms: 0.001, ResponseP99Ms: 0.001,
		SkippedTicks: 3, DroppedInputs: 1, ServerStalls: 1, ServerStallMs: 1000,
	}
	if h != want {
		t.Errorf("got %+v, want %+v", h, want)
	}
}

func TestTheClockReportsItsOwnStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(t, 1, func(c *Config) { c.House = map[int]games.BotSpec{1: {}} })
		connect(t, r, 0)
		var clock Clock
		clock.Poll(games.Lines, sync.OnceFunc(func() { time.Sleep(time.Second) }))
		clock.Add(r)
		if h := r.Outcome().Seats[0].Health; h.ServerStalls != 1 || h.ServerStallMs != 900 {
			t.Errorf("health %+v", h)
		}
		time.Sleep(time.Second) // for the clock to find that it has no match
	})
}

func TestAnAcknowledgementIsTimedFromTheTickThatItNames(t *testing.T) {
	var m meter
	for tick := range time.Duration(200) {
		m.observe(tick*tugPeriod, true)
		for range 2 { // a repeat counts for nothing
			m.acknowledge(3, tick*tugPeriod+20*time.Millisecond, tugPeriod)
		}
	}
	if p50 := milliseconds(m.responses.quantile(0.5)); m.inTime != 0 || m.responses.total != 197 ||
		math.Abs(p50-320) > 12 {
		t.Errorf("%d in time, %d timed, p50 %v ms", m.inTime, m.responses.total, p50)
	}
}

func TestABotThatAnswersSeveralTicksAtOnceIsTimedFromTheNewestOfThem(t *testing.T) {
	var m meter
	m.connect()
	m.observe(0, true)
	m.answer(1, time.Millisecond, tugPeriod)
	for tick := time.Duration(1); tick < 200; tick++ {
		m.observe(tick*tugPeriod, true)
		if tick > 2 && tick%2 == 0 { // it takes two ticks to think
			m.answer(2, tick*tugPeriod+time.Millisecond, tugPeriod)
		}
	}
	got := m.reading()
	if p50 := milliseconds(got.responses.quantile(0.5)); got.inTime != 1 || math.Abs(p50-201) > 8 {
		t.Errorf("%d in time, p50 %v ms", got.inTime, p50)
	}
}

func BenchmarkMeter(b *testing.B) {
	var m meter
	for start := time.Now(); b.Loop(); {
		m.observe(time.Since(start), true)
		m.answer(1, time.Since(start), tugPeriod)
	}
}
