//go:build unix

package runner

import (
	"syscall"
	"time"
)

// detached keeps a worker from the terminal, and from the Ctrl-C that starts its caller's drain.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// cpuTime is this process's so far. It is read too often for package usage.
func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it fails only on bad arguments
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
