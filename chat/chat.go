// Package chat is the one chat limiter and sanitiser, for the lounge and for every game.
package chat

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Limit allows Burst messages at once and one more for each Every that passes. The caller tells it
// the time: ticks inside a game, so that replays agree, and a duration in the lounge.
type Limit[T ~int | ~int32 | ~int64] struct {
	Burst int
	Every T
}

// Take spends one message of a speaker's allowance and returns 0, or spends nothing and returns
// how long the speaker must wait. full is the speaker's whole state: the time at which its
// allowance is full again. Any time up to now is a fresh speaker.
func (l Limit[T]) Take(full *T, now T) (wait T) {
	start := max(*full, now)
	wait = start - now - T(l.Burst-1)*l.Every
	if wait > 0 {
		return wait
	}
	*full = start + l.Every
	return 0
}

// AppendASCII appends the printable ASCII bytes of text to dst, at most limit of them.
func AppendASCII[S ~string | ~[]byte](dst []byte, text S, limit int) []byte {
	for i := 0; i < len(text) && limit > 0; i++ {
		if c := text[i]; c >= ' ' && c <= '~' {
			dst = append(dst, c)
			limit--
		}
	}
	return dst
}

// Line is text as the lounge keeps it: at most limit characters, all of them printable, on one line. Nothing in it
// can command a terminal, reverse the text around it, or pile up over other lines.
func Line(text string, limit int) string {
	const joiner, nonJoiner, mostMarks = '\u200d', '\u200c', 4
	marks := 0
	kept := strings.Map(func(r rune) rune {
		marks++
		switch {
		case r == unicode.ReplacementChar:
			return -1 // it stands for bytes that are not UTF-8
		case r == joiner || r == nonJoiner || unicode.IsMark(r):
			if marks > mostMarks {
				return -1
			}
		case unicode.IsGraphic(r):
			marks = 0
		default:
			return -1
		}
		return r
	}, norm.NFC.String(text))
	characters := []rune(strings.TrimFunc(kept, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)
	}))
	return string(characters[:min(len(characters), limit)])
}
