package botstrikes_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

func openGame(t testing.TB) games.Game {
	game, err := botstrikes.Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	return game
}

// startMatch makes a match with nobody in it.
func startMatch(t testing.TB, request games.Request) *botstrikes.Match {
	t.Helper()
	game := openGame(t)
	setup, err := game.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	match, err := game.NewMatch(setup)
	if err != nil {
		t.Fatal(err)
	}
	return match.(*botstrikes.Match)
}

func private(options string) games.Request {
	return games.Request{Seed: 1, Options: json.RawMessage(options)}
}

// client is a connection that decodes all that it is sent.
type client struct {
	t      testing.TB
	match  games.Match
	seat   int
	link   games.Link
	packet wire.Commands
	sent   uint32
	view   wire.Snapshot
	heard  []string
}

func connect(t testing.TB, match games.Match, seat int) *client {
	c := &client{t: t}
	c.moveTo(match, seat)
	return c
}

func (c *client) moveTo(match games.Match, seat int) {
	link, err := match.NewLink(seat, "", games.CountersOf(c.link))
	if err != nil {
		c.t.Fatal(err)
	}
	match.Seat(seat, games.Joined)
	c.match = match
	c.seat = seat
	c.link = link
}

func (c *client) observe() *wire.Snapshot {
	c.link.Observe(func(message []byte) {
		var err error
		if line := (wire.ChatHeard{}); message[0] == wire.TypeChat {
			err = line.Decode(message)
			c.heard = append(c.heard, string(line.Text))
		} else {
			err = c.view.Decode(message)
		}
		if err != nil {
			c.t.Fatalf("seat %d was sent a message that breaks the rule %q: %x", c.seat, err, message)
		}
	})
	return &c.view
}

// command makes the next packet, which acknowledges the latest snapshot.
func (c *client) command(cmd wire.UserCmd) []byte {
	c.sent++
	cmd.Sequence, cmd.ViewTick = c.sent, uint16(c.view.Player.Tick)
	c.packet.Push(cmd)
	c.packet.SnapshotAck = c.view.Player.Tick
	return c.packet.Append(nil)
}

func (c *client) send(message []byte) (input []byte, answered bool) {
	input, answered, err := c.link.Receive(nil, message)
	if err == nil {
		err = c.match.Input(c.seat, input)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return input, answered
}

// brawler runs between the sites, shoots at what it sees and tries the bomb. A restless one also
// presses keys and changes weapon at random.
type brawler struct {
	arena    *maps.Map
	follower *nav.Follower
	random   *rand.Rand
	restless bool
	goal     geom.Vec
	fidget   wire.UserCmd
}

func newBrawler(m *botstrikes.Match, seed uint64, restless bool) *brawler {
	b := &brawler{
		arena:    m.Arena(),
		follower: nav.NewFollower(m.Arena().Mesh()),
		random:   rand.New(rand.NewPCG(seed, 1)),
		restless: restless,
	}
	b.roam()
	return b
}

func (b *brawler) roam() {
	box := b.arena.Sites[b.random.IntN(2)]
	if box == (geom.Box{}) {
		box = b.arena.Bounds
	}
	b.goal, _ = b.arena.Mesh().RandomPoint(box, b.random)
}

func (b *brawler) Think(view *wire.Snapshot, orders *botstrikes.Orders) { orders.Cmd = b.command(view) }

func (b *brawler) command(view *wire.Snapshot) wire.UserCmd {
	p := &view.Player
	if b.restless && b.random.IntN(24) == 0 {
		b.fidget = wire.UserCmd{}
		if b.random.IntN(3) == 0 {
			b.fidget = wire.UserCmd{
				Buttons: wire.Buttons(b.random.Uint32()&b.random.Uint32()) & wire.AllButtons,
				Weapon:  wire.Weapon(b.random.IntN(4)),
			}
		}
	}
	cmd := b.fidget
	if !p.Alive {
		return cmd
	}
	if view.Bomb.State == wire.BombPlanted && p.Team != view.Round.Attackers {
		b.goal = view.Bomb.Position
	}
	steering := b.follower.Steer(p, view.Motor.Yaw.Degrees(), b.goal)
	if steering.Progress != nav.Moving && b.random.IntN(64) == 0 {
		b.roam()
	}
	target := steering.Look.Up(physics.StandEye)
	eye := physics.Eye(p.Position, p.Crouched)
	for _, body := range view.RemoteList() {
		if body.Alive && (p.Team == wire.NoTeam || view.Roster[body.Seat].Team != p.Team) {
			target = physics.HitBox(body.Position, body.Crouched, wire.Torso).Center()
			cmd.Buttons |= wire.Fire
		}
	}
	yaw, pitch := target.Sub(eye).Angles()
	cmd.Buttons |= steering.Keys | wire.Use
	cmd.Yaw, cmd.Pitch = wire.YawOf(yaw-p.RecoilYaw), wire.PitchOf(pitch-p.RecoilPitch)
	return cmd
}
