package botstrikes_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/physics"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var firing = wire.UserCmd{Buttons: wire.Fire}

// play runs ticks of a perfect connection.
func (c *client) play(ticks int, cmd wire.UserCmd) {
	for range ticks {
		c.send(c.command(cmd))
		c.match.Step()
		c.observe()
	}
}

func TestRepeatsAreLeftOutAndSteadyInputsAreAlike(t *testing.T) {
	c := connect(t, startMatch(t, games.Request{}), 0)
	c.play(5, firing)
	var last []byte
	for range 5 {
		packet := c.command(firing)
		input, answered := c.send(packet)
		if len(input) != 15 || last != nil && !bytes.Equal(input, last) || !answered {
			t.Fatalf("input %x after %x, answered %v", input, last, answered)
		}
		last = input
		c.match.Step()
		c.observe()
		if input, answered := c.send(packet); len(input) > 0 || answered {
			t.Fatalf("a stale duplicate gave %x, answered %v", input, answered)
		}
	}
	if p := c.view.Player; p.InputDepth != 2 || p.CommandAck != c.sent-2 {
		t.Errorf("depth %d, ack %d of %d", p.InputDepth, p.CommandAck, c.sent)
	}
}

func TestOnlyACommandWithAKeyDownPresses(t *testing.T) {
	c := connect(t, startMatch(t, games.Request{}), 0)
	for cmd, want := range map[wire.UserCmd]bool{{}: false, {Yaw: 100}: false, firing: true} {
		input, _ := c.send(c.command(cmd))
		if got := c.link.(games.Pressing).Presses(input); got != want {
			t.Errorf("%+v presses: %v", cmd, got)
		}
	}
}

func TestEveryEventArrivesThroughLoss(t *testing.T) {
	match := startMatch(t, games.Request{})
	random := rand.New(rand.NewPCG(1, 1))
	c := connect(t, match, 0)
	var ids []uint16
	for tick := range 3000 {
		cmd := firing
		if tick > 2900 {
			cmd.Buttons = 0
		}
		if packet := c.command(cmd); random.IntN(3) > 0 {
			c.send(packet)
		}
		match.Step()
		if blackout := tick%500 < 100; blackout || random.IntN(3) == 0 {
			c.link.Observe(func([]byte) {})
			continue
		}
		for _, event := range c.observe().EventList() {
			if !slices.Contains(ids, event.ID) {
				ids = append(ids, event.ID)
			}
		}
	}
	shots := match.Result().Seats[0].Stats["shots"]
	if shots < 100 || len(ids) != shots || int(ids[shots-1]) != shots || c.view.EventCount > 0 {
		t.Errorf("%d shots, %d still repeated, ids %v", shots, c.view.EventCount, ids)
	}
}

func TestAnAckOfAnUnsentTickIsIgnored(t *testing.T) {
	c := connect(t, startMatch(t, games.Request{}), 0)
	c.play(3, firing)
	c.command(firing)
	c.packet.SnapshotAck++
	if _, answered := c.send(c.packet.Append(nil)); answered || c.observe().EventCount != 1 {
		t.Errorf("answered %v, events %v", answered, c.view.EventList())
	}
}

func TestAReaderThatNeverAcknowledgesStillMovesOn(t *testing.T) {
	c := connect(t, startMatch(t, games.Request{}), 0)
	for range 2500 {
		c.command(firing)
		c.packet.SnapshotAck = 0
		c.send(c.packet.Append(nil))
		c.match.Step()
		c.observe()
	}
	if c.view.EventCount != wire.MaxEvents || c.view.Events[0].ID == 1 {
		t.Errorf("events %v", c.view.EventList())
	}
}

func TestCountersGoOnFromTheWarmupToTheMatch(t *testing.T) {
	c := connect(t, startMatch(t, games.Request{Purpose: games.Waiting, Seats: []games.Seat{{}}}), 0)
	c.play(3+7*5, firing)
	before := c.view

	c.moveTo(startMatch(t, games.Request{Purpose: games.Ladder}), 7)
	if p := c.observe().Player; p.Tick != before.Player.Tick+1 || p.CommandAck != before.Player.CommandAck {
		t.Errorf("tick %d and ack %d after %d and %d",
			p.Tick, p.CommandAck, before.Player.Tick, before.Player.CommandAck)
	}
	for c.view.EventCount == 0 {
		c.play(1, firing)
	}
	if c.view.Events[0].ID != before.Events[0].ID+1 || c.view.Player.CommandAck != c.sent-2 {
		t.Errorf("event %+v after %+v, ack %d of %d",
			c.view.Events[0], before.Events[0], c.view.Player.CommandAck, c.sent)
	}
}

