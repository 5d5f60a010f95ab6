package runner_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/hosted/onnx"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestTheGoExamplesPlayAsModules(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles three large modules")
	}
	t.Parallel()
	pool := newPool(t)
	for i, example := range []string{"fightbot", "crewbot", "botstrikes"} {
		game := catalog[i]
		bot := must(runner.NewBot(game, buildModule("../../examples/"+example), runner.Options{}))
		if report, err := pool.Try(t.Context(), game, bot); err != nil || report.Inputs < 10 {
			t.Errorf("%s gave %d inputs: %v", example, report.Inputs, err)
		}
	}
}

func TestTheCExampleFightsToTheEnd(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "fighter.wasm")
	build := exec.Command(testenv.Program(t, "clang"), "--target=wasm32-wasi", "-o", file,
		"../../examples/hosted/fighter.c")
	if output, err := build.CombinedOutput(); err != nil {
		testenv.Missing(t, "clang with wasi-libc: "+string(output))
	}
	bot := must(runner.NewBot(fighter, must(os.ReadFile(file)), runner.Options{}))
	played := must(newPool(t).Play(t.Context(), fight(bot, "c")))
	heard := strings.Contains(played.Reports[0].Log.Tail(1), `"youWon":`)
	if played.Result.End != "ko" || played.Result.Seats[0].Score == 0 || !heard {
		t.Errorf("%+v, %+v", played.Result, played.Reports[0])
	}
}

func TestTheDocsListEveryOperator(t *testing.T) {
	page := string(must(os.ReadFile("../../docs/bots/hosted.md")))
	for _, operator := range onnx.Operators() {
		if !strings.Contains(page, " "+operator+",") && !strings.Contains(page, " "+operator+" |") {
			t.Errorf("%s is missing", operator)
		}
	}
}
