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
	return []*Task{
		{Spec: plain}, {Spec: plain, ActionSet: "goals"}, {Spec: Spec{Observation: "map", Shape: []int{3, 4, 5}}},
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
