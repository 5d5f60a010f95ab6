package netcode

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"testing"
	"time"
)

// bench is a server with no goroutine, network or clock of its own.
type bench struct {
	*Server
	t     testing.TB
	sent  [][]byte
	peers []*recorder
}

func (b *bench) read(*batch)        {}
func (b *bench) wait(time.Duration) {}
func (b *bench) stopWaiting()       {}
func (b *bench) room() int          { return 0 }
func (b *bench) refused() bool      { return false }
func (b *bench) close()             {}
func (b *bench) write(out *batch) int {
	for i := range out.count {
		b.sent = append(b.sent, bytes.Clone(out.slots[i].bytes()))
	}
	out.count = 0
	return 0
}

type recorder struct {
	*Conn
	payloads []string
	reason   error
}

func (r *recorder) Receive(payload []byte) { r.payloads = append(r.payloads, string(payload)) }
func (r *recorder) Closed(reason error)    { r.reason = reason }

func loopback(port uint16) netip.AddrPort {
	return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), port)
}

func newBench(t testing.TB, maxClients int) *bench {
	b := &bench{t: t}
	b.Server = newServer(Config{
		ProtocolID: protocolID, Public: []netip.AddrPort{loopback(1)}, MaxClients: maxClients, Timeout: 5 * time.Second,
		Accept: func(c *Conn) Handler {
			b.peers = append(b.peers, &recorder{Conn: c})
			return b.peers[len(b.peers)-1]
		},
	}, b)
	b.now = time.Now()
	return b
}

func (b *bench) take() (sent [][]byte) {
	b.Flush()
	sent, b.sent = b.sent, nil
	return sent
}

func (b *bench) pass(d time.Duration) {
	b.now = b.now.Add(d)
	b.sweep()
}

// caller is a client that is worked by hand.
type caller struct {
	*bench
	addr  netip.AddrPort
	token *Token
	sealer
	opener
}

func (b *bench) caller(port uint16, token *Token) *caller {
	if token == nil {
		token = b.Issue(&UserData{byte(port)}, time.Minute)
	}
	return &caller{
		b, loopback(port), token,
		sealer{box: newBox(&token.clientKey, protocolID)},
		opener{box: newBox(&token.serverKey, protocolID), takes: fromServer},
	}
}

// offer delivers a datagram and returns the answer, which must be single and smaller.
func (c *caller) offer(packet []byte, want Drop) (answer []byte) {
	c.t.Helper()
	if got := c.handle(c.addr, bytes.Clone(packet)); got != want {
		c.t.Fatalf("the datagram was %v, not %v", got, want)
	}
	for i, sent := range c.take() {
		answer = sent
		if i > 0 || len(sent) >= len(packet) || want != accepted && want != DropFull {
			c.t.Fatalf("a datagram of %d bytes (%v) drew answer %d of %d bytes", len(packet), want, i+1, len(sent))
		}
	}
	return answer
}

func (c *caller) expect(packet []byte, want packetType) []byte {
	c.t.Helper()
	got, body, reason := c.open(bytes.Clone(packet))
	if got != want || reason != accepted {
		c.t.Fatalf("got type %d (%v), want %d", got, reason, want)
	}
	return body
}

func (c *caller) response() []byte {
	return c.seal(nil, typeResponse, c.expect(c.offer(c.token.request(), accepted), typeChallenge))
}

func (c *caller) connect() *recorder {
	c.expect(c.offer(c.response(), accepted), typeKeepAlive)
	return c.peers[len(c.peers)-1]
}

func (c *caller) payload(text string) []byte { return c.seal(nil, typePayload, []byte(text)) }

func TestATokenWinsOneSlot(t *testing.T) {
	b := newBench(t, 4)
	c := b.caller(100, nil)
	response := c.response()
	b.caller(101, c.token).offer(c.token.request(), DropSpent)
	b.caller(101, c.token).offer(response, DropStranger)
	if b.Spent(c.token.ID()) {
		t.Error("spent before it won a slot")
	}
	c.offer(response, accepted)
	c.offer(response, DropConnected)
	c.offer(c.token.request(), DropConnected)
	c.offer(c.seal(nil, typeDisconnect, nil), accepted)
	peer := b.peers[0]
	if !errors.Is(peer.reason, ErrDisconnected) || peer.UserData()[0] != 100 || !b.Spent(c.token.ID()) {
		t.Errorf("%+v", peer)
	}
	c.offer(response, DropStranger)
	c.offer(c.seal(nil, typeDisconnect, nil), DropGoodbye)
	b.pass(50 * time.Second)
	c.offer(c.token.request(), DropSpent)
	b.pass(20 * time.Second)
	c.offer(c.token.request(), DropExpired)
	if len(b.history.uses) != 0 {
		t.Error("an expired token is still remembered")
	}
}

