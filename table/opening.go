package table

import (
	"math/rand/v2"

	"github.com/arenad/arenad/games"
)

// opening is a match whose players give way to a games.Opening.
type opening struct {
	games.Match
	moves games.Opening
	ticks int
	// withheld is each seat's latest input during the opening. It is played afterwards unless a newer
	// one comes, because a bot may send only changes.
	withheld [][]byte
	input    []byte // scratch
}

// addOpening wraps the target, if the config asks for an opening and the game needs one.
func (t *Table) addOpening() {
	if !t.config.Opening {
		return
	}
	var moves games.Opening
	if opener, ok := t.match.(games.Opener); ok {
		moves = opener.NewOpening()
	} else {
		moves = &houseOpening{match: t.match, info: t.config.Game.Info(), seed: t.config.Setup.Seed}
	}
	if moves != nil {
		t.target = &opening{Match: t.target, moves: moves, ticks: t.ticks, withheld: make([][]byte, len(t.seats))}
	}
}

func (o *opening) Input(seat int, input []byte) error {
	o.withheld[seat] = o.withheld[seat][:0]
	if !o.moves.Playing(o.ticks) {
		return o.Match.Input(seat, input)
	}
	o.withheld[seat] = append(o.withheld[seat], input...)
	return nil
}

// Step first gives the match the opening's inputs, or else those that were withheld.
func (o *opening) Step() {
	playing := o.moves.Playing(o.ticks)
	for seat, input := range o.withheld {
		if playing {
			o.input = o.moves.Act(o.input[:0], seat, o.ticks)
			input = o.input
		} else {
			o.withheld[seat] = input[:0]
		}
		if len(input) > 0 {
			_ = o.Match.Input(seat, input) // it may be passed over, like any other
		}
	}
	o.Match.Step()
	o.ticks++
}

// houseOpening is for a game without its own. For a second, the seed decides on each tick whether a
// seat does nothing or what a house bot would, and of which level.
type houseOpening struct {
	match games.Match
	info  *games.Info
	seed  int64
	input []byte                      // scratch
	bots  [games.MaxSeats][]games.Bot // by seat and level; made on first use, when the seats have joined
}

func (h *houseOpening) Playing(ticks int) bool { return ticks < h.info.TickRate }

func (h *houseOpening) Act(dst []byte, seat, ticks int) []byte {
	if h.bots[seat] == nil {
		h.bots[seat] = h.newBots(seat)
	}
	bots := h.bots[seat]
	random := rand.NewPCG(uint64(h.seed), uint64(ticks*games.MaxSeats+seat))
	chosen := int(random.Uint64() % uint64(len(bots)+1))
	for level, bot := range bots {
		// All of them act, since a bot expects to see every tick.
		h.input = bot.Act(h.input[:0])
		if level == chosen {
			dst = append(dst, h.input...)
		}
	}
	return dst
}

func (h *houseOpening) newBots(seat int) (bots []games.Bot) {
	for level := range h.info.House {
		bot, err := h.match.NewBot(seat, games.BotSpec{Level: level})
		if err == nil { // a level that cannot play this setup takes no part
			bots = append(bots, bot)
		}
	}
	return bots
}
