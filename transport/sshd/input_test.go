package sshd

import (
	"bytes"
	"io"
	"strings"
	"testing"

	gossh "golang.org/x/crypto/ssh"
)

type sentChannel struct {
	gossh.Channel
	sent io.Reader
}

func (c sentChannel) Read(p []byte) (int, error) { return c.sent.Read(p) }
func (sentChannel) Stderr() io.ReadWriter        { return &bytes.Buffer{} }

func TestATerminalsFirstAnswerIsReadWhole(t *testing.T) {
	const answer = "\x1b[0n"
	in := newInput(sentChannel{sent: strings.NewReader(answer)}, newThrottledConn(nil, New(Config{}).buffered))
	buffer := make([]byte, 64)
	if n, err := in.Read(buffer); err != nil || string(buffer[:n]) != answer {
		t.Errorf("%q, %v", buffer[:n], err)
	}
}
