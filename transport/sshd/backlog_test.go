package sshd

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/crypto/ssh"
)

func dialPipe(server *Server) *ssh.Client {
	near, far := bufferedPipe(nil)
	go server.ssh.HandleConn(far)
	conn, channels, requests, err := ssh.NewClientConn(near, "", &ssh.ClientConfig{
		Auth: []ssh.AuthMethod{ssh.Password("")}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	return ssh.NewClient(must(conn, err), channels, requests)
}

func TestInputThatNothingReadsIsNotKept(t *testing.T) {
	for _, piece := range []int{1, 32 << 10} {
		synctest.Test(t, func(t *testing.T) {
			client := dialPipe(newServer(t, nil))
			channel, _, err := client.OpenChannel("session", nil)
			start := time.Now()
			sent := 0
			for data := make([]byte, piece); err == nil; sent += piece {
				_, err = channel.Write(data)
				time.Sleep(time.Microsecond)
			}
			took := time.Since(start)
			if sent > min(5000*piece, 4*maxBacklogBytes) || took > backlogPatience+time.Second {
				t.Errorf("%d bytes were taken in pieces of %d, for %v", sent, piece, took)
			}
			client.Close()
		})
	}
}

func TestALargeUploadPassesBesideAnIdleSession(t *testing.T) {
	client := dial(serve(t, func(s *Session) int {
		fmt.Fprint(s, must(io.Copy(io.Discard, s)))
		return 0
	}), ssh.Password(""))
	must(client.NewSession())
	session := must(client.NewSession())
	session.Stdin = bytes.NewReader(make([]byte, 5_000_000))
	if got := string(must(session.Output("count"))); got != "5000000" {
		t.Errorf("%s bytes arrived", got)
	}
}
