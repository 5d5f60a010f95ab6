package main

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/internal/testkit/testenv"
)

const quickCrewrift = `{"startWaitTicks": 0, "roleRevealTicks": 0, "gameOverTicks": 2}`

func tempFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func serveCrewrift(t *testing.T, args ...string) *daemon {
	return serve(t, append([]string{"--crewrift-rules", tempFile(t, quickCrewrift), "--house-fill=200ms"}, args...)...)
}

// seat is a WebSocket to a Crewrift seat.
type seat struct{ *websocket.Conn }

func takeSeat(t *testing.T, url string) seat {
	t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial(url, nil)
	if err != nil {
		t.Fatal(err, response)
	}
	t.Cleanup(func() { socket.Close() })
	return seat{socket}
}

// until reads frames up to one that holds a label, or else returns the text of the close frame.
func (s seat) until(label string) (closeText string) {
	for {
		_, frame, err := s.ReadMessage()
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			return closed.Error()
		} else if bytes.Contains(must(frame, err), []byte(label)) {
			return ""
		}
	}
}

const never, inPlay = "\x00no such label\x00", "task counter"

func (d *daemon) playerURL(name string) string {
	return "ws://" + d.address("http") + "/player?token=" + newUser(d.t, name).apiKey(d)
}

func matchID(closeText string) string {
	return regexp.MustCompile(`match (\w+)`).FindStringSubmatch(closeText)[1]
}

func TestOneBotGetsARatedCrewriftGameAndCanResumeIt(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t, "--crewrift-length=4s")
	url := d.playerURL("ALONE")
	first := takeSeat(t, url)
	if got := first.until(inPlay); got != "" {
		t.Fatal(got)
	}
	live := d.get("/api/live?game=crewrift").Raw
	if strings.Contains(live, "imposter") || !strings.Contains(live, "ALONE") {
		t.Errorf("live: %s", live)
	}
	second := takeSeat(t, url+"&protocol=bitscreen")
	if _, frame, _ := second.ReadMessage(); len(frame) != 8192 || !strings.Contains(first.until(never), "taken over") {
		t.Errorf("the new connection got %d bytes", len(frame))
	}
	goodbye := second.until(never)
	if !strings.Contains(goodbye, "1000") || !strings.Contains(goodbye, "draw (time), rating 1200 to") {
		t.Fatal(goodbye)
	}
	file, _ := fetch("http://" + d.address("http") + "/api/matches/" + matchID(goodbye) + "/file")
	if out, status := run(arenadCommand(t, "replay", "verify", tempFile(t, string(file)))); status != 0 {
		t.Error(out)
	}
}

func TestAQueuedBotSeesALobbyAndIsToldOfAShutdown(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=off")
	waiter := takeSeat(t, d.playerURL("ANN"))
	if got := waiter.until("NEED MORE!"); got != "" {
		t.Fatal(got)
	}
	d.stop(syscall.SIGTERM)
	if got := waiter.until(never); !strings.Contains(got, "(going away): the server is") {
		t.Error(got)
	}
}

func TestLeavingACrewriftGameLosesItAndTheRestPlayOn(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t, "--crewrift-length=3s", "--grace=crewrift=200ms", "--house-fill=2s")
	urls := []string{d.playerURL("LEAVER"), d.playerURL("STAYER")}
	leaver := takeSeat(t, urls[0])
	stayer := takeSeat(t, urls[1])
	leaver.until(inPlay)
	leaver.Close()
	goodbye := stayer.until(never)
	if !strings.Contains(goodbye, "draw (time)") {
		t.Fatal(goodbye)
	}
	gone := d.get("/api/matches/" + matchID(goodbye) + `?game=crewrift`).Get(`@dig:seats|0.#(name=="LEAVER")`)
	if gone.Get("outcome").Str != "loss" || gone.Get("elo_delta").Int() >= 0 {
		t.Error(gone.Raw)
	}
}

