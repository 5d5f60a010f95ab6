// Command baressh is the floor for the fighter's cost: it only moves lines of a state's size at the
// tick rate, on arenad's SSH library and cipher. Aim `arenad load sshfighter` at it.
package main

import (
	"flag"
	"io"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/gliderlabs/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// stateBytes is the mean length of a state under that load.
const stateBytes = 950

func main() {
	address := flag.String("address", "127.0.0.1:2224", "where to listen")
	flag.Parse()
	state := []byte(`{"t":"state","":"` + strings.Repeat("x", stateBytes-20) + "\"}\n")

	var mu sync.Mutex
	writers := map[chan struct{}]bool{}
	go func() {
		for range time.Tick(time.Second / 30) {
			mu.Lock()
			for tick := range writers {
				select {
				case tick <- struct{}{}:
				default:
				}
			}
			mu.Unlock()
		}
	}()

	server := ssh.Server{
		Addr: *address,
		ServerConfigCallback: func(ssh.Context) *gossh.ServerConfig {
			return &gossh.ServerConfig{Config: gossh.Config{Ciphers: []string{gossh.CipherAES128GCM}}}
		},
		Handler: func(session ssh.Session) {
			tick := make(chan struct{}, 1)
			mu.Lock()
			writers[tick] = true
			mu.Unlock()
			go func() { _, _ = io.Copy(io.Discard, session) }()
			for range tick {
				if _, err := session.Write(state); err != nil {
					break
				}
			}
			mu.Lock()
			delete(writers, tick)
			mu.Unlock()
		},
	}
	log.Fatal(server.ListenAndServe())
}
