package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/owngame/fireflies"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_PROGRAM") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func program(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), "RUN_AS_PROGRAM=1")
	return cmd
}

func TestADuelLeavesReplaysThatVerify(t *testing.T) {
	dir := t.TempDir()
	out, err := program(t, "duel", fireflies.Name, "easy", "hard", "-n2", "--replays", dir).CombinedOutput()
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil || len(files) != 2 {
		t.Fatalf("%v, with %d replays: %s", err, len(files), out)
	}
	out, err = program(t, "replay", "verify", files[0]).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "ok: "+fireflies.Name) {
		t.Errorf("%v: %s", err, out)
	}
}

// serve starts an arena, and returns its site's address.
func serve(t *testing.T) string {
	cmd := program(t, "serve", "--data", t.TempDir(),
		"--http-port=0", "--ssh-port=off", "--udp-port=off", "--metrics-port=off")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if words := strings.Fields(lines.Text()); len(words) == 2 && words[0] == "http" {
			return words[1]
		}
	}
	t.Fatal("the arena did not start")
	return ""
}

func TestTheSiteHasTheGame(t *testing.T) {
	site := serve(t)
	for path, want := range map[string]string{
		"/lounge":                                  `value="` + fireflies.Name,
		"/ladder?game=" + fireflies.Name:           `class="house"`,
		"/static/games/" + fireflies.Name + ".js":  "spriteGame",
		"/games/" + fireflies.Name + "/poster.png": "PNG",
		"/api/games":                               `"botstrikes"`,
	} {
		response, err := http.Get(site + path)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != http.StatusOK || !strings.Contains(string(body), want) {
			t.Errorf("%s: %s, without %q in %.200q", path, response.Status, want, body)
		}
	}
}
