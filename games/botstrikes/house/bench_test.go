package house_test

import (
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/internal/system/usage"
)

// BenchmarkHouseMatch plays whole ladder matches of ten house bots, hashing each tick as a recorder does.
func BenchmarkHouseMatch(b *testing.B) {
	for name, options := range map[string]string{
		"bomb": "", "ffa": `{"mode":"ffa"}`, "ffa on kiln": `{"mode":"ffa","map":"kiln"}`,
	} {
		b.Run(name, func(b *testing.B) {
			ticks := 0
			cpu := usage.Stopwatch()
			for seed := int64(5000); b.Loop(); seed++ {
				tb := newTestMatch(b, seed, options, level(treebot.DefaultSkill))
				for tb.match.Status() == games.Running {
					tb.step()
					tb.match.Hash()
				}
				ticks += tb.tick
			}
			b.ReportMetric(cpu().Seconds()*1000*wire.TickRate/float64(ticks), "CPU-ms/match-s")
		})
	}
}
