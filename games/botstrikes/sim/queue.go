package sim

import (
	"math"
	"math/bits"
	"slices"

	"github.com/arenad/arenad/games/botstrikes/wire"
)

const (
	queueWindow = 8 // commands kept, and ticks without one before the queue is starved
	inputLead   = 2 // ticks that a first command waits, so that the next ones may come late
	// MaxRewindTicks bounds lag compensation. A bot's perception delay comes on top.
	MaxRewindTicks = 13
)

// queue turns commands that come late, twice or out of order into at most one a tick.
type queue struct {
	next   uint64 // the sequence to apply next, or 0 before the first; wide, so that it never wraps
	stored uint8  // bit i is set if next+i has come
	lead   uint8  // ticks still to wait
	idle   uint8  // ticks in a row without a command, up to queueWindow
	slots  [queueWindow]wire.UserCmd
}

func (q *queue) starved() bool { return q.idle == queueWindow }

// store reports whether the command was new, and near enough to keep.
func (q *queue) store(cmd *wire.UserCmd) bool {
	sequence := uint64(cmd.Sequence)
	if sequence == 0 || sequence < q.next || q.next == 0 && sequence > math.MaxInt32 {
		return false
	}
	if q.next == 0 || q.starved() {
		*q = queue{next: sequence, lead: inputLead}
	}
	ahead := sequence - q.next
	if ahead >= queueWindow || q.stored>>ahead&1 != 0 {
		return false
	}
	q.stored |= 1 << ahead
	q.slots[sequence%queueWindow] = *cmd
	return true
}

// pop is called once a tick. A command is given up as lost once a later one is waiting.
func (q *queue) pop() (cmd *wire.UserCmd, ok bool) {
	if q.lead > 0 {
		q.lead--
		return cmd, false
	}
	cmd, ok = &q.slots[q.next%queueWindow], q.stored&1 != 0
	if q.stored != 0 {
		q.next, q.stored = q.next+1, q.stored>>1
	}
	q.idle = min(q.idle+1, queueWindow)
	if ok {
		q.idle = 0
	}
	return cmd, ok
}

func (q *queue) depth() uint8 { return uint8(bits.OnesCount8(q.stored)) }

func (p *player) takeCommand(tick uint32) {
	cmd, ok := p.queue.pop()
	if ok {
		age := int32(int16(uint16(tick)-cmd.ViewTick))<<8 - int32(cmd.ViewFraction)
		p.command = *cmd
		p.CommandAck = cmd.Sequence
		p.rewind = max(1<<8, min(age, MaxRewindTicks<<8))
	} else if p.queue.starved() {
		p.command.Buttons = 0
	}
}

// Command queues a command for a seat, or drops it if it is a repeat or too far ahead.
func (w *World) Command(seat int, cmd *wire.UserCmd) { w.players[seat].queue.store(cmd) }

// Sift cuts a packet's commands down, in place, to those that would be queued. A starved queue starts
// again from the newest alone, since the others are from the time that it missed.
func (w *World) Sift(seat int, commands []wire.UserCmd) []wire.UserCmd {
	trial := w.players[seat].queue
	if trial.starved() && trial.next != 0 && len(commands) > 0 {
		commands = commands[len(commands)-1:]
	}
	return slices.DeleteFunc(commands, func(cmd wire.UserCmd) bool { return !trial.store(&cmd) })
}

// NextSequence is the sequence that follows every command that a seat has queued.
func (w *World) NextSequence(seat int) uint32 {
	q := &w.players[seat].queue
	return uint32(max(q.next, 1)) + uint32(bits.Len8(q.stored))
}

// Applied is the command that a seat's player last acted on.
func (w *World) Applied(seat int) wire.UserCmd { return w.players[seat].command }
