package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

// TestLibrary builds the library and arenad as a user would, and uses them from C and Python.
func TestLibrary(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector does not reach into other programs")
	}
	root := testenv.Root(t)
	build := t.TempDir()
	library := filepath.Join(build, "libbotstrikes_agent.so")
	arenad := filepath.Join(build, "arenad")
	run := func(t *testing.T, program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = root
		cmd.Env = append(os.Environ(), "PYTHONPATH=sdk/python", "PYTHONDONTWRITEBYTECODE=1",
			"BOTSTRIKES_AGENT_LIB="+library, "ARENAD="+arenad)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	// host starts a table and returns its first token.
	host := func(t *testing.T, flags ...string) string {
		tokens := t.TempDir()
		cmd := exec.Command(arenad,
			append([]string{"host", "botstrikes", "--listen", "127.0.0.1:0", "--tokens", tokens}, flags...)...)
		cmd.Dir = root
		stderr, err := cmd.StderrPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		if line, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(line, "udp://") {
			t.Fatal(line)
		}
		return filepath.Join(tokens, "ai-1.token")
	}
	gcc := testenv.Program(t, "gcc")
	run(t, "go", "build", "-buildmode=c-shared", "-o", library, "./sdk/c")
	run(t, "go", "build", "-o", build, "./cmd/arenad", "./examples/...")

	t.Run("C", func(t *testing.T) {
		t.Parallel()
		program := filepath.Join(build, "walk")
		run(t, gcc, "-std=c99", "-Wall", "-Werror", "-I", build, "-o", program, "sdk/c/testdata/walk.c", library)
		run(t, program, host(t, "--lockstep"))
	})
	t.Run("Python", func(t *testing.T) {
		t.Parallel()
		run(t, testenv.Program(t, "pytest"), "-q", "-p", "no:cacheprovider", "sdk/python/tests")
	})
	t.Run("TheGuidesFirstBot", func(t *testing.T) {
		t.Parallel()
		guide, err := os.ReadFile(testenv.Corpus(t, "sources/botstrikes-sdk-guide.txt"))
		source := regexp.MustCompile(`(?s)"""A small, executable.*?raise SystemExit\(main\(\)\)\n`).Find(guide)
		script := filepath.Join(build, "first_bot.py")
		if err != nil || source == nil {
			t.Fatal("no first_bot.py in the guide")
		}
		if err := os.WriteFile(script, source, 0o600); err != nil {
			t.Fatal(err)
		}
		const mapFile = "games/botstrikes/maps/kiln.bsm"
		token := host(t,
			strings.Fields(`--players 0 --ai-players 1 --seconds 60 --map `+mapFile+` --mode teams --rounds 8
			--bomb-site-a -36.9,0,12.6,-26.9,3,22.6 --bomb-site-b 23.6,0,11.5,33.6,3,21.5`)...)
		out := run(t, testenv.Program(t, "python3"), script, "--token", token, "--map", mapFile, "--seconds", "2")
		if !regexp.MustCompile(`^Joined observations: [1-9]`).MatchString(out) {
			t.Error(out)
		}
	})
}
