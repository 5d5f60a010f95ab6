package main

import (
	"bufio"
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

// gymReplies sends requests to a new gym.
func gymReplies(t *testing.T, game string, requests ...string) (replies []gjson.Result) {
	cmd := arenadCommand(t, "gym", game)
	cmd.Stdin = strings.NewReader(strings.Join(requests, "\n"))
	for line := range bytes.Lines(must(cmd.Output())) {
		replies = append(replies, gjson.ParseBytes(line))
	}
	if len(replies) != len(requests) {
		t.Fatalf("%d replies to %d requests", len(replies), len(requests))
	}
	return replies
}

func TestEveryRecordedFightReplaysThroughTheGym(t *testing.T) {
	t.Parallel()
	t.Run("committed", func(t *testing.T) {
		replayThroughGym(t, filepath.Join(testenv.Root(t), "games/sshfighter/testdata"))
	})
	t.Run("corpus", func(t *testing.T) { replayThroughGym(t, testenv.Corpus(t, "sshfighter/traces")) })
}

func replayThroughGym(t *testing.T, folder string) {
	traces := must(filepath.Glob(filepath.Join(folder, "*.gz")))
	if len(traces) == 0 {
		t.Fatalf("no traces in %s", folder)
	}
	if testing.Short() {
		traces = traces[:1]
	}
	for _, trace := range traces {
		lines := bufio.NewScanner(testenv.Gunzip(t, trace))
		lines.Scan()
		requests := []string{fmt.Sprintf(`{"t":"reset","setup":%s}`, lines.Text())}
		states := []string{""}
		for lines.Scan() {
			tick := gjson.GetMany(lines.Text(), "inputs", "states")
			requests = append(requests, fmt.Sprintf(`{"t":"step","inputs":%s}`, tick[0].Raw))
			states = append(states, tick[1].Raw)
		}
		replies := gymReplies(t, "sshfighter", requests...)
		for tick := 1; tick < len(replies) && !t.Failed(); tick++ {
			holds(t, replies[tick], "obs", states[tick], "done", fmt.Sprint(tick == len(replies)-1))
		}
	}
}

func TestABadGymRequestChangesNothing(t *testing.T) {
	t.Parallel()
	const reset, step = `{"t":"reset","seed":1}`, `{"t":"step","inputs":[[{"t":"input"},{"t":"input","moveX":1}],null]}`
	holds(t, gymReplies(t, "sshfighter", step)[0], "code", `"no_match"`)
	want := gymReplies(t, "sshfighter", reset, step)[1]
	holds(t, want, "obs.0.ack", "2", "tick", "1")
	for request, code := range map[string]string{
		`{"t":`:                        "invalid_json",
		strings.Repeat("[", 100_000):   "invalid_json",
		strings.Repeat("x", 5<<20):     "line_too_long",
		`{"t":"jump"}`:                 "unknown_command",
		`{"t":"reset","seed":1.5}`:     "invalid_seed",
		`{"t":"reset","format":"x"}`:   "invalid_setup",
		`{"t":"step","inputs":[null]}`: "invalid_inputs",
		`{"t":"step","inputs":[{"t":"input"},{"t":"ping"}]}`: "invalid_inputs",
		`{"t":"reset","setup":{"chars":["BYU","NOBODY"]}}`:   "invalid_setup",
	} {
		replies := gymReplies(t, "sshfighter", reset, request, step)
		holds(t, replies[1], "code", `"`+code+`"`)
		holds(t, replies[2], "obs", want.Get("obs").Raw, "hash", want.Get("hash").Raw)
	}
}

func TestTheGymObservesOnlyTheSeatsAskedFor(t *testing.T) {
	t.Parallel()
	replies := gymReplies(t, "sshfighter", `{"t":"reset","observe":[1]}`, `{"t":"reset","observe":[2]}`, `{"t":"step"}`)
	holds(t, replies[1], "code", `"invalid_setup"`)
	holds(t, replies[2], "obs.0", "null", "obs.1.frame", "1")
}
