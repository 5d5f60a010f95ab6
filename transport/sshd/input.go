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

	mu sync.Mutex // held while reading
	// The first bytes are awaited from the start, so that a session that is sent nothing has no backlog.
	first []byte
}

func newInput(channel gossh.Channel, conn *throttledConn) *input {
	in := &input{channel: channel, queue: conn.newQueue()}
	in.mu.Lock()
	go func() {
		defer in.mu.Unlock()
		// A terminal's first answer must stay whole: its first byte alone is the Esc key.
		buffer := make([]byte, 256)
		n, _ := channel.Read(buffer) // the next read fails again
		in.first = buffer[:n]
		in.queue.markEmpty()
		in.queue.waiting.Store(n == 0)
	}()
	go discard(channel.Stderr())
	return in
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.first) > 0 {
		n := copy(p, in.first)
		in.first = in.first[n:]
		return n, nil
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
