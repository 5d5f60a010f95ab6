package poller

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// conn is a socket that Go's poller does not know.
type conn struct {
	mu sync.RWMutex // held for writing only to close, so that no call meets a reused descriptor
	fd int          // -1 once closed

	drained bool        // the last read took all that there was; guarded by in
	ending  atomic.Bool // the input has an end, or an error, to read
	full    atomic.Bool // a write may be waiting for room
	in, out direction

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
	c := &conn{poller: poller, local: tcp.LocalAddr(), remote: tcp.RemoteAddr()}
	c.in.wakeup, c.out.wakeup = make(chan struct{}, 1), make(chan struct{}, 1)
	if raw.Control(func(fd uintptr) { c.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }) != nil || err != nil {
		return tcp
	}
	if err := poller.add(c); err != nil {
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
		c.in.signal()
	}
	if c.full.Load() {
		c.out.signal()
	}
}

// call never blocks, so the scheduler need not hear of it.
func (c *conn) call(w *direction, trap uintptr, p []byte, flags uintptr) (int, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.fd < 0 {
		return 0, net.ErrClosed
	}
	if err := w.overdue(); err != nil {
		return 0, err
	}
	n, _, errno := unix.RawSyscall6(trap, uintptr(c.fd), uintptr(unsafe.Pointer(&p[0])), uintptr(len(p)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func (c *conn) Read(p []byte) (int, error) {
	c.in.Lock()
	defer c.in.Unlock()
	// After a short read, a call would find nothing. The end of input may have come with those
	// bytes, though, and then has no event of its own.
	for wait := c.drained && !c.ending.Load() && c.in.overdue() == nil; len(p) > 0; wait = true {
		if wait {
			<-c.in.wakeup
		}
		switch n, err := c.call(&c.in, unix.SYS_RECVFROM, p, 0); {
		case n > 0:
			c.drained = n < len(p)
			return n, nil
		case !errors.Is(err, unix.EAGAIN):
			c.drained = false
			return 0, cmp.Or(c.failure("read", err), io.EOF)
		}
	}
	return 0, nil
}

func (c *conn) Write(p []byte) (int, error) {
	c.out.Lock()
	defer c.out.Unlock()
	return c.write(p)
}

// TryWrite takes all of p or none of it, and never waits. If only a part fits, the rest goes out ahead of any
// later write. It takes none if there is an error, which Write will report.
func (c *conn) TryWrite(p []byte) (taken bool) {
	if len(p) == 0 || !c.out.TryLock() {
		return false
	}
	n, _ := c.call(&c.out, unix.SYS_SENDTO, p, unix.MSG_NOSIGNAL)
	if n == 0 || n == len(p) {
		c.out.Unlock()
		return n > 0
	}
	rest := bytes.Clone(p[n:])
	go func() {
		defer c.out.Unlock()
		_, _ = c.write(rest) // the next write meets the same error
	}()
	return true
}

func (c *conn) write(p []byte) (written int, err error) {
	waited := false
	for written < len(p) && err == nil {
		var n int
		n, err = c.call(&c.out, unix.SYS_SENDTO, p[written:], unix.MSG_NOSIGNAL)
		written += n
		if err != nil && errors.Is(err, unix.EAGAIN) {
			// Room may have come before the flag was up, so the first refusal is only tried again.
			err, waited = nil, true
			if c.full.Swap(true) {
				<-c.out.wakeup
			}
		}
	}
	if waited {
		c.full.Store(false)
	}
	return written, c.failure("write", err)
}

func (c *conn) failure(operation string, cause error) error {
	if cause == nil {
		return nil
	}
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
	c.ending.Store(true)
	c.in.stop()
	c.out.stop()
	return c.failure("close", err)
}

// CloseWrite is as on a TCP connection.
func (c *conn) CloseWrite() error {
	return c.control("close", func() error { return unix.Shutdown(c.fd, unix.SHUT_WR) })
}

// SetWriteBuffer is as on a TCP connection.
func (c *conn) SetWriteBuffer(bytes int) error {
	return c.control("set", func() error { return unix.SetsockoptInt(c.fd, unix.SOL_SOCKET, unix.SO_SNDBUF, bytes) })
}

func (c *conn) control(operation string, do func() error) error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.fd < 0 {
		return c.failure(operation, net.ErrClosed)
	}
	return c.failure(operation, do())
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }

func (c *conn) SetReadDeadline(t time.Time) error  { c.in.setDeadline(t); return nil }
func (c *conn) SetWriteDeadline(t time.Time) error { c.out.setDeadline(t); return nil }

func (c *conn) SetDeadline(t time.Time) error {
	c.in.setDeadline(t)
	c.out.setDeadline(t)
	return nil
}
