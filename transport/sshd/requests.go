package sshd

import (
	gossh "golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/transport/pace"
)

const (
	// maxEnvironBytes bounds the variables of one session, each counted with envOverheadBytes more.
	maxEnvironBytes  = 16 << 10
	envOverheadBytes = 32
	requestCost      = 10 // for the pacer
)

// screened is a session whose requests reach the library only if it can take them safely. It would
// keep variables and signals of any size, and wait for ever on a resize that comes before the command.
type screened struct {
	gossh.NewChannel
	done    <-chan struct{} // closed when the library has stopped taking requests
	channel gossh.Channel   // once accepted
}

func (s *screened) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	s.channel = channel
	passed := make(chan *gossh.Request)
	go s.screen(requests, passed)
	return channel, passed, nil
}

func (s *screened) screen(requests <-chan *gossh.Request, passed chan<- *gossh.Request) {
	defer close(passed)
	pacer, environBytes, started := pace.New(), 0, false
	for request := range requests {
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
	}
}
