// Command bare is the floor for a live match's cost. It only moves messages of each game's size at
// its tick rate, on the libraries that arenad uses. Aim `arenad load` at it.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

func main() {
	sshAddress := flag.String("ssh", "127.0.0.1:2223", "where to listen for SSH")
	httpAddress := flag.String("http", "127.0.0.1:8080", "where to listen for WebSockets")
	flag.Parse()
	sshPort := must(net.Listen("tcp", *sshAddress))
	httpPort := must(net.Listen("tcp", *httpAddress))
	fmt.Printf("  ssh ssh://%s\n  http http://%s\nCtrl-C stops it.\n", sshPort.Addr(), httpPort.Addr())
	go func() { log.Fatal(http.Serve(httpPort, crewrift())) }()
	log.Fatal(serveSSH(sshPort))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A beat is one timer for all of a game's connections. It starts with the first of them.
type beat struct {
	rate    time.Duration
	start   sync.Once
	mu      sync.Mutex
	writers map[chan struct{}]bool
}

func newBeat(rate time.Duration) *beat { return &beat{rate: rate, writers: map[chan struct{}]bool{}} }

// follow calls write on every tick, until it fails.
func (b *beat) follow(write func() error) {
	b.start.Do(func() { go b.keep() })
	tick := make(chan struct{}, 1)
	b.mu.Lock()
	b.writers[tick] = true
	b.mu.Unlock()
	for range tick {
		if err := write(); err != nil {
			break
		}
	}
	b.mu.Lock()
	delete(b.writers, tick)
	b.mu.Unlock()
}

func (b *beat) keep() {
	for range time.Tick(time.Second / b.rate) {
		b.mu.Lock()
		for tick := range b.writers {
			select {
			case tick <- struct{}{}:
			default:
			}
		}
		b.mu.Unlock()
	}
}
