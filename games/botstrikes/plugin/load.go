package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/tools/load"
	"github.com/arenad/arenad/transport/netcode"
)

const strikerSeats = 10

// Load is the load generator for BotStrikes. Each client has a new key, gets an invitation over SSH and
// answers every snapshot. After a match it comes back as a new player.
type Load struct {
	load.Options
	Address string `default:"127.0.0.1:2223" help:"The server's SSH port, which gives out the invitations."`
}

// Run is `arenad load botstrikes`.
func (s Load) Run(ctx context.Context) error { return s.Command(ctx, s.Measure) }

// Measure runs the load.
func (s Load) Measure(ctx context.Context) (load.Report, error) {
	return s.Play(ctx, strikerSeats, wire.TickRate, func(ctx context.Context, i int) (load.Client, error) {
		name := fmt.Sprint("load", i+1)
		client, err := DialStriker(ctx, s.Address, name)
		return func(ctx context.Context, meter *load.Meter) error {
			for {
				err := strike(ctx, client, rand.New(rand.NewPCG(uint64(i), 0)), meter)
				client.Close()
				if !errors.Is(err, netcode.ErrDisconnected) {
					return err
				}
				meter.MatchEnded()
				if client, err = DialStriker(ctx, s.Address, name); err != nil {
					return err
				}
			}
		}, err
	})
}

// DialStriker gets an invitation from an arena's SSH port, as a new player, and connects with it.
func DialStriker(ctx context.Context, address, name string) (*netcode.Client, error) {
	stream, err := load.DialSSH(ctx, address, name, "invite botstrikes")
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, netcode.TokenBytes))
	if err != nil {
		return nil, err
	}
	token, err := netcode.ParseToken(data)
	if err != nil {
		return nil, fmt.Errorf("the server gave no invitation: %w", err)
	}
	return netcode.Dial(ctx, token)
}

// strike runs about, and shoots at any enemy in sight, so that the server has movement, sight and
// bullets to work out.
func strike(ctx context.Context, client *netcode.Client, random *rand.Rand, meter *load.Meter) error {
	var snapshot wire.Snapshot
	var packet wire.Commands
	var cmd wire.UserCmd
	var reply []byte
	for ctx.Err() == nil {
		message, err := client.Receive()
		if err != nil {
			return err
		}
		if message == nil {
			client.Wait(100 * time.Millisecond)
			continue
		}
		if message[0] != wire.TypeSnapshot {
			continue
		}
		if err := snapshot.Decode(message); err != nil {
			return err
		}
		meter.Observed(len(message))
		roam(&cmd, &snapshot, random)
		cmd.Sequence, cmd.ViewTick = cmd.Sequence+1, uint16(snapshot.Player.Tick)
		packet.Push(cmd)
		packet.SnapshotAck = snapshot.Player.Tick
		reply = packet.Append(reply[:0])
		if err := client.Send(reply); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func roam(cmd *wire.UserCmd, s *wire.Snapshot, random *rand.Rand) {
	cmd.Buttons, cmd.Pitch = wire.Forward, 0
	if blocked := s.Player.Velocity.Len() < 3; blocked && random.IntN(8) == 0 || random.IntN(128) == 0 {
		cmd.Yaw = wire.Yaw(random.Uint32())
	}
	if random.IntN(64) == 0 {
		cmd.Buttons |= wire.Jump | wire.Fire
	}
	if s.Player.Rifle.Magazine == 0 {
		cmd.Buttons |= wire.Reload
	}
	for _, other := range s.RemoteList() {
		if other.Alive && s.Roster[other.Seat].Team != s.Player.Team {
			yaw, _ := other.Position.Sub(s.Player.Position).Angles()
			cmd.Yaw = wire.YawOf(yaw)
			cmd.Buttons = cmd.Buttons | wire.Fire
		}
	}
}
