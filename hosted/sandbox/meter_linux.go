package sandbox

import (
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"
)

// processes are read from outside, where nothing in the sandbox can hide or change them.
func (r *running) processes() (procfs.FS, procfs.Procs) {
	if !r.ready {
		// Until bubblewrap has changed its root, that path leads to the machine's own /proc.
		ours, _ := os.Stat("/proc")
		theirs, err := os.Stat(r.proc)
		r.ready = err == nil && !os.SameFile(ours, theirs)
	}
	proc, err := procfs.NewFS(r.proc)
	if err != nil || !r.ready {
		return proc, nil // it has ended, or not begun
	}
	all, _ := proc.AllProcs()
	return proc, all
}

// Busy reports whether any thread is running, or would be if the machine had time for it.
func (r *running) Busy() bool {
	proc, all := r.processes()
	for _, process := range all {
		threads, _ := proc.AllThreads(process.PID) // it may just have ended
		for _, thread := range threads {
			if stat, err := thread.Stat(); err == nil && (stat.State == "R" || stat.State == "D") {
				return true
			}
		}
	}
	return false
}

// Meter is the CPU time used so far. Its error names a limit that the sandbox is past.
func (r *running) Meter() (cpu time.Duration, err error) {
	const clockTick = 10 * time.Millisecond
	memory, threads := 0, 0
	_, all := r.processes()
	for _, process := range all {
		stat, err := process.Stat()
		if err != nil {
			continue // it has just ended
		}
		cpu += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * clockTick
		memory += stat.ResidentMemory()
		threads += stat.NumThreads
	}
	switch {
	case threads > MaxThreads:
		err = fmt.Errorf("it has over %d processes and threads", MaxThreads)
	case memory > MaxMemoryBytes:
		err = fmt.Errorf("it uses over %d MB of memory", MaxMemoryBytes>>20)
	}
	return cpu, err
}
