package picture

import (
	"fmt"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/internal/system/usage"
)

// perCPUSecond runs a benchmark's loop and reports its rate by CPU time.
func perCPUSecond(b *testing.B, unit string, each int, step func()) {
	cpu := usage.Stopwatch()
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(each*b.N)/cpu().Seconds(), unit+"/CPU-s")
}

// BenchmarkWalking is the worst case: all eight are alive and on the move, so each frame has a new shadow.
func BenchmarkWalking(b *testing.B) {
	_, croatoan := crewtest.Croatoan(b)
	for name, m := range map[string]*shipmap.Map{"kestrel": builtinMap(b), "croatoan": croatoan} {
		for _, seats := range []int{8, rules.MaxSeats} {
			walkers := func(format Format) *testMatch {
				return newTestMatch(stepUntil(newLobbyOn(b, m, seats, 1), rules.Playing), format)
			}
			b.Run(fmt.Sprint(name, "/sprite/", seats), func(b *testing.B) {
				tb := walkers(Sprite)
				perCPUSecond(b, "ticks", 1, tb.tick)
				b.ReportMetric(float64(tb.bytes/seats/b.N), "B/frame")
			})
			b.Run(fmt.Sprint(name, "/bitscreen/", seats), func(b *testing.B) {
				perCPUSecond(b, "frames", seats, walkers(Bitscreen).tick)
			})
		}
	}
}

// BenchmarkRecordedGame is the first 1000 ticks of play of a recorded game, meetings included, with
// the hash and eight Sprite v1 frames on each.
func BenchmarkRecordedGame(b *testing.B) {
	const ticks = 1000
	trace := crewtest.ReadTrace(b, "scripted-tasks-win")
	start := trace.NewGame(b)
	lines := trace.Lines
	for ; start.Phase != rules.Playing; lines = lines[1:] {
		lines[0].Play(start)
	}
	var screens []*Screen
	for slot := range start.Players {
		screens = append(screens, NewScreen(start.Map, slot, Sprite))
		screens[slot].Frame(start)
	}
	perCPUSecond(b, "ticks", ticks, func() {
		g := start.Clone()
		for i := range lines[:ticks] {
			lines[i].Play(g)
			g.Hash()
			for _, screen := range screens {
				screen.Frame(g)
			}
		}
	})
}

// BenchmarkJoin makes a screen and its first frame, on a map that has been shown before.
func BenchmarkJoin(b *testing.B) {
	g := newGame(b, 8, 1)
	size := len(NewScreen(g.Map, games.Public, Sprite).Frame(g))
	perCPUSecond(b, "joins", 1, func() { NewScreen(g.Map, 0, Sprite).Frame(g) })
	b.ReportMetric(float64(size), "B/frame")
}
