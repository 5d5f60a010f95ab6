package main

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/transport/netcode"
)

// These addresses are only the text of a proxy's header.
const crowded, elsewhere = "192.0.2.1", "192.0.2.2"

// dialUDP connects with an invitation that a proxy has asked for, to wait for humans.
func (d *daemon) dialUDP(key, from string) (*netcode.Client, error) {
	request := must(http.NewRequest(http.MethodPost, "http://"+d.address("http")+"/api/invites?opponents=humans", nil))
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "X-Forwarded-For": {from}}
	token, _ := fetchRequest(request)
	return netcode.Dial(d.t.Context(), must(netcode.ParseToken(token)))
}

func (d *daemon) dialSocket(path, from string) (*websocket.Conn, error) {
	socket, _, err := websocket.DefaultDialer.Dial("ws://"+d.address("http")+path,
		http.Header{"X-Forwarded-For": {from}})
	if err == nil {
		d.t.Cleanup(func() { socket.Close() })
	}
	return socket, err
}

func (b *bot) challengeHouse(game, level string) *bot {
	return b.send("joinLounge").send("challenge", "targetId", "house:"+level, "game", game)
}

func TestUDPSlotsAreSharedAndAReservedSeatIsReached(t *testing.T) {
	t.Parallel()
	d := serve(t, "--max-udp-connections=4")
	keys := []string{newUser(t, "hog").apiKey(d), newUser(t, "ann").apiKey(d), newUser(t, "bob").apiKey(d)}
	for i, c := range []struct {
		key, from string
		want      error
	}{
		{keys[0], crowded, nil}, {keys[0], crowded, nil}, {keys[1], crowded, netcode.ErrDenied},
		{keys[1], elsewhere, nil}, {keys[2], "192.0.2.3", nil}, {keys[2], "192.0.2.4", netcode.ErrDenied},
	} {
		if _, err := d.dialUDP(c.key, c.from); !errors.Is(err, c.want) {
			t.Fatalf("connection %d: %v", i, err)
		}
	}
	// With a key from above, a connection that has yet to queue could take the seat first.
	key := newUser(t, "cyd").apiKey(d)
	start := d.dial().send("hello", "key", key).challengeHouse("botstrikes", "low").await("matchStart")
	strike(t, must(base64.StdEncoding.DecodeString(start.Get("join.token").Str))).seated()
}

func TestABanCutsUDPAndAProxysSockets(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off")
	key := newUser(t, "hog").apiKey(d)
	client := must(d.dialUDP(key, crowded))
	socket := must(d.dialSocket("/player?token="+key, crowded))
	if out, status := run(arenadCommand(t, "admin", "--data", d.data, "ban", crowded)); status != 0 {
		t.Fatal(out)
	}
	eventually(t, "UDP to be cut", func() bool {
		_, err := client.Receive()
		return errors.Is(err, netcode.ErrDisconnected)
	})
	eventually(t, "the socket to be cut", func() bool {
		_, _, err := socket.NextReader()
		return err != nil
	})
}

func TestJunkIsNotKeptAndReplayViewersAreShared(t *testing.T) {
	t.Parallel()
	d := serve(t)
	b := newUser(t, "hog").play(d)
	var mid string
	var file []byte
	for range 3 {
		start := b.challengeHouse("crewrift", "easy").await("matchStart")
		_, pass, _ := strings.Cut(start.Get("join.url").Str, "?")
		socket := must(d.dialSocket("/player?"+pass, crowded))
		packet := append(binary.LittleEndian.AppendUint16([]byte{0x81}, 1280), make([]byte, 1280)...)
		for range 1600 {
			rand.Read(packet[3:])
			_ = socket.WriteMessage(websocket.BinaryMessage, packet)
		}
		_ = socket.WriteControl(websocket.CloseMessage, nil, time.Now().Add(patience))
		for err := error(nil); err == nil; {
			_, _, err = socket.NextReader()
		}
		b.send("leave").await("left")
		mid = start.Get("mid").Str
		eventually(t, "the replay", func() bool {
			var status int
			file, status = fetch("http://" + d.address("http") + "/api/matches/" + mid + "/file")
			return status == http.StatusOK
		})
	}
	if len(file) > 500_000 {
		t.Errorf("the third replay of junk has %d bytes", len(file))
	}

	viewers := 0
	for ; viewers < 256; viewers++ {
		if _, err := d.dialSocket("/ws/replay/"+mid, crowded); err != nil {
			break
		}
	}
	if _, err := d.dialSocket("/ws/replay/"+mid, elsewhere); err != nil || viewers != 128 {
		t.Errorf("one address has %d viewers, and another gets %v", viewers, err)
	}
	eventually(t, "the frames to be charged", func() bool {
		return d.total(`arenad_share_spent_total\{resource="simulation_microseconds"\}`) > 0
	})
}

func TestClientsOfAProxyThatNamesNobodyAreOneAddress(t *testing.T) {
	t.Parallel()
	d := serve(t, "--public-host=192.0.2.9", "--udp-port=off", "--max-address-connections=1")
	dial := func() []byte {
		conn := must(net.Dial("tcp", net.JoinHostPort("127.0.0.1", d.port("bots"))))
		t.Cleanup(func() { conn.Close() })
		line := make([]byte, 200)
		return line[:must(conn.Read(line))]
	}
	first := dial()
	second := dial()
	if !bytes.Contains(first, []byte(`"hi"`)) || !bytes.Contains(second, []byte("share")) {
		t.Errorf("%s, and then %s", first, second)
	}
	eventually(t, "a warning", func() bool { return strings.Contains(d.output.String(), "does not name them") })
}

func TestSharesOfSeatsHoldInACluster(t *testing.T) {
	t.Parallel()
	f := newFarm(t, 2, "--max-matches=4", "--trusted-proxies=127.0.0.1", "--proxy-protocol=bot")
	ask := func(node *daemon, name, from string) *bot {
		b := node.dial()
		fmt.Fprintf(b.in, "PROXY TCP4 %s 127.0.0.1 1 2\r\n", from)
		return b.send("hello", "key", newUser(t, name).apiKey(node)).challengeHouse("crewrift", "easy")
	}
	for i, node := range f.nodes {
		ask(node, fmt.Sprint("first", i), crowded).await("matchStart")
		ask(node, fmt.Sprint("second", i), crowded).await("matchStart")
	}
	for i, node := range f.nodes {
		refusal := ask(node, fmt.Sprint("third", i), crowded).await("error")
		if !strings.Contains(refusal.Raw, "your address") {
			t.Error(refusal.Raw)
		}
	}
	ask(f.nodes[1], "ann", elsewhere).await("matchStart")
}
