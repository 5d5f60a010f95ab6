package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"

	"github.com/gorilla/websocket"

	"github.com/arenad/arenad/tools/load"
)

// Load is the load generator for Crewrift. Each client walks about without a pause and never calls a meeting,
// which is the dearest thing to draw.
type Load struct {
	load.Options
	Address  string `default:"127.0.0.1:8080" help:"The server's HTTP port."`
	SSH      string `name:"ssh" default:"127.0.0.1:2223" help:"The arena's SSH port, where each client gets its API key."`
	Table    bool   `help:"The server is one open table, such as arenad host or the original: take its 8 seats without keys."`
	Protocol string `default:"sprite" enum:"sprite,bitscreen" help:"sprite or bitscreen."`
}

// introFrames outlasts the screens before play, at their default lengths.
const introFrames = 120 + 72 + 120 + 24

// Run is `arenad load crewrift`.
func (c Load) Run(ctx context.Context) error { return c.Command(ctx, c.Measure) }

// Measure runs the load.
func (c Load) Measure(ctx context.Context) (load.Report, error) {
	if c.Table {
		c.Matches = 1
	}
	return c.Play(ctx, 8, 24, func(ctx context.Context, i int) (load.Client, error) {
		query := url.Values{"protocol": {c.Protocol}}
		if c.Table {
			query.Set("slot", fmt.Sprint(i))
		} else if key, err := load.MintKey(ctx, c.SSH, fmt.Sprint("load", i+1)); err != nil {
			return nil, err
		} else {
			query.Set("token", key)
		}
		address := url.URL{Scheme: "ws", Host: c.Address, Path: "/player", RawQuery: query.Encode()}
		return func(ctx context.Context, meter *load.Meter) (err error) {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			for err == nil || !c.Table && websocket.IsCloseError(err, websocket.CloseNormalClosure) {
				meter.MatchEnded()
				err = wander(ctx, address.String(), random, meter)
			}
			return err
		}, nil
	})
}

// wander plays one game, and returns why its socket closed.
func wander(ctx context.Context, address string, random *rand.Rand, meter *load.Meter) error {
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
