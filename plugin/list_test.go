package plugin

import (
	"strings"
	"testing"

	"github.com/arenad/arenad/internal/testkit/tug"
)

func TestMistakesAreNamed(t *testing.T) {
	good := Plugin{Name: "tug", Settings: tug.Settings{}}
	onUDP := func(name string) Plugin { return Plugin{Name: name, Settings: tug.Settings{}, UDP: &UDP{}} }
	for want, list := range map[string]List{
		"no games":             {},
		`not "Tug"`:            {{Name: "Tug", Settings: tug.Settings{}}},
		"two games are named":  {good, good},
		"must be a struct":     {{Name: "tug"}},
		"a and b both need":    {onUDP("a"), good, onUDP("b")},
		`a game named "tug"`:   {{Name: "rope", Settings: tug.Settings{}}},
		"tug: a team has 1 to": {{Name: "tug", Settings: tug.Settings{TeamSize: 99}}},
	} {
		err := list.Check()
		if err == nil {
			_, err = list.Defaults()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
