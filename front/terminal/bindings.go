package terminal

import (
	"slices"
	"strings"

	"github.com/arenad/arenad/front/wording"
)

const maxActions = 8

// Action is something that a key does in a match.
type Action int

// Bindings are the names of the actions' keys, all different.
type Bindings [maxActions]string

// bindable refuses the keys that a match needs for itself, and those that have no releases.
func bindable(name string) bool {
	return !slices.Contains([]string{"", "esc", "enter", "tab", "backspace", "?"}, name) &&
		!strings.HasPrefix(name, "ctrl+")
}

// bind gives a key to an action, and that action's old key to any other that had this one.
func (b *Bindings) bind(a Action, name string) {
	if other, taken := b.Find(name); taken {
		b[other] = b[a]
	}
	b[a] = name
}

func (b *Bindings) Find(name string) (a Action, found bool) {
	i := slices.Index(b[:], name)
	return Action(i), i >= 0 && name != ""
}

var arrows = map[string]string{"left": "←", "right": "→", "up": "↑", "down": "↓"}

// Label is an action's key as it is shown.
func (b *Bindings) Label(a Action) string {
	if arrow, ok := arrows[b[a]]; ok {
		return arrow
	}
	return wording.Capital(b[a])
}
