// Package outbox puts a bounded queue and a goroutine of its own in front of a connection, so that
// nobody who sends ever waits for a reader.
package outbox

import (
	"errors"
	"sync"
	"time"

	"github.com/arenad/arenad/share"
)

const (
	// maxFrames is how many ticks may wait to be written before the reader counts as behind.
	maxFrames = 8
	// maxBytes is the backlog at which a reader is dropped. A single message may be larger.
	maxBytes = 2 << 20
	// backlogStep is the backlog that is free of any share, and the step in which more is taken from one.
	backlogStep = 64 << 10
	// stallLimit is how long a reader may stay behind without taking anything.
	stallLimit = 10 * time.Second
	// lingerLimit is how long Close waits for the backlog to go out.
	lingerLimit = 2 * time.Second
	// keepBytes is the largest buffer that is kept for the next batch.
	keepBytes = 32 << 10
)

// FarewellPatience is how long a reader that was dropped as slow has to come back and read why.
const FarewellPatience = 10 * time.Second

// ErrSlowReader is why a connection that stopped taking its messages was cut.
var ErrSlowReader = errors.New("the client stopped reading")

// Wire is the connection behind an outbox.
type Wire struct {
	// Seal frames the message that starts at start and ends the batch.
	Seal func(batch []byte, start int) []byte
	// Write sends a batch, and may block until the connection is cut.
	Write func(batch []byte) error
	// TryWrite, if set, takes the whole batch or none of it, and never waits. It spares most ticks the
	// waking of the outbox's goroutine, which costs nearly as much as the write.
	TryWrite func(batch []byte) (taken bool)
	// Abort ends the connection, at once or after a farewell. It is called at most once, on a goroutine
	// that may wait.
	Abort func(cause error)
}

// Outbox is the queue. It is safe for concurrent use, and it is a match.Sink.
type Outbox struct {
	wire Wire
	wake chan struct{}
	done chan struct{}

	mu          sync.Mutex
	pending     []byte
	latest      func(dst []byte) []byte // see PutLatest
	frames      int                     // flushed since the writer last took a batch
	unflushed   bool
	writing     bool // the goroutine has a batch, which nothing may overtake
	behindSince time.Time
	closed      bool
	failed      bool

	pool   *share.Pool // nil unless Share was called
	client share.Client
	holds  []*share.Hold // one for each step of pending
}

// New starts an outbox, which the caller must Close.
func New(wire Wire) *Outbox {
	o := &Outbox{wire: wire, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go o.run()
	return o
}

// Share counts a long backlog against a client's share of a pool of bytes. Past that share, the reader
// is dropped as slow.
func (o *Outbox) Share(pool *share.Pool, client share.Client) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.pool, o.client = pool, client
}

func (o *Outbox) holdBacklog() {
	for o.pool != nil && len(o.pending) > (len(o.holds)+1)*backlogStep {
		hold, err := o.pool.Take(o.client, backlogStep)
		if err != nil {
			o.fail(ErrSlowReader)
			return
		}
		o.holds = append(o.holds, hold)
	}
}

func release(holds []*share.Hold) {
	for _, hold := range holds {
		hold.Release()
	}
}

// Ready is false while the reader is behind.
func (o *Outbox) Ready() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.frames < maxFrames {
		return !o.closed
	}
	if o.behindSince.IsZero() {
		o.behindSince = time.Now()
	} else if time.Since(o.behindSince) > stallLimit {
		o.fail(ErrSlowReader)
	}
	return false
}

// Send queues a copy of a message, to go out at the next Flush or sooner.
func (o *Outbox) Send(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.makeRoom() {
		o.pending = o.wire.Seal(append(o.pending, message...), len(o.pending))
	}
}

// makeRoom prepares for another message, and reports whether one may be queued.
func (o *Outbox) makeRoom() bool {
	if len(o.pending) > maxBytes {
		o.fail(ErrSlowReader)
	}
	o.holdBacklog()
	if o.closed {
		return false
	}
	o.pending = o.appendLatest(o.pending, o.latest)
	o.latest, o.unflushed = nil, true
	return true
}

// Flush ends a tick's messages and has them written.
func (o *Outbox) Flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.unflushed {
		return
	}
	if o.wire.TryWrite != nil && !o.writing && cap(o.pending) <= keepBytes {
		taken := o.wire.TryWrite(o.pending)
		if taken {
			o.pending, o.unflushed = o.pending[:0], false
			return
		}
	}
	o.frames++
	o.signal()
}

// Put sends a message that belongs to no tick. It is never dropped, short of dropping the reader.
func (o *Outbox) Put(message []byte) {
	o.Send(message)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.signal()
}

// PutSealed is Put for bytes that are framed already.
func (o *Outbox) PutSealed(frame []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.makeRoom() {
		o.pending = append(o.pending, frame...)
		o.signal()
	}
}

// PutLatest sends a message that makes the last of its kind worthless. It replaces one that is still
// last in the queue, and encode is called only when it can wait no longer.
func (o *Outbox) PutLatest(encode func(dst []byte) []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.latest = encode
		o.signal()
	}
}

// Close takes no more messages, and waits a moment for those already queued to be written.
func (o *Outbox) Close() {
	o.mu.Lock()
	o.closed = true
	o.signal()
	o.mu.Unlock()
	linger := time.NewTimer(lingerLimit)
	defer linger.Stop()
	select {
	case <-o.done:
	case <-linger.C:
		o.mu.Lock()
		o.fail(ErrSlowReader)
		o.mu.Unlock()
	}
}

// Done is closed once the outbox has made its last write.
func (o *Outbox) Done() <-chan struct{} { return o.done }

func (o *Outbox) appendLatest(batch []byte, encode func([]byte) []byte) []byte {
	if encode == nil {
		return batch
	}
	return o.wire.Seal(encode(batch), len(batch))
}

func (o *Outbox) signal() {
	o.unflushed = false
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *Outbox) fail(cause error) {
	if !o.failed {
		o.closed = true
		o.failed = true
		o.pending = nil
		o.latest = nil
		release(o.holds)
		o.holds = nil
		o.signal()
		go o.wire.Abort(cause)
	}
}

func (o *Outbox) run() {
	defer close(o.done)
	var batch []byte
	for closed := false; !closed; {
		<-o.wake
		o.mu.Lock()
		latest, holds := o.latest, o.holds
		o.holds = nil
		batch, o.pending = o.pending, batch[:0]
		closed = o.closed
		o.latest = nil
		o.frames = 0
		o.behindSince = time.Time{}
		o.writing = true
		o.mu.Unlock()

		err := o.write(batch, latest)
		release(holds)
		if cap(batch) > keepBytes {
			batch = nil
		}

		o.mu.Lock()
		o.writing = false
		if err != nil {
			o.fail(err)
			closed = true
		}
		o.mu.Unlock()
	}
}

// scratch has the buffers that latest messages are encoded in. They are too large for each outbox to keep one.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

func (o *Outbox) write(batch []byte, latest func([]byte) []byte) error {
	if latest != nil {
		buffer := scratch.Get().(*[]byte)
		defer scratch.Put(buffer)
		*buffer = o.appendLatest(append((*buffer)[:0], batch...), latest)
		batch = *buffer
	}
	if len(batch) == 0 {
		return nil
	}
	return o.wire.Write(batch)
}
