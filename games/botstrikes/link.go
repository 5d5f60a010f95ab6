package botstrikes

import (
	"fmt"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// link is a connection's end of a match. Its ticks and event ids go on from the connection's last
// link, so they differ from the match's by an offset.
type link struct {
	world  *sim.World
	seat   int // or games.Public, or games.AllSeeing
	reader int // whose events and chat it gets
	// An onlooker is on a reliable stream, and neither acknowledges nor commands.
	onlooker bool

	tickOffset uint32
	sentTick   uint32 // of the latest snapshot, as the client knows it
	ackedTick  uint32 // the newest that the client has acknowledged
	commandAck uint32
	passed     uint32 // the highest sequence passed on
	stale      uint32 // sequences up to this went to an earlier match

	firstID   uint16 // of the reader's event with index 0
	nextEvent uint32 // index of the oldest event that is not acknowledged
	inFlight  int    // events from there on that have been sent
	// firstSent is the tick since which every snapshot has held each of those.
	firstSent [wire.MaxEvents]uint32

	nextLine uint32
	view     wire.Snapshot
	buffer   [wire.MaxSnapshotBytes]byte
}

// NewLink implements games.Match.
func (m *Match) NewLink(seat int, format string, previous games.Counters) (games.Link, error) {
	if format != "" && format != Format {
		return nil, fmt.Errorf("unknown format %.40q: BotStrikes has only %s", format, Format)
	}
	l := &link{
		world: m.world, seat: seat, reader: seat, onlooker: seat == games.AllSeeing, nextLine: m.world.ChatCount(),
	}
	if seat == games.Public || seat == games.AllSeeing {
		l.reader = sim.AllSeeing
	} else if !m.hasSeat(seat) {
		return nil, fmt.Errorf("the table has no seat %d", seat)
	}
	nextID := uint16(1)
	if len(previous) == 4 {
		l.sentTick = previous[0]
		l.commandAck = previous[1]
		l.passed = previous[2]
		nextID = uint16(previous[3])
		l.stale, l.tickOffset = l.passed, max(l.sentTick+1, m.world.Tick())-m.world.Tick()
	}
	l.nextEvent = m.world.EventCount(l.reader)
	l.firstID = nextID - uint16(l.nextEvent)
	return l, nil
}

// Counters keeps the connection's ticks, sequences and event ids from going backwards in its next match.
func (l *link) Counters() games.Counters {
	return games.Counters{l.sentTick, l.commandAck, l.passed, uint32(l.firstID) + l.nextEvent + uint32(l.inFlight)}
}

// Receive implements games.Link. It leaves out the commands that the seat's queue has already.
func (l *link) Receive(dst, message []byte) (input []byte, answered bool, err error) {
	if len(message) > 0 && message[0] == wire.TypeChat {
		var say wire.ChatSay
		if err := say.Decode(message); err != nil || l.seat < 0 {
			return dst, false, err
		}
		return append(dst, message...), false, nil
	}
	var packet wire.Commands
	if err := packet.Decode(message); err != nil {
		return dst, false, err
	}
	if packet.SnapshotAck <= l.sentTick {
		l.acknowledge(packet.SnapshotAck)
	}
	if l.seat >= 0 {
		for _, cmd := range l.world.Sift(l.seat, slices.DeleteFunc(packet.List(), l.isStale)) {
			l.passed = max(l.passed, cmd.Sequence)
			cmd.ViewTick -= uint16(l.tickOffset)
			dst = appendCommand(dst, &cmd, l.world.Tick())
		}
	}
	return dst, packet.SnapshotAck == l.sentTick, nil
}

// Presses implements games.Pressing.
func (*link) Presses(data []byte) bool {
	var in input
	if err := in.decode(data, 0); err != nil {
		return false
	}
	holdsKey := func(cmd wire.UserCmd) bool { return cmd.Buttons != 0 }
	return len(in.say.Text) > 0 || slices.ContainsFunc(in.commands.List(), holdsKey)
}

// Unacknowledged implements games.Acknowledging.
func (l *link) Unacknowledged() int { return int(l.sentTick - l.ackedTick) }

// AcknowledgeAll implements games.Acknowledging.
func (l *link) AcknowledgeAll() { l.acknowledge(l.sentTick) }

// Onlook implements games.Onlooking.
func (l *link) Onlook() { l.onlooker = true }

// isStale keeps the last match's repeats out of this one's queue, where they would add delay for good.
func (l *link) isStale(cmd wire.UserCmd) bool { return cmd.Sequence <= l.stale }

// acknowledge lets go of the events that a snapshot held.
func (l *link) acknowledge(tick uint32) {
	l.ackedTick = max(l.ackedTick, tick)
	held := 0
	for held < l.inFlight && l.firstSent[held] <= tick {
		held++
	}
	l.release(held)
}

func (l *link) release(events int) {
	l.nextEvent += uint32(events)
	l.inFlight = copy(l.firstSent[:], l.firstSent[min(events, l.inFlight):l.inFlight])
}

// Observe implements games.Link. It sends a snapshot, and then any chat.
func (l *link) Observe(send func(message []byte)) {
	s := &l.view
	switch l.seat {
	case games.Public:
		l.world.ViewPublic(s)
	case games.AllSeeing:
		l.world.ViewAll(s)
	default:
		l.world.View(l.seat, s)
		if l.onlooker && !s.HasMotor {
			// A person is never told where they are looking.
			cmd := l.world.Applied(l.seat)
			s.HasMotor = true
			s.Motor = wire.Motor{Buttons: cmd.Buttons, Yaw: cmd.Yaw, Pitch: cmd.Pitch}
		}
	}
	s.Player.Tick += l.tickOffset
	l.commandAck = max(s.Player.CommandAck, l.commandAck)
	s.Player.CommandAck = l.commandAck
	if l.seat != games.Public {
		l.addEvents(s)
	}
	l.sentTick = s.Player.Tick
	send(s.Append(l.buffer[:0]))

	for l.seat != games.Public {
		line, ok := l.world.Hear(l.reader, &l.nextLine)
		if !ok {
			break
		}
		send(line.Append(l.buffer[:0]))
	}
}

func (l *link) addEvents(s *wire.Snapshot) {
	l.release(int(l.world.ViewEvents(l.reader, l.nextEvent, l.firstID, s) - l.nextEvent))
	// If this tick has been sent before, its acknowledgement may be for that other snapshot.
	for since := max(s.Player.Tick, l.sentTick+1); l.inFlight < int(s.EventCount); l.inFlight++ {
		l.firstSent[l.inFlight] = since
	}
	if l.onlooker {
		l.release(l.inFlight)
	}
}
