package train

import (
	"bytes"
	"math"
	"slices"
	"testing"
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
