package train

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/usage"
)

const tapeTicks = 8000

// inputLog is the input of each seat on each tick.
type inputLog [][][]byte

// BenchmarkSimulation is what bench/python/batch_rate.py is measured against: bare matches, taking the
// inputs that random actions made in every seat. Hashed is the simulation as a match runs it. With
// views, the rules work out what each seat can see, once a step. An operation is one tick.
func BenchmarkSimulation(b *testing.B) {
	for _, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
		for _, skip := range []int{1, 4} {
			batch := must(NewBatch(Config{Game: game, Matches: 1, FrameSkip: skip}))
			tapes := make([]inputLog, 8)
			for seed := range tapes {
				tapes[seed] = recordRandomPlay(batch, int64(seed))
			}
			for _, work := range []string{"rules", "hashed", "views"} {
				if work != "views" || game != "sshfighter" { // which has no secrets
					b.Run(fmt.Sprintf("%s/skip%d/%s", game, skip, work), func(b *testing.B) {
						replay(b, batch, tapes, work)
					})
				}
			}
		}
	}
}

func recordRandomPlay(b *Batch, seed int64) (played inputLog) {
	t := must(b.start(seed))
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	for tick := 0; tick < tapeTicks && t.Match().Status() == games.Running; tick++ {
		var inputs [][]byte
		for _, p := range t.players {
			if tick%b.config.FrameSkip == 0 {
				p.Choose(random.IntN(len(b.Actions)))
			}
			inputs = append(inputs, p.Input(nil))
			_ = t.Input(p.number, inputs[p.number])
		}
		t.Step()
		played = append(played, inputs)
	}
	return played
}

func replay(b *testing.B, batch *Batch, tapes []inputLog, work string) {
	hashed, views := work == "hashed", work == "views"
	var t episode
	var left inputLog
	before := must(usage.Self())
	for seed := 0; b.Loop(); left = left[1:] {
		if len(left) == 0 {
			seed = (seed + 1) % len(tapes)
			t = must(batch.start(int64(seed)))
			left = tapes[seed]
		}
		for number, input := range left[0] {
			if len(input) > 0 {
				_ = t.Input(number, input)
			}
		}
		t.Step()
		if hashed {
			t.Match().Hash()
		}
		if views && len(left)%batch.config.FrameSkip == 0 {
			look(t.players)
		}
	}
	b.ReportMetric(float64(b.N)/(must(usage.Self()).CPU-before.CPU).Seconds(), "ticks/CPU-s")
}

func look(players []player) {
	for _, p := range players {
		if seat, ok := p.Seat.(interface{ Look() }); ok {
			seat.Look()
		}
	}
}

// BenchmarkBatch is what the Python package calls, in the sizes of bench/python/batch_rate.py.
func BenchmarkBatch(b *testing.B) {
	for game, matches := range map[string]int{"sshfighter": 256, "crewrift": 48, "botstrikes": 16} {
		b.Run(game, func(b *testing.B) {
			batch := must(NewBatch(Config{Game: game, Matches: matches, FrameSkip: 1, AutoReset: true}))
			out := batch.NewBuffers()
			random := rand.New(rand.NewPCG(1, 1))
			rows := len(out.Rewards)
			actions := make([]int64, 997*rows)
			for i := range actions {
				actions[i] = random.Int64N(int64(len(batch.Actions)))
			}
			elapsed := usage.Stopwatch()
			for step := 0; b.Loop(); step++ {
				if step%tapeTicks == 0 {
					_ = batch.Reset(int64(step), out)
				}
				if err := batch.Step(actions[step%997*rows:][:rows], out); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*matches)/elapsed().Seconds(), "ticks/CPU-s")
		})
	}
}
