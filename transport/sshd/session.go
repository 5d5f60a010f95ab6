package sshd

import (
	"bytes"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/gliderlabs/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// maxCells bounds each side of a terminal, since a client may claim any size.
const maxCells = 500

// ErrLost is what Read returns when input ends because the client has vanished.
var ErrLost = errors.New("the connection was lost")

// Session is one command or shell.
type Session struct {
	User        string
	Fingerprint string   // of the key that the client proved; empty for a guest
	Command     []string // its words; none for a shell
	Terminal    *Terminal

	channel gossh.Channel // under raw, which only adds a step to reading and writing
	input   *input
	raw     ssh.Session
	conn    net.Conn
}

// Terminal is the client's pseudo-terminal, if it asked for one.
type Terminal struct {
	Name    string // as in $TERM
	Environ []string
	// Sizes holds the newest size that has not been read, at first the starting one. It is closed
	// with the session.
	Sizes <-chan Size
}

// Size is in cells.
type Size struct{ Width, Height int }

func newSession(raw ssh.Session, in *input, conn net.Conn) *Session {
	s := &Session{User: raw.User(), Command: strings.Fields(raw.RawCommand()), raw: raw, conn: conn}
	s.input, s.channel = in, in.channel
	if permissions := raw.Context().Value(ssh.ContextKeyConn).(*gossh.ServerConn).Permissions; permissions != nil {
		s.Fingerprint = permissions.Extensions[fingerprintExtension]
	}
	if pty, windows, ok := raw.Pty(); ok {
		sizes := make(chan Size, 1)
		s.Terminal = &Terminal{Name: pty.Term, Environ: raw.Environ(), Sizes: sizes}
		go forwardSizes(windows, sizes)
	}
	return s
}

// forwardSizes never blocks, because the library stops serving requests while a resize is unread.
func forwardSizes(windows <-chan ssh.Window, sizes chan Size) {
	defer close(sizes)
	for window := range windows {
		select {
		case <-sizes:
		default:
		}
		sizes <- Size{min(window.Width, maxCells), min(window.Height, maxCells)}
	}
}

// Read returns io.EOF only when the client has ended its input on purpose.
func (s *Session) Read(p []byte) (int, error) {
	n, err := s.input.Read(p)
	if errors.Is(err, io.EOF) {
		// The library reports both cases alike, but only a living client can answer.
		if _, err := s.raw.SendRequest(probeRequest, true, nil); err != nil {
			return n, ErrLost
		}
	}
	return n, err
}

// Write writes to the client's standard output. It blocks while the client does not read.
func (s *Session) Write(p []byte) (int, error) {
	if s.Terminal != nil && bytes.IndexByte(p, '\n') >= 0 {
		return s.raw.Write(p) // which adds carriage returns
	}
	return s.channel.Write(p)
}

// Stderr is the client's standard error.
func (s *Session) Stderr() io.Writer { return s.raw.Stderr() }

// RemoteAddr is the client's address.
func (s *Session) RemoteAddr() net.Addr { return s.raw.RemoteAddr() }

// NetConn is the connection that carries the session, and perhaps others.
func (s *Session) NetConn() net.Conn { return s.conn }

// Abort cuts the whole connection, which releases a blocked Read or Write.
func (s *Session) Abort() { _ = s.conn.Close() }
