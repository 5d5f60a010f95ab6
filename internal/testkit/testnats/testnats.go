// Package testnats runs a real NATS server inside a test.
package testnats

import (
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Server is a NATS server on a loopback port, which runs until the test ends.
type Server struct {
	Address string // "host:port"

	t       testing.TB
	port    int
	running *server.Server
}

// Start serves with the default options, and returns the "host:port".
func Start(t testing.TB) string { return New(t, &server.Options{}).Address }

// New serves on a free port.
func New(t testing.TB, options *server.Options) *Server {
	t.Helper()
	s := &Server{t: t, port: server.RANDOM_PORT}
	s.start(options)
	s.Address, s.port = s.running.Addr().String(), s.running.Addr().(*net.TCPAddr).Port
	return s
}

// Restart drops every client, and serves on the same port with other options.
func (s *Server) Restart(options *server.Options) {
	s.t.Helper()
	s.running.Shutdown()
	s.running.WaitForShutdown()
	s.start(options)
}

func (s *Server) start(options *server.Options) {
	s.t.Helper()
	options.Host = "127.0.0.1"
	options.Port = s.port
	options.NoSigs = true
	var err error
	if s.running, err = server.NewServer(options); err != nil {
		s.t.Fatal(err)
	}
	s.running.Start()
	s.t.Cleanup(s.running.Shutdown)
	if !s.running.ReadyForConnections(time.Minute) {
		s.t.Fatal("NATS did not start")
	}
}
