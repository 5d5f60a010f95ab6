package level

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/internal/hint/spell"
)

// words reads the values of one line. After the first fault every read gives a zero value, so a
// statement is read straight through and checked once.
type words struct {
	rest []string
	err  error
}

// split cuts a line into words. A comment starts at a # that is not a material's colour.
func split(line string) words {
	all := strings.FieldsFunc(line, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	for i, word := range all {
		before, _, found := strings.Cut(word, "#")
		if !found || i == 2 && strings.EqualFold(all[0], "material") {
			continue
		}
		all = all[:i]
		if before != "" {
			all = append(all, before)
		}
		break
	}
	return words{rest: all}
}

func (w *words) failf(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
}

func (w *words) more() bool { return w.err == nil && len(w.rest) > 0 }

// next is the next word, in lower case.
func (w *words) next(what string) string {
	if !w.more() {
		w.failf("%s is missing", what)
		return ""
	}
	word := w.rest[0]
	w.rest = w.rest[1:]
	return strings.ToLower(word)
}

func (w *words) number(what string, low, high float64) float32 {
	word := w.next(what)
	// Word processors and web pages write a minus sign of their own.
	x, err := strconv.ParseFloat(strings.Replace(word, "\u2212", "-", 1), 32)
	if err != nil || !(x >= low && x <= high) {
		w.failf("%s must be a number from %g to %g, not %.40q", what, low, high, word)
		return 0
	}
	return float32(x)
}

func (w *words) vec() geom.Vec {
	return geom.Vec{
		X: w.number("x", -MaxCoordinate, MaxCoordinate),
		Y: w.number("y", -MaxCoordinate, MaxCoordinate),
		Z: w.number("z", -MaxCoordinate, MaxCoordinate),
	}
}

func (w *words) yaw() float32 { return w.number("the yaw", -360, 360) }

// box reads two opposite corners, in either order.
func (w *words) box() geom.Box {
	box := geom.BoxOf(w.vec(), w.vec())
	if size := box.Max.Sub(box.Min); min(size.X, size.Y, size.Z) < minThickness-Skin {
		w.failf("the corners must differ by at least %g m in each of x, y and z", minThickness)
	}
	return box
}

// choice is the index of the next word among the choices.
func (w *words) choice(what string, choices ...string) int {
	word := w.next(what)
	i := slices.Index(choices, word)
	if i < 0 {
		w.failf("%s must be one of %s, not %.40q%s", what, strings.Join(choices, ", "), word, spell.Hint(word, choices))
	}
	return max(i, 0)
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

func (w *words) name() string {
	name := w.next("the name")
	if !validName.MatchString(name) {
		w.failf("a name is a letter and up to 39 more letters, digits or underscores, not %.50q", name)
	}
	return name
}

// ParseBox reads a box as a map does: two corners, such as "-36.9,0,12.6,-26.9,3,22.6".
func ParseBox(text string) (geom.Box, error) {
	w := split(text)
	box := w.box()
	if w.more() {
		w.failf("a box is six numbers, but %.40q follows them", w.rest[0])
	}
	return box, w.err
}
