package play

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/lobby"
)

func TestARosterLeavesItsReceiverOut(t *testing.T) {
	for _, c := range []struct{ members, receiver, want string }{
		{"a", "a", `[]`}, {"abc", "a", `["b","c"]`}, {"abc", "b", `["a","c"]`}, {"abc", "c", `["a","b"]`},
		{"ab", "z", `["a","b"]`},
	} {
		var view lobby.LoungeView
		for _, id := range c.members {
			view.Members = append(view.Members, lobby.Member{ID: string(id)})
		}
		line := new(viewCache).of(&view).appendFor(nil, c.receiver)
		if !gjson.ValidBytes(line) || gjson.GetBytes(line, "roster.#.id").Raw != c.want {
			t.Errorf("%s gets %s", c.receiver, line)
		}
	}
}
