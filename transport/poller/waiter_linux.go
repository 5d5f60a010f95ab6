package poller

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Waiter waits for a descriptor that Go's poller must not know, because it would wake a thread for
// every event there, even with nobody waiting. A blocking call is no better: each one has the
// runtime's monitor wake fifty times. So Go's poller knows only the waiter, an epoll set that watches
// the descriptor during a Wait. One goroutine at a time may wait.
type Waiter struct {
	file    *os.File
	raw     syscall.RawConn
	watched int
	armed   bool
	// Bound once, so that a Wait allocates nothing.
	listen func(set uintptr) (ready bool)
	disarm func(set uintptr)
}

// NewWaiter makes a waiter for a descriptor, which must stay open for as long.
func NewWaiter(watched int) (*Waiter, error) {
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	err = errors.Join(unix.SetNonblock(set, true),
		unix.EpollCtl(set, unix.EPOLL_CTL_ADD, watched, &unix.EpollEvent{Events: unix.EPOLLONESHOT}))
	w := &Waiter{file: os.NewFile(uintptr(set), "waiter"), watched: watched}
	w.raw, _ = w.file.SyscallConn() // which fails only for a nil file
	w.listen, w.disarm = w.check, func(set uintptr) { w.watch(set, 0) }
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Wait returns when there is something to read, or at the deadline unless that is zero.
func (w *Waiter) Wait(deadline time.Time) {
	w.armed = false
	if err := w.file.SetReadDeadline(deadline); err != nil {
		return
	}
	if err := w.raw.Read(w.listen); err != nil {
		_ = w.raw.Control(w.disarm) // a closed waiter needs none
	}
}

// check is called at the start of a Wait, and then whenever Go's poller hears of the set.
func (w *Waiter) check(set uintptr) (ready bool) {
	if !w.armed {
		w.armed = true
		w.watch(set, unix.EPOLLIN)
		return false
	}
	var event [1]unix.EpollEvent
	return take(set, event[:]) > 0 // which disarms it
}

func (w *Waiter) watch(set uintptr, events uint32) {
	event := unix.EpollEvent{Events: events | unix.EPOLLONESHOT}
	_, _, _ = unix.RawSyscall6(unix.SYS_EPOLL_CTL, set, unix.EPOLL_CTL_MOD, uintptr(w.watched),
		uintptr(unsafe.Pointer(&event)), 0, 0)
}

// Close ends any Wait, and all later ones.
func (w *Waiter) Close() { _ = w.file.Close() }

// take fetches a set's events without waiting.
func take(set uintptr, events []unix.EpollEvent) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, set, uintptr(unsafe.Pointer(&events[0])),
		uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}
