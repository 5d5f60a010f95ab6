package sshfighter

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/gametest"
)

func TestContract(t *testing.T) {
	gametest.Run(t, openGame(t), gametest.Options{
		Request:    games.Request{Options: json.RawMessage(`{"chars":["MNEME","AJAX"],"maxRounds":3}`)},
		MaxTicks:   9000,
		SteadyTick: 200,
		Messages: [][]byte{
			[]byte(`{"t":"input","moveX":"-0.5","down":false,"punch":true,"motion":"NDR"}`),
			{0x84, 0x28, 0x85},
		},
	})
}

func TestBadSetupsNameTheirCause(t *testing.T) {
	for options, want := range map[string]string{
		`{"chars":["BYU","XENNON"]}`: `unknown fighter "XENNON" (did you mean "XENON"?)`,
		`{"chars":["BYU"]}`:          "2 fighters, not 1",
		`{"chars":"BYU"}`:            "chars must be a list",
		`{"char":["BYU","MEN"]}`:     `did you mean "chars"?`,
		`{"stage":"harbour"}`:        `did you mean "harbor"?`,
		`{"maxRounds":0}`:            "from 2 to 99, not 0",
		`"BYU"`:                      "must be one JSON object",
	} {
		_, err := openGame(t).Prepare(games.Request{Options: json.RawMessage(options)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
	if _, err := openGame(t).Prepare(games.Request{Seats: []games.Seat{{Pick: 18}, {}}}); err == nil {
		t.Error("a pick beyond the roster is accepted")
	}
	if _, err := (Settings{MaxRounds: -1}).Open(); err == nil {
		t.Error("a negative round limit is accepted")
	}
}

func TestFightersComeFromPicksUnlessNamed(t *testing.T) {
	seats := []games.Seat{{Pick: 17}, {Pick: 4, Side: 1}}
	for options, want := range map[string]string{``: "UNCLOSE GYLE", `{"chars":["kira","Mako"]}`: "KIRA MAKO"} {
		summary := startMatch(t, games.Request{Seats: seats, Options: json.RawMessage(options)}).Summary().(Summary)
		if got := summary.A.Char + " " + summary.B.Char; got != want {
			t.Errorf("%q gives %s, want %s", options, got, want)
		}
	}
}

func TestSeedsDrawEveryStage(t *testing.T) {
	seen := map[string]bool{}
	for seed := range int64(200) {
		seen[startMatch(t, games.Request{Seed: seed}).Result().Arena] = true
	}
	if len(seen) != 16 {
		t.Errorf("only %v", seen)
	}
}
