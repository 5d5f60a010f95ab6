package botstrikes

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// A Brain plays a seat from inside the process, on the snapshot that a client would decode.
type Brain interface {
	// Think is called once a tick. The view holds each event once, and must not be kept or changed. The orders
	// start empty.
	Think(view *wire.Snapshot, orders *Orders)
}

// A skimmer is a Brain that may make do with sim.World.Skim, which tests far fewer lines of sight.
type skimmer interface{ Skims() bool }

// Orders are what a brain wants for one tick.
type Orders struct {
	Cmd    wire.UserCmd // its Sequence and ViewTick are filled in
	Say    wire.ChatSay // dropped unless it is a valid line
	Cheats sim.Cheats   // dropped outside a sandbox
}

// Drive seats a brain. Its commands go through the same queue and motor limits as a client's.
func (m *Match) Drive(seat int, brain Brain) games.Bot {
	if m.view == nil {
		m.view = new(wire.Snapshot)
	}
	b := &bot{match: m, seat: seat, brain: brain, nextEvent: m.world.EventCount(seat)}
	b.skimmer, _ = brain.(skimmer)
	return b
}

// View writes what a seat's next snapshot would hold, but for its events.
func (m *Match) View(seat int, s *wire.Snapshot) { m.world.View(seat, s) }

// Glance is View without the tracers and gunshots.
func (m *Match) Glance(seat int, s *wire.Snapshot) { m.world.Glance(seat, s) }

// Listen is Glance with the gunshots. On a tick without any, it may write nothing and report false.
func (m *Match) Listen(seat int, s *wire.Snapshot) bool { return m.world.Listen(seat, s) }

// Applied is the command that a seat's player last acted on.
func (m *Match) Applied(seat int) wire.UserCmd { return m.world.Applied(seat) }

// AppendCommand appends the input for a seat's next command, filling in its Sequence and ViewTick.
func (m *Match) AppendCommand(dst []byte, seat int, cmd wire.UserCmd) []byte {
	return m.appendNext(dst, seat, &cmd)
}

func (m *Match) appendNext(dst []byte, seat int, cmd *wire.UserCmd) []byte {
	cmd.Sequence, cmd.ViewTick = m.world.NextSequence(seat), uint16(m.world.Tick())
	return appendCommand(dst, cmd, m.world.Tick())
}

type bot struct {
	match     *Match
	seat      int
	brain     Brain
	skimmer   skimmer // may be nil
	nextEvent uint32
	orders    Orders
}

// Act implements games.Bot.
func (b *bot) Act(dst []byte) []byte {
	world, view := b.match.world, b.match.view
	if !world.Present(b.seat) {
		return dst
	}
	if b.skimmer != nil && b.skimmer.Skims() {
		world.Skim(b.seat, view)
	} else {
		world.View(b.seat, view)
	}
	b.nextEvent = world.ViewEvents(b.seat, b.nextEvent, 1, view) + uint32(view.EventCount)
	orders := &b.orders
	*orders = Orders{}
	b.brain.Think(view, orders)

	dst = b.match.appendNext(dst, b.seat, &orders.Cmd)
	if b.match.options.Sandbox && orders.Cheats != (sim.Cheats{}) {
		dst = appendCheats(dst, orders.Cheats)
	}
	if len(orders.Say.Text) > 0 && orders.Say.Validate() == nil {
		dst = orders.Say.Append(dst)
	}
	return dst
}
