package rules_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
)

func read(t testing.TB, text string) *rules.File {
	t.Helper()
	file := rules.NewFile()
	if err := file.ReadStrict([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSpellingsOfOneConfig(t *testing.T) {
	for _, pair := range [][2]string{
		{"", "\ufeff{\r\n}\r\n"},
		{`{"maxTicks": 5, "maxGameTicks": 7}`, `{"maxTicks": 7}`},
		{`{"numberOfButtonCalls": 3, "gameStartWaitTicks": 4, "imposterRatio": false}`,
			`{"buttonCalls": 3, "startWaitTicks": 4, "autoImposterCount": false}`},
		{`{"maxTicks": 70.0 }`, `{"maxTicks": 70}`},
		{`{"map": "a", "mapPath": "b"}`, `{"map": "b"}`},
		{`{"imposterCount": 2}`, `{"autoImposterCount": false}`},
		{`{"imposterCount": 2, "imposterRatio": true}`, `{}`},
		{`{"slots": [{"role": "Impostor", "color": "Light_Blue", "token": "t"}]}`,
			`{"tokens": ["t"], "slots": [{"role": "imp", "color": "cyan"}]}`},
		{`{"minPlayers": 1, "closedRoster": true, "tokens": ["t"]}`,
			`{"minPlayers": 1, "closedRoster": true, "tokens": ["t"], "players": [{"name": "Player1"}]}`},
	} {
		if a, b := read(t, pair[0]), read(t, pair[1]); !reflect.DeepEqual(a, b) {
			t.Errorf("%s gives %+v\n%s gives %+v", pair[0], a, pair[1], b)
		}
	}
}

func TestBadConfigsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"voteTimerTick": 5}`: `unknown config key "voteTimerTick" (did you mean ` +
			`"voteTimerTicks"?)`,
		`{"slots": [{"colour": "red"}]}`:                   `"slots[0].colour" (did you mean "color"?)`,
		`{"slots": [{"color": "purpel"}]}`:                 `did you mean "purple"`,
		`{"slots": ["crew"]}`:                              "slots must be a list of objects",
		`{"slots": [{"role": "judge"}]}`:                   "slots[0].role",
		`{"slots": [{"name": "a"}]}`:                       "belongs in players[0]",
		`{"player_names": []}`:                             `"players"`,
		`{"players": [{"name": " "}]}`:                     "players[0] needs a name",
		`{"tokens": ["a", "b", "a"]}`:                      "slots 0 and 2 have the same token",
		`{"seed": "1"}`:                                    "seed must be a whole number",
		`{"seed": -2}`:                                     "seed is -2",
		`{"killRange": -1}`:                                "killRange is -1",
		`{"tasksPerPlayer": 0}`:                            "tasksPerPlayer is 0",
		`{"minPlayers": 17}`:                               "from 1 to 16",
		`{"speed": 5}`:                                     "speed is 5",
		`{"maxSpeed": 1000000}`:                            "pixels a tick",
		`{"frictionNum": 300}`:                             "never stop",
		`{"closedRoster": true}`:                           "closedRoster needs",
		"{\n\"seed\": 1,\n}":                               "line 2, column 10: JSON allows no trailing comma",
		" \n":                                              "it is empty",
		`{"slots": [{"token": 1}]}`:                        "must be a string (line 1, column 22)",
		`[]`:                                               "one JSON object",
		strings.Repeat(" ", 1<<16+1):                       "larger than",
		`{"tokens": ["a"], "slots": [{"token": "b"}]}`:     "differs from tokens[0]",
		`{"slots": [` + strings.Repeat("{},", 16) + `{}]}`: "17 entries",
	} {
		if err := rules.NewFile().ReadStrict([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestVariants(t *testing.T) {
	for name, cooldown := range map[string]int{
		"Classic": 800, "crewrift-prime": 500, "prime-hunt-isolated": 200, "prime-vote-basic": 300,
		"prime-task-pressure": 500,
	} {
		file := rules.NewFile()
		err := file.SetVariant(name)
		if err != nil || file.KillCooldownTicks != cooldown || file.MaxGames != 1 || file.ClosedRoster {
			t.Errorf("%s: %+v, %v", name, file, err)
		}
		if err := file.Read([]byte(`{"tokens": ["a", "b", "c", "d", "e", "f", "g", "h"]}`)); err != nil ||
			!file.ClosedRoster {
			t.Errorf("%s stays open with tokens: %v", name, err)
		}
	}
	if rules.NewFile().SetVariant("primo") == nil {
		t.Error("an unknown variant is accepted")
	}
}

// FuzzConfig checks that whatever is accepted survives the trip through a replay's setup.
func FuzzConfig(f *testing.F) {
	f.Add(`{"minPlayers": 2, "closedRoster": true, "imposterCount": 1, "tokens": ["a"], "slots": [{"role": "imp"}, ` +
		`{"color": "tan"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := rules.NewFile()
		if err := file.Read([]byte(text)); err != nil {
			return
		}
		first, _ := json.Marshal(file.Config)
		if len(first) > rules.MaxConfigBytes {
			return
		}
		if again, _ := json.Marshal(read(t, string(first)).Config); string(again) != string(first) {
			t.Errorf("%s comes back as %s", first, again)
		}
	})
}
