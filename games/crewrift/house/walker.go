package house

import (
	"image"
	"slices"

	"github.com/arenad/arenad/games/crewrift/rules"
)

// A Walker lends the house bots' path finding to other bots. The zero value is ready.
type Walker struct{ navigator navigator }

// Toward gives this tick's buttons for reaching a floor pixel and stopping on it. It reports whether
// there is a way.
func (w *Walker) Toward(v *rules.View, goal image.Point) (buttons rules.Buttons, ok bool) {
	return w.navigator.toward(v, goal)
}

// Nearest says which of some floor pixels is the shortest walk away, or -1 if none can be reached.
func (w *Walker) Nearest(v *rules.View, goals []image.Point) int {
	return w.navigator.nearest(v, goals)
}

// Clone makes a walker on the same route.
func (w Walker) Clone() Walker {
	w.navigator.path = slices.Clone(w.navigator.path)
	return w
}
