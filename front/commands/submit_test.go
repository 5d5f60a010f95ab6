package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arenad/arenad/hosted"
)

func TestOptionsAreReadWithOrWithoutTheShellsQuotes(t *testing.T) {
	for line, want := range map[string]string{
		`--run node bot.mjs --host 127.0.0.1 --label Ann's bot`: `node bot.mjs --host 127.0.0.1|Ann's bot||[]`,
		`--run 'python3 bot.py --pick MEN' --pick=ZANG`:         `python3 bot.py --pick MEN||ZANG|[]`,
		`--run="sh -c 'exec ./bot'" --no-wait`:                  `sh -c 'exec ./bot'|||[]`,
		`--run "my bot" fast`:                                   `"my bot" fast|||[]`,
		`--label "two words" --skill hard mine/bt.kv3`:          `|two words||[--skill hard mine/bt.kv3]`,
		`--label '`:          `|'||[]`,
		`--label --pick MEN`: `--label needs a value`,
		`--frame-skip 0`:     `frame-skip is a number of ticks from 1, not "0"`,
	} {
		var upload hosted.Upload
		_, err := readSubmitOptions(&upload, strings.Fields(line))
		got := fmt.Sprintf("%s|%s|%s|%v", upload.Options.Run, upload.Label, upload.Options.Pick, upload.Options.Args)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}
