// Package spell finds what a mistyped name was meant to be.
package spell

import (
	"fmt"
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
