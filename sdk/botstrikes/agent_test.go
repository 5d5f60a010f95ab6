package botstrikes

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/nav"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/netcode"
	"github.com/arenad/arenad/transport/netcode/netcodetest"
)

func TestASlowHandshakeIsNotTakenForASpentInvitation(t *testing.T) {
	t.Parallel()
	tb := newTable(t, `{"players":1}`)
	// The third leg spends the token before the diagnosis, and the fourth ends after it.
	relay := netcodetest.NewRelay(t, tb.Addr(), netcodetest.Weather{Delay: diagnoseAfter * 2 / 7}, 1)
	agent := tb.connect(edited(tb.Invite(0), func(token *netcode.Token) {
		token.Servers = []netip.AddrPort{relay.Addr}
	}))
	tb.play(match.Pace{})
	if _, err := agent.Next(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestPlayStaysCorrectInBadWeather(t *testing.T) {
	t.Parallel()
	tb := newTable(t, `{"players":1}`)
	weather := netcodetest.Weather{
		Loss: 0.1, Duplicates: 0.1, Delay: 150 * time.Millisecond, Jitter: 40 * time.Millisecond,
	}
	relay := netcodetest.NewRelay(t, tb.Addr(), weather, 1)
	agent := tb.connect(edited(tb.Invite(0), func(token *netcode.Token) {
		token.Servers = []netip.AddrPort{relay.Addr}
	}))
	upBefore := relay.Up.Bytes.Load()
	sentBefore := relay.Up.Datagrams.Load()
	tb.play(match.Pace{})

	// It walks a path while it empties a magazine, and then stands until the last event has come.
	start := until(t, agent, Action{}, func(*Observation) bool { return true }).Player.Position
	follower := nav.NewFollower(agent.Map().Mesh())
	site := agent.Map().Sites[0].Center()
	var tick uint32
	var ids []uint16
	observations, calm := 0, 0
	for calm < wire.TickRate {
		o := must(agent.Next(t.Context()))
		observations++
		if o.Player.Tick <= tick {
			t.Fatalf("tick %d came after %d", o.Player.Tick, tick)
		}
		tick = o.Player.Tick
		for _, event := range o.EventList() {
			ids = append(ids, event.ID)
		}
		action := o.Hold()
		if len(ids) < 20 {
			action.Keys = follower.Steer(&o.Player, o.Yaw, site).Keys | wire.Fire
		} else if o.Player.Position == o.ServerPosition && o.Player.Velocity.Len() == 0 && !o.Player.FireHeld {
			calm++
		}
		if err := agent.Act(action); err != nil || observations > 60*wire.TickRate {
			t.Fatalf("%v after %d observations", err, observations)
		}
	}

	for i, id := range ids {
		if id != ids[0]+uint16(i) {
			t.Fatalf("events were lost or repeated: %v", ids)
		}
	}
	tb.run.Inspect(func(m games.Match, _ int) {
		if shots := m.Result().Seats[0].Stats["shots"]; shots != len(ids) {
			t.Errorf("%d shots made %d events", shots, len(ids))
		}
	})
	if walked := agent.observation.ServerPosition.Dist(start); walked < 5 {
		t.Errorf("walked %.1f m", walked)
	}
	if tb.Dropped(netcode.DropReplayed) == 0 {
		t.Error("no duplicate was counted")
	}
	const ipv6AndUDP = 48
	sent := relay.Up.Datagrams.Load() - sentBefore
	if size := (relay.Up.Bytes.Load()-upBefore)/sent + ipv6AndUDP; size*wire.TickRate > wire.MaxUpBytesPerSecond {
		t.Errorf("packets of %d bytes are over the budget", size)
	}
}

func TestANewInvitationResumesTheSeat(t *testing.T) {
	t.Parallel()
	tb := newTable(t, `{"players":1}`)
	first := tb.connect(tb.Invite(0))
	tb.play(match.Pace{Lockstep: true, Period: 50 * time.Millisecond})
	until(t, first, Action{Keys: wire.Fire}, func(o *Observation) bool { return o.Player.Rifle.Magazine < 25 })

	second := tb.connect(tb.Invite(0))
	o := until(t, second, Action{Yaw: 77}, func(o *Observation) bool { return o.Player.CommandAck > 20 })
	if o.Player.Rifle.Magazine >= 25 || wire.YawOf(o.Yaw) != wire.YawOf(77) {
		t.Errorf("the new connection sees %+v", o.Player)
	}
	if err := first.Run(t.Context(), (*Observation).Hold); err != nil {
		t.Error(err)
	}
	if _, err := first.Next(t.Context()); !errors.Is(err, ErrClosed) {
		t.Error(err)
	}
}

func TestASlowBotMissesNoEventOrChat(t *testing.T) {
	t.Parallel()
	tb := newTable(t, `{"players":1}`)
	agent := tb.connect(tb.Invite(0))
	tick := func(count int) *Observation {
		target := agent.observation.Player.Tick + uint32(count)
		for range count {
			tb.Poll()
			tb.run.Tick()
		}
		for deadline := time.Now().Add(time.Minute); agent.newest.Player.Tick < target; {
			if err := agent.drain(); err != nil || time.Now().After(deadline) {
				t.Fatalf("waiting for tick %d: %v", target, err)
			}
		}
		return must(agent.Poll(0))
	}
	events, lines := 0, 0
	for _, line := range []string{"one", "two"} {
		if err := agent.Say(wire.ScopeTeam, line); err != nil {
			t.Fatal(err)
		}
	}
	tick(1)
	for i := 0; (lines < 2 || events < 30) && i < 1000; i++ {
		if err := agent.Act(Action{Keys: wire.Fire}); err != nil {
			t.Fatal(err)
		}
		o := tick(5)
		events, lines = events+int(o.EventCount), lines+len(o.Messages())
		if spent := 30 - int(o.Player.Rifle.Magazine); events != spent {
			t.Fatalf("%d events for %d shots", events, spent)
		}
	}
	if events != 30 || lines != 2 {
		t.Errorf("%d events and %d lines", events, lines)
	}
}
