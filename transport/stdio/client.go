package stdio

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"time"
)

// Hosted is true in a program that is built as a module, and so plays on its standard input and output.
const Hosted = runtime.GOOS == "wasip1"

const maxMessageBytes = 16 << 20

// Client is a module's end. One goroutine at a time may use it.
type Client struct {
	arrived chan []byte
	next    []byte // taken from arrived by Wait
	out     io.Writer
	scratch []byte
}

// Open starts reading standard input.
func Open() *Client { return NewClient(stdin(), os.Stdout) }

// NewClient is Open for any streams.
func NewClient(in io.Reader, out io.Writer) *Client {
	c := &Client{arrived: make(chan []byte, 64), out: out}
	go func() {
		defer close(c.arrived)
		for buffered := bufio.NewReaderSize(in, 64<<10); ; {
			message, err := Read(buffered, maxMessageBytes)
			if err != nil {
				return
			}
			c.arrived <- message
		}
	}()
	return c
}

// Next waits for a message. Its error is io.EOF.
func (c *Client) Next() ([]byte, error) {
	if message := c.next; message != nil {
		c.next = nil
		return message, nil
	}
	message, open := <-c.arrived
	if !open {
		return nil, io.EOF
	}
	return message, nil
}

// Receive is Next, but gives nil at once if no message has come.
func (c *Client) Receive() ([]byte, error) {
	if c.next != nil {
		return c.Next()
	}
	select {
	case message, open := <-c.arrived:
		if !open {
			return nil, io.EOF
		}
		return message, nil
	default:
		return nil, nil
	}
}

// Wait returns when Receive has something, or after the timeout.
func (c *Client) Wait(timeout time.Duration) {
	if c.next != nil {
		return
	}
	select {
	case c.next = <-c.arrived:
	case <-time.After(timeout):
	}
}

// Send writes a message.
func (c *Client) Send(message []byte) error {
	c.scratch = Append(c.scratch[:0], message)
	_, err := c.out.Write(c.scratch)
	return err
}

// Close does nothing: the streams end with the program.
func (c *Client) Close() {}
