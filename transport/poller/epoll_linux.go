package poller

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/arenad/arenad/internal/system/alarm"
)

const (
	// With this many connections, a look that finds anything is followed by a pause.
	crowd = 16
	pause = time.Millisecond
)

// epoll is the process's set of connections.
type epoll struct {
	set int

	mu    sync.Mutex
	conns map[int32]*conn // by descriptor
}

var shared = sync.OnceValues(func() (*epoll, error) {
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	waiter, err := NewWaiter(set)
	if err != nil {
		return nil, errors.Join(err, unix.Close(set))
	}
	e := &epoll{set: set, conns: map[int32]*conn{}}
	go e.run(waiter)
	return e, nil
})

func (e *epoll) add(c *conn) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(c.fd)}
	err := unix.EpollCtl(e.set, unix.EPOLL_CTL_ADD, c.fd, &event)
	if err == nil {
		e.conns[event.Fd] = c
	}
	return err
}

func (e *epoll) remove(fd int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = unix.EpollCtl(e.set, unix.EPOLL_CTL_DEL, fd, nil) // it is in the set
	delete(e.conns, int32(fd))
}

func (e *epoll) run(waiter *Waiter) {
	timer := alarm.New() // the process keeps it to its end
	events := make([]unix.EpollEvent, 256)
	for {
		switch found, crowded := e.look(events); {
		case found == len(events):
		case found > 0 && crowded:
			timer.SleepUntil(time.Now().Add(pause))
		default:
			waiter.Wait(time.Time{})
		}
	}
}

// look tells the connections what has happened. The lock keeps an event from reaching a newer
// connection with the same descriptor.
func (e *epoll) look(events []unix.EpollEvent) (found int, crowded bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	found = take(uintptr(e.set), events)
	for _, event := range events[:found] {
		e.conns[event.Fd].notify(event.Events)
	}
	return found, len(e.conns) >= crowd
}
