package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/scene"
)

// recordGame has two house levels play, and returns the first game's replay file.
func recordGame(t testing.TB, args ...string) string {
	report, _ := runDuel(t, 0, append(args, "-n2", "--replays", t.TempDir())...)
	return report.Get("games.0.replay").Str
}

func export(t *testing.T, args ...string) (lines []gjson.Result) {
	for line := range strings.Lines(
		string(must(arenadCommand(t, append([]string{"replay", "export"}, args...)...).Output()))) {
		if !gjson.Valid(line) {
			t.Fatalf("not JSON: %.200s", line)
		}
		lines = append(lines, gjson.Parse(line))
	}
	return lines
}

// playInGym sends an export's actions to the gym, and expects the export's rewards and the replay's end.
func playInGym(t *testing.T, file string, message func(action gjson.Result) string) {
	recording := must(builtIn().DecodeReplay(must(os.ReadFile(file)), ""))
	lines := export(t, file)
	seats := len(recording.Setup.Seats)
	requests := []string{fmt.Sprintf(`{"t":"reset","seed":%d,"setup":%s}`,
		recording.Setup.Seed, recording.Setup.Options)}
	for i := 0; i < len(lines); i += seats {
		var inputs []string
		for _, line := range lines[i : i+seats] {
			inputs = append(inputs, message(line.Get("action")))
		}
		requests = append(requests, `{"t":"step","inputs":[`+strings.Join(inputs, ",")+`]}`)
	}
	replies := gymReplies(t, recording.Game, requests...)
	for tick, reply := range replies[1:] {
		line := lines[tick*seats]
		holds(t, line, "tick", fmt.Sprint(tick), "seat", "0", "reward", reply.Get("rewards.0").Raw, "done",
			reply.Get("done").Raw)
		if t.Failed() {
			return
		}
	}
	holds(t, replies[len(replies)-1], "hash", fmt.Sprintf(`"%016x"`, recording.FinalHash), "done", "true")
}

func TestAFightsExportedActionsPlayItAgain(t *testing.T) {
	t.Parallel()
	playInGym(t, recordGame(t, "sshfighter", "hard", "medium"), func(action gjson.Result) string { return action.Raw })
}

func TestACrewriftGamesExportedActionsPlayItAgain(t *testing.T) {
	t.Parallel()
	file := recordGame(t, "crewrift", "hard", "hard", "--setup",
		`{"minPlayers":5,"tasksPerPlayer":1,"killCooldownTicks":50,"voteTimerTicks":300}`)
	playInGym(t, file, func(action gjson.Result) string {
		message := (&scene.Packet{Type: scene.Buttons, Buttons: uint8(action.Get("mask").Int())}).Append(nil)
		if chat := action.Get("chat").Str; chat != "" {
			message = (&scene.Packet{Type: scene.Chat, Data: []byte(chat)}).Append(message)
		}
		return quoted(message)
	})
	says(t, arenadCommand(t, "replay", "export", file, "--seat=5"), false, "seats 0 to 4, not 5")
}

func TestABotStrikesExportShowsEachEventOnce(t *testing.T) {
	t.Parallel()
	file := recordGame(t, "botstrikes", "elite", "elite", "--setup",
		`{"players":2,"rounds":0,"seconds":40,"map":"crucible"}`)
	events, fired := 0, 0
	for _, line := range export(t, file, "--seat=1") {
		var snapshot wire.Snapshot
		must(0, snapshot.Decode(must(base64.StdEncoding.DecodeString(line.Get("obs").Array()[0].Str))))
		events += int(snapshot.EventCount)
		if line.Get(`action.buttons.#(=="fire")`).Exists() {
			fired++
		}
	}
	if events == 0 || events > 500 || fired == 0 {
		t.Errorf("%d events, and %d ticks of firing", events, fired)
	}
}

func TestAMatchHasHealthAndItsReplayIsReadByURL(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, b, mid := pair(t, d)
	for range 5 {
		a.await("state")
		a.send("input")
	}
	a.send("ping").await("pong")
	b.send("leave")
	health := a.await("matchEnd").Get("result.health")
	if health.Get("ticks").Int() < 4 || health.Get("responseP99Ms").Float() <= 0 {
		t.Errorf("health %s", health.Raw)
	}
	holds(t, d.get("/api/matches/"+mid), "players.0.health", health.Raw, "players.1.health.inTime", "0")
	page, _ := fetch("http://" + d.address("http") + "/matches/" + mid)
	if !strings.Contains(string(page), "% of "+health.Get("ticks").Raw) {
		t.Errorf("the match page has no health:\n%s", page)
	}
	for _, path := range []string{"/matches/ID", "/matches/ID/?tick=3", "/api/matches/ID", "/api/matches/ID/file"} {
		says(t, arenadCommand(t, "replay", "export", "http://"+d.address("http")+strings.Replace(path, "ID", mid, 1)),
			true, `"done":true`)
	}
	says(t, arenadCommand(t, "replay", "events", "http://"+d.address("http")+"/matches/m0"), false, "404")
}

func TestAReplayFromAnotherEngineIsNotPlayed(t *testing.T) {
	t.Parallel()
	recording := must(builtIn().DecodeReplay(must(os.ReadFile(recordGame(t, "sshfighter", "easy", "easy"))), ""))
	recording.Engine = "sf-7"
	file := tempFile(t, string(must(recording.File())))
	for _, command := range []string{"verify", "events", "export", "view"} {
		says(t, arenadCommand(t, "replay", command, file), false, `from engine "sf-7"`)
	}
}

func TestAReplayFileOpensInTheBrowser(t *testing.T) {
	t.Parallel()
	browser := filepath.Join(t.TempDir(), "browser")
	cmd := arenadCommand(t, "replay", "view", recordGame(t, "sshfighter", "hard", "easy"))
	must(0, os.WriteFile(browser, []byte("#!/bin/sh\necho $1 > $0.url\n"), 0o755))
	cmd.Env = append(cmd.Env, "BROWSER="+browser)
	must(0, cmd.Start())
	var url []byte
	eventually(t, "the browser to open", func() bool {
		url, _ = os.ReadFile(browser + ".url")
		return len(url) > 0
	})
	if page, _ := fetch(strings.TrimSpace(string(url))); !strings.Contains(string(page), "house-hard wins") {
		t.Errorf("the viewer's page:\n%s", page)
	}
	must(0, cmd.Process.Signal(os.Interrupt))
	must(0, cmd.Wait())
}
