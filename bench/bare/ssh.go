package main

import (
	"io"
	"net"
	"strings"
	"sync"

	"github.com/gliderlabs/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// stateBytes is the mean length of a fighter's state under that load.
const stateBytes = 950

// serveSSH plays the fighter, and gives out the other games' keys and invitations.
func serveSSH(listener net.Listener) error {
	state := []byte(`{"t":"state","":"` + strings.Repeat("x", stateBytes-20) + "\"}\n")
	ticks := newBeat(30)
	udp := sync.OnceValue(listenUDP)
	server := ssh.Server{
		ServerConfigCallback: func(ssh.Context) *gossh.ServerConfig {
			return &gossh.ServerConfig{Config: gossh.Config{Ciphers: []string{gossh.CipherAES128GCM}}}
		},
		Handler: func(session ssh.Session) {
			switch session.RawCommand() {
			case "token":
				_, _ = io.WriteString(session, "rk_bare\n")
			case "invite botstrikes":
				_, _ = session.Write(udp().invite())
			default:
				go func() { _, _ = io.Copy(io.Discard, session) }()
				ticks.follow(func() error {
					_, err := session.Write(state)
					return err
				})
			}
		},
	}
	return server.Serve(listener)
}
