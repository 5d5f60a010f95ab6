package sshd

import (
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/transport/pace"
)

const (
	// maxEnvironBytes bounds the variables of one session, each counted with envOverheadBytes more.
	maxEnvironBytes  = 16 << 10
	envOverheadBytes = 32
	requestCost      = 10 // for the pacer
)

// filteredSession is a session whose requests reach the library only if it can take them safely. It would
// keep variables and signals of any size, and wait for ever on a resize that comes before the command.
type filteredSession struct {
	gossh.NewChannel
	done <-chan struct{} // closed when the library has stopped taking requests
	conn *throttledConn

	// Once accepted:
	input  *input
	unused *time.Timer // closes a session that runs no command
}

func (s *filteredSession) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	s.input = newInput(channel, s.conn)
	s.unused = time.AfterFunc(handshakeLimit, func() { _ = channel.Close() })
	passed := make(chan *gossh.Request)
	go s.screen(requests, passed)
	return channel, passed, nil
}

func (s *filteredSession) close() {
	if s.input != nil {
		s.input.queue.remove()
		s.unused.Stop()
	}
}

func (s *filteredSession) screen(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	defer close(passed)
	pacer := pace.New(s.conn)
	environBytes := 0
	started := false
	queue := s.conn.newQueue()
	defer queue.remove()
	for request := range requests {
		if queue.waiting.Swap(false) {
			queue.markEmpty()
		}
		pacer.Charge(requestCost, len(request.Payload), s.done)
		safe := false
		switch request.Type {
		case "pty-req":
			safe = true
		case "shell", "exec":
			safe, started = true, true
		case "window-change":
			safe = started
		case "env":
			environBytes += len(request.Payload) + envOverheadBytes
			safe = environBytes <= maxEnvironBytes
		}
		if !safe {
			// The library refuses what it does not know, and replies stay in order.
			request.Type = "refused"
		}
		select {
		case passed <- request:
		case <-s.done:
		}
		queue.mark.Add(int64(len(request.Payload)))
		queue.waiting.Store(len(requests) == 0)
	}
}
