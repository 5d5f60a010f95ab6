package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// sentence capitalises ASCII text.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// spaced turns a name in snake case into words.
func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func wrapText(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, width, ""), "\n")
}

func clip(text string, width int) string { return ansi.Truncate(text, width, "") }

// clock is minutes and seconds.
func clock(d time.Duration) string {
	seconds := int(d / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
