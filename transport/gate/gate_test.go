package gate

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
)

func networks(texts ...string) (list []Network) {
	for _, text := range texts {
		var n Network
		if err := n.UnmarshalText([]byte(text)); err != nil {
			panic(err)
		}
		list = append(list, n)
	}
	return list
}

// greeter tells each client the address that it was given, and holds the connection open.
func greeter(t *testing.T, settings Settings) (g *Gate, greet func(header string) (string, net.Conn)) {
	g, err := New(settings, nil, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	raw, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener := g.Guard(raw, Port{Name: "ssh", Refusal: func(why string) string { return why + "\n" }})
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				fmt.Fprintln(conn, Parse(conn.RemoteAddr().String()))
				_, _ = io.Copy(io.Discard, conn)
			}()
		}
	}()
	return g, func(header string) (string, net.Conn) {
		conn, err := net.Dial("tcp", raw.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		fmt.Fprint(conn, header)
		line, _ := bufio.NewReader(conn).ReadString('\n')
		return strings.TrimSpace(line), conn
	}
}

// from is a PROXY header that names a client. Nothing is ever sent to that address.
func from(addr string) string {
	if strings.Contains(addr, ":") {
		return "PROXY TCP6 " + addr + " ::1 1 2\r\n"
	}
	return "PROXY TCP4 " + addr + " 127.0.0.1 1 2\r\n"
}

func TestLoopbackIsExemptOnlyFromItsOwnLimit(t *testing.T) {
	g, greet := greeter(t, Settings{MaxConnections: 3, MaxAddressConnections: 1, MaxAddressRequests: 1})
	var conn net.Conn
	for range 3 {
		var got string
		got, conn = greet(from("192.0.2.1"))
		if got != "127.0.0.1" {
			t.Fatalf("an untrusted header gave %q", got)
		}
	}
	if got, _ := greet(""); got != "the server has no room for more connections: try again later" {
		t.Errorf("a fourth got %q", got)
	}
	for conn.Close(); g.Connections() > 2; {
		time.Sleep(time.Millisecond)
	}
	if got, _ := greet(""); got != "127.0.0.1" {
		t.Errorf("after one left: %q", got)
	}
}

func TestClientsBehindAProxyAreCountedAndBannedApart(t *testing.T) {
	g, greet := greeter(t, Settings{
		MaxConnections: 99, MaxAddressConnections: 1, MaxAddressRequests: 99,
		TrustedProxies: networks("127.0.0.1"), ProxyProtocol: []string{"ssh"},
	})
	const crowded = "your address has had its share of connections: try again later"
	_, first := greet(from("192.0.2.9"))
	g.SetBans([]netip.Prefix{netip.MustParsePrefix("192.0.2.8/29")})
	if _, err := first.Read(make([]byte, 1)); err == nil {
		t.Error("a banned client stays connected")
	}
	for _, c := range [][2]string{
		{from("192.0.2.1"), "192.0.2.1"}, {from("192.0.2.1"), crowded}, {from("192.0.2.2"), "192.0.2.2"},
		{from("2001:db8::1"), "2001:db8::1"}, {from("2001:db8::2"), crowded},
		{from("192.0.2.10"), errBanned.Error()}, {"SSH-2.0-client\r\n", errHeader.Error()},
	} {
		if got, _ := greet(c[0]); got != c[1] {
			t.Errorf("%q got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestForwardedForCountsOnlyFromTrustedProxies(t *testing.T) {
	g, _ := New(Settings{MaxConnections: 1, MaxAddressConnections: 1, MaxAddressRequests: 1,
		TrustedProxies: networks("198.51.100.0/24")}, nil, zap.NewNop())
	handler := g.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, Parse(r.RemoteAddr))
	}), false)
	ask := func(peer, forwarded string) *httptest.ResponseRecorder {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		w := httptest.NewRecorder()
		r.RemoteAddr = peer + ":1"
		r.Header.Set("X-Forwarded-For", forwarded)
		handler.ServeHTTP(w, r)
		return w
	}
	for _, c := range [][3]string{
		{"192.0.2.1", "127.0.0.1", "192.0.2.1"},
		{"198.51.100.1", "127.0.0.1, 192.0.2.2, 198.51.100.2", "192.0.2.2"},
		{"198.51.100.1", "nonsense", "198.51.100.1"},
		{"127.0.0.1", "127.0.0.1, 192.0.2.5", "192.0.2.5"},
		{"127.0.0.1", "unknown", "0.0.0.0"},
	} {
		if got := ask(c[0], c[1]).Body.String(); got != c[2] {
			t.Errorf("%s forwarding %q is taken for %s", c[0], c[1], got)
		}
	}
	for requests := 0; ask("198.51.100.1", "192.0.2.3").Code != http.StatusTooManyRequests; requests++ {
		if requests > 1000 {
			t.Fatal("no limit")
		}
	}
	if ask("198.51.100.1", "192.0.2.4").Code != http.StatusOK {
		t.Error("one client's requests count against another")
	}
}
