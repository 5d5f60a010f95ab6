package pilot

import (
	"image"
	"testing"

	"github.com/arenad/arenad/games/crewrift/builtin"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
)

// Everyone walks at one speed, so a killer that had to close right in would never catch a walker.
func TestAKillIsTriedFromNearlyFullRange(t *testing.T) {
	ship, err := shipmap.Load(shipmap.Pack(builtin.Name, builtin.Resources, builtin.Aseprite))
	if err != nil {
		t.Fatal(err)
	}
	for gap, want := range map[int]bool{17: true, 21: false} {
		var p Pilot
		p.See(&rules.View{Map: ship, Config: usualRules, Phase: rules.Playing, Tick: 1, Players: []rules.Person{
			{Role: rules.Imposter, Seen: true, Pos: ship.HomeSpot},
			{Slot: 1, Color: 1, Seen: true, Pos: ship.HomeSpot.Add(image.Pt(gap, 0))},
		}})
		if err := p.Pursue(Goal{Kind: Kill, Target: 1}); err != nil {
			t.Fatal(err)
		}
		if pressed := p.Buttons()&rules.A != 0; pressed != want {
			t.Errorf("at %d pixels it presses A: %v", gap, pressed)
		}
	}
}
