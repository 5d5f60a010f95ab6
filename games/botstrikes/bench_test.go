package botstrikes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// city writes a map with ten times the default's area and solids: streets between blocks and crates.
func city(b *testing.B) string {
	var text strings.Builder
	text.WriteString("bsm 1\nbox -140,-1,-115 140,0,115\nsite a -62,0,50 -50,3,62\nsite b 50,0,50 62,3,62\n")
	for i := range 28 * 23 {
		x, z := i%28*10-140, i/28*10-115
		fmt.Fprintf(&text, "box %d,0,%d %d,%d,%d\n", x+3, z+3, x+6+i%3, 3+i%4, z+6+i*7%3)
		fmt.Fprintf(&text, "cover %d,0,%d %d,2,%d.2\n", x+i%2, z+4, x+1+i%2, z+4)
	}
	for i := range 5 {
		fmt.Fprintf(&text, "spawn attack %d,0,-104 90\nspawn defend %d,0,106 270\n", i*3, i*3)
	}
	path := filepath.Join(b.TempDir(), "city.bsm")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

type idle struct{}

func (idle) Think(*wire.Snapshot, *botstrikes.Orders) {}

// BenchmarkTick replays a 5v5, so that no thinking is timed. An operation is a tick with its inputs
// and its hash, and for each seat nothing, a view, or an encoded snapshot.
func BenchmarkTick(b *testing.B) {
	for _, c := range [][2]string{
		{"kiln", `{"map":"` + maps.Default + `"}`},
		{"deathmatch", `{"mode":"ffa"}`},
		{"city", fmt.Sprintf(`{"map":%q}`, city(b))},
	} {
		inputs := recordInputs(b, private(c[1]))
		for _, output := range []string{"rules", "views", "snapshots"} {
			b.Run(c[0]+"/"+output, func(b *testing.B) { replayInputs(b, private(c[1]), inputs, output) })
		}
	}
}

func recordInputs(b *testing.B, request games.Request) (inputs [][sim.MaxSeats][]byte) {
	match := startMatch(b, request)
	var bots [sim.MaxSeats]games.Bot
	for seat := range bots {
		match.Seat(seat, games.Joined)
		bots[seat] = match.Drive(seat, newBrawler(match, uint64(seat), false))
	}
	for len(inputs) < 20000 && match.Status() == games.Running {
		var tick [sim.MaxSeats][]byte
		for seat, bot := range bots {
			tick[seat] = bot.Act(nil)
			_ = match.Input(seat, tick[seat])
		}
		match.Step()
		inputs = append(inputs, tick)
	}
	return inputs
}

func replayInputs(b *testing.B, request games.Request, inputs [][sim.MaxSeats][]byte, output string) {
	var match *botstrikes.Match
	var viewers [sim.MaxSeats]games.Bot
	var links [sim.MaxSeats]games.Link
	scratch := make([]byte, 0, 64)
	b.ReportAllocs()
	for tick := 0; b.Loop(); tick = (tick + 1) % len(inputs) {
		if tick == 0 {
			match = startMatch(b, request)
			for seat := range links {
				links[seat], viewers[seat] = connect(b, match, seat).link, match.Drive(seat, idle{})
			}
		}
		for seat, input := range inputs[tick] {
			switch output {
			case "views":
				viewers[seat].Act(scratch)
			case "snapshots":
				links[seat].Observe(func([]byte) {})
			}
			_ = match.Input(seat, input)
		}
		match.Step()
		match.Hash()
	}
}
