package train

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/usage"
)

// tape is the input of each seat on each tick.
type tape [][][]byte

// BenchmarkSimulation is what bench/python/batch_rate.py is measured against: bare matches, taking the
// inputs that random actions made in every seat. With views, the rules also work out what each seat
// can see, once a step. An operation is one tick.
func BenchmarkSimulation(b *testing.B) {
	for _, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
		for _, skip := range []int{1, 4} {
			batch := must(NewBatch(Config{Game: game, Matches: 1, FrameSkip: skip}))
			tapes := make([]tape, 8)
			for seed := range tapes {
				tapes[seed] = recordRandomPlay(batch, int64(seed))
			}
			b.Run(fmt.Sprintf("%s/skip%d/rules", game, skip), func(b *testing.B) { replay(b, batch, tapes, false) })
			if game != "sshfighter" { // which has no secrets
				b.Run(fmt.Sprintf("%s/skip%d/views", game, skip), func(b *testing.B) { replay(b, batch, tapes, true) })
			}
		}
	}
}

func recordRandomPlay(b *Batch, seed int64) (played tape) {
	t, random := must(b.start(seed)), rand.New(rand.NewPCG(uint64(seed), 1))
	for tick := 0; tick < 8000 && t.match.Status() == games.Running; tick++ {
		var inputs [][]byte
		for _, p := range t.players {
			if tick%b.config.FrameSkip == 0 {
				p.Choose(random.IntN(len(b.Actions)))
			}
			inputs = append(inputs, p.input(nil))
			_ = t.match.Input(p.number, inputs[p.number])
		}
		t.match.Step()
		played = append(played, inputs)
	}
	return played
}

func replay(b *testing.B, batch *Batch, tapes []tape, views bool) {
	var t table
	var left tape
	before := must(usage.Self())
	for seed := 0; b.Loop(); left = left[1:] {
		if len(left) == 0 {
			seed = (seed + 1) % len(tapes)
			t, left = must(batch.start(int64(seed))), tapes[seed]
		}
		for number, input := range left[0] {
			if len(input) > 0 {
				_ = t.match.Input(number, input)
			}
		}
		t.match.Step()
		if views && len(left)%batch.config.FrameSkip == 0 {
			look(t.players)
		}
	}
	b.ReportMetric(float64(b.N)/(must(usage.Self()).CPU-before.CPU).Seconds(), "ticks/CPU-s")
}

func look(players []player) {
	for _, p := range players {
		switch s := p.seat.(type) {
		case *crewSeat:
			s.game.View(s.slot, &s.view)
		case *shooterSeat:
			s.match.View(s.number, &s.Snapshot)
		}
	}
}
