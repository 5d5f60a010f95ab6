package runner

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

const (
	sampleEvery = 20 * time.Millisecond
	// maxTurnGrowth is the memory that a worker may gain while one bot runs, however it does that.
	maxTurnGrowth = 1 << 30
	// collectAfter is the garbage that builds up while modules play.
	collectAfter = 64 << 20
)

// account is the CPU time that a seat, or a bot that is being compiled, has left.
type account struct {
	perTick, bank time.Duration
	blame         func(error) // notes the fault

	mu      sync.Mutex
	debt    time.Duration
	settled int // the tick up to which perTick has been credited
}

func (a *account) charge(cpu time.Duration, tick int) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.debt = max(0, a.debt+cpu-time.Duration(tick-a.settled)*a.perTick)
	a.settled = tick
	switch {
	case a.debt <= a.bank:
		return nil
	case a.perTick == 0:
		return fmt.Errorf("it took over %v of CPU time to compile", a.bank)
	}
	return fmt.Errorf("it ran out of time: it has %v of CPU time for a tick, and has spent its bank of %v",
		a.perTick.Round(100*time.Microsecond), a.bank)
}

// watchdog charges the process's CPU time to whichever bot is running when it looks. Sampling costs a tick
// nothing, and CPU time leaves out whatever else the machine is doing.
type watchdog struct {
	running atomic.Pointer[account]
	ticks   atomic.Int64
	// collect asks the table's goroutine to collect garbage between turns.
	collect atomic.Bool
}

// seized marks that the watchdog has taken the match from the goroutine of the table.
var seized = new(account)

// turn runs a bot's code. If the bot overdraws its account, it never returns.
func (w *watchdog) turn(a *account, work func()) {
	w.running.Store(a)
	defer func() {
		if !w.running.CompareAndSwap(a, nil) {
			select {} // the watchdog is ending the process
		}
	}()
	work()
}

// watch samples until stop is called. abandon is called once a bot has been blamed, and must end the process:
// nothing else can stop a module.
func (w *watchdog) watch(abandon func()) (stop func()) {
	w.ticks.Store(0)
	stopped := make(chan struct{})
	go func() {
		ticker := time.NewTicker(sampleEvery)
		defer ticker.Stop()
		var s sampler
		s.cpu, s.calmBytes, s.collectedBytes = cpuTime(), heapBytes(), heapBytes()
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
			}
			a, fault := w.sample(&s)
			if fault != nil && w.running.CompareAndSwap(a, seized) {
				a.blame(fault)
				abandon()
			}
		}
	}()
	return func() { close(stopped) }
}

// sampler is what the watchdog saw when it last looked.
type sampler struct {
	cpu            time.Duration
	running        *account
	tick           int
	calmBytes      uint64 // before the present turn
	collectedBytes uint64 // the least since the last collection
}

func (w *watchdog) sample(s *sampler) (*account, error) {
	a, tick, now, bytes := w.running.Load(), int(w.ticks.Load()), cpuTime(), heapBytes()
	spent := now - s.cpu
	if a != s.running || tick != s.tick {
		s.calmBytes = bytes
	}
	s.cpu, s.running, s.tick = now, a, tick
	s.collectedBytes = min(s.collectedBytes, bytes)
	if bytes > s.collectedBytes+collectAfter {
		s.collectedBytes = bytes
		w.collect.Store(true)
	}
	switch {
	case a == nil:
		return nil, nil
	case bytes > s.calmBytes+maxTurnGrowth:
		return a, fmt.Errorf("it took over %d MB of the worker's memory", maxTurnGrowth>>20)
	}
	return a, a.charge(spent, tick)
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// holdCollector keeps the garbage collector from starting by itself. It would wait for a module that spins, with
// the watchdog stopped.
func (w *watchdog) holdCollector() (release func()) {
	percent := debug.SetGCPercent(-1)
	return func() { debug.SetGCPercent(percent) }
}

// betweenTurns collects garbage when there is enough of it.
func (w *watchdog) betweenTurns() {
	if w.collect.Load() {
		w.collect.Store(false)
		runtime.GC()
	}
}
