// Package ws carries messages over a WebSocket, with an outbox in front of it.
//
// Every message goes out as one frame, with no compression and no pings unless asked for, because the client
// libraries of some bots can read nothing else. Dead peers are found by TCP keep-alive and by the
// outbox, which drops a reader that has stopped.
package ws

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/internal/failure/disconnect"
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

// The default origin check stays: it admits bots, which send no Origin, and our own pages.
var upgrader = websocket.Upgrader{HandshakeTimeout: 10 * time.Second}

// Conn is one client. Its outbox makes it a match.Sink.
type Conn struct {
	*outbox.Outbox
	socket   *websocket.Conn
	errorLog *log.Logger // the HTTP server's, where a panic in any other handler goes
	kind     Kind

	unanswered atomic.Int32 // pings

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
	raw := socket.NetConn()
	if secure, ok := raw.(*tls.Conn); ok {
		raw = secure.NetConn()
	}
	if tcp, ok := raw.(interface{ SetWriteBuffer(int) error }); ok {
		_ = tcp.SetWriteBuffer(sendBufferBytes) // the default only makes a slow reader's news older
	}
	c := &Conn{socket: socket, kind: kind, ending: make(chan struct{})}
	c.errorLog = log.Default()
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.ErrorLog != nil {
		c.errorLog = server.ErrorLog
	}
	wire := outbox.Wire{Seal: kind.seal, Write: c.write, Abort: c.abort}
	if quick, ok := socket.NetConn().(interface{ TryWrite([]byte) bool }); ok {
		wire.TryWrite = quick.TryWrite
	}
	c.Outbox = outbox.New(wire)
	return c, nil
}

func (c *Conn) write(batch []byte) error {
	_, err := c.socket.NetConn().Write(batch)
	return err
}

func (c *Conn) abort(cause error) {
	if errors.Is(cause, outbox.ErrSlowReader) {
		c.End(disconnect.SlowReader, "")
		return // Serve closes the socket, after saying why
	}
	c.End(disconnect.Lost, "")
	c.socket.Close()
}

// End has the connection closed once its queued messages are out, with text in the close frame, or
// if that is empty the reason's own. It does not wait, and only the first call counts.
func (c *Conn) End(reason disconnect.Reason, text string) {
	c.once.Do(func() {
		text = cmp.Or(text, reason.Text())
		c.reason = reason
		c.text = strings.ToValidUTF8(text[:min(len(text), maxCloseText)], "")
		close(c.ending)
	})
}

// ExpectPongs pings the peer, and ends the connection if it stops answering. It is for browsers, which answer even
// while their page is asleep. Call it before Serve.
func (c *Conn) ExpectPongs() {
	const every, mostUnanswered = 2 * time.Second, 4
	go func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for c.unanswered.Add(1) <= mostUnanswered {
			select {
			case <-c.ending:
				return
			case <-ticker.C:
			}
			c.PutSealed(ping.seal(nil, 0))
		}
		c.abort(nil)
	}()
}

// NetConn is the connection under it.
func (c *Conn) NetConn() net.Conn { return c.socket.NetConn() }

// Ending is closed once the connection has begun to end.
func (c *Conn) Ending() <-chan struct{} { return c.ending }

// Reason waits for the connection to begin to end, and says why it did.
func (c *Conn) Reason() disconnect.Reason {
	<-c.ending
	return c.reason
}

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
	if c.reason == disconnect.SlowReader {
		deadline = time.Now().Add(outbox.FarewellPatience)
	}
	_ = c.socket.WriteControl(websocket.CloseMessage,
		websocket.FormatCloseMessage(closeCode(c.reason), c.text), deadline)
	// Closing with unread input would reset the connection, and could cost the client its last frames.
	_ = c.socket.NetConn().SetReadDeadline(deadline)
	<-read
	c.socket.Close()
	return c.reason
}

func (c *Conn) read(receive func([]byte)) (reason disconnect.Reason) {
	defer func() {
		if cause := recover(); cause != nil {
			c.errorLog.Printf("http: panic serving a WebSocket: %v\n%s", cause, debug.Stack())
			reason = disconnect.Fault
		}
	}()
	var message bytes.Buffer
	var limited io.LimitedReader // the library's own limit closes without a word
	pacer := pace.New(c)
	// The library takes control frames without returning, so they are paced here.
	charge := func(string) error { pacer.Charge(1, 0, c.ending); return nil }
	c.socket.SetPongHandler(func(data string) error {
		c.unanswered.Store(0)
		return charge(data)
	})
	c.socket.SetPingHandler(func(data string) error {
		c.PutSealed(pong.seal([]byte(data), 0))
		return charge(data)
	})
	c.socket.SetCloseHandler(func(int, string) error { return nil }) // Serve answers, after the last message
	for {
		kind, source, err := c.socket.NextReader()
		message.Reset()
		if err == nil {
			limited = io.LimitedReader{R: source, N: MaxMessageBytes + 1}
			_, err = message.ReadFrom(&limited)
		}
		switch {
		case message.Len() > MaxMessageBytes:
			c.End(disconnect.TooLarge, "")
			_, _ = io.Copy(io.Discard, c.socket.NetConn()) // until Serve's deadline, so that no reset follows
			return disconnect.TooLarge
		case websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway,
			websocket.CloseNoStatusReceived):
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
	case disconnect.Clean, disconnect.Lost:
		return websocket.CloseNormalClosure
	case disconnect.Shutdown:
		return websocket.CloseGoingAway
	case disconnect.TooLarge:
		return websocket.CloseMessageTooBig
	case disconnect.Fault:
		return websocket.CloseInternalServerErr
	}
	return websocket.ClosePolicyViolation
}
