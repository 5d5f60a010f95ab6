package tty

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	escape = 0x1b
	// introducers follow an escape that begins a sequence. Before anything else it is the Esc key.
	introducers = "[OP"
	// escapeWait is how long the rest of a sequence may take to arrive.
	escapeWait  = 40 * time.Millisecond
	maxSequence = 256

	statusAnswer = "\x1b[0n"
	colorAnswer  = "\x1bP1$r"
)

// Key is a key going down, repeating or, where the terminal says so, being let go.
type Key struct {
	// Name is the same in either case: "w", "left", "space", "enter", "esc", "ctrl+c". A release
	// without one is of every key.
	Name     string
	Text     string // the printable text that it types, if any
	Released bool
}

// keyboard is the input that has not been understood yet.
type keyboard struct {
	decoder uv.EventDecoder
	pending []byte
	overdue <-chan time.Time // when to stop waiting for the rest
	last    byte             // the first of the previous key
	keys    []Key
}

// decode reads keys and answers. With overdue, no more of an unfinished sequence is coming.
func (t *Terminal) decode(input []byte, overdue bool) News {
	k := &t.keyboard
	k.pending = append(k.pending, input...)
	k.keys = k.keys[:0]
	k.overdue = nil
	trueColor, releases := t.TrueColor, t.Releases
	rest := k.pending
	for len(rest) > 0 {
		n, event := k.next(rest)
		if !overdue && len(rest) < maxSequence && unfinished(rest, n, event) {
			k.overdue = time.After(escapeWait)
			break
		}
		t.handle(rest[:n], event)
		k.last, rest = rest[0], rest[n:]
	}
	k.pending = append(k.pending[:0], rest...)
	return News{Keys: k.keys, Changed: t.TrueColor != trueColor || t.Releases != releases}
}

// unfinished reports whether an event of n bytes may be only the start of a sequence or a character.
func unfinished(input []byte, n int, event uv.Event) bool {
	if !utf8.FullRune(input) {
		return true
	}
	if bytes.HasPrefix(input, []byte("\x1bP")) {
		return !bytes.Contains(input, []byte("\x1b\\"))
	}
	_, unknown := event.(uv.UnknownEvent)
	return input[0] == escape && n == len(input) && (unknown || n <= 2)
}

// next takes one event, which may be nil, from the front of some input.
func (k *keyboard) next(input []byte) (n int, event uv.Event) {
	switch first := input[0]; {
	case bytes.HasPrefix(input, []byte(statusAnswer)):
		return len(statusAnswer), nil
	case first >= utf8.RuneSelf: // the decoder would take some such bytes for controls
		r, size := utf8.DecodeRune(input)
		if r == utf8.RuneError || !unicode.IsPrint(r) {
			return size, nil
		}
		return size, uv.KeyPressEvent{Code: r, Text: string(r)}
	case first == '\n' && k.last == '\r':
		return 1, nil
	case first == '\n':
		return 1, uv.KeyPressEvent{Code: uv.KeyEnter}
	case first == '\b':
		return 1, uv.KeyPressEvent{Code: uv.KeyBackspace}
	case first != escape, len(input) > 1 && strings.IndexByte(introducers, input[1]) < 0:
		input = input[:1]
	}
	n, event = k.decoder.Decode(input)
	return max(n, 1), event
}

func (t *Terminal) handle(raw []byte, event uv.Event) {
	k := &t.keyboard
	switch e := event.(type) {
	case uv.KeyPressEvent:
		k.keys = append(k.keys, newKey(uv.Key(e), false))
	case uv.KeyReleaseEvent:
		k.keys = append(k.keys, newKey(uv.Key(e), true))
	case uv.BlurEvent:
		k.keys = append(k.keys, Key{Released: true})
	case uv.KeyboardEnhancementsEvent:
		t.Releases, t.TrueColor = true, true // no terminal this new lacks the colours
	case uv.TerminalVersionEvent:
		t.TrueColor = true
	default:
		if string(raw) == statusAnswer {
			t.pacer.answered(time.Now())
		} else if bytes.HasPrefix(raw, []byte(colorAnswer)) {
			t.TrueColor = t.TrueColor || bytes.Contains(raw, []byte("1:2:3")) || bytes.Contains(raw, []byte("1;2;3"))
		}
	}
}

func newKey(key uv.Key, released bool) Key {
	named := uv.Key{Code: unicode.ToLower(key.Code)}
	if !released { // Ctrl may have gone down since the key did
		named.Mod = key.Mod & uv.ModCtrl
	}
	k := Key{Name: named.Keystroke(), Released: released}
	if !strings.ContainsFunc(key.Text, unicode.IsControl) {
		k.Text = key.Text
	}
	return k
}
