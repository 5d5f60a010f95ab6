package main

import (
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// badLink is a proxy on loopback that can delay, cut and silently drop a browser's traffic.
type badLink struct {
	listener net.Listener
	delay    atomic.Int64 // each way
	jitter   atomic.Int64 // up to this much more, at random
	silent   atomic.Bool

	mu    sync.Mutex
	conns []net.Conn
}

func newBadLink(t testing.TB, target string) *badLink {
	l := &badLink{listener: must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() {
		_ = l.listener.Close()
		l.cut()
	})
	go func() {
		for {
			client, err := l.listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			l.mu.Lock()
			l.conns = append(l.conns, client, server)
			l.mu.Unlock()
			go l.carry(client, server)
			go l.carry(server, client)
		}
	}()
	return l
}

func (l *badLink) url(path string) string { return "http://" + l.listener.Addr().String() + path }

// carry passes nothing on, not even the end, once anything has been dropped.
func (l *badLink) carry(from, to net.Conn) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	chunks := make(chan chunk, 4096)
	broken := false
	go func() {
		for c := range chunks {
			time.Sleep(time.Until(c.due))
			if c.data == nil {
				_ = to.Close()
			}
			_, _ = to.Write(c.data)
		}
	}()
	defer close(chunks)
	for {
		data := make([]byte, 32<<10)
		count, err := from.Read(data)
		broken = broken || l.silent.Load()
		if err != nil {
			data = nil
		}
		if !broken {
			delay := l.delay.Load() + rand.Int64N(l.jitter.Load()+1)
			chunks <- chunk{data[:count], time.Now().Add(time.Duration(delay))}
		}
		if err != nil {
			return
		}
	}
}

func (l *badLink) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.conns = nil
}

// mend ends a silence. What was open during it is reset, as by a router that has forgotten it.
func (l *badLink) mend() {
	l.silent.Store(false)
	l.cut()
}
