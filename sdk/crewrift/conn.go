package crewrift

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/sdk/reconnect"
	"github.com/arenad/arenad/transport/stdio"
)

// Conn is a bot's seat: a WebSocket, or in a hosted module its standard input and output.
type Conn struct {
	// Frames has each message from the server, read ahead so that a slow bot can tell when a newer one has come.
	// It is closed when the connection ends.
	Frames <-chan []byte
	// Send writes one message. A failure also ends Frames.
	Send func(message []byte) error

	close func() error
	ended error
	due   time.Time // of the latest answer, while the bot is thinking
}

// Dial takes a seat. With no URL it uses COWORLD_PLAYER_WS_URL. A module needs neither.
func Dial(url string) (*Conn, error) {
	if stdio.Hosted {
		client := stdio.Open()
		return newConn(client.Next, client.Send, func() error { return nil }), nil
	}
	if url == "" {
		url = os.Getenv("COWORLD_PLAYER_WS_URL")
	}
	if url == "" {
		return nil, errors.New("give an address such as ws://HOST:PORT/player?token=TOKEN")
	}
	socket, response, err := websocket.DefaultDialer.Dial(url, nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		why, _ := io.ReadAll(response.Body) // the status says enough without it
		err = fmt.Errorf("%s: %s", response.Status, why)
		if response.StatusCode < http.StatusInternalServerError {
			return nil, err
		}
		return nil, reconnect.Unreachable(err)
	}
	if _, failed := errors.AsType[net.Error](err); failed || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, reconnect.Unreachable(err)
	}
	if err != nil {
		return nil, err
	}
	read := func() ([]byte, error) {
		_, message, err := socket.ReadMessage()
		return message, err
	}
	send := func(message []byte) error { return socket.WriteMessage(websocket.BinaryMessage, message) }
	return newConn(read, send, socket.Close), nil
}

func newConn(read func() ([]byte, error), send func([]byte) error, closeConn func() error) *Conn {
	frames := make(chan []byte, 1024)
	c := &Conn{Frames: frames, Send: send, close: closeConn}
	go func() {
		defer close(frames)
		for {
			frame, err := read()
			if err != nil {
				c.ended = err
				return
			}
			frames <- frame
		}
	}()
	return c
}

// Ready answers a number of frames. Say whether the bot is thinking on another goroutine, as when it waits for a
// model: a duel or lockstep table is then held to the ladder's pace, and does not run on ahead of the answer.
func (c *Conn) Ready(frames int, thinking bool) error {
	const period = time.Second / rules.TickRate
	switch {
	case !thinking:
		c.due = time.Time{}
	case c.due.IsZero():
		c.due = time.Now().Add(-period) // so that an arena's own clock never finds an answer late
	default:
		c.due = c.due.Add(time.Duration(frames) * period)
		time.Sleep(min(time.Until(c.due), period))
	}
	return c.Send(bytes.Repeat([]byte{byte(scene.Ready)}, frames))
}

// Goodbye is what the server said as it closed the connection, once Frames is closed. The error is
// reconnect.ErrLost if the connection broke or the server is stopping.
func (c *Conn) Goodbye() (string, error) {
	closed, ok := errors.AsType[*websocket.CloseError](c.ended)
	switch {
	case stdio.Hosted:
	case !ok || closed.Code == websocket.CloseGoingAway || closed.Code == websocket.CloseAbnormalClosure:
		return "", reconnect.Lost(c.ended)
	case reconnect.Voided(closed.Text):
		return "", reconnect.Lost(errors.New(closed.Text))
	case closed.Code == websocket.CloseNormalClosure:
		return closed.Text, nil
	}
	return "", c.ended
}

// Close hangs up. The server keeps the seat for a while.
func (c *Conn) Close() error {
	err := c.close()
	for !stdio.Hosted { // lets the reader end, if it is waiting for room
		if _, open := <-c.Frames; !open {
			break
		}
	}
	return err
}