// challengeToCrewrift starts a game between two new bots.
func challengeToCrewrift(t *testing.T, d *daemon) (a, b *bot) {
	a, b = newUser(t, "ANN").play(d), newUser(t, "BOB").play(d)
	b.send("joinLounge", "game", "crewrift").await("joinedLounge")
	roster := a.send("joinLounge", "game", "crewrift").await("lounge")
	a.send("challenge", "game", "crewrift", "targetId",
		roster.Get(`roster.#(name=="BOB").id`).Str).await("challengeState")
	b.send("acceptChallenge")
	return a, b
}

func TestACrewriftChallengeIsJoinedByURLAndUnrated(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t, "--crewrift-length=1s")
	a, b := challengeToCrewrift(t, d)
	ann := takeSeat(t, a.await("matchStart").Get("join.url").Str)
	bob := takeSeat(t, b.await("matchStart").Get("join.url").Str)
	for _, s := range []seat{ann, bob} {
		if got := s.until(inPlay) + s.until(never); !strings.Contains(got, "unrated: challenge") {
			t.Error(got)
		}
	}
	a.await("matchEnd")
}

func TestPlayerRouteSaysWhyItRefuses(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t)
	base := "ws://" + d.address("http") + "/player"
	for url, want := range map[string]string{
		base: "?token=API_KEY", base + "?token=rk_wrong": "neither an API key", d.playerURL("ANN") +
			"&protocol=png": "sprite or bitscreen",
	} {
		_, response, _ := websocket.DefaultDialer.Dial(url, nil)
		body := must(io.ReadAll(response.Body))
		if response.StatusCode/100 != 4 || !strings.Contains(string(body), want) {
			t.Errorf("%s %s, want %q", response.Status, body, want)
		}
	}
}

// table is a running arenad host crewrift.
type table struct {
	*exec.Cmd
	output  *transcript
	address string
}

func hostCrewrift(t *testing.T, env []string, args ...string) table {
	tb := table{
		Cmd: arenadCommand(t, append([]string{"host", "crewrift", "--port:0"}, args...)...), output: &transcript{},
	}
	tb.Env = append(tb.Env, env...)
	tb.Stdout = tb.output
	tb.Stderr = tb.output
	if err := tb.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the table to open", func() bool { return strings.Contains(tb.output.String(), "Ctrl-C") })
	tb.address = regexp.MustCompile(`ws://(127.0.0.1:\d+)`).FindStringSubmatch(tb.output.String())[1]
	return tb
}

func TestTheExampleBotPlaysAHostedGameToItsResults(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	example := filepath.Join(dir, "crewbot")
	results := filepath.Join(dir, "out", "results.json")
	saved := filepath.Join(dir, "replay")
	out, status := run(exec.Command(testenv.Program(t, "go"), "build", "-o", example, "../../examples/crewbot"))
	if status != 0 {
		t.Fatal(out)
	}
	config := tempFile(t,
		`{"seed": 4, "tokens": ["secret", "b", "c", "d", "e", "f", "g", "h"], "slots": [{"role": "crew"}],
		"tasksPerPlayer": 2, "startWaitTicks": 0, "gameOverTicks": 2}`)
	tb := hostCrewrift(t, []string{"COGAME_CONFIG_URI=file://" + config, "COGAME_RESULTS_URI=file://" + results},
		"--variant=classic", "--house=7", "--lockstep", "--deadline=1m", "--save-replay-uri:file://"+saved)
	if body, status := fetch("http://" + tb.address + "/healthz"); status != http.StatusOK ||
		string(body) != "healthy" {
		t.Errorf("/healthz: %d %s", status, body)
	}
	if out, status := run(exec.CommandContext(t.Context(), example,
		"ws://"+tb.address+"/player?slot=0&token=secret")); status != 0 {
		t.Fatal(out)
	}
	if err := tb.Wait(); err != nil || strings.Contains(tb.output.String(), "secret") {
		t.Fatal(err, tb.output)
	}
	holds(t, gjson.ParseBytes(must(os.ReadFile(results))), "names.0", `"Player1"`, "tasks.0", "2",
		"crew.0", "1", "win.#", "8")
	if out, status := run(arenadCommand(t, "replay", "events", saved)); status != 0 ||
		!strings.Contains(out, `"type":"game_over"`) {
		t.Error(out)
	}
}

