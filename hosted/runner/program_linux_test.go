package runner_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// shellBot kicks, and at its tenth tick runs a command.
func shellBot(command string) *runner.Bot {
	script := `mkfifo in; ssh arena.invalid play < in | while read -r line; do case $line in
		*'"welcome"'*) echo '{"t":"queue"}';;
		*'"state"'*) ticks=$((ticks + 1)); if [ $ticks = 10 ]; then { ` + command + `; } >&2; fi
			[ $ticks -gt 20 ] && [ $ticks -lt 30 ] || echo '{"t":"input","kick":true}';;
	esac; done > in`
	return must(runner.NewBot(fighter, zipOf("bot.sh", script), runner.Options{Run: "bash bot.sh"}))
}

func programPool(t *testing.T) *runner.Pool {
	testenv.Program(t, "bwrap")
	pool := newPool(t)
	pool.Programs.Allowed = true
	return pool
}

func TestAProgramSeesNothingOfTheMachine(t *testing.T) {
	pool := programPool(t)
	t.Setenv("ARENAD_SECRET", "swordfish")
	shown := must(os.MkdirTemp("", "shown"))
	t.Cleanup(func() { _ = os.RemoveAll(shown) })
	data := filepath.Join(shown, "data")
	must(0, os.Chmod(shown, 0o755))
	must(0, os.Mkdir(data, 0o755))
	must(0, os.WriteFile(filepath.Join(shown, "library"), []byte("a library\n"), 0o644))
	must(0, os.WriteFile(filepath.Join(data, "arena.db"), []byte("swordfish\n"), 0o644))
	pool.Programs.Show, pool.Programs.Hide = []string{shown}, []string{data}
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()

	job := fight(shellBot(fmt.Sprintf(`cat %[1]s/library %[1]s/data/*; env | grep SECRET; touch %[1]s/new /new;`+
		`(echo > /dev/tcp/127.0.0.1/%[2]d) && echo swordfish`, shown, listener.Addr().(*net.TCPAddr).Port)), "program")
	job.MaxTicks = 40
	report := must(pool.Play(t.Context(), job)).Reports[0]
	log := report.Log.Tail(99)
	if report.Fault != "" || report.Inputs < 25 || strings.Contains(log, "swordfish") {
		t.Errorf("%d inputs, %s\n%s", report.Inputs, report.Fault, log)
	}
	for _, want := range []string{"a library", "/new': Read-only", "Connection refused"} {
		if !strings.Contains(log, want) {
			t.Errorf("no %q in\n%s", want, log)
		}
	}
}

func TestAProgramLosesAtItsOwnCost(t *testing.T) {
	t.Parallel()
	pool := programPool(t)
	for want, command := range map[string]string{
		"ran out of time":       "while :; do :; done",
		"processes and threads": "for i in $(seq 80); do sleep 99 & done; while :; do :; done",
		"MB of memory":          "dd if=/dev/zero of=/dev/null bs=700M",
		"flooded its log":       "yes",
		"it ended":              "echo goodbye; kill -9 -1",
	} {
		played := must(pool.Play(t.Context(), fight(shellBot(command), "program")))
		if report := played.Reports[0]; !strings.Contains(report.Fault, want) || played.Result.Winner != 1 {
			t.Errorf("%s: %s\n%s", command, report.Fault, report.Log.Tail(5))
		}
	}
	missing := must(runner.NewBot(fighter, zipOf("bot.sh", ""), runner.Options{Run: "pyhton bot.py"}))
	if _, err := pool.Try(t.Context(), fighter, missing); err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("a missing interpreter: %v", err)
	}
}
