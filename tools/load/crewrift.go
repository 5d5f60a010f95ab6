package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"regexp"

	"github.com/gorilla/websocket"
)

// Crewrift is load for Crewrift. Each client walks about without a pause and never calls a meeting,
// which is the dearest thing to draw.
type Crewrift struct {
	Options
	Address  string `default:"127.0.0.1:8080" help:"The server's HTTP port."`
	SSH      string `name:"ssh" default:"127.0.0.1:2223" help:"The arena's SSH port, where each client gets its API key."`
	Table    bool   `help:"The server is one open table, such as arenad host or the original: take its 8 seats without keys."`
	Protocol string `default:"sprite" enum:"sprite,bitscreen" help:"sprite or bitscreen."`
}

// introFrames outlasts the screens before play, at their default lengths.
const introFrames = 120 + 72 + 120 + 24

// Measure runs the load.
func (c Crewrift) Measure(ctx context.Context) (Report, error) {
	if c.Table {
		c.Matches = 1
	}
	return c.Run(ctx, 8, 24, func(ctx context.Context, i int) (Client, error) {
		query := url.Values{"protocol": {c.Protocol}}
		if c.Table {
			query.Set("slot", fmt.Sprint(i))
		} else if key, err := MintKey(ctx, c.SSH, fmt.Sprint("load", i+1)); err != nil {
			return nil, err
		} else {
			query.Set("token", key)
		}
		address := url.URL{Scheme: "ws", Host: c.Address, Path: "/player", RawQuery: query.Encode()}
		return func(ctx context.Context, meter *Meter) (err error) {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			for err == nil || !c.Table && websocket.IsCloseError(err, websocket.CloseNormalClosure) {
				meter.MatchEnded()
				err = wander(ctx, address.String(), random, meter)
			}
			return err
		}, nil
	})
}

// MintKey makes a new player on an arena, and an API key for it.
func MintKey(ctx context.Context, address, name string) (string, error) {
	stream, err := DialSSH(ctx, address, name, "token")
	if err != nil {
		return "", fmt.Errorf("getting an API key over SSH: %w", err)
	}
	defer stream.Close()
	text, err := io.ReadAll(stream)
	if key := regexp.MustCompile(`rk_[\w-]+`).Find(text); key != nil {
		return string(key), nil
	}
	return "", cmp.Or(err, fmt.Errorf("no API key in %q", text))
}

// wander plays one game, and returns why its socket closed.
func wander(ctx context.Context, address string, random *rand.Rand, meter *Meter) error {
	socket, response, err := websocket.DefaultDialer.DialContext(ctx, address, nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		why, _ := io.ReadAll(response.Body)
		return fmt.Errorf("the server said %s: %s", response.Status, why)
	} else if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	diagonals := [...]byte{0x05, 0x06, 0x09, 0x0A} // they slide along a wall instead of stopping at it
	for frame := 0; ; frame++ {
		_, message, err := socket.NextReader()
		if err != nil {
			return err
		}
		size, _ := io.Copy(io.Discard, message) // the next read reports a failure
		if frame >= introFrames {
			meter.Observed(int(size))
		}
		if random.IntN(8) == 0 {
			_ = socket.WriteMessage(websocket.BinaryMessage, []byte{0x84, diagonals[random.IntN(len(diagonals))]})
		}
	}
}
