package plugin

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/arenad/arenad/tools/load"
)

// Load is the load generator for SSH Fighter. Each client has a new key, answers every state and queues again
// after each match.
type Load struct {
	load.Options
	Address string `default:"127.0.0.1:2223" help:"The server's SSH port."`
	OpenSSH bool   `name:"openssh" help:"Run an ssh process for each client, for a server that insists on compression."`
}

// Run is `arenad load sshfighter`.
func (f Load) Run(ctx context.Context) error { return f.Command(ctx, f.Measure) }

// Measure runs the load.
func (f Load) Measure(ctx context.Context) (load.Report, error) {
	dial := load.DialSSH
	if f.OpenSSH {
		dial = load.DialOpenSSH
	}
	return f.Play(ctx, 2, 30, func(ctx context.Context, i int) (load.Client, error) {
		stream, err := dial(ctx, f.Address, fmt.Sprintf("load%d", i+1), "play")
		return func(ctx context.Context, meter *load.Meter) error {
			defer stream.Close()
			return fight(stream, rand.New(rand.NewPCG(uint64(i), 0)), meter)
		}, err
	})
}

// fight mashes buttons, which exercises movement, moves and projectiles without the cost of
// reading states.
func fight(stream io.ReadWriter, random *rand.Rand, meter *load.Meter) error {
	motions := []string{"N", "N", "N", "DR", "DL", "LR", "DU", "RDR"}
	lines := bufio.NewScanner(stream)
	var reply []byte
	moveX := 0
	for lines.Scan() {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte(`{"t":"state"`)):
			meter.Observed(len(line) + 1)
			if random.IntN(15) == 0 {
				moveX = random.IntN(3) - 1
			}
			reply = fmt.Appendf(reply[:0],
				`{"t":"input","moveX":%d,"down":false,"jump":%t,"punch":%t,"kick":%t,"throw":false,"motion":%q}`+"\n",
				moveX, random.IntN(60) == 0, random.IntN(30) == 0, random.IntN(30) == 0,
				motions[random.IntN(len(motions))])
		case bytes.HasPrefix(line, []byte(`{"t":"welcome"`)), bytes.HasPrefix(line, []byte(`{"t":"matchEnd"`)):
			meter.MatchEnded()
			reply = fmt.Appendf(reply[:0], `{"t":"queue","char":%d,"opponents":"bots"}`+"\n", random.IntN(18))
		case bytes.HasPrefix(line, []byte(`{"t":"error"`)):
			return fmt.Errorf("the server said %q", line)
		default:
			continue
		}
		if _, err := stream.Write(reply); err != nil {
			return err
		}
	}
	return errors.Join(errors.New("the server closed the connection"), lines.Err())
}
