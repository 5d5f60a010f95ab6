// Package spell finds what a mistyped name was meant to be.
package spell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxWord keeps the comparison cheap whatever a user sends.
const maxWord = 80

// Nearest is the known name most like word, ignoring case, or "" if none is close.
func Nearest(word string, known []string) string {
	if len(word) > maxWord {
		return ""
	}
	word = strings.ToLower(word)
	best, bestDistance := "", max(2, len(word)/2)+1
	for _, name := range known {
		distance := levenshtein.ComputeDistance(word, strings.ToLower(name))
		if distance < bestDistance || distance == bestDistance && name < best {
			best, bestDistance = name, distance
		}
	}
	return best
}

// Hint is a suggestion to put after an error message, such as ` (did you mean "seed"?)`, or "".
func Hint(word string, known []string) string {
	if name := Nearest(word, known); name != "" {
		return fmt.Sprintf(" (did you mean %q?)", name)
	}
	return ""
}

// Choose is the index of name among known, in any case. Its error is Unknown's.
func Choose(what, name string, known []string) (int, error) {
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		return i, nil
	}
	return 0, Unknown(what, name, known)
}

// Unknown is the error for a name that is not among known. It says what was wanted, such as a
// "fighter", and lists the choices.
func Unknown(what, name string, known []string) error {
	return fmt.Errorf("unknown %s %.40q%s; choose from %s", what, name, Hint(name, known), strings.Join(known, ", "))
}
