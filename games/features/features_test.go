package features

import (
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
)

type sample struct {
	games.Game
}

func (sample) Info() *games.Info { return &games.Info{Name: "sample"} }

func (sample) Tasks() []*Task {
	plain := Describe[struct {
		OwnHP float32
		Rays  [2]float32
	}]([]string{"none"})
	goals := plain
	goals.ActionSet = "goals"
	return []*Task{
		{Spec: plain}, {Spec: goals}, {Spec: Spec{Observation: "map", Shape: []int{3, 4, 5}}},
	}
}

func (sample) Starters() []Starter { return []Starter{{Name: "walk", Reward: "shaped"}} }

func (sample) Rewards() []Reward { return []Reward{{Name: "shaped"}} }

func TestStartersAndRewardsAreFoundByName(t *testing.T) {
	if starter, err := FindStarter(sample{}, "Walk"); err != nil || starter.Reward != "shaped" {
		t.Errorf("walk: %+v, %v", starter, err)
	}
	if _, err := FindStarter(sample{}, "run"); err == nil || !strings.Contains(err.Error(), "walk") {
		t.Errorf("a task that the game lacks: %v", err)
	}
	for name, want := range map[string]string{"": OwnReward, "game": OwnReward, "SHAPED": "shaped"} {
		if reward, err := FindReward(sample{}, name); err != nil || reward.Name != want {
			t.Errorf("%q: %+v, %v", name, reward, err)
		}
	}
}

func TestTasksAreFoundByBothNames(t *testing.T) {
	first, err := Find(sample{}, "", "")
	if err != nil || first.Game != "sample" || first.ActionSet != Buttons || first.ObservationBytes() != 12 ||
		!slices.Equal(first.Features, []string{"own_hp", "rays.0", "rays.1"}) {
		t.Errorf("the default: %+v, %v", first, err)
	}
	if task, err := Find(sample{}, "", "Goals"); err != nil || task.ActionSet != "goals" {
		t.Errorf("goals: %+v, %v", task, err)
	}
	if task, err := Find(sample{}, "map", ""); err != nil || task.ObservationBytes() != 60 {
		t.Errorf("map: %+v, %v", task, err)
	}
	if _, err := Find(sample{}, "map", "goals"); err == nil || !strings.Contains(err.Error(), "sample action set") {
		t.Errorf("a pair that the game lacks: %v", err)
	}
}
