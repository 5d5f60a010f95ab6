package sshd

import (
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/share"
)

// The library reads whatever a client sends and queues it: 2 MB for each session, at a cost of 48 bytes
// for a packet of one, and several megabytes of requests. It has no setting for that, so the socket is
// not read while too much of what came from it may still be queued.
const (
	maxBacklogBytes = 64 << 10
	// A connection whose backlog does not shrink for this long is cut.
	backlogPatience = 10 * time.Second
	// The socket is looked at again after a pause that doubles between these.
	minBacklogPause, maxBacklogPause = time.Millisecond, 100 * time.Millisecond
)

var errUnread = errors.New("the client sends what no command reads")

// throttledConn is a socket that is read only as fast as its queues are emptied.
type throttledConn struct {
	net.Conn
	buffered *share.Pool
	received atomic.Int64 // bytes
	checked  int64        // received, when the backlog was last found small; the reader's own
	replies  *queue       // a write that blocks holds up whatever awaits an answer

	mu     sync.Mutex
	queues map[*queue]struct{}
}

// queue is a place where the library keeps input until somebody takes it.
type queue struct {
	conn *throttledConn
	// Of the bytes received, those before this mark are known not to be here.
	mark    atomic.Int64
	waiting atomic.Bool // its taker is waiting for more
}

func newThrottledConn(conn net.Conn, buffered *share.Pool) *throttledConn {
	c := &throttledConn{Conn: conn, buffered: buffered, queues: map[*queue]struct{}{}}
	c.replies = c.newQueue()
	return c
}

// NetConn is the connection under it.
func (c *throttledConn) NetConn() net.Conn { return c.Conn }

func (c *throttledConn) newQueue() *queue {
	q := &queue{conn: c}
	q.markEmpty()
	q.waiting.Store(true)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queues[q] = struct{}{}
	return q
}

func (q *queue) markEmpty() { q.mark.Store(q.conn.received.Load()) }

func (q *queue) remove() {
	q.conn.mu.Lock()
	defer q.conn.mu.Unlock()
	delete(q.conn.queues, q)
}

// backlog is the most bytes that may be queued.
func (c *throttledConn) backlog() (bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for q := range c.queues {
		if !q.waiting.Load() {
			bytes = max(bytes, c.received.Load()-q.mark.Load())
		}
	}
	return bytes
}

func (c *throttledConn) Read(p []byte) (int, error) {
	if received := c.received.Load(); received-c.checked > maxBacklogBytes/8 {
		if err := c.awaitRoom(); err != nil {
			_ = c.Close()
			return 0, err
		}
		c.checked = received
	}
	n, err := c.Conn.Read(p)
	c.received.Add(int64(n))
	return n, err
}

// awaitRoom polls. If it were woken whenever a slow taker came back for more, it would read on.
func (c *throttledConn) awaitRoom() error {
	backlog := c.backlog()
	if backlog <= maxBacklogBytes {
		return nil
	}
	hold, err := c.buffered.Take(share.From(c.RemoteAddr().String()), backlog)
	if err != nil {
		return err
	}
	defer hold.Release()
	shrunk := time.Now()
	for pause := minBacklogPause; backlog > maxBacklogBytes; pause = min(2*pause, maxBacklogPause) {
		if time.Since(shrunk) > backlogPatience {
			return errUnread
		}
		time.Sleep(pause)
		before := backlog
		backlog = c.backlog()
		if backlog < before {
			shrunk = time.Now()
		}
	}
	return nil
}

func (c *throttledConn) Write(p []byte) (int, error) {
	c.replies.markEmpty()
	c.replies.waiting.Store(false)
	defer c.replies.waiting.Store(true)
	return c.Conn.Write(p)
}
