package house

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/crewtest"
)

func TestFieldsGiveTheRoutesThatASearchDoes(t *testing.T) {
	m := kestrel(t)
	stored, bare := buildGraph(m), buildGraph(m)
	bare.fields = nil
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		from := stored.spots[1+random.IntN(len(stored.spots)-1)]
		goals := []image.Point{m.Tasks[random.IntN(len(m.Tasks))].Spot, m.HomeSpot}[:1+random.IntN(2)]
		got, goal := stored.route(nil, from, goals)
		want, _ := bare.route(nil, from, goals)
		if len(got) != len(want) || len(goals) == 1 && !slices.Equal(got, want) || goal >= 0 && got[0] != goals[goal] {
			t.Fatalf("from %v to %v the route is %v, not %v", from, goals, got, want)
		}
	}
}

func TestFieldsAreBoundedOnALargeMap(t *testing.T) {
	var tasks []image.Rectangle
	for i := range 200 {
		tasks = append(tasks, image.Rect(5*i, 10, 5*i+2, 12))
	}
	floor := image.Rect(0, 0, 1024, 1024)
	m := crewtest.Draw(t, floor.Max, []image.Rectangle{floor}, map[string][]image.Rectangle{"task": tasks})
	g := graphOf(m)
	if bytes := 4 * len(g.spots) * len(g.fields); bytes > maxFieldBytes {
		t.Errorf("the fields may take %d bytes", bytes)
	}
	if _, goal := g.route(nil, m.HomeSpot, []image.Point{m.Tasks[199].Spot}); goal != 0 {
		t.Error("a task without a field cannot be reached")
	}
}
