package match

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/table"
)

type botFunc func()

func (f botFunc) Act(dst []byte) []byte { f(); return dst }

func withBot(act botFunc) func(*Config) {
	return func(c *Config) {
		c.Grace = 0
		c.Bots = map[int]games.Bot{1: act}
	}
}

func wantLoss(t *testing.T, r *Run, cause table.Cause) {
	t.Helper()
	o := r.Outcome()
	if o.Void || o.Winner != 0 || !o.Left[1] || len(o.Faults) != 1 || o.Faults[0].Cause != cause {
		t.Errorf("want seat 1 to lose as %s, got %+v", cause, o)
	}
	checkReplay(t, r)
}

func TestABotThatPanicsLoses(t *testing.T) {
	r := newRun(t, 1, withBot(func() { panic("broken") }))
	r.Tick()
	wantLoss(t, r, table.Panicked)
}

func TestABotInAnotherProcessLosesByCrashing(t *testing.T) {
	r := newRun(t, 1, nil)
	connect(t, r, 0)
	r.Fail(1, errors.New("its process ended"))
	wantLoss(t, r, table.Failed)
}

func TestASlowBotLosesAndItsNeighboursMissNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clock Clock
		slow := newRun(t, 1, withBot(func() { time.Sleep(3 * time.Second) }))
		neighbour := newRun(t, 1, withBot(func() {}))
		_, seen := connect(t, neighbour, 0)
		clock.Add(slow)
		clock.Add(neighbour)
		time.Sleep(20*time.Second + time.Millisecond)
		if got := seen.received.Load(); got != 200 {
			t.Errorf("the neighbour had %d ticks of 200", got)
		}
		wantLoss(t, slow, table.OutOfTime)
		if health := neighbour.Outcome().Seats[0].Health; health.ServerStalls > 0 {
			t.Errorf("the neighbour was stalled: %+v", health)
		}
		time.Sleep(time.Second) // for the clock to retire
	})
}

func TestAMatchThatJoinsASlowBotsGroupIsNotHeldUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clock Clock
		clock.Add(newRun(t, 1, withBot(func() { time.Sleep(3 * time.Second) })))
		time.Sleep(time.Second + time.Millisecond)
		late := newRun(t, 1, withBot(func() {}))
		_, seen := connect(t, late, 0)
		clock.Add(late)
		time.Sleep(time.Second)
		if got := seen.received.Load(); got < 9 {
			t.Errorf("it had %d ticks of 10", got)
		}
		late.Abort(ServerStopped)
		time.Sleep(time.Minute) // for the clock to retire
	})
}
