package poller

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// conn is a socket that Go's poller does not know. One goroutine at a time reads, and one writes.
type conn struct {
	mu sync.RWMutex // held for writing only to close, so that no call meets a reused descriptor
	fd int          // -1 once closed

	drained            bool        // the last read took all that there was
	ending             atomic.Bool // the input has an end, or an error, to read
	full               atomic.Bool // a write may be waiting for room
	readable, writable chan struct{}

	poller        *epoll
	local, remote net.Addr
}

// adopt leaves a connection as it is if it cannot be taken over, as when descriptors have run out.
func adopt(tcp *net.TCPConn) net.Conn {
	poller, pollerErr := shared()
	raw, err := tcp.SyscallConn()
	if pollerErr != nil || err != nil {
		return tcp
	}
	c := &conn{
		poller: poller, local: tcp.LocalAddr(), remote: tcp.RemoteAddr(),
		readable: make(chan struct{}, 1), writable: make(chan struct{}, 1),
	}
	if raw.Control(func(fd uintptr) { c.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }) != nil || err != nil {
		return tcp
	}
	if poller.add(c) != nil {
		_ = unix.Close(c.fd)
		return tcp
	}
	_ = tcp.Close() // the socket lives on in its copy
	return c
}

func (c *conn) notify(events uint32) {
	if events&(unix.EPOLLRDHUP|unix.EPOLLHUP|unix.EPOLLERR) != 0 {
		c.ending.Store(true)
	}
	if events&^unix.EPOLLOUT != 0 {
		signal(c.readable)
	}
	if c.full.Load() {
		signal(c.writable)
	}
}

func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

// call never blocks, so the scheduler need not hear of it.
func (c *conn) call(trap uintptr, p []byte, flags uintptr) (int, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.fd < 0 {
		return 0, net.ErrClosed
	}
	n, _, errno := unix.RawSyscall6(trap, uintptr(c.fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func (c *conn) Read(p []byte) (int, error) {
	// After a short read, a call would find nothing. The end of input may have come with those
	// bytes, though, and then has no event of its own.
	for wait := c.drained && !c.ending.Load(); len(p) > 0; wait = true {
		if wait {
			<-c.readable
		}
		n, err := c.call(unix.SYS_RECVFROM, p, 0)
		c.drained = n < len(p)
		switch {
		case n > 0:
			return n, nil
		case err == nil:
			c.ending.Store(true)
			return 0, io.EOF
		case !errors.Is(err, unix.EAGAIN):
			c.ending.Store(true)
			return 0, c.failure("read", err)
		}
	}
	return 0, nil
}

func (c *conn) Write(p []byte) (written int, err error) {
	waited := false
	for written < len(p) && err == nil {
		var n int
		n, err = c.call(unix.SYS_SENDTO, p[written:], unix.MSG_NOSIGNAL)
		if written += n; err != nil && errors.Is(err, unix.EAGAIN) {
			// Room may have come before the flag was up, so the first refusal is only tried again.
			if err, waited = nil, true; c.full.Swap(true) {
				<-c.writable
			}
		}
	}
	if waited {
		c.full.Store(false)
	}
	if err != nil {
		return written, c.failure("write", err)
	}
	return written, nil
}

func (c *conn) failure(operation string, cause error) error {
	return &net.OpError{Op: operation, Net: "tcp", Source: c.local, Addr: c.remote, Err: cause}
}

func (c *conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fd < 0 {
		return c.failure("close", net.ErrClosed)
	}
	c.poller.remove(c.fd)
	err := unix.Close(c.fd)
	c.fd = -1
	close(c.readable)
	close(c.writable)
	return err
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }

func (c *conn) SetReadDeadline(t time.Time) error  { return c.SetDeadline(t) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.SetDeadline(t) }

func (c *conn) SetDeadline(t time.Time) error {
	if t.IsZero() {
		return nil
	}
	return errors.ErrUnsupported
}
