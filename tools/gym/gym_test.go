package gym

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/sshfighter"
)

// FuzzRequests also reaches each game's options and wire messages.
func FuzzRequests(f *testing.F) {
	var catalog games.Catalog
	for _, settings := range []games.Settings{sshfighter.Settings{}, crewrift.Settings{}, botstrikes.Settings{}} {
		game, err := settings.Open()
		if err != nil {
			f.Fatal(err)
		}
		catalog = append(catalog, game)
	}
	f.Add(uint8(0), `{"t":"reset","seed":1,"setup":{"chars":["BYU","MEN"],"maxRounds":3}}`,
		`{"t":"step","inputs":[{"t":"input","moveX":1},null]}`)
	f.Add(uint8(1), `{"t":"reset","format":"bitscreen","observe":[0],"setup":{"startWaitTicks":0}}`,
		`{"t":"step","inputs":["hAg=",["hQ==","AWhp"],null,null,null,null,null,null]}`)
	f.Add(uint8(2), `{"t":"reset","setup":{"mode":"ffa","players":2,"seconds":1,"map":"crucible"}}`,
		`{"t":"step","inputs":["AQID",null]}`)
	f.Fuzz(func(t *testing.T, game uint8, first, second string) {
		var out bytes.Buffer
		in := strings.NewReader(first + "\n" + second + "\n{}\n")
		if err := Serve(catalog[int(game)%len(catalog)], "", in, &out); err != nil {
			t.Fatal(err)
		}
		var last refusal
		for line := range bytes.Lines(out.Bytes()) {
			if err := json.Unmarshal(line, &last); err != nil {
				t.Fatalf("%v in %.200s", err, line)
			}
		}
		if last.Code != "unknown_command" {
			t.Errorf("the last request got %+v", last)
		}
	})
}
