package sshd

import (
	"io"
	"sync"

	gossh "golang.org/x/crypto/ssh"
)

// input is a session's standard input. It tells the connection how much of it may be unread.
type input struct {
	channel gossh.Channel
	queue   *queue

	// The first byte is awaited from the start, so that a session that is sent nothing has no backlog.
	mu       sync.Mutex // held while reading
	first    [1]byte
	hasFirst bool
}

func newInput(channel gossh.Channel, conn *throttledConn) *input {
	in := &input{channel: channel, queue: conn.newQueue()}
	in.mu.Lock()
	go func() {
		defer in.mu.Unlock()
		n, _ := channel.Read(in.first[:]) // the next read fails again
		in.hasFirst = n > 0
		in.queue.markEmpty()
		in.queue.waiting.Store(n == 0)
	}()
	go discard(channel.Stderr())
	return in
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.hasFirst && len(p) > 0 {
		p[0], in.hasFirst = in.first[0], false
		return 1, nil
	}
	in.queue.waiting.Store(true)
	n, err := in.channel.Read(p)
	if n < len(p) {
		in.queue.markEmpty()
	} else {
		in.queue.mark.Add(int64(n))
	}
	in.queue.waiting.Store(err != nil)
	return n, err
}

// discard reads to the end. Its buffer is small, since each session has one waiting.
func discard(source io.Reader) {
	buffer := make([]byte, 512)
	for {
		if _, err := source.Read(buffer); err != nil {
			return
		}
	}
}
