package duel

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// timerSlack is how late the timers of a lane and its programs may be. Go's runtime naps for 20 µs after each
// wake-up, and with the usual slack that doubles the switches between threads.
const timerSlack = 500 * time.Microsecond

// shareProcessors deals this process's processors into count sets. It returns nil if there are too few.
func shareProcessors(count int) [][]int {
	var allowed unix.CPUSet
	err := unix.SchedGetaffinity(0, &allowed)
	total := allowed.Count()
	if err != nil || total < count {
		return nil
	}
	sets := make([][]int, count)
	for processor, dealt := 0, 0; dealt < total; processor++ {
		if allowed.IsSet(processor) {
			sets[dealt*count/total] = append(sets[dealt*count/total], processor)
			dealt++
		}
	}
	return sets
}

// startOn starts a command on some processors, where all that it starts will stay too.
func startOn(cmd *exec.Cmd, processors []int) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for the duel, which then stops its lanes
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that nothing else runs on a thread with these settings
		var set unix.CPUSet
		for _, processor := range processors {
			set.Set(processor)
		}
		// A system that refuses these only makes the duel slower.
		_ = unix.SchedSetaffinity(0, &set)
		_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(timerSlack), 0, 0, 0)
		takeTurns()
		started <- cmd.Start()
	}()
	return <-started
}

// takeTurns keeps a program that is woken from interrupting the lane, which then writes to all its seats in one turn.
func takeTurns() {
	setting, err := unix.SchedGetAttr(0, 0)
	if err == nil && setting.Policy == unix.SCHED_NORMAL {
		setting.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(0, setting, 0)
	}
}