func TestAResumedSeatStartsItsSequenceAfresh(t *testing.T) {
	match := startMatch(t, games.Request{})
	old := connect(t, match, 0)
	old.play(50, wire.UserCmd{Buttons: wire.Forward})
	match.Seat(0, games.Dropped)
	match.Step()
	if old.observe().Motor.Buttons != 0 {
		t.Error("a dropped seat holds its keys")
	}
	match.Seat(0, games.Resumed)
	fresh := connect(t, match, 0)
	fresh.play(3, wire.UserCmd{Buttons: wire.Crouch})
	if fresh.view.Player.CommandAck != 1 || !fresh.view.Player.Crouched {
		t.Errorf("after resuming: %+v", fresh.view.Player)
	}
}

func TestWhatOnlookersSee(t *testing.T) {
	match := startMatch(t, private(`{"players":2}`))
	first := connect(t, match, 0)
	second := connect(t, match, 1)
	public := connect(t, match, games.Public)
	all := connect(t, match, games.AllSeeing)
	first.send((&wire.ChatSay{Text: []byte("rush B")}).Append(nil))
	first.play(3, firing)

	want := wire.Snapshot{
		Seat:   15,
		Player: wire.Player{Tick: 3, Weapon: wire.Rifle},
		Round:  first.view.Round,
		Roster: first.view.Roster,
	}
	if *public.observe() != want {
		t.Errorf("the public sees %+v", public.view)
	}
	if view := all.observe(); view.RemoteCount != 2 || view.TracerCount != 1 || !view.HasBomb {
		t.Errorf("the all-seeing see %+v", view)
	}
	second.observe()
	if len(first.heard) != 1 || len(all.heard) != 1 || len(second.heard)+len(public.heard) > 0 {
		t.Errorf("team chat: sender %q, all-seeing %q, enemy %q, public %q",
			first.heard, all.heard, second.heard, public.heard)
	}
}

// A client that runs each command itself gets the server's bits.
func TestPredictionIsExact(t *testing.T) {
	match := startMatch(t, private(`{"players":2}`))
	c := connect(t, match, 0)
	brain := newBrawler(match, 1, true)
	match.Seat(1, games.Joined)
	var commands []wire.UserCmd
	for range 6000 {
		predicted := *c.observe()
		commands = append(commands, brain.command(&predicted))
		c.send(c.command(commands[len(commands)-1]))
		match.Step()
		got := c.observe()
		if got.Player.CommandAck == 0 || got.Round.Number != predicted.Round.Number {
			continue // nothing was applied, or it has just spawned
		}
		physics.Predict(match.Arena().Level, &predicted, commands[got.Player.CommandAck-1])
		p := predicted.Player
		if p.Position != got.Player.Position || p.Velocity != got.Player.Velocity || predicted.Motor != got.Motor {
			t.Fatalf("predicted %+v, got %+v", p, got.Player)
		}
	}
}

func FuzzInput(f *testing.F) {
	packet := wire.Commands{Count: 1, Cmds: [wire.MaxCommands]wire.UserCmd{{Sequence: 1, Buttons: wire.Fire}}}
	f.Add(packet.Append(nil))
	f.Add(packet.Cmds[0].Append([]byte{1}))
	f.Add([]byte("\x02\x07\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\xc0\x7f\x03\x01\x02hi"))
	f.Fuzz(func(t *testing.T, data []byte) {
		match := startMatch(t, private(`{"players":2,"sandbox":true}`))
		c := connect(t, match, 0)
		before := match.Hash()
		if err := match.Input(0, data); err != nil && match.Hash() != before {
			t.Fatal("a refused input changed the match")
		}
		if input, _, err := c.link.Receive(nil, data); err == nil {
			if err := match.Input(0, input); err != nil {
				t.Fatalf("the match refused what its link made: %v", err)
			}
		}
		for range 4 {
			match.Step()
			c.observe()
		}
	})
}
