package runner

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// executable is still this program after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// takePriority also makes this process the first to go when memory runs out.
func takePriority(claim priority) {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // the file need not exist
	if claim == normalPriority {
		return
	}
	attributes := unix.SchedAttr{Policy: unix.SCHED_IDLE, Nice: 19}
	if claim == lowPriority {
		attributes.Policy = unix.SCHED_NORMAL
	}
	// Priority is a thread's. New ones inherit it, and the second pass finds any made during the first.
	for range 2 {
		threads, _ := os.ReadDir("/proc/self/task")
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			_ = unix.Setpriority(unix.PRIO_PROCESS, id, int(attributes.Nice))
			_ = unix.SchedSetAttr(id, &attributes, 0)
		}
	}
	// Where sessions share the CPU equally, this one must ask for less.
	_ = os.WriteFile("/proc/self/autogroup", []byte("19"), 0)
}
