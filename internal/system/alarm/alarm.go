// Package alarm wakes a goroutine that sleeps often, at less cost than time.Sleep. In an idle process, each of Go's
// timers wakes two threads twice, and comes up to a millisecond late. A timer of the kernel's wakes one thread once.
package alarm

import "time"

// Go looks at the kernel's timers only when it has nothing else to run, but at its own whenever a goroutine waits.
// So after a wake-up this late, its own are used for a while.
const (
	tooLate = 2 * time.Millisecond
	busyFor = 5 * time.Second
)

// An Alarm serves one goroutine at a time. The zero value uses only time.Sleep, as testing/synctest needs.
type Alarm struct {
	kernel    *kernelTimer // or nil
	busyUntil time.Time
}

// New uses a timer of the kernel's, if it can have one. The caller must Close the alarm.
func New() Alarm { return Alarm{kernel: newKernelTimer()} }

// SleepUntil never returns early, and says how late it is.
func (a *Alarm) SleepUntil(due time.Time) (late time.Duration) {
	if a.kernel != nil && due.After(a.busyUntil) {
		a.kernel.sleepUntil(due)
	}
	time.Sleep(time.Until(due))
	late = time.Since(due)
	if late > tooLate {
		a.busyUntil = due.Add(busyFor)
	}
	return late
}

// Close releases the kernel's timer.
func (a *Alarm) Close() {
	if a.kernel != nil {
		a.kernel.close()
	}
}
