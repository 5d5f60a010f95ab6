package picture

import (
	"bytes"
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// hiddenFrom applies the sight rule, apart from the code under test. Nothing is near enough to show
// at more than 77 pixels.
func hiddenFrom(g *rules.Game, viewer *rules.Player, at image.Point) bool {
	if viewer == nil || g.Phase != rules.Playing {
		return true
	}
	offset := at.Sub(viewer.Pos)
	inView := offset.In(image.Rect(-radius, -radius, radius, radius))
	return !offset.In(image.Rect(-77, -77, 78, 78)) || inView && viewer.Alive && g.Map.Shadowed(viewer.Pos, offset)
}

// changeSecrets returns a copy of a game that differs in whatever a viewer may not know.
func changeSecrets(t *rapid.T, g *rules.Game, slot int) *rules.Game {
	twin := g.Clone()
	viewer := g.Player(slot)
	hiddenSpot := func() image.Point {
		near := rapid.IntRange(-100, 100)
		for range 20 { // close by and behind a wall, if there is such a place
			if at := g.Players[0].Pos.Add(image.Pt(near.Draw(t, "dx"), near.Draw(t, "dy"))); hiddenFrom(g, viewer, at) {
				return at
			}
		}
		return image.Point{}
	}
	some := rapid.IntRange(0, 40)
	for i := range twin.Players {
		p := &twin.Players[i]
		if p.Slot == slot {
			continue
		}
		p.Velocity = image.Pt(some.Draw(t, "speed"), 0)
		p.Tasks = []int{some.Draw(t, "task")}
		p.TasksDone = some.Draw(t, "done")
		p.ActiveTask = p.Tasks[0]
		p.TaskProgress = some.Draw(t, "progress")
		p.ButtonCalls = some.Draw(t, "calls")
		p.KillCooldown, p.VentCooldown = some.Draw(t, "kill"), some.Draw(t, "vent")
		if viewer == nil || viewer.Role == rules.Crew || g.Phase != rules.RoleReveal {
			p.Role = rapid.SampledFrom([]rules.Role{rules.Crew, rules.Imposter}).Draw(t, "role")
		}
		switch {
		case hiddenFrom(g, viewer, p.Pos):
			p.Pos = hiddenSpot()
			p.FacingLeft = !p.FacingLeft
			p.Alive = rapid.Bool().Draw(t, "alive")
		case viewer.Alive && !p.Alive:
			p.Pos = viewer.Pos // the living see no ghost, however near
		}
		if g.Phase == rules.Voting {
			twin.Meeting.Cursors[i] = some.Draw(t, "cursor") % len(g.Players)
		}
	}
	twin.Bodies = slices.DeleteFunc(twin.Bodies, func(b rules.Body) bool { return hiddenFrom(g, viewer, b.Pos) })
	slices.Reverse(twin.Bodies)
	twin.Bodies = slices.Insert(twin.Bodies, 0, rules.Body{Slot: 15, Color: 15, Pos: hiddenSpot()})
	return twin
}

func TestWhatASeatCannotSeeChangesNoneOfItsBytes(t *testing.T) {
	const players = 8
	testenv.Seed(t)
	rapid.Check(t, func(t *rapid.T) {
		slot := rapid.SampledFrom([]int{0, 1, games.Public}).Draw(t, "viewer") // crew, imposter, nobody
		format := rapid.SampledFrom([]Format{Sprite, Bitscreen}).Draw(t, "format")
		g := newLobby(t, players, rapid.Int64Range(0, 999).Draw(t, "seed"))
		screen := NewScreen(g.Map, slot, format)
		twinScreen := NewScreen(g.Map, slot, format)
		compare := func() {
			if !bytes.Equal(screen.Frame(g), twinScreen.Frame(changeSecrets(t, g, slot))) {
				t.Fatalf("a secret shows in %v", g.Phase)
			}
		}
		for _, phase := range []rules.Phase{rules.GameInfo, rules.RoleReveal, rules.Playing} {
			stepUntil(g, phase)
			compare()
		}
		for range 3 {
			spot := rapid.SampledFrom(g.Map.Tasks).Draw(t, "station").Spot
			near := rapid.IntRange(-80, 80)
			g.Bodies = nil
			for i := range g.Players {
				p := &g.Players[i]
				p.Pos, p.Alive = spot, rapid.IntRange(0, 3).Draw(t, "alive") > 0
				if i != max(slot, 0) {
					p.Pos = spot.Add(image.Pt(near.Draw(t, "x"), near.Draw(t, "y")))
				}
				if !p.Alive {
					g.Bodies = append(g.Bodies, rules.Body{Slot: p.Slot, Color: p.Color, Pos: p.Pos})
				}
			}
			compare()
		}
		g.Players[3].Alive = true
		callMeeting(g, 3)
		if g.Phase == rules.MeetingCall { // unless those deaths have ended the game
			compare()
			stepUntil(g, rules.Voting)
			compare()
			g.Meeting.VoteTimer = 1
			stepUntil(g, rules.VoteResult)
			compare()
		}
	})
}

// Without this, the test above would pass for a screen that shows nothing.
func TestWhatASeatCanSeeChangesItsBytes(t *testing.T) {
	for _, format := range []Format{Sprite, Bitscreen} {
		g := newGame(t, 8, 1)
		twin := g.Clone()
		twin.Players[1].Pos.X++
		if bytes.Equal(NewScreen(g.Map, 0, format).Frame(g), NewScreen(g.Map, 0, format).Frame(twin)) {
			t.Errorf("format %d does not show a neighbour's step", format)
		}
	}
}
