package train

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

var everyTask = []Config{
	{Game: "sshfighter"},
	{Game: "crewrift", Setup: []byte(`{"startWaitTicks":0,"roleRevealTicks":1}`)},
	{Game: "crewrift", Observation: Pixels, Setup: []byte(`{"startWaitTicks":0,"roleRevealTicks":1}`)},
	{Game: "botstrikes", Setup: []byte(`{"mode":"ffa"}`)},
	{Game: "botstrikes", ActionSet: "aim", Reward: "shaped", Setup: []byte(`{"mode":"ffa"}`)},
}

func started(config Config, seed int64) (*Batch, Buffers) {
	b := must(NewBatch(config))
	out := b.NewBuffers()
	must(0, b.Reset(seed, out))
	return b, out
}

// wander plays seeded actions, the same in every match, and returns the last observations.
func wander(b *Batch, out Buffers, steps int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	for range steps {
		must(0, b.Step(slices.Repeat([]int64{random.Int64N(int64(len(b.Actions)))}, len(out.Rewards)), out))
	}
	return bytes.Clone(out.Observations)
}

func TestARestoredStateHasOneFuture(t *testing.T) {
	for _, config := range everyTask {
		config.Matches = 2
		config.FrameSkip = 4
		config.Seats = []int{1}
		b, out := started(config, 1)
		size := b.ObservationBytes()
		saved := wander(b, out, 50)[:size]
		state := must(b.Save(0))
		var futures [2][]byte
		for try := range futures {
			wander(b, out, 10)
			for i := range b.Matches() {
				must(0, b.Restore(i, state, out))
			}
			if !bytes.Equal(out.Observations[size:], saved) {
				t.Errorf("%s: the restored observation differs", config.Game)
			}
			futures[try] = wander(b, out, 50)
		}
		future := futures[0]
		if !bytes.Equal(future, futures[1]) || !bytes.Equal(future[:size], future[size:]) ||
			bytes.Equal(future[:size], saved) {
			t.Errorf("%s: the futures differ, or nothing happened", config.Game)
		}
	}
}

func TestAMatchThatEndsStartsTheNextSeed(t *testing.T) {
	config := Config{
		Game: "sshfighter", Matches: 3, Seats: []int{0}, House: "hard", Rotate: true, FrameSkip: 8, AutoReset: true,
	}
	b, out := started(config, 10)
	var total float32
	for !out.Dones[1] {
		must(0, b.Step([]int64{0, 0, 0}, out))
		total += out.Rewards[1]
	}
	if result := must(b.Result(1)); out.Outcomes[1] != -1 || total > -2.9 || result.End != "ko" {
		t.Errorf("standing still gave the outcome %d and a reward of %v, with %+v", out.Outcomes[1], total, result)
	}
	_, fresh := started(config, 14)
	if size := b.ObservationBytes(); !bytes.Equal(out.Observations[size:2*size], fresh.Observations[:size]) {
		t.Error("the next match is not that of seed 14")
	}
}

func TestRotationKeepsThePickAndVariesTheRest(t *testing.T) {
	b, out := started(Config{Game: "sshfighter", Matches: 64, Seats: []int{0}, Picks: []string{"byu"},
		Rotate: true, FrameSkip: 1}, 0)
	sides, rivals := map[float32]bool{}, map[float32]bool{}
	for row := range slices.Chunk(out.Observations, b.ObservationBytes()) {
		f := func(name string) float32 { return *features.In[float32](row[4*slices.Index(b.Features, name):]) }
		sides[f("side_a")], rivals[f("opp.character")] = true, true
		if f("you.character") != 0 || f("gap") <= 0 {
			t.Fatalf("character %v, gap %v", f("you.character"), f("gap"))
		}
	}
	if len(sides) != 2 || len(rivals) < 12 {
		t.Errorf("%d sides and %d rivals", len(sides), len(rivals))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for words, config := range map[string]Config{
		`did you mean "crewrift"`:          {Game: "crewrit"},
		"sshfighter observation":           {Observation: Pixels},
		"easy, medium, hard":               {House: "nightmare"},
		"no seat 2":                        {Seats: []int{2}},
		"listed twice":                     {Seats: []int{1, 1}},
		"at least one seat":                {Seats: []int{}},
		"unknown pick":                     {Picks: []string{"RYU"}},
		"nothing to pick":                  {Game: "crewrift", Picks: []string{"red"}},
		"choose from chars":                {Setup: []byte(`{"char":1}`)},
		"1 to 65536 matches, not 10000000": {Matches: 1e7},
	} {
		config.FrameSkip, config.Matches = 1, max(config.Matches, 1)
		if config.Game == "" {
			config.Game = "sshfighter"
		}
		if _, err := NewBatch(config); err == nil || !strings.Contains(strings.ToLower(err.Error()), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
	b, out := started(Config{Game: "sshfighter", Matches: 2, FrameSkip: 1}, 0)
	before := b.episodes[0].Match().Hash()
	err := b.Step([]int64{1, 1, 1, -1}, out)
	if err == nil || !strings.Contains(err.Error(), "match 1, seat 1") || b.episodes[0].Match().Hash() != before {
		t.Errorf("a bad action gave %v, or changed the match", err)
	}
	other, _ := started(Config{Game: "crewrift", Matches: 1, FrameSkip: 1}, 0)
	if err := b.Restore(0, must(other.Save(0)), out); err == nil {
		t.Error("another game's state was restored")
	}
}

func TestCrewMasksGoThereAndBack(t *testing.T) {
	for action := range CrewActions {
		if back := CrewAction(CrewMask(action)); back != action {
			t.Errorf("action %d came back as %d", action, back)
		}
	}
	if got := CrewMask(CrewAction(0x7f &^ rules.Left)); got != rules.Right|rules.A {
		t.Errorf("got %#x", got)
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	for _, config := range everyTask {
		config.Matches, config.FrameSkip = 2, 2
		b, out := started(config, 1)
		actions := make([]int64, len(out.Rewards))
		wander(b, out, 5)
		if n := testing.AllocsPerRun(50, func() { _ = b.Step(actions, out) }); n > 0 {
			t.Errorf("%s %s: %v allocations", config.Game, config.Observation, n)
		}
	}
}
