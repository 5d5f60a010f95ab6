package train

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/games/features"
)

func crewStarter(name string) (*Batch, Buffers) {
	b := must(NewBatch(must(Config{Game: "crewrift", Matches: 1}.Starter(name))))
	out := b.NewBuffers()
	must(0, b.Reset(1, out))
	return b, out
}

func TestAnIllegalGoalLeavesTheTasksToBeDone(t *testing.T) {
	b, out := crewStarter("tasks")
	work, vent := slices.Index(b.Actions, "do tasks"), slices.Index(b.Actions, "vent")
	must(0, b.Step([]int64{0}, out))
	legal := make([]bool, len(b.Actions))
	must(0, b.Legal(legal))
	if !legal[work] || legal[vent] {
		t.Fatalf("the crew may work: %v, and vent: %v", legal[work], legal[vent])
	}
	var earned float64
	for action := work; !out.Dones[0]; action = vent {
		must(0, b.Step([]int64{int64(action)}, out))
		earned += float64(out.Rewards[0])
	}
	const want = 8*0.3 + 0.5
	if tasks := must(b.Result(0)).Seats[0].Stats["tasks"]; tasks != 8 || math.Abs(earned-want) > 0.001 {
		t.Errorf("it did %d tasks and earned %v", tasks, earned)
	}
}

func TestAGoalIsSavedWithItsMatch(t *testing.T) {
	b, out := crewStarter("tasks")
	play := func(action, steps int) []byte {
		for range steps {
			must(0, b.Step([]int64{int64(action)}, out))
		}
		return bytes.Clone(out.Observations)
	}
	before := play(slices.Index(b.Actions, "do tasks"), 4)
	state := must(b.Save(0))
	want := play(0, 40)
	for range 2 {
		must(0, b.Restore(0, state, out))
		if got := play(0, 40); !bytes.Equal(got, want) || bytes.Equal(got, before) {
			t.Error("the restored seat went another way")
		}
	}
}

func TestTheStartersDealTheirRoles(t *testing.T) {
	for name, want := range map[string]float32{"crew": 0, "imposter": 1} {
		b, out := crewStarter(name)
		must(0, b.Step([]int64{0}, out))
		if got := floats(out.Observations)[slices.Index(b.Features, "imposter")]; got != want {
			t.Errorf("in %s, the feature imposter is %v", name, got)
		}
	}
}

func TestAnImposterListensAndIsPaidForAnEjection(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range int64(6) {
		earned, ejected := frame(t, seed)
		outcomes[ejected]++
		if want := 0.5 + 0.5 + 1.5*features.Flag(ejected); earned != want {
			t.Errorf("seed %d: an accusation and a vote earned %v, not %v", seed, earned, want)
		}
	}
	if len(outcomes) != 2 {
		t.Errorf("ejected or not: %v", outcomes)
	}
}

// frame has an imposter call a meeting, accuse one of the crew and vote for it as soon as it may.
func frame(t *testing.T, seed int64) (earned float32, ejected bool) {
	b, out := crewStarter("imposter")
	must(0, b.Reset(seed, out))
	feature := func(name string) float32 { return floats(out.Observations)[slices.Index(b.Features, name)] }
	repeat := func(action string, until func() bool) (steps int) {
		for ; !until(); steps++ {
			if steps == 100 {
				t.Fatalf("%q gets nowhere", action)
			}
			must(0, b.Step([]int64{int64(slices.Index(b.Actions, action))}, out))
			earned += out.Rewards[0]
		}
		return steps
	}
	repeat("press button", func() bool { return feature("voting") == 1 })
	victim := "blue"
	if feature("players.1.imposter") == 1 {
		victim = "green"
	}
	steps := repeat("accuse "+victim, func() bool { return feature("accused.living") == 1 })
	steps += repeat("vote accused", func() bool { return feature("voted") == 1 })
	if steps < 10 || steps > 13 {
		t.Errorf("it voted after %d steps of half a second", steps)
	}
	repeat("none", func() bool { return feature("playing") == 1 })
	return earned, b.episodes[0].Match().(training.Match).Game().Meeting.Ejected != rules.None
}
