package netcode

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	clientBatch = 8
	// refusedPatience is how long a closed port is tried, in case its server is just starting.
	refusedPatience = time.Second
)

// A Client is one connection to a server. It keeps itself alive while its owner is busy. One
// goroutine at a time may use it.
type Client struct {
	dialer Dialer
	route  Route
	server netip.AddrPort
	socket socket

	opener    opener
	in        *batch
	next      int // the first of in's datagrams that has not been handled
	lastHeard time.Time
	err       error // why the connection ended

	mu        sync.Mutex // shared with the keep-alive timer; guards the rest
	sealer    sealer
	out       *batch
	keepAlive *time.Timer // nil unless connected
}

// A Dialer connects clients.
type Dialer struct {
	// Challenged, if set, is called when a server has accepted the token, which the answer then spends.
	Challenged func()
}

// Dial is that of the zero Dialer.
func Dial(ctx context.Context, token *Token) (*Client, error) { return Dialer{}.Dial(ctx, token) }

// Dial tries the token's servers in order until one lets it in. Its error wraps ErrExpired,
// ErrDenied, ErrNoServer, ErrNoAnswer, or the cause of the context's end.
func (d Dialer) Dial(ctx context.Context, token *Token) (*Client, error) {
	// The lifetime is taken as a span, because this machine's clock may be wrong.
	ctx, cancel := context.WithTimeoutCause(ctx, token.Expires.Sub(token.Created), ErrExpired)
	defer cancel()
	c := &Client{
		dialer: d, route: token.Route, in: newBatch(clientBatch), out: newBatch(1),
		// All the servers share the key, so the sequence runs on from one to the next.
		sealer: sealer{box: newBox(&token.clientKey, token.ProtocolID)},
	}
	var err error
	for _, c.server = range token.Servers {
		c.opener = opener{box: newBox(&token.serverKey, token.ProtocolID), takes: fromServer}
		err = c.connect(ctx, token)
		if err == nil {
			return c, nil
		}
	}
	return nil, fmt.Errorf("connecting to %s: %w", c.server, err)
}

func (c *Client) connect(ctx context.Context, token *Token) error {
	// A connected socket hears from this server only.
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(c.server))
	if err != nil {
		return err
	}
	if c.socket, err = newSocket(conn, clientBatch); err != nil {
		return err
	}
	if err := c.handshake(ctx, token); err != nil {
		c.socket.close()
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepAlive = time.AfterFunc(resendEvery, func() { c.send(typeKeepAlive, make([]byte, keepAliveBytes)) })
	return nil
}

func (c *Client) handshake(ctx context.Context, token *Token) error {
	var challenge []byte
	var resendAt time.Time
	c.next = 0
	c.in.count = 0
	c.lastHeard = time.Now()
	for ctx.Err() == nil {
		now := time.Now()
		switch t, body, ok := c.read(); {
		case ok && t == typeDenied:
			return ErrDenied
		case ok && t == typeChallenge && challenge == nil:
			challenge = bytes.Clone(body)
			resendAt = now
			c.lastHeard = now
			if c.dialer.Challenged != nil {
				c.dialer.Challenged()
			}
		case ok && t == typeKeepAlive && challenge != nil:
			c.lastHeard = now
			return nil
		case ok:
		case challenge == nil && c.socket.refused() && now.Sub(c.lastHeard) >= refusedPatience:
			return ErrNoServer
		case c.route.timedOut(c.lastHeard, now):
			return ErrNoAnswer
		case now.Before(resendAt):
			c.socket.wait(resendAt.Sub(now))
		default:
			resendAt = now.Add(resendEvery)
			if challenge == nil {
				c.sendRequest(token)
			} else {
				c.send(typeResponse, challenge)
			}
		}
	}
	return context.Cause(ctx)
}

func (c *Client) sendRequest(token *Token) {
	d := &c.out.slots[0]
	d.size = copy(d.data[:], token.request())
	c.out.count = 1
	c.socket.write(c.out)
}

// read returns the next authentic packet that has arrived, if there is one.
func (c *Client) read() (t packetType, body []byte, ok bool) {
	for {
		if c.next == c.in.count {
			c.next = 0
			c.socket.read(c.in)
			if c.in.count == 0 {
				return 0, nil, false
			}
		}
		c.next++
		if t, body, reason := c.opener.open(c.in.slots[c.next-1].bytes()); reason == accepted {
			return t, body, true
		}
	}
}

func (c *Client) send(t packetType, body []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out.seal(netip.AddrPort{}, &c.sealer, t, body)
	c.socket.write(c.out)
	if c.keepAlive != nil {
		c.keepAlive.Reset(resendEvery)
	}
}

// Send sends a payload of 1 to MaxPayload bytes.
func (c *Client) Send(payload []byte) error {
	if !typePayload.fits(len(payload)) {
		return fmt.Errorf("a payload has 1 to %d bytes, and this has %d", MaxPayload, len(payload))
	}
	if c.err == nil {
		c.send(typePayload, payload)
	}
	return c.err
}

// Receive returns the next payload that has arrived, which is valid until the next call, or nil.
// It does not block. Its error is ErrDisconnected, ErrTimedOut or net.ErrClosed, and is final.
func (c *Client) Receive() ([]byte, error) {
	for c.err == nil {
		switch t, body, ok := c.read(); {
		case !ok && c.route.timedOut(c.lastHeard, time.Now()):
			c.end(ErrTimedOut)
		case !ok:
			return nil, nil
		case t == typeDisconnect:
			c.end(ErrDisconnected)
		case t == typeKeepAlive:
			c.lastHeard = time.Now()
		case t == typePayload:
			c.lastHeard = time.Now()
			return body, nil
		}
	}
	return nil, c.err
}

// Wait returns when Receive may have something, or after the timeout.
func (c *Client) Wait(timeout time.Duration) {
	if c.err == nil && c.next == c.in.count {
		c.socket.wait(timeout)
	}
}

// Close tells the server and releases the socket.
func (c *Client) Close() {
	if c.err == nil {
		c.end(net.ErrClosed)
	}
}

func (c *Client) end(reason error) {
	c.err = reason
	c.mu.Lock()
	c.keepAlive.Stop()
	c.keepAlive = nil
	c.mu.Unlock()
	if errors.Is(reason, net.ErrClosed) {
		for range disconnectPackets {
			c.send(typeDisconnect, nil)
		}
	}
	c.socket.close()
}
