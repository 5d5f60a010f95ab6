package sshfighter

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/games"
)

// testMatch is a match with a JSON link in each seat.
type testMatch struct {
	games.Match
	t     testing.TB
	links [2]games.Link
}

func openGame(t testing.TB) games.Game {
	t.Helper()
	game, err := Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func startMatch(t testing.TB, request games.Request) games.Match {
	t.Helper()
	game := openGame(t)
	setup, err := game.Prepare(request)
	if err != nil {
		t.Fatal(err)
	}
	m, err := game.NewMatch(setup)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func newTestMatch(t testing.TB, options string) *testMatch {
	t.Helper()
	return seatedAt(t, startMatch(t, games.Request{Seed: 1, Options: json.RawMessage(options)}))
}

func seatedAt(t testing.TB, m games.Match) *testMatch {
	tb := &testMatch{Match: m, t: t}
	for seat := range tb.links {
		tb.links[seat] = tb.link(seat, "", nil)
	}
	return tb
}

func (tb *testMatch) link(seat int, format string, previous games.Link) games.Link {
	link, err := tb.NewLink(seat, format, games.CountersOf(previous))
	if err != nil {
		tb.t.Fatal(err)
	}
	return link
}

func (tb *testMatch) send(seat int, message string) {
	input, _, err := tb.links[seat].Receive(nil, []byte(message))
	if err == nil && len(input) > 0 {
		err = tb.Input(seat, input)
	}
	if err != nil {
		tb.t.Fatalf("%s: %v", message, err)
	}
}

func (tb *testMatch) run(ticks int) {
	for range ticks {
		tb.Step()
	}
}

// state is a field of the line that a seat would be sent now.
func (tb *testMatch) state(seat int, path string) (value gjson.Result) {
	tb.links[seat].Observe(func(line []byte) { value = gjson.GetBytes(line, path) })
	return value
}
