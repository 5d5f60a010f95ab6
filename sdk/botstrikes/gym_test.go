package botstrikes

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/testkit/racecheck"
)

func wander(random *rand.Rand, action *Action) {
	if random.IntN(12) == 0 {
		*action = Action{
			Keys:   wire.Buttons(random.IntN(int(wire.Reload))),
			Yaw:    360 * random.Float32(),
			Weapon: wire.Weapon(random.IntN(4)),
		}
	}
}

func TestPredictionIsWhatTheServerThenDoes(t *testing.T) {
	gym := must(NewGym(1, `{"players":1}`))
	random := rand.New(rand.NewPCG(1, 2))
	actions := make([]Action, 1)
	predicted, checked := map[uint32]geom.Vec{}, 0
	for range 2000 {
		wander(random, &actions[0])
		if err := gym.Step(actions); err != nil {
			t.Fatal(err)
		}
		o := gym.Observation(0)
		if want, ok := predicted[o.Player.CommandAck]; ok && o.Unacknowledged > 0 {
			checked++
			if o.ServerPosition != want {
				t.Fatalf("tick %d: at %v, predicted %v", o.Player.Tick, o.ServerPosition, want)
			}
		}
		predicted[o.Player.CommandAck+uint32(o.Unacknowledged)] = o.Player.Position
	}
	if checked < 1900 {
		t.Errorf("only %d predictions were checked", checked)
	}
}

func TestABacklogAtTheServerIsWorkedOff(t *testing.T) {
	gym := must(NewGym(1, `{"players":1}`))
	for range 5 { // commands that were held up and arrive together
		gym.seats[0].owes = true
		gym.deliver(0, must(gym.seats[0].act(Action{})))
	}
	gym.seats[0].owes = true
	deepest := uint8(0)
	for range wire.TickRate {
		if err := gym.Step(make([]Action, 1)); err != nil {
			t.Fatal(err)
		}
		deepest = max(deepest, gym.Observation(0).Player.InputDepth)
	}
	if depth := gym.Observation(0).Player.InputDepth; deepest <= maxDepth || depth != maxDepth {
		t.Errorf("the depth went from %d to %d", deepest, depth)
	}
}

func TestOneCommandAnswersEachObservation(t *testing.T) {
	seat := &must(NewGym(1, `{"players":1}`)).seats[0]
	if must(seat.act(Action{})) == nil || must(seat.act(Action{})) != nil {
		t.Error("a second answer was sent")
	}
}

func TestGymRefusesAndChangesNothing(t *testing.T) {
	gym := must(NewGym(1, `{"players":2,"seconds":1}`))
	before := *gym.Observation(0)
	for _, actions := range [][]Action{nil, {{Keys: wire.Fire}, {Keys: 1 << 12}}, {{}, {Weapon: 4}}} {
		if err := gym.Step(actions); err == nil || *gym.Observation(0) != before {
			t.Errorf("%v was taken", actions)
		}
	}
	if gym.Say(0, wire.ScopeAll, "a\nb") == nil || gym.Say(0, wire.ScopeAll, "hi") != nil {
		t.Error("chat")
	}
	heard := ""
	for gym.Step(make([]Action, 2)) == nil {
		for _, line := range gym.Observation(1).Messages() {
			heard += line.String()
		}
	}
	if err := gym.Step(make([]Action, 2)); !errors.Is(err, ErrOver) || heard != "hi" || !gym.Observation(1).IsEnemy(0) {
		t.Errorf("heard %q", heard)
	}
}

func crowdedGym() (step func()) {
	gym := must(NewGym(1, `{"mode":"ffa","seconds":1e6}`))
	random := rand.New(rand.NewPCG(1, 2))
	actions := make([]Action, 10)
	return func() {
		for seat := range actions {
			wander(random, &actions[seat])
		}
		if err := gym.Step(actions); err != nil {
			panic(err)
		}
	}
}

func TestAStepDoesNotAllocate(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	if n := testing.AllocsPerRun(500, crowdedGym()); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkGymStep(b *testing.B) {
	step := crowdedGym()
	for b.Loop() {
		step()
	}
}
