// Package gametest is the suite that every game must pass.
package gametest

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

// Options fit the suite to a game.
type Options struct {
	// Request is the match to play, a short one for a quick suite. The suite sets its seed.
	Request games.Request
	// MaxTicks is the longest that such a match can last, even if nobody moves.
	MaxTicks int
	// SteadyTick is a tick by which play is under way and buffers have grown.
	SteadyTick int
	// Messages are valid wire messages from a seat, which the suite sends whole and damaged.
	Messages [][]byte
}

type suite struct {
	Options
	game games.Game
	info *games.Info
}

// Run checks that a game keeps the contract.
func Run(t *testing.T, game games.Game, options Options) {
	s := suite{Options: options, game: game, info: game.Info()}
	t.Run("same inputs give the same hashes whoever watches", s.deterministic)
	t.Run("a replay comes out the same", s.replayRoundTrip)
	t.Run("the golden replay of this engine still plays", s.golden)
	t.Run("a clone is equal and independent", s.clone)
	t.Run("random bytes never panic", s.garbage)
	t.Run("a match of idle players ends", s.idle)
	t.Run("leaving changes no decided match", s.decided)
	t.Run("a steady tick allocates nothing", s.allocations)
	t.Run("bad requests are refused", s.refusals)
}

func (s suite) setup(t *testing.T, seed int64) games.Setup {
	request := s.Request
	request.Seed = seed
	setup, err := s.game.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

func (s suite) newMatch(t *testing.T, seed int64) *testMatch {
	setup := s.setup(t, seed)
	match, err := s.game.NewMatch(setup)
	if err != nil {
		t.Fatal(err)
	}
	return newTestMatch(t, match, setup)
}

func (s suite) deterministic(t *testing.T) {
	plain := s.newMatch(t, 1).withBots(s.info)
	watched := s.newMatch(t, 1).withBots(s.info)
	for _, format := range s.info.Formats {
		for _, seat := range []int{0, games.Public, games.AllSeeing} {
			watched.link(seat, format)
		}
	}
	watched.match.OnEvent(func(event games.Event) { mustEncode(t, event) })
	first := plain.match.Hash()
	plain.finish(s.MaxTicks, func(tick int) {
		watched.step()
		if tick%17 == 0 {
			watched.observe()
			mustEncode(t, watched.match.Summary())
		}
		if plain.match.Hash() != watched.match.Hash() {
			t.Fatalf("the hashes differ at tick %d", tick)
		}
	})
	if plain.match.Hash() == first {
		t.Error("the hash never changed")
	}
}

func mustEncode(t *testing.T, value any) {
	if _, err := json.Marshal(value); err != nil {
		t.Fatal(err)
	}
}

func (s suite) clone(t *testing.T) {
	tb := s.newMatch(t, 3).withBots(s.info)
	for range s.SteadyTick {
		tb.step()
	}
	untouched := tb.match.Clone()
	twin := tb.match.Clone()
	before := tb.match.Hash()
	tb.match = both{tb.match, twin}
	for tick := 0; tick < 300 && tb.match.Status() != games.Over; tick++ {
		tb.step()
		if tb.match.Hash() != twin.Hash() {
			t.Fatalf("the clone differs after %d ticks", tick+1)
		}
	}
	if untouched.Hash() != before {
		t.Error("playing a match changed its clone")
	}
}

// both tells two matches the same.
type both struct {
	games.Match
	twin games.Match
}

func (b both) Input(seat int, input []byte) error {
	if err := b.twin.Input(seat, input); err != nil {
		return err
	}
	return b.Match.Input(seat, input)
}

func (b both) Step() {
	b.twin.Step()
	b.Match.Step()
}

func (s suite) garbage(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	tb := s.newMatch(t, 4).withBots(s.info)
	for seat := range tb.seats {
		tb.link(seat, s.info.Formats[seat%len(s.info.Formats)])
	}
	for tick := 0; tick < s.SteadyTick+1000 && tb.match.Status() != games.Over; tick++ {
		seat := random.IntN(tb.seats)
		input, _, _ := tb.links[seat].Receive(nil, s.mangle(random))
		for _, input := range [][]byte{input, damage(random, slices.Clone(input)), s.mangle(random)} {
			before := tb.match.Hash()
			if err := tb.match.Input(seat, input); err != nil && tb.match.Hash() != before {
				t.Fatalf("the refused input %x changed the match", input)
			}
		}
		if event := games.SeatEvent(random.IntN(400)); event != games.Left && event < 10 {
			tb.match.Seat(seat, event)
		}
		for seat, bot := range tb.bots {
			_ = tb.match.Input(seat, bot.Act(nil)) // after garbage, even a bot may be refused
		}
		tb.match.Step()
		tb.links[seat].Observe(discard)
	}
}

// mangle is a valid message, a damaged one, or noise.
func (s suite) mangle(random *rand.Rand) []byte {
	if len(s.Messages) > 0 && random.IntN(3) > 0 {
		message := slices.Clone(s.Messages[random.IntN(len(s.Messages))])
		if random.IntN(3) == 0 {
			return message
		}
		return damage(random, message)
	}
	noise := make([]byte, random.IntN(1<<random.IntN(8)))
	for i := range noise {
		noise[i] = byte(random.Uint32())
	}
	return noise
}

func damage(random *rand.Rand, message []byte) []byte {
	if len(message) == 0 {
		return message
	}
	at := random.IntN(len(message))
	if random.IntN(4) == 0 {
		return message[:at]
	}
	message[at] = byte(random.Uint32())
	return message
}

func (s suite) idle(t *testing.T) {
	s.newMatch(t, 5).finish(s.MaxTicks, nil)
}

func (s suite) decided(t *testing.T) {
	tb := s.newMatch(t, 6).withBots(s.info)
	var decided *games.Result
	final := tb.finish(s.MaxTicks, func(int) {
		if decided != nil || tb.match.Status() == games.Running {
			return
		}
		decided = new(tb.match.Result())
		tb.bots = nil
		for seat, result := range decided.Seats {
			if result.Side == decided.Winner {
				tb.match.Seat(seat, games.Left)
			}
		}
	})
	if final.Winner != decided.Winner || final.End != decided.End {
		t.Errorf("decided as %+v, but ended as %+v", *decided, final)
	}
}

func (s suite) allocations(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	tb := s.newMatch(t, 7).withBots(s.info)
	for seat := range tb.seats {
		tb.link(seat, "")
	}
	input := make([]byte, 0, 4096)
	tick := func() {
		if len(s.Messages) > 0 {
			_, _, _ = tb.links[0].Receive(input, s.Messages[0])
		}
		tb.step()
		tb.match.Hash()
		tb.observe()
	}
	for range s.SteadyTick {
		tick()
	}
	if allocs := testing.AllocsPerRun(200, tick); allocs > 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}

func (s suite) refusals(t *testing.T) {
	for name, request := range map[string]games.Request{
		"options that are not an object": {Options: json.RawMessage(`[1]`)},
		"too many seats":                 {Seats: make([]games.Seat, games.MaxSeats+1)},
	} {
		if _, err := s.game.Prepare(request); err == nil {
			t.Errorf("Prepare accepts %s", name)
		}
	}
	crowded := s.setup(t, 8)
	crowded.Seats = make([]games.Seat, games.MaxSeats+1)
	if _, err := s.game.NewMatch(crowded); err == nil {
		t.Error("NewMatch accepts too many seats")
	}
	tb := s.newMatch(t, 8)
	if _, err := tb.match.NewLink(0, "no such format", nil); err == nil {
		t.Error("NewLink accepts an unknown format")
	}
	if _, err := tb.match.NewBot(0, games.BotSpec{Level: len(s.info.House)}); err == nil {
		t.Error("NewBot accepts an unknown level")
	}
}
