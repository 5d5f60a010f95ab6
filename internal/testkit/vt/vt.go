// Package vt is a terminal for tests. It understands what arenad sends, and panics at anything else.
package vt

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/arenad/arenad/scene"
)

// Screen is safe for concurrent use.
type Screen struct {
	// Keyboard gets the answers to status requests, unless it is nil.
	Keyboard io.Writer
	// Kitty makes it a terminal with 24-bit colour and the kitty keyboard protocol.
	Kitty bool

	mu      sync.Mutex
	grid    scene.Grid
	cursor  image.Point
	pen     scene.Cell
	pending []byte
	modes   map[string]bool // those that are not as they were at first
	shell   strings.Builder // what was printed outside the alternate screen
	totals  Totals
}

// Totals count what a screen has been sent.
type Totals struct{ Bytes, Frames, TrueColors int }

// New makes a blank screen.
func New(width, height int) *Screen {
	s := &Screen{modes: map[string]bool{}}
	s.Resize(width, height)
	return s
}

// Resize blanks the screen.
func (s *Screen) Resize(width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grid.Resize(width, height)
	s.grid.Fill(s.grid.Bounds(), color.NRGBA{})
}

// Write takes output, which may end in the middle of a sequence.
func (s *Screen) Write(p []byte) (int, error) {
	if answers := s.apply(p); answers != "" && s.Keyboard != nil {
		_, _ = io.WriteString(s.Keyboard, answers) // the server may have gone
	}
	return len(p), nil
}

func (s *Screen) apply(p []byte) (answers string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.totals.Bytes += len(p)
	rest := append(s.pending, p...)
	for len(rest) > 0 && utf8.FullRune(rest) {
		r, n := utf8.DecodeRune(rest)
		if r != ansi.ESC {
			s.print(r)
		} else {
			n = sequenceLength(rest)
			if n <= 0 {
				break
			}
			answers += s.control(string(rest[1:n]))
		}
		rest = rest[n:]
	}
	s.pending = rest
	return answers
}

// sequenceLength is 0 for one that is not all there.
func sequenceLength(p []byte) int {
	for i := 2; i < len(p); i++ {
		if p[1] == 'P' && p[i] == '\\' || p[1] != 'P' && p[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

func (s *Screen) print(r rune) {
	if !s.modes["?1049"] {
		s.shell.WriteRune(r)
		return
	}
	if r < ' ' {
		panic(fmt.Sprintf("vt: control character %q", r))
	}
	if cell := s.grid.At(s.cursor.X, s.cursor.Y); cell != nil {
		*cell = s.pen
		cell.Rune = r
	}
	s.cursor.X++
}

func (s *Screen) control(sequence string) (answer string) {
	body, final := sequence[1:len(sequence)-1], sequence[len(sequence)-1]
	var numbers []int
	for field := range strings.SplitSeq(body, ";") {
		n, _ := strconv.Atoi(field)
		numbers = append(numbers, n)
	}
	switch {
	case sequence == "[5n":
		return "\x1b[0n"
	case sequence == "[?u" && s.Kitty:
		return "\x1b[?0u"
	case sequence == "[?u", sequence == "[>q", sequence[0] == 'P':
	case sequence == "[2J":
		s.grid.Fill(s.grid.Bounds(), color.NRGBA{})
	case final == 'h', final == 'l':
		s.modes[body] = (final == 'h') != (body == "?25" || body == "?7") // those two start on
		if sequence == "[?2026l" {
			s.totals.Frames++
		}
	case final == 'u':
		s.modes["releases"] = body != "<"
	case final == 'H':
		s.cursor = image.Pt(numbers[1]-1, numbers[0]-1)
	case final == 'C':
		s.cursor.X += numbers[0]
	case final == 'm':
		s.setPen(numbers)
	default:
		panic(fmt.Sprintf("vt: sequence %q", sequence))
	}
	return ""
}

func (s *Screen) setPen(numbers []int) {
	for len(numbers) > 0 {
		used, target := 1, &s.pen.Paper
		switch numbers[0] {
		case 0:
			s.pen = scene.Cell{}
		case 1, 22:
			s.pen.Bold = numbers[0] == 1
		case 38:
			target = &s.pen.Ink
			fallthrough
		case 48:
			if numbers[1] == 5 {
				used, *target = 3, scene.XtermColor(uint8(numbers[2]))
			} else {
				used, *target = 5, scene.RGB(uint32(numbers[2]<<16|numbers[3]<<8|numbers[4]))
				s.totals.TrueColors++
			}
		}
		numbers = numbers[used:]
	}
}

// Cell is what one place shows.
func (s *Screen) Cell(x, y int) scene.Cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.grid.At(x, y)
}

// String is the text on the screen.
func (s *Screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.modes["?1049"] {
		return s.shell.String()
	}
	var text strings.Builder
	for y := range s.grid.Height {
		for _, cell := range s.grid.Row(y) {
			text.WriteRune(cell.Rune)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Modes are those that have been changed and not changed back: "?25" and the like, and "releases".
func (s *Screen) Modes() map[string]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := maps.Clone(s.modes)
	maps.DeleteFunc(changed, func(_ string, on bool) bool { return !on })
	return changed
}

// Totals counts since the start.
func (s *Screen) Totals() Totals {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.totals
}