func TestAStoppedTableStillWritesItsResults(t *testing.T) {
	t.Parallel()
	results := filepath.Join(t.TempDir(), "results.json")
	tb := hostCrewrift(t, nil, "--config", quickCrewrift, "--house=7", "--rate=200", "--results", results)
	player := takeSeat(t, "ws://"+tb.address+"/player?name=ann")
	player.until(inPlay)
	_ = tb.Process.Signal(syscall.SIGTERM)
	if goodbye, err := player.until(never), tb.Wait(); err != nil || !strings.Contains(goodbye, "1000") {
		t.Fatal(goodbye, err)
	}
	holds(t, gjson.ParseBytes(must(os.ReadFile(results))), "names.0", `"ann"`, "scores.0", "0")
}

func TestHostCrewriftRefusesBadOptions(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		`--config={"kilRange":1}`:                                    `did you mean "killRange"`,
		`--config={"tasksPerPlayer":99}`:                             "only 41 task stations",
		`--config={"closedRoster":true,"minPlayers":1,"slots":[{}]}`: "slot 0 has none",
		"--map=missing.resources":                                    "missing.resources",
		"--variant=primo":                                            "none of classic",
		"--house=9":                                                  "from 0 to 8",
		"--lockstep --rate=5":                                        "cannot go with",
		"--results=s3://bucket/key":                                  "s3://",
	} {
		out, status := run(arenadCommand(t,
			append([]string{"host", "crewrift", "--port=0"}, strings.Fields(args)...)...))
		if status != 1 || !strings.Contains(out, want) {
			t.Errorf("%s: status %d, %s", args, status, out)
		}
	}
}

func TestReplayCommandsReadABitreplay(t *testing.T) {
	t.Parallel()
	file := testenv.Corpus(t, "crewrift/replays/notsus.bitreplay")
	for _, c := range []struct {
		command, mapPath, want string
		status                 int
	}{
		{"verify", crewtest.CroatoanPath(t), "8230 ticks", 0},
		{"events", crewtest.CroatoanPath(t), "Light blue sus", 0},
		{"verify", "kestrel", "does not match", 1},
	} {
		out, status := run(arenadCommand(t, "replay", c.command, file, "--map", c.mapPath))
		if status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%s on %s: status %d, %.300s", c.command, c.mapPath, status, out)
		}
	}
}

func TestGymCrewriftInBothFormats(t *testing.T) {
	t.Parallel()
	var hashes []string
	for format, fits := range map[string]func(frame []byte) bool{
		"sprite":    func(frame []byte) bool { return bytes.Contains(frame, []byte("tick 2")) },
		"bitscreen": func(frame []byte) bool { return len(frame) == 8192 },
	} {
		cmd := arenadCommand(t, "gym", "crewrift", "--format", format)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"t":"reset","seed":3,"setup":%s}
			{"t":"step"}
			{"t":"step","inputs":["hAg=","AAQ=",null,null,null,null,null,null]}`, quickCrewrift))
		out, _ := run(cmd)
		last := gjson.Get(out, "..2")
		if frame, _ := base64.StdEncoding.DecodeString(last.Get("obs.7").Str); !fits(frame) {
			t.Errorf("%s: %.300s", format, last.Raw)
		}
		hashes = append(hashes, last.Get("hash").Str)
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the format changed the game: %v", hashes)
	}
}

func TestLoadCrewrift(t *testing.T) {
	t.Parallel()
	tb := hostCrewrift(t, nil, "--rate=400", `--config={"maxTicks": 0}`)
	out, status := run(arenadCommand(t, "load", "crewrift", "--table", "--address", tb.address, "--warmup=0s",
		"--duration=1s", "--json"))
	report := gjson.Parse(out)
	if status != 0 || report.Get("clients").Int() != 8 || report.Get("matchSeconds").Float() == 0 {
		t.Error(out)
	}
}
