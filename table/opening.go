package table

import (
	"math/rand/v2"

	"github.com/arenad/arenad/games"
)

// opening puts a games.Opening between the players and the match.
type opening struct {
	moves games.Opening
	// withheld is each seat's latest input during the opening. It is played afterwards unless a newer
	// one comes, because a bot may send only changes.
	withheld [][]byte
	input    []byte // scratch
}

func newOpening(match games.Match, config *Config) *opening {
	var moves games.Opening
	if opener, ok := match.(games.Opener); ok {
		moves = opener.NewOpening()
	} else {
		moves = &houseOpening{match: match, info: config.Game.Info(), seed: config.Setup.Seed}
	}
	if moves == nil {
		return nil
	}
	return &opening{moves: moves, withheld: make([][]byte, len(config.Setup.Seats))}
}

// intercept reports whether an input is kept from the match.
func (o *opening) intercept(seat int, input []byte, ticks int) bool {
	playing := o.moves.Playing(ticks)
	o.withheld[seat] = o.withheld[seat][:0]
	if playing {
		o.withheld[seat] = append(o.withheld[seat], input...)
	}
	return playing
}

// play gives the match the opening's inputs for the next tick, or else those that were withheld.
func (o *opening) play(match games.Match, ticks int) {
	playing := o.moves.Playing(ticks)
	for seat, input := range o.withheld {
		if playing {
			o.input = o.moves.Act(o.input[:0], seat, ticks)
			input = o.input
		} else {
			o.withheld[seat] = input[:0]
		}
		if len(input) > 0 {
			_ = match.Input(seat, input) // it may be passed over, like any other
		}
	}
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
