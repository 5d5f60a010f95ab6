package netcode

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/arenad/arenad/transport/poller"
)

var newSocket = newBatchSocket

// batchSocket uses recvmmsg and sendmmsg on a descriptor that Go's poller does not know. The poller
// would wake a thread for every datagram, even with nobody reading, and that costs more than the
// datagram does.
type batchSocket struct {
	mu          sync.RWMutex // held for writing only to close, so that no call meets a reused descriptor
	fd          int          // -1 once closed
	waiter      *poller.Waiter
	ipv6        bool
	bufferBytes int
	wasRefused  atomic.Bool
}

func newBatchSocket(conn *net.UDPConn, _ int) (socket, error) {
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &batchSocket{ipv6: conn.LocalAddr().(*net.UDPAddr).IP.To4() == nil}
	controlErr := raw.Control(func(fd uintptr) {
		s.bufferBytes, _ = unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVBUF) // 0 is a safe guess
		s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0)
	})
	if err = errors.Join(controlErr, err); err != nil {
		return nil, err
	}
	if s.waiter, err = poller.NewWaiter(s.fd); err != nil {
		return nil, errors.Join(err, unix.Close(s.fd))
	}
	return s, nil
}

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// sockaddr holds a sockaddr_in or a sockaddr_in6.
type sockaddr [unix.SizeofSockaddrInet6]byte

type batchHeaders struct {
	messages []mmsghdr
	buffers  []unix.Iovec
	names    []sockaddr
}

// link points the kernel's headers at the batch's slots, the first time.
func (b *batch) link() *batchHeaders {
	h := &b.headers
	if n := len(b.slots); h.messages == nil {
		*h = batchHeaders{make([]mmsghdr, n), make([]unix.Iovec, n), make([]sockaddr, n)}
		for i := range n {
			h.buffers[i].Base = &b.slots[i].data[0]
			h.buffers[i].SetLen(len(b.slots[i].data))
			h.messages[i].Msghdr = unix.Msghdr{
				Name: &h.names[i][0], Namelen: unix.SizeofSockaddrInet6, Iov: &h.buffers[i], Iovlen: 1,
			}
		}
	}
	return h
}

// call never blocks, so the scheduler need not hear of it.
func (s *batchSocket) call(trap uintptr, messages []mmsghdr) (done int, errno unix.Errno) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	n, _, errno := unix.RawSyscall6(trap, uintptr(s.fd), uintptr(unsafe.Pointer(&messages[0])), uintptr(len(messages)),
		unix.MSG_DONTWAIT, 0, 0)
	if errno == unix.ECONNREFUSED {
		s.wasRefused.Store(true)
	}
	if errno != 0 {
		return 0, errno
	}
	return int(n), 0
}

func (s *batchSocket) read(b *batch) {
	h := b.link()
	var errno unix.Errno
	// The kernel reports a refusal ahead of datagrams that came before it.
	b.count, errno = s.call(unix.SYS_RECVMMSG, h.messages)
	if errno == unix.ECONNREFUSED {
		b.count, _ = s.call(unix.SYS_RECVMMSG, h.messages)
	}
	for i := range b.count {
		b.slots[i].size, b.slots[i].peer = int(h.messages[i].size), h.names[i].get(s.ipv6)
	}
}

func (s *batchSocket) write(b *batch) (unsent int) {
	h := b.link()
	for i := range b.count {
		h.buffers[i].SetLen(b.slots[i].size)
		h.messages[i].Namelen = h.names[i].set(b.slots[i].peer, s.ipv6)
	}
	for left := h.messages[:b.count]; len(left) > 0; {
		sent, errno := s.call(unix.SYS_SENDMMSG, left)
		if errno != 0 { // the first one failed; those to other peers may not
			sent = 1
			unsent++
		}
		left = left[sent:]
	}
	b.count = 0
	return unsent
}

func (s *batchSocket) wait(timeout time.Duration) { s.waiter.Wait(time.Now().Add(timeout)) }

func (s *batchSocket) stopWaiting() { s.waiter.Close() }

// room allows for the kernel's charging about a kilobyte for even the smallest datagram.
func (s *batchSocket) room() int { return s.bufferBytes >> 10 }

func (s *batchSocket) refused() bool { return s.wasRefused.Load() }

func (s *batchSocket) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiter.Close()
	unix.Close(s.fd)
	s.fd = -1
}

func (a *sockaddr) get(ipv6 bool) netip.AddrPort {
	port := binary.BigEndian.Uint16(a[2:])
	if ipv6 {
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(a[8:])).Unmap(), port)
	}
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(a[4:])), port)
}

func (a *sockaddr) set(peer netip.AddrPort, ipv6 bool) (size uint32) {
	if !peer.IsValid() {
		return 0
	}
	*a = sockaddr{}
	binary.BigEndian.PutUint16(a[2:], peer.Port())
	if ipv6 {
		binary.NativeEndian.PutUint16(a[:], unix.AF_INET6)
		*(*[16]byte)(a[8:]) = peer.Addr().As16()
		return unix.SizeofSockaddrInet6
	}
	binary.NativeEndian.PutUint16(a[:], unix.AF_INET)
	*(*[4]byte)(a[4:]) = peer.Addr().As4()
	return unix.SizeofSockaddrInet4
}
