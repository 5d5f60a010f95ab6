package match

import (
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
)

// seat is who holds one place in the match.
type seat struct {
	conn        *Conn
	bot         games.Bot
	joined      bool
	absentTicks int
	gone        bool // the player has left for good
	forfeited   bool // and did so before the match was decided
	stranded    bool // its connection was lost by the server
	budget      budget
	meter       *meter // nil until a bot connects
}

// awaited reports whether the seat is being kept for a player who is not connected.
func (s *seat) awaited() bool { return s.conn == nil && s.bot == nil && !s.gone }

// arrive tells the match that somebody now holds the seat.
func (r *Run) arrive(i int) {
	event := games.Joined
	if r.seats[i].joined {
		event = games.Resumed
	}
	r.seats[i].joined, r.seats[i].absentTicks, r.seats[i].stranded = true, 0, false
	r.match.Seat(i, event)
}

// Leave gives a seat up for good, whether or not it is connected.
func (r *Run) Leave(seat int) {
	defer r.exit()
	if r.enter() {
		r.leave(seat)
	}
}

// Tell passes the match an event that is no matter of connections, such as Muted.
func (r *Run) Tell(seat int, event games.SeatEvent) {
	defer r.exit()
	if r.enter() {
		r.match.Seat(seat, event)
	}
}

// Input passes the match an input that the table's host has made, rather than a seat's link.
func (r *Run) Input(seat int, input []byte) error {
	defer r.exit()
	if !r.enter() {
		return ErrOver
	}
	return r.match.Input(seat, input)
}

// expireSeats counts absence in ticks, so that a stall of the server is charged to nobody.
func (r *Run) expireSeats() {
	if r.graceTicks == 0 {
		return
	}
	awaited, connected := 0, 0
	for i := range r.seats {
		if r.seats[i].awaited() {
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
		if !s.awaited() || r.outcome != nil {
			continue
		}
		if s.absentTicks++; s.absentTicks <= r.graceTicks {
			continue
		}
		if allCutOff {
			r.stop(Abandoned, true)
		} else {
			r.leave(i)
		}
	}
}

func (r *Run) leave(i int) {
	s := &r.seats[i]
	if s.gone {
		return
	}
	if s.stranded {
		r.stop(NodeLost, true) // it can no longer resume, so the others would play on for nothing
		return
	}
	if s.conn != nil {
		r.detach(s.conn)
	}
	s.gone, s.forfeited = true, r.game.Status() == games.Running
	if r.info.Substitutes && s.forfeited {
		r.substitute(i)
	} else {
		r.match.Seat(i, games.Left)
	}
	r.holdIfDecided()
	r.stopIfOver()
	for j := range r.seats {
		if _, house := r.config.House[j]; !house && !r.seats[j].gone {
			return
		}
	}
	r.stop(Abandoned, false)
}

func (r *Run) substitute(i int) {
	if !r.seats[i].joined {
		r.arrive(i)
	}
	r.match.Seat(i, games.Replaced)
	bot, err := r.match.NewBot(i, r.config.Substitute)
	if err != nil {
		r.config.Log.Error("no house bot for a leaver's seat", zap.Error(err))
		r.stop(ServerFault, true)
		return
	}
	r.seats[i].bot = bot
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
