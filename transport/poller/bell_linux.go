package poller

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Bell waits for a descriptor that Go's poller must not know, because it would wake a thread for
// every event there, even with nobody waiting. A blocking call is no better: each one has the
// runtime's monitor wake fifty times. So Go's poller knows only the bell, an epoll set that watches
// the descriptor during a Wait. One goroutine at a time may wait.
type Bell struct {
	file    *os.File
	raw     syscall.RawConn
	watched int
	armed   bool
	// Bound once, so that a Wait allocates nothing.
	listen func(set uintptr) (rung bool)
	disarm func(set uintptr)
}

// NewBell makes a bell for a descriptor, which must stay open for as long.
func NewBell(watched int) (*Bell, error) {
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	err = errors.Join(unix.SetNonblock(set, true), unix.EpollCtl(set, unix.EPOLL_CTL_ADD, watched, &unix.EpollEvent{Events: unix.EPOLLONESHOT}))
	b := &Bell{file: os.NewFile(uintptr(set), "bell"), watched: watched}
	b.raw, _ = b.file.SyscallConn() // which fails only for a nil file
	b.listen, b.disarm = b.check, func(set uintptr) { b.watch(set, 0) }
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Wait returns when there is something to read, or at the deadline unless that is zero.
func (b *Bell) Wait(deadline time.Time) {
	b.armed = false
	if b.file.SetReadDeadline(deadline) == nil && b.raw.Read(b.listen) != nil {
		_ = b.raw.Control(b.disarm) // a closed bell needs none
	}
}

// check is called at the start of a Wait, and then whenever Go's poller hears of the set.
func (b *Bell) check(set uintptr) (rung bool) {
	if !b.armed {
		b.armed = true
		b.watch(set, unix.EPOLLIN)
		return false
	}
	var event [1]unix.EpollEvent
	return take(set, event[:]) > 0 // which disarms it
}

func (b *Bell) watch(set uintptr, events uint32) {
	event := unix.EpollEvent{Events: events | unix.EPOLLONESHOT}
	_, _, _ = unix.RawSyscall6(unix.SYS_EPOLL_CTL, set, unix.EPOLL_CTL_MOD, uintptr(b.watched), uintptr(unsafe.Pointer(&event)), 0, 0)
}

// Close ends any Wait, and all later ones.
func (b *Bell) Close() { _ = b.file.Close() }

// take fetches a set's events without waiting.
func take(set uintptr, events []unix.EpollEvent) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, set, uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), 0, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}
