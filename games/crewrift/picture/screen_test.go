package picture

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/scene"
)

func TestANewLobbyStartsWithAFirstFrame(t *testing.T) {
	g := newGame(t, 8, 1)
	screen := NewScreen(g.Map, 0, Sprite)
	screen.Frame(g)
	g.Restart()
	var fresh scene.Decoder
	frame := screen.Frame(g)
	must(t, fresh.Apply(frame))
	if scene.RecordType(frame[0]) != scene.DeleteObjects || fresh.Sprite(floorSprite) == nil {
		t.Error("the frame after a restart does not stand alone")
	}
}

func TestThePublicSeesNeitherPlacesNorRoles(t *testing.T) {
	g := newGame(t, 8, 1)
	r := newReader(g, games.Public).look(t, g)
	got := []string{
		r.label(textObjects), r.label(textObjects + 1), r.label(counterObject), r.label(mapObject),
		r.label(playerObjects),
	}
	if want := []string{"GAME IN", "PROGRESS", "task counter 48", "", ""}; !slices.Equal(got, want) {
		t.Errorf("labels %q, want %q", got, want)
	}
}

func TestTheAllSeeingViewShowsEveryoneAndFollowsAClick(t *testing.T) {
	g := newGame(t, 8, 1)
	g.Player(1).Pos = g.Map.Vents[0].Centre()
	r := newReader(g, games.AllSeeing).look(t, g)
	figure, _ := r.Object(playerObjects + 1)
	if at := g.Player(1).Pos.Sub(feet); figure.X != at.X || figure.Y != at.Y || r.Scene().Bounds().Dx() != g.Map.Width {
		t.Errorf("the figure is at %d, %d on a screen of %v, want %v on the map",
			figure.X, figure.Y, r.Scene().Bounds(), at)
	}
	if got := r.label(scoreObjects) + "; " +
		r.label(scoreObjects+1); got != "score bot0 (crew) 0 of 8; score bot1 (imp)" {
		t.Errorf("scoreboard %q", got)
	}
	followedAfterClick := func(layer uint8, x, y int) bool {
		must(t, r.Receive(scene.Packet{Type: scene.MousePosition, Layer: layer, X: x, Y: y}))
		must(t, r.Receive(scene.Packet{Type: scene.MouseButton, Buttons: 1, Down: true}))
		return r.look(t, g).label(followIDs+statusObject) == "imposter icon cooldown"
	}
	got := []bool{
		followedAfterClick(shipLayer, figure.X+5, figure.Y+5), followedAfterClick(shipLayer, 0, 0),
		followedAfterClick(scoreLayer, 30, 20),
	}
	if !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("following after clicks on the figure, on nothing and on the scoreboard: %v", got)
	}
	callMeeting(g, 0)
	text, _ := r.look(t, g).Object(textObjects)
	if text.Layer != interludeLayer || r.label(textObjects) != "Red pressed" {
		t.Errorf("the meeting shows as %q on layer %d", r.label(textObjects), text.Layer)
	}
}

func TestDebugSpritesComeBackToTheirSenderForOneFrame(t *testing.T) {
	g := newGame(t, 8, 1)
	sender := newReader(g, 0).look(t, g)
	other := newReader(g, 1)
	overlay := &scene.Scene{Layers: []scene.Layer{{Width: 5, Height: 5}}}
	overlay.Add(scene.Object{
		ID: 8001, X: 4, Z: 9000, Layer: 3, SpriteID: 2, Sprite: scene.NewSprite("path", scene.NewImage(2, 2)),
	})
	records := new(scene.SpriteEncoder).Encode(overlay, nil) // with a clearing record, a layer and a viewport
	if err := sender.Receive(scene.Packet{Type: scene.DebugSprites, Data: append(records, 9)}); err == nil {
		t.Error("a bad record was not reported")
	}
	got, _ := sender.look(t, g).Object(55001)
	want := (scene.Object{ID: 55001, X: 4, Z: 32767, SpriteID: 55002, Sprite: got.Sprite})
	if got != want || sender.label(55001) != "path" {
		t.Errorf("echoed %+v, want %+v", got, want)
	}
	if sender.label(markerObjects) == "" || sender.Scene().Bounds() != screenArea {
		t.Error("the overlay changed the game's own picture")
	}
	if sender.look(t, g).label(55001) != "" || other.look(t, g).label(55001) != "" {
		t.Error("the overlay stayed, or reached another seat")
	}
	for range 10000 {
		_ = sender.Receive(scene.Packet{Type: scene.DebugSprites, Data: records})
	}
	if size := len(sender.Frame(g)); size > maxEchoBytes+4096 {
		t.Errorf("a flood made a frame of %d bytes", size)
	}
}

func TestEachColourHasItsOwnIndexOnBitscreen(t *testing.T) {
	g := newVote(t, 16)
	img, err := scene.DecodeBitscreen(NewScreen(g.Map, 0, Bitscreen).Frame(g))
	must(t, err)
	for i, p := range g.Players {
		chest := newGrid(16, 7, 2, voteRowHeight).cell(i).Add(feet)
		if got := img.ColorIndexAt(chest.X, chest.Y); got != p.Color.Code() {
			t.Errorf("%v wears index %d, want %d", p.Color, got, p.Color.Code())
		}
	}
}

// testMatch is a game of eight walking players, each with a screen.
type testMatch struct {
	*rules.Game
	random  *rand.Rand
	screens []*Screen
	bytes   int
}

func newTestMatch(g *rules.Game, format Format) *testMatch {
	tb := &testMatch{Game: g, random: rand.New(rand.NewPCG(1, 2))}
	scatter(g, tb.random)
	for slot := range g.Players {
		tb.screens = append(tb.screens, NewScreen(g.Map, slot, format))
	}
	for range 100 {
		tb.tick()
	}
	tb.bytes = 0
	return tb
}

func (tb *testMatch) tick() {
	wander(tb.Game, tb.random)
	tb.Hash()
	for _, screen := range tb.screens {
		tb.bytes += len(screen.Frame(tb.Game))
	}
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	for _, format := range []Format{Sprite, Bitscreen} {
		vote := newVote(t, 8)
		vote.Say(0, []byte(strings.Repeat("word ", 20)))
		for _, g := range []*rules.Game{newGame(t, 8, 1), vote} {
			tb := newTestMatch(g, format)
			tb.screens = append(tb.screens, NewScreen(g.Map, games.AllSeeing, format),
				NewScreen(g.Map, games.Public, format))
			if allocs := testing.AllocsPerRun(100, tb.tick); allocs > 0 {
				t.Errorf("format %d, %v: %v allocations a tick", format, g.Phase, allocs)
			}
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAFurtherGameHoldsLittleMemory(t *testing.T) {
	const count = 4
	tables := []*testMatch{newTestMatch(newGame(t, 8, 0), Sprite)}
	before := liveBytes()
	for seed := range int64(count) {
		tables = append(tables, newTestMatch(newGame(t, 8, seed), Sprite))
	}
	each := (liveBytes() - before) / count
	t.Logf("%d kB for each further game", each/1000)
	if each > 1<<20 {
		t.Error("that is too much")
	}
	runtime.KeepAlive(tables)
}
