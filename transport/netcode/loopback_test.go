package netcode

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/transport/netcode/netcodetest"
)

type echo struct {
	*Conn
	closed chan error
}

func (e echo) Receive(payload []byte) { e.Send(payload); e.Flush() }
func (e echo) Closed(reason error)    { e.closed <- reason }

func listen(t testing.TB, config Config) (*Server, chan error) {
	closed := make(chan error, 16)
	if config.Accept == nil {
		config.Accept = func(c *Conn) Handler { return echo{c, closed} }
	}
	if !config.Listen.IsValid() {
		config.Listen = loopback(0)
	}
	s, err := Listen(config)
	if err != nil && config.Listen.Addr().Is6() {
		t.Skipf("no IPv6: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s, closed
}

func dial(t testing.TB, token *Token) *Client {
	c, err := Dial(t.Context(), token)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func next(c *Client) ([]byte, error) {
	for {
		if payload, err := c.Receive(); payload != nil || err != nil {
			return payload, err
		}
		c.Wait(resendEvery)
	}
}

func TestEchoOnEachKindOfSocket(t *testing.T) {
	native := newSocket
	defer func() { newSocket = native }()
	for _, newSocket = range []func(*net.UDPConn, int) (socket, error){native, newPlainSocket} {
		for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
			t.Run(address, func(t *testing.T) {
				s, closed := listen(t, Config{Listen: netip.MustParseAddrPort(address)})
				c := dial(t, s.Issue(&UserData{}, time.Minute))
				for _, size := range []int{1, 400, MaxPayload} {
					want := bytes.Repeat([]byte{byte(size)}, size)
					if err := c.Send(want); err != nil {
						t.Fatal(err)
					}
					if got, err := next(c); !bytes.Equal(got, want) {
						t.Fatalf("%d bytes came back as %d: %v", size, len(got), err)
					}
				}
				c.Close()
				reason := <-closed
				if err := c.Send([]byte{1}); !errors.Is(reason, ErrDisconnected) || !errors.Is(err, net.ErrClosed) {
					t.Error("the close was not seen")
				}
				c = dial(t, s.Issue(&UserData{}, time.Minute))
				s.Close()
				if _, err := next(c); !errors.Is(err, ErrDisconnected) {
					t.Error(err)
				}
			})
		}
	}
}

func TestDialSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	s, _ := listen(t, Config{MaxClients: 1})
	spent := s.Issue(&UserData{}, time.Minute)
	dial(t, spent)
	spent.Timeout = 200 * time.Millisecond
	brief := *spent
	brief.Timeout, brief.Expires = -time.Second, brief.Created.Add(time.Millisecond)
	gone, _ := listen(t, Config{})
	gone.Close()
	for want, token := range map[error]*Token{
		ErrDenied: s.Issue(&UserData{}, time.Minute), ErrNoAnswer: spent, ErrExpired: &brief,
		ErrNoServer: gone.Issue(&UserData{}, time.Minute),
	} {
		if _, err := Dial(t.Context(), token); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Dial(ctx, spent); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestDialTriesTheNextServer(t *testing.T) {
	t.Parallel()
	other, _ := listen(t, Config{})
	s, _ := listen(t, Config{Public: []netip.AddrPort{other.Addr(), loopback(0)}})
	token := s.Issue(&UserData{}, time.Minute)
	token.Timeout = time.Second
	dial(t, token)
	if other.Dropped(DropForged) == 0 {
		t.Error("the first server was not tried")
	}
}

func TestAnIdleClientStaysConnected(t *testing.T) {
	t.Parallel()
	s, _ := listen(t, Config{})
	token := s.Issue(&UserData{}, time.Minute)
	relay := netcodetest.NewRelay(t, s.Addr(), netcodetest.Weather{}, 1)
	token.Servers = []netip.AddrPort{relay.Addr}
	dial(t, token)
	for deadline := time.Now().Add(time.Minute); relay.Up.Datagrams.Load() < 6 ||
		relay.Down.Datagrams.Load() < 6; time.Sleep(resendEvery) {
		if time.Now().After(deadline) {
			t.Fatal("no keep-alives")
		}
	}
}

func TestBadWeatherNeverDeliversTwice(t *testing.T) {
	t.Parallel()
	s, _ := listen(t, Config{})
	token := s.Issue(&UserData{}, time.Minute)
	weather := netcodetest.Weather{Loss: 0.1, Duplicates: 0.3, Jitter: 20 * time.Millisecond}
	token.Servers = []netip.AddrPort{netcodetest.NewRelay(t, s.Addr(), weather, 1).Addr}
	c := dial(t, token)
	seen := map[uint32]bool{}
	for i := uint32(0); len(seen) < 200; i++ {
		if err := c.Send(le.AppendUint32(nil, i)); err != nil {
			t.Fatal(err)
		}
		c.Wait(time.Millisecond)
		for payload, _ := c.Receive(); payload != nil; payload, _ = c.Receive() {
			if seen[le.Uint32(payload)] {
				t.Fatalf("%x came twice", payload)
			}
			seen[le.Uint32(payload)] = true
		}
	}
	if s.Dropped(DropReplayed) == 0 {
		t.Error("no duplicate was counted")
	}
}

func TestAWildcardIsNoPublicAddress(t *testing.T) {
	if _, err := publicAddresses(nil, netip.MustParseAddrPort("0.0.0.0:9")); err == nil {
		t.Error("no error")
	}
}

type counter struct{ payloads *int }

func (c counter) Receive([]byte) { *c.payloads++ }
func (c counter) Closed(error)   {}

// crowd connects clients, and returns one tick of the server's work and one of theirs.
func crowd(t testing.TB, size int) (serve, answer func()) {
	accepted := make(chan *Conn, size)
	received := 0
	s, _ := listen(t, Config{Accept: func(c *Conn) Handler { accepted <- c; return counter{&received} }})
	conns := make([]*Conn, size)
	clients := make([]*Client, size)
	for i := range size {
		clients[i] = dial(t, s.Issue(&UserData{}, time.Minute))
		conns[i] = <-accepted
	}
	snapshot := make([]byte, 400)
	commands := make([]byte, 48)
	serve = func() {
		s.Poll()
		for _, c := range conns {
			c.Send(snapshot)
		}
		s.Flush()
	}
	return serve, func() {
		for _, c := range clients {
			for payload, _ := c.Receive(); payload != nil; payload, _ = c.Receive() {
				_ = c.Send(commands)
			}
		}
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	serve, answer := crowd(t, 10)
	if n := testing.AllocsPerRun(200, func() { serve(); answer() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkExchange reports the server's time for one 400-byte send and one 48-byte receive.
func BenchmarkExchange(b *testing.B) {
	const clients = 100 // few enough that only Poll reads, so that the timer sees all of the work
	serve, answer := crowd(b, clients)
	var spent time.Duration
	for b.Loop() {
		began := time.Now()
		serve()
		spent += time.Since(began)
		answer()
	}
	b.ReportMetric(float64(spent.Microseconds())/float64(b.N*clients), "server-µs/exchange")
}
