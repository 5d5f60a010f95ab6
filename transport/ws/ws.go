// Package ws carries messages over a WebSocket, with an outbox in front of it.
//
// Every message goes out as one frame, with no compression and no pings, because the client
// libraries of some bots can read nothing else. Dead peers are found by TCP keep-alive and by the
// outbox, which drops a reader that has stopped.
package ws

import (
	"bytes"
	"crypto/tls"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/transport/outbox"
	"github.com/arenad/arenad/transport/pace"
)

const (
	// MaxMessageBytes is the size of the largest message that a client may send.
	MaxMessageBytes = 1 << 16

	// sendBufferBytes keeps the kernel from hiding a long backlog from the outbox.
	sendBufferBytes = 128 << 10
	// closePatience is how long a client has to read its last messages and answer the close.
	closePatience = 2 * time.Second
	maxCloseText  = 123
)

// Kind is the type of a connection's outgoing messages.
type Kind int

// The two kinds.
const (
	Binary Kind = websocket.BinaryMessage
	Text   Kind = websocket.TextMessage
)

// The default origin check stays: it admits bots, which send no Origin, and our own pages.
var upgrader = websocket.Upgrader{HandshakeTimeout: 10 * time.Second, WriteBufferSize: 8 << 10}

// Conn is one client. Its outbox makes it a match.Sink.
type Conn struct {
	*outbox.Outbox
	socket *websocket.Conn
	kind   Kind

	once   sync.Once
	ending chan struct{}
	reason disconnect.Reason
	text   string
}

// IsUpgrade reports whether a request asks for a WebSocket.
func IsUpgrade(r *http.Request) bool { return websocket.IsWebSocketUpgrade(r) }

// Upgrade takes over a request. On an error it has answered it. Otherwise the caller must Serve.
func Upgrade(w http.ResponseWriter, r *http.Request, kind Kind) (*Conn, error) {
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(MaxMessageBytes)
	raw := socket.NetConn()
	if secure, ok := raw.(*tls.Conn); ok {
		raw = secure.NetConn()
	}
	if tcp, ok := raw.(interface{ SetWriteBuffer(int) error }); ok {
		_ = tcp.SetWriteBuffer(sendBufferBytes) // the default only makes a slow reader's news older
	}
	c := &Conn{socket: socket, kind: kind, ending: make(chan struct{})}
	c.Outbox = outbox.New(outbox.Wire{Write: c.write, Abort: c.abort})
	return c, nil
}

func (c *Conn) write(batch outbox.Batch) error {
	start := 0
	for _, end := range batch.Ends {
		if err := c.socket.WriteMessage(int(c.kind), batch.Bytes[start:end]); err != nil {
			return err
		}
		start = end
	}
	return nil
}

func (c *Conn) abort(cause error) {
	if errors.Is(cause, outbox.ErrSlowReader) {
		c.End(disconnect.SlowReader, "")
	}
	c.End(disconnect.Lost, "")
	c.socket.Close()
}

// End has the connection closed once its queued messages are out, with text in the close frame. It
// does not wait, and only the first call counts.
func (c *Conn) End(reason disconnect.Reason, text string) {
	c.once.Do(func() {
		c.reason, c.text = reason, strings.ToValidUTF8(text[:min(len(text), maxCloseText)], "")
		close(c.ending)
	})
}

// Ending is closed once the connection has begun to end.
func (c *Conn) Ending() <-chan struct{} { return c.ending }

// Serve passes each message to receive, which must not keep it, until the connection ends.
// Then it calls release, closes the socket and says why. A Binary connection ignores text.
func (c *Conn) Serve(receive func(message []byte), release func()) disconnect.Reason {
	read := make(chan struct{})
	go func() {
		defer close(read)
		c.End(c.read(receive), "")
	}()
	<-c.ending
	release()
	c.Close()
	deadline := time.Now().Add(closePatience)
	_ = c.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(closeCode(c.reason), c.text), deadline)
	// Closing with unread input would reset the connection, and could cost the client its last frames.
	_ = c.socket.NetConn().SetReadDeadline(deadline)
	<-read
	c.socket.Close()
	return c.reason
}

func (c *Conn) read(receive func([]byte)) (reason disconnect.Reason) {
	defer func() {
		if recover() != nil {
			reason = disconnect.Fault
		}
	}()
	var message bytes.Buffer
	pacer := pace.New()
	// The library takes control frames without returning, so they are paced here.
	answer := c.socket.PingHandler()
	charge := func(string) error { pacer.Charge(1, 0, c.ending); return nil }
	c.socket.SetPongHandler(charge)
	c.socket.SetPingHandler(func(data string) error { return errors.Join(charge(data), answer(data)) })
	for {
		kind, source, err := c.socket.NextReader()
		if message.Reset(); err == nil {
			_, err = message.ReadFrom(source)
		}
		switch {
		case errors.Is(err, websocket.ErrReadLimit):
			return disconnect.TooLarge
		case websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway, websocket.CloseNoStatusReceived):
			return disconnect.Clean
		case err != nil:
			return disconnect.Lost
		case Kind(kind) == Binary || c.kind == Text:
			receive(message.Bytes())
		}
		pacer.Charge(1, message.Len(), c.ending)
	}
}

func closeCode(reason disconnect.Reason) int {
	switch reason {
	case disconnect.Clean:
		return websocket.CloseNormalClosure
	case disconnect.Shutdown:
		return websocket.CloseGoingAway
	case disconnect.Fault:
		return websocket.CloseInternalServerErr
	}
	return websocket.ClosePolicyViolation
}