func TestTokensOfOtherServersAreIgnored(t *testing.T) {
	b := newBench(t, 4)
	c := b.caller(100, newBench(t, 4).Issue(&UserData{}, time.Minute))
	c.offer(c.token.request(), DropForged)
	c = b.caller(100, nil)
	b.config.Public = []netip.AddrPort{loopback(2)}
	c.offer(c.token.request(), DropWrongServer)
}

func TestAFullServerDeniesAndReusesSlots(t *testing.T) {
	b := newBench(t, 2)
	late := b.caller(102, nil)
	response := late.response()
	first := b.caller(100, nil).connect()
	b.caller(101, nil).connect()
	late.expect(late.offer(response, DropFull), typeDenied)
	late.expect(late.offer(late.token.request(), DropFull), typeDenied)

	first.Close()
	if n := len(b.take()); n != disconnectPackets {
		t.Errorf("%d disconnect packets", n)
	}
	b.pass(0)
	b.take()
	body := late.expect(late.offer(late.response(), accepted), typeKeepAlive)
	if !errors.Is(first.reason, net.ErrClosed) || le.Uint32(body) != 0 || le.Uint32(body[4:]) != 2 {
		t.Errorf("%v, keep-alive %x", first.reason, body)
	}
}

func TestFullTablesRefuseRatherThanForget(t *testing.T) {
	b := newBench(t, 4)
	for port := range uint16(minHandshakes) {
		b.handshakes[loopback(1000+port)] = &handshake{permit: freePermit{}, grant: &grant{}}
	}
	c := b.caller(100, nil)
	c.offer(c.token.request(), DropFull)
	b.pass(time.Second)
	for i := uint64(0); len(b.history.uses) < maxHistory; i++ {
		b.history.uses[TokenID(le.AppendUint64(make([]byte, 8), i))] = nil
	}
	c.connect()
	c = b.caller(101, nil)
	c.offer(c.token.request(), DropFull)
}

func TestGreetingsNeverShareANonceWithTheConnection(t *testing.T) {
	c := newBench(t, 4).caller(100, nil)
	for i := range uint64(3) {
		challenge := c.offer(c.token.request(), accepted)
		if challenge[0] != 0x82 || le.Uint64(challenge[1:]) != 1<<63+i {
			t.Errorf("challenge %d starts %x", i, challenge[:9])
		}
	}
}

func TestKeepAlivesLeadPayloadsUntilConfirmed(t *testing.T) {
	c := newBench(t, 4).caller(100, nil)
	peer := c.connect()
	peer.Send([]byte("a"))
	c.pass(resendEvery)
	sent := c.take()
	c.offer(c.payload("b"), accepted)
	peer.Send([]byte("c"))
	peer.Send(nil)
	peer.Send(make([]byte, MaxPayload+1))
	c.pass(resendEvery)
	c.pass(resendEvery)
	sent = append(sent, c.take()...)
	want := []packetType{typeKeepAlive, typePayload, typePayload, typeKeepAlive}
	if len(sent) != len(want) || c.drops[DropUnsent].Load() != 2 {
		t.Fatalf("%d packets", len(sent))
	}
	for i := range want {
		c.expect(sent[i], want[i])
	}
}

func TestOnlyFreshAuthenticPacketsCount(t *testing.T) {
	c := newBench(t, 4).caller(100, nil)
	peer := c.connect()
	first := c.payload("first")
	forged := (&sealer{newBox(randomKey(), protocolID), 1 << 40}).seal(nil, typePayload, []byte("x"))
	c.offer(forged, DropForged)
	c.offer(c.payload("second"), accepted)
	c.offer(first, accepted)
	c.pass(4 * time.Second)
	c.take()
	c.offer(first, DropReplayed)
	c.offer(forged, DropForged)
	c.offer(c.payload(""), DropMalformed)
	c.offer(c.seal(nil, typeDenied, nil), DropMalformed)
	c.offer(nil, DropMalformed)
	c.bench.caller(101, c.token).offer(c.payload("moved"), DropStranger)
	c.pass(time.Second)
	if !errors.Is(peer.reason, ErrTimedOut) || len(peer.payloads) != 2 {
		t.Errorf("%v, %q", peer.reason, peer.payloads)
	}
}

func FuzzDatagram(f *testing.F) {
	for _, list := range [][]packetVector{known.Packets, known.IgnoredPackets, known.IgnoredRequests} {
		for _, v := range list {
			f.Add([]byte(v.Packet))
		}
	}
	b := newBench(f, 4)
	b.caller(100, nil).connect()
	b.caller(101, nil).response()
	f.Fuzz(func(t *testing.T, data []byte) {
		for port := uint16(100); port <= 102; port++ {
			if b.handle(loopback(port), bytes.Clone(data)) == accepted || len(b.take()) > 0 {
				t.Error("a datagram without the keys was taken or answered")
			}
		}
	})
}
