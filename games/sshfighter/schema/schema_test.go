package schema

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func encoded(t *testing.T, generatedFor any) []byte {
	t.Helper()
	data, err := json.Marshal(Build(generatedFor))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestHasEveryStructureAndNumberOfThePublicServer(t *testing.T) {
	sample, err := os.ReadFile("testdata/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	want := gjson.ParseBytes(sample)
	got := gjson.ParseBytes(encoded(t, want.Get("generatedFor").Value()))
	contains(t, "", got.Value(), want.Value())
}

// contains allows more keys, and more error codes. The sample has "..." in the place of prose.
func contains(t *testing.T, path string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			if _, ok := got[key]; !ok {
				t.Errorf("%s.%s is missing", path, key)
				continue
			}
			contains(t, path+"."+key, got[key], want[key])
		}
	case []any:
		got, _ := got.([]any)
		if len(got) < len(want) || len(got) > len(want) && !strings.HasSuffix(path, "code.enum") {
			t.Errorf("%s is %v, want %v", path, got, want)
			return
		}
		for i := range want {
			contains(t, fmt.Sprint(path, ".", i), got[i], want[i])
		}
	default:
		if prose, _ := got.(string); got != want && (want != "..." || prose == "") {
			t.Errorf("%s is %#v, want %#v", path, got, want)
		}
	}
}

func TestKeepsThePhrasesThatBotsLookFor(t *testing.T) {
	omitted := gjson.GetBytes(encoded(t, nil), "simulation.inputSemantics.omitted").Str
	for _, phrase := range []string{"snapshot", "Send one decision per state"} {
		if !strings.Contains(omitted, phrase) {
			t.Errorf("%q lacks %q", omitted, phrase)
		}
	}
}

func TestDescribesOurAdditions(t *testing.T) {
	data := encoded(t, nil)
	for _, field := range []string{
		"clientMessages.queue.properties.region", "clientMessages.queue.properties.game",
		"clientMessages.joinLounge.properties.game", "clientMessages.challenge.properties.game",
		"clientMessages.resume.properties.mid", "serverMessages.queued.properties.warning",
		"serverMessages.joinedLounge.properties.warning", "serverMessages.error.properties.retryAfterMs",
		"serverMessages.matchEnd.properties.mid", "serverMessages.matchEnd.properties.result.properties.endReason",
	} {
		if gjson.GetBytes(data, field+".description").Str == "" {
			t.Errorf("%s is not described", field)
		}
	}
}
