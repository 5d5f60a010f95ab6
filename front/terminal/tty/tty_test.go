package tty

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/transport/sshd"
)

// read decodes chunks, and then lets any unfinished sequence run out of time.
func read(t *Terminal, chunks ...string) string {
	var names []string
	note := func(news News) {
		for _, key := range news.Keys {
			name := key.Name
			if key.Text != "" {
				name += "=" + key.Text
			}
			if key.Released {
				name = "-" + name
			}
			names = append(names, name)
		}
	}
	for _, chunk := range chunks {
		note(t.decode([]byte(chunk), false))
	}
	note(t.decode(nil, true))
	return strings.Join(names, " ")
}

func TestKeys(t *testing.T) {
	for input, want := range map[string]string{
		"wW?":                          "w=w w=W ?=?",
		"\x1b[A\x1bOB\x1b[1;2D\x1b[6~": "up down left pgdown",
		"\r\n\n\t\x7f\b\x03":           "enter enter tab backspace backspace ctrl+c",
		"\x1b":                         "esc",
		"\x1b\x1by\x1b\x1b[C":          "esc esc y=y esc right",
		"é\x9b\xff\u009b\u202e語a":      "é=é 語=語 a=a",
		"\x1b[1;1:2D\x1b[1;1:3D":       "left -left",
		"\x1b[119;5:3u\x1b[99;5u":      "-w ctrl+c",
		"\x1b[27u\x1b[O":               "esc -",
		"\x1b[0n\x1b[?62;4cx":          "x=x",
	} {
		if got := read(new(Terminal), input); got != want {
			t.Errorf("%q is %q, want %q", input, got, want)
		}
		if got := read(new(Terminal), strings.Split(input, "")...); got != want {
			t.Errorf("%q a piece at a time is %q, want %q", input, got, want)
		}
	}
	if got := read(new(Terminal), "\xc3", "\xa9\xc3"); got != "é=é" {
		t.Errorf("a character in two pieces is %q", got)
	}
}

func TestAnswersTellWhatATerminalCanDo(t *testing.T) {
	for answer, want := range map[string]string{
		"\x1b[?0u":                        "true true",
		"\x1bP>|tmux 3.3a\x1b\\":          "true false",
		"\x1bP1$r0;48:2::1:2:3m\x1b\\":    "true false",
		"\x1bP1$r0;48;5;16m\x1b\\\x1b[0n": "false false",
	} {
		var terminal Terminal
		keys := read(&terminal, strings.Split(answer, "")...)
		if got := fmt.Sprint(terminal.TrueColor, terminal.Releases); got != want || keys != "" {
			t.Errorf("%q gives %s and the keys %q, want %s", answer, got, keys, want)
		}
	}
}

// gone is the connection of a client that has hung up.
type gone struct{}

func (gone) Read([]byte) (int, error)  { return 0, io.EOF }
func (gone) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }
func (gone) Abort()                    {}

func TestAClientMayBeGoneBeforeItsReaderStarts(t *testing.T) {
	sizes := make(chan sshd.Size)
	close(sizes)
	for range 200 {
		terminal := Open(gone{}, &sshd.Terminal{Sizes: sizes})
		if terminal.Close("bye"); terminal.writing {
			t.Fatal("Close left a write behind")
		}
	}
}

// frozen is a client that neither types nor reads, until it is cut off.
type frozen chan struct{}

func (f frozen) Read([]byte) (int, error)  { <-f; return 0, io.EOF }
func (f frozen) Write([]byte) (int, error) { <-f; return 0, io.ErrClosedPipe }
func (f frozen) Abort()                    { close(f) }

func TestAPromptTerminalThatFreezesIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes := make(chan sshd.Size, 1)
		sizes <- sshd.Size{}
		terminal, start := Open(make(frozen), &sshd.Terminal{Sizes: sizes}), time.Now()
		defer terminal.Close("")
		terminal.pacer.prompt = trustAfter
		terminal.Show(&scene.Grid{}, true, false)
		if waited := time.Since(start); waited != stuckLimit || !terminal.Wait(nil, nil).Gone {
			t.Errorf("after %v it is still there", waited)
		}
	})
}

func FuzzKeys(f *testing.F) {
	f.Add("\x1b[1;1:3D\x1bP1$r", "\x1b\\a")
	f.Add("\x1b["+strings.Repeat("1;", 300), "\x1bO")
	f.Fuzz(func(t *testing.T, first, second string) {
		var terminal Terminal
		for _, chunk := range []string{first, second} {
			for _, key := range terminal.decode([]byte(chunk), false).Keys {
				if strings.ContainsFunc(key.Text, func(r rune) bool { return r < ' ' || r > '~' }) {
					t.Errorf("a key types %q", key.Text)
				}
			}
			if len(terminal.keyboard.pending) >= maxSequence {
				t.Errorf("%d bytes are being kept", len(terminal.keyboard.pending))
			}
		}
	})
}

func TestPacing(t *testing.T) {
	const tick = time.Second / 30
	for name, link := range map[string]struct {
		roundTrip, perFrame time.Duration
		leastFrames         int
	}{
		"near":         {time.Millisecond, time.Millisecond, 299},
		"far but wide": {250 * time.Millisecond, time.Millisecond, 270},
		"narrow":       {20 * time.Millisecond, 200 * time.Millisecond, 35},
	} {
		var p pacer
		var answers []time.Time
		var frames int
		var free time.Time // when the link has carried all that it was given
		for i, start := 0, time.Now(); i < 300; i++ {
			now := start.Add(time.Duration(i) * tick)
			for ; len(answers) > 0 && !answers[0].After(now); answers = answers[1:] {
				p.answered(answers[0])
			}
			if !p.ready(now) {
				continue
			}
			if frames++; free.Before(now) {
				free = now
			}
			if free = free.Add(link.perFrame); p.send(now) {
				answers = append(answers, free.Add(link.roundTrip))
			}
			if backlog := free.Sub(now); i > 90 && backlog > 3*link.perFrame {
				t.Fatalf("%s: frames are %v behind", name, backlog)
			}
		}
		if frames < link.leastFrames {
			t.Errorf("%s: %d frames in 10 s", name, frames)
		}
	}
}
