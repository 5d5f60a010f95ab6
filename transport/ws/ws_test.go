package ws_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/transport/ws"
)

// pair connects a client to a server that gives each message to receive, and reports how it ended.
func pair(t *testing.T, receive func(*ws.Conn, []byte)) (*websocket.Conn, <-chan disconnect.Reason) {
	ended := make(chan disconnect.Reason, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := ws.Upgrade(w, r, ws.Binary); err == nil {
			ended <- conn.Serve(func(message []byte) { receive(conn, message) }, func() {})
		}
	}))
	t.Cleanup(server.Close)
	dialer := websocket.Dialer{EnableCompression: true, Subprotocols: []string{"any"}}
	client, response, err := dialer.Dial("ws"+strings.TrimPrefix(server.URL, "http"), nil)
	if err != nil {
		t.Fatal(err)
	}
	h := response.Header
	if h.Get("Connection") != "Upgrade" || h.Get("Sec-WebSocket-Extensions")+h.Get("Sec-WebSocket-Protocol") != "" {
		t.Errorf("the upgrade's headers are %v", h)
	}
	t.Cleanup(func() { client.Close() })
	return client, ended
}

func TestALargeMessageIsOneFrame(t *testing.T) {
	const size = 700_000
	client, _ := pair(t, func(conn *ws.Conn, _ []byte) { conn.Put(make([]byte, size)) })
	_ = client.WriteMessage(websocket.BinaryMessage, []byte{1})
	head := make([]byte, 10)
	if _, err := io.ReadFull(client.NetConn(), head); err != nil {
		t.Fatal(err)
	}
	if want := binary.BigEndian.AppendUint64([]byte{0x82, 127}, size); !bytes.Equal(head, want) {
		t.Errorf("the frame starts %x, want %x", head, want)
	}
}

func TestMessagesOfEachSizeAndAPongArriveInOrder(t *testing.T) {
	sizes := []int{0, 125, 126, 65535, 65536}
	client, _ := pair(t, func(conn *ws.Conn, _ []byte) {
		for _, size := range sizes {
			conn.Send(make([]byte, size))
		}
		conn.Flush()
	})
	var pong string
	client.SetPongHandler(func(data string) error { pong = data; return nil })
	_ = client.WriteMessage(websocket.PingMessage, []byte("there?"))
	_ = client.WriteMessage(websocket.BinaryMessage, nil)
	for _, size := range sizes {
		if _, message, err := client.ReadMessage(); err != nil || len(message) != size || pong != "there?" {
			t.Fatalf("%d bytes, want %d, after the pong %q: %v", len(message), size, pong, err)
		}
	}
}

func TestQueuedMessagesComeBeforeTheCloseFrame(t *testing.T) {
	client, ended := pair(t, func(conn *ws.Conn, message []byte) {
		conn.Send(message)
		conn.End(disconnect.Clean, strings.Repeat("é", 100))
	})
	_ = client.WriteMessage(websocket.TextMessage, []byte("ignored"))
	_ = client.WriteMessage(websocket.BinaryMessage, []byte("last"))
	if _, message, _ := client.ReadMessage(); string(message) != "last" {
		t.Errorf("got %q", message)
	}
	_, _, err := client.ReadMessage()
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok || closed.Code != websocket.CloseNormalClosure || closed.Text != strings.Repeat("é", 61) {
		t.Errorf("closed with %v", err)
	}
	if reason := <-ended; reason != disconnect.Clean {
		t.Errorf("ended as %s", reason)
	}
}

func TestEndingsAreNamed(t *testing.T) {
	flood := func(conn *ws.Conn, _ []byte) {
		for range 64 {
			conn.Put(make([]byte, 1<<20))
		}
	}
	for want, c := range map[disconnect.Reason]struct {
		bytes   int
		receive func(*ws.Conn, []byte)
	}{
		disconnect.TooLarge:   {ws.MaxMessageBytes + 1, flood},
		disconnect.SlowReader: {ws.MaxMessageBytes, flood},
		disconnect.Fault:      {1, func(*ws.Conn, []byte) { panic("a bug") }},
	} {
		conns := make(chan *ws.Conn, 1)
		client, ended := pair(t, func(conn *ws.Conn, message []byte) {
			if len(message) == 0 {
				conns <- conn
			} else {
				c.receive(conn, message)
			}
		})
		_ = client.WriteMessage(websocket.BinaryMessage, nil)
		_ = client.WriteMessage(websocket.BinaryMessage, make([]byte, c.bytes))
		<-(<-conns).Ending()
		var err error
		for err == nil {
			_, _, err = client.ReadMessage()
		}
		if closed, ok := errors.AsType[*websocket.CloseError](err); !ok || closed.Text != want.Text() {
			t.Errorf("%s: the client was told %v", want, err)
		}
		if got := <-ended; got != want {
			t.Errorf("ended as %s, want %s", got, want)
		}
	}
}

func TestAPageOfAnotherSiteIsRefused(t *testing.T) {
	client, _ := pair(t, nil)
	_, response, err := websocket.DefaultDialer.Dial("ws://"+client.RemoteAddr().String(),
		http.Header{"Origin": {"https://elsewhere.test"}})
	if err == nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("%v, %v", response, err)
	}
}
