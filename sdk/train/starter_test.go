package train

import (
	"slices"
	"strings"
	"testing"
)

// playStarter plays a BotStrikes starter task to its end. The policy reads features by name, and names its action.
func playStarter(task string, policy func(feature func(string) float32) string) (reward float32, b *Batch) {
	b, out := started(must(Config{Game: "botstrikes", Matches: 1}.Starter(task)), 3)
	feature := func(name string) float32 { return floats(out.Observations)[slices.Index(b.Features, name)] }
	for !out.Dones[0] {
		must(0, b.Step([]int64{int64(slices.Index(b.Actions, policy(feature)))}, out))
		reward += out.Rewards[0]
	}
	return reward, b
}

func TestFollowingTheWayPlantsTheBombAndIsPaid(t *testing.T) {
	reward, b := playStarter("plant", func(feature func(string) float32) string {
		switch turn := feature("goal.fine_turn"); {
		case feature("bomb.planted") > 0 || feature("bomb.progress") > 0:
			return "none"
		case feature("bomb.usable") > 0:
			return "use"
		case turn > 0.4:
			return "forward+yaw(10)"
		case turn < -0.4:
			return "forward+yaw(-10)"
		}
		return "forward"
	})
	// The game itself pays 1.5 at most.
	seats := must(b.Result(0)).Seats
	if seats[0].Stats["plants"] != 1 || seats[1].Stats["shots"]+seats[1].Stats["defuses"] != 0 || reward < 2.5 {
		t.Errorf("a reward of %v, with %+v", reward, seats)
	}
}

func TestSpinningAndShootingAtNothingEarnNothing(t *testing.T) {
	for _, action := range []string{"yaw(30)", "forward+yaw(10)", "pitch(2.5)+fire"} {
		reward, _ := playStarter("plant", func(func(string) float32) string { return action })
		if reward > -0.5 {
			t.Errorf("%s lost the round, and earned %v", action, reward)
		}
	}
}

func TestAnUnarmedSeatMustExist(t *testing.T) {
	_, err := NewBatch(Config{Game: "botstrikes", Matches: 1, FrameSkip: 1, Setup: []byte(`{"unarmed":[10]}`)})
	if err == nil || !strings.Contains(err.Error(), "no seat 10") {
		t.Error(err)
	}
}
