package runner_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/arenad/arenad/games"
	botstrikes "github.com/arenad/arenad/games/botstrikes/plugin"
	crewrift "github.com/arenad/arenad/games/crewrift/plugin"
	"github.com/arenad/arenad/games/features"
	sshfighter "github.com/arenad/arenad/games/sshfighter/plugin"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/plugin"
)

var (
	plugins          = plugin.List{sshfighter.New(), crewrift.New(), botstrikes.New()}
	catalog          = must(plugins.Defaults())
	fighter, shooter = catalog[0], catalog[2]
)

func TestMain(m *testing.M) {
	launch.StandInForSSH()
	runner.Serve(plugins.OpenHosted, plugins.SeatView)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newPool(t testing.TB) *runner.Pool {
	pool := &runner.Pool{Eager: true} // other tests leave no idle time
	t.Cleanup(pool.Close)
	return pool
}

// fight is a job for a bot, under a name, against the weakest house level.
func fight(bot *runner.Bot, name string) runner.Job {
	seats := []games.Seat{{Name: name}, {Name: "house", Side: 1}}
	return runner.Job{
		ID: "m1", Game: fighter.Info().Name, Record: true, Bank: 2 * time.Second,
		Setup:    must(games.Prepare(fighter, games.Request{Purpose: games.Ladder, Seed: 7, Seats: seats})),
		Entrants: []runner.Entrant{{Bot: bot, Seats: []int{0}}, {Seats: []int{1}}},
	}
}

func buildModule(source string) []byte {
	dir := must(os.MkdirTemp("", "module"))
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir+"/bot.wasm", source)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(string(output))
	}
	return must(os.ReadFile(dir + "/bot.wasm"))
}

var wasmBot = sync.OnceValue(func() *runner.Bot {
	return must(runner.NewBot(fighter, buildModule("./testdata/wasmbot"), runner.Options{}))
})

func field(number int, parts ...[]byte) []byte {
	tag := protowire.AppendTag(nil, protowire.Number(number), protowire.BytesType)
	return protowire.AppendBytes(tag, slices.Concat(parts...))
}

func number(field, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, protowire.Number(field), protowire.VarintType),
		uint64(value))
}

// network is an ONNX file that multiplies its input by fixed weights.
func network(inputs, outputs int) []byte {
	weights := make([]float32, inputs*outputs)
	for i := range weights {
		weights[i] = float32(i*i%17 - 8)
	}
	name := func(at int, text string) []byte { return field(at, []byte(text)) }
	shape := field(2, field(1, number(1, 1)), field(1, number(1, inputs)))
	return slices.Concat(number(1, 8), field(7,
		field(1, name(1, "x"), name(1, "w"), name(2, "y"), name(4, "MatMul")),
		field(5, number(1, inputs), number(1, outputs), number(2, 1), name(8, "w"),
			field(9, must(binary.Append(nil, binary.LittleEndian, weights)))),
		field(11, name(1, "x"), field(2, field(1, number(1, 1), shape))),
		field(12, name(1, "y")),
	))
}

func policyFor(game games.Game, options runner.Options) *runner.Bot {
	task := must(features.Find(game, "", ""))
	return must(runner.NewBot(game, network(task.Shape[0], len(task.Actions)), options))
}

func zipOf(name, content string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	must(must(archive.Create(name)).Write([]byte(content)))
	must(0, archive.Close())
	return file.Bytes()
}
