package match

import (
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
)

// seat is what a run knows of a seat beyond what its table does.
type seat struct {
	conn        *Conn
	internal    bool // a bot in this process has had it from the start
	absentTicks int
	untaken     bool // its person never came
	stranded    bool // its connection was lost by the server
	budget      budget
	meter       *meter // nil until a bot connects
}

// open reports whether a connection may hold a seat.
func (r *Run) open(seat int) bool { return !r.seats[seat].internal && !r.table.Seat(seat).Gone }

// awaited reports whether a seat is being kept for a player who is not connected.
func (r *Run) awaited(seat int) bool { return r.seats[seat].conn == nil && r.open(seat) }

// Admits reports whether a seat's player can still connect to it.
func (r *Run) Admits(seat int) bool {
	defer r.exit()
	r.enter()
	return !r.ended() && !r.table.Seat(seat).Gone
}

// Leave gives a seat up for good, whether or not it is connected.
func (r *Run) Leave(seat int) { r.Fail(seat, nil) }

// Fail is Leave for a seat whose bot has failed elsewhere, such as in a process that has crashed. The
// outcome names the cause.
func (r *Run) Fail(seat int, cause error) {
	defer r.exit()
	r.enter()
	if !r.ended() {
		r.leave(seat, cause)
	}
}

// Tell passes the match an event that is no matter of connections, such as Muted.
func (r *Run) Tell(seat int, event games.SeatEvent) {
	defer r.exit()
	r.enter()
	if !r.ended() && !r.table.Seat(seat).Gone {
		r.table.Tell(seat, event)
	}
}

// Input passes the match an input that the table's host has made, rather than a seat's link.
func (r *Run) Input(seat int, input []byte) error {
	defer r.exit()
	r.enter()
	if r.ended() {
		return ErrOver
	}
	return r.table.Input(seat, input)
}

// expireSeats counts absence in ticks, so that a stall of the server is charged to nobody.
func (r *Run) expireSeats() {
	if r.config.Grace == 0 {
		return
	}
	awaited, connected := 0, 0
	for i := range r.seats {
		if r.awaited(i) {
			awaited++
		} else if r.seats[i].conn != nil {
			connected++
		}
	}
	// With all players cut off at once, the fault is more likely ours than the first one's. A lone
	// player among house bots is not excused, or hanging up would cancel any loss.
	allCutOff := connected == 0 && (awaited > 1 || len(r.seats) == 1)
	for i := range r.seats {
		s := &r.seats[i]
		if !r.awaited(i) || r.ended() {
			continue
		}
		s.absentTicks++
		if s.absentTicks <= r.graceTicks(i) {
			continue
		}
		if allCutOff {
			r.stop(games.Abandoned, true)
		} else {
			r.leave(i, nil)
		}
	}
}

func (r *Run) graceTicks(seat int) int {
	grace := r.config.Grace
	if r.config.Setup.Seats[seat].Human {
		grace = max(grace, r.config.HumanGrace)
	}
	return int((grace*time.Duration(r.info.TickRate) + time.Second - 1) / time.Second)
}

// leave gives a seat up, because of a fault if cause is set.
func (r *Run) leave(i int, cause error) {
	s := &r.seats[i]
	if r.table.Seat(i).Gone {
		return
	}
	if s.stranded {
		r.stop(NodeLost, true) // it can no longer resume, so the others would play on for nothing
		return
	}
	s.untaken = r.config.Setup.Seats[i].Human && !r.table.Seat(i).Joined
	if s.untaken && (!r.info.Substitutes || !r.hasOtherPlayer(i)) {
		r.stop(games.SeatNotTaken, true)
		return
	}
	if s.conn != nil {
		r.detach(s.conn)
	}
	var err error
	if cause != nil {
		err = r.table.Fail(i, cause)
	} else {
		err = r.table.Leave(i)
	}
	if err != nil {
		r.config.Log.Error("no house bot for a leaver's seat", zap.Error(err))
		r.stop(ServerFault, true)
		return
	}
	if r.table.HasBot(i) {
		r.hasBots.Store(true)
	}
	r.holdIfDecided()
	r.stopIfOver()
	if !r.hasOtherPlayer(i) && len(r.config.Bots) == 0 { // a player's hosted bot is owed a result
		r.stop(games.Abandoned, false)
	}
}

// hasOtherPlayer reports whether a connection may still hold any seat but this one.
func (r *Run) hasOtherPlayer(seat int) bool {
	for other := range r.seats {
		if other != seat && r.open(other) {
			return true
		}
	}
	return false
}

// A seat may send this much input, which bounds its share of the replay. The burst has room for a
// megabyte of debug sprites.
const (
	inputBytesPerSecond = 16 << 10
	inputBurstBytes     = 2 << 20
	inputOverheadBytes  = 4 // charged for each input, however short
)

// budget is a token bucket that runs on ticks, so that it works at any pace.
type budget struct{ spentBytes, tick int }

func (b *budget) spend(bytes, tick, tickRate int) bool {
	b.spentBytes = max(0, b.spentBytes-(tick-b.tick)*(inputBytesPerSecond/tickRate))
	b.tick = tick
	if b.spentBytes+bytes > inputBurstBytes {
		return false
	}
	b.spentBytes += bytes + inputOverheadBytes
	return true
}
