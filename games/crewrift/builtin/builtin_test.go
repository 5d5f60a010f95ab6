package builtin_test

import (
	"image"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

func load(t *testing.T) *shipmap.Map {
	m, err := shipmap.Load(shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestItHasTheRectanglesThatBotsExpect(t *testing.T) {
	_, want := crewtest.Croatoan(t)
	m := load(t)
	sameTasks := slices.EqualFunc(m.Tasks, want.Tasks, func(a, b shipmap.Task) bool { return a.Rect == b.Rect })
	if m.Width != want.Width || m.Height != want.Height || m.Button != want.Button ||
		!sameTasks || !slices.Equal(m.Vents, want.Vents) || !slices.Equal(m.Rooms, want.Rooms) {
		t.Error("the size, or a task, vent or room, differs from Croatoan's")
	}
}

// reachable finds the pixels that a square of the given radius can slide to from the button.
func reachable(m *shipmap.Map, radius int) map[image.Point]bool {
	fits := func(p image.Point) bool {
		for i := -radius; i <= radius; i++ {
			if !m.Floor.At(p.X+i, p.Y-radius) || !m.Floor.At(p.X+i, p.Y+radius) ||
				!m.Floor.At(p.X-radius, p.Y+i) || !m.Floor.At(p.X+radius, p.Y+i) {
				return false
			}
		}
		return true
	}
	reached := map[image.Point]bool{m.Home: fits(m.Home)}
	for queue := []image.Point{m.Home}; len(queue) > 0; queue = queue[1:] {
		for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if p := queue[0].Add(step); !reached[p] && fits(p) {
				reached[p] = true
				queue = append(queue, p)
			}
		}
	}
	return reached
}

// Bots keep their distance from walls and some misjudge their place, so a bare pixel of floor is not enough.
func TestEverythingCanBeReachedWithRoomToSpare(t *testing.T) {
	m := load(t)
	goals := []image.Point{m.Button.Centre()}
	for _, task := range m.Tasks {
		goals = append(goals, task.Centre())
	}
	for _, vent := range m.Vents {
		goals = append(goals, vent.Centre())
	}
	g, err := rules.New(new(rules.DefaultConfig()), m, 1)
	if err != nil {
		t.Fatal(err)
	}
	for slot := range rules.MaxSeats {
		g.Admit(slot, "")
		for _, p := range g.Players {
			goals = append(goals, p.Home)
			if p.Home == m.Home {
				t.Errorf("with %d players, slot %d has no floor for its own home", slot+1, p.Slot)
			}
		}
	}
	reached := reachable(m, 8)
	for _, goal := range goals {
		if !reached[goal] {
			t.Errorf("no way 17 pixels wide leads to %v", goal)
		}
	}
}

func TestNoPixelMisleads(t *testing.T) {
	const arrowIndex = 8
	m := load(t)
	for y := range m.Height {
		for x := range m.Width {
			switch index := scene.Nearest(m.Picture.NRGBAAt(x, y)); {
			case index == arrowIndex:
				t.Fatalf("%d, %d could be taken for a task arrow", x, y)
			case m.Floor.At(x, y) && m.Walls.At(x, y):
				t.Fatalf("a player at %d, %d would stand in a wall", x, y)
			}
		}
	}
}
