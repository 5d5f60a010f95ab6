package alarm

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// kernelTimer is a timerfd, which Go's poller watches.
type kernelTimer struct {
	file *os.File
	raw  syscall.RawConn
	due  time.Time
	// check is bound once, so that a sleep allocates nothing.
	check func(fd uintptr) (done bool)
}

// newKernelTimer returns nil when descriptors have run out.
func newKernelTimer() *kernelTimer {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil
	}
	t := &kernelTimer{file: os.NewFile(uintptr(fd), "alarm")}
	t.raw, _ = t.file.SyscallConn() // which fails only for a nil file
	t.check = t.setUnlessDue
	return t
}

// sleepUntil returns early if the timer fails.
func (t *kernelTimer) sleepUntil(due time.Time) {
	t.due = due
	_ = t.raw.Read(t.check)
}

// setUnlessDue is called at the start of a sleep, and whenever the timer rings. Setting it clears the last ring, so
// it is never read. The call is raw, because any other would wake the runtime's monitor.
func (t *kernelTimer) setUnlessDue(fd uintptr) (done bool) {
	left := time.Until(t.due)
	if left <= 0 {
		return true
	}
	setting := unix.ItimerSpec{Value: unix.NsecToTimespec(left.Nanoseconds())}
	_, _, errno := unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, fd, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	return errno != 0
}

func (t *kernelTimer) close() { _ = t.file.Close() }
