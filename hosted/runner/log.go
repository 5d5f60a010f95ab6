package runner

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode"
)

const (
	keptLogBytes = 32 << 10 // of a log's start, and again of its end
	maxLineBytes = 1000
	lineOverhead = 16 // so that empty lines count too
)

// Log is a bot's standard error in one match. Its text holds nothing that a terminal would obey.
type Log []Line

// Line is a line of a log, with the number of ticks that had run when it was written.
type Line struct {
	Tick int    `json:"tick"`
	Seat int    `json:"seat"`
	Text string `json:"text"`
}

// Tail is the text of the last lines.
func (l Log) Tail(count int) string {
	var text []string
	for _, line := range l[max(0, len(l)-count):] {
		text = append(text, line.Text)
	}
	return strings.Join(text, "\n")
}

// logBook collects the log of one entrant's seats. It keeps the start and the end of a long one.
type logBook struct {
	mu                   sync.Mutex
	head, tail           Log
	headBytes, tailBytes int
	dropped              int
}

func (b *logBook) add(line Line) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.headBytes < keptLogBytes {
		b.head = append(b.head, line)
		b.headBytes += len(line.Text) + lineOverhead
		return
	}
	b.tail = append(b.tail, line)
	b.tailBytes += len(line.Text) + lineOverhead
	for b.tailBytes > keptLogBytes {
		b.tailBytes -= len(b.tail[0].Text) + lineOverhead
		b.tail = b.tail[1:]
		b.dropped++
	}
}

func (b *logBook) log() Log {
	b.mu.Lock()
	defer b.mu.Unlock()
	all := append(Log{}, b.head...)
	if b.dropped > 0 {
		gap := b.tail[0]
		gap.Text = fmt.Sprintf("[%d lines left out]", b.dropped)
		all = append(all, gap)
	}
	return append(all, b.tail...)
}

// logWriter is one seat's standard error.
type logWriter struct {
	seat *seat

	mu      sync.Mutex
	partial []byte
	written int
}

func (w *logWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written += len(text)
	if w.flooded() {
		return len(text), nil // the seat is about to lose
	}
	for part := range bytes.Lines(text) {
		w.partial = append(w.partial, part[:min(len(part), maxLineBytes-len(w.partial))]...)
		if part[len(part)-1] == '\n' {
			w.endLine()
		}
	}
	return len(text), nil
}

func (w *logWriter) flooded() bool {
	return w.written > w.seat.match.allowance(logBurstBytes, logBytesPerSecond)
}

func (w *logWriter) check() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.flooded() {
		return fmt.Errorf("it flooded its log: the most is %d MB and then %d kB a second",
			logBurstBytes>>20, logBytesPerSecond>>10)
	}
	return nil
}

func (w *logWriter) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.partial) > 0 {
		w.endLine()
	}
}

func (w *logWriter) endLine() {
	w.seat.note(string(w.partial))
	w.partial = w.partial[:0]
}

// note adds a line to the seat's log.
func (s *seat) note(text string) {
	s.entrant.book.add(Line{Tick: s.match.ticks(), Seat: s.number, Text: printable(text)})
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\t' {
			return r
		}
		return -1
	}, text)
}

// authorText makes an error safe to print. It may quote the author's file.
func authorText(err error) string {
	const most = 4000
	text := err.Error()
	lines := strings.Split(text[:min(len(text), most)], "\n")
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	return strings.Join(lines, "\n")
}
