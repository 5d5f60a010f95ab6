// Package tty drives a player's terminal from the far end of a connection: it shows grids of cells,
// reads keys, learns what the terminal can do, and leaves it as it was found.
package tty

import (
	"cmp"
	"context"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/colorprofile"
	"golang.org/x/time/rate"

	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/transport/sshd"
)

const (
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l" // the alternate one, without a cursor or wrapping
	leaveScreen = "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l"
	clearScreen = "\x1b[m\x1b[2J"
	beginFrame  = "\x1b[?2026h" // shown all at once, where that is supported
	endFrame    = "\x1b[?2026l"

	// With the kitty keyboard protocol's flags for releases go reports of lost focus, after which no
	// release would come. Text stays text, so a terminal that is cut off in this mode is still usable.
	startReleases = "\x1b[>3u\x1b[?1004h"
	stopReleases  = "\x1b[<u\x1b[?1004l"

	askStatus   = "\x1b[5n"
	askKeyboard = "\x1b[?u"
	askVersion  = "\x1b[>q"
	askColor    = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\" // set a 24-bit colour and read it back

	// Beyond this a terminal is left blank, which bounds the work of a frame.
	maxColumns, maxRows = 320, 100

	// Input beyond this rate is read more slowly. Held keys and answers take a quarter of it.
	inputBytesPerSecond = 2048
	inputBurstBytes     = 16 << 10

	closeLimit = time.Second
	// stuckLimit is how long a terminal that has been keeping up may then refuse a frame.
	stuckLimit = 30 * time.Second
)

// Conn is the connection to a terminal.
type Conn interface {
	io.ReadWriter
	// Abort releases a blocked Read or Write.
	Abort()
}

// Terminal is one player's. It is used by one goroutine, which it blocks in Wait and Close, and
// in Show if a terminal that has been keeping up stops without warning.
type Terminal struct {
	Size      image.Point // in cells
	TrueColor bool        // it is known to show 24-bit colour
	Releases  bool        // it can report that a key has been let go

	conn    Conn
	sizes   <-chan sshd.Size
	input   chan []byte // closed when reading fails
	frames  chan []byte // to the writer, one at a time
	written chan struct{}
	stop    context.CancelFunc
	stuck   *time.Timer // aborts the connection

	encoder   scene.CellEncoder
	buffer    []byte
	writing   bool
	wanted    bool   // the end of the write is worth waking for
	commands  string // go ahead of the next frame
	reporting bool   // releases are switched on
	pacer     pacer
	keyboard  keyboard
}

// Open takes a terminal over, from its first frame on. The caller must Close it.
func Open(conn Conn, pty *sshd.Terminal) *Terminal {
	ctx, stop := context.WithCancel(context.Background())
	t := &Terminal{
		TrueColor: colorprofile.Env(append(slices.Clone(pty.Environ), "TERM="+pty.Name)) == colorprofile.TrueColor,
		conn:      conn, sizes: pty.Sizes, stop: stop,
		input: make(chan []byte), frames: make(chan []byte, 1), written: make(chan struct{}, 1),
		commands: enterScreen + askKeyboard + askVersion,
	}
	if !strings.HasPrefix(pty.Name, "screen") { // which would pass the question on to another terminal
		t.commands += askColor
	}
	t.stuck = time.AfterFunc(stuckLimit, conn.Abort)
	t.stuck.Stop()
	t.resize(<-pty.Sizes)
	go readInput(ctx, conn, t.input)
	go t.write()
	return t
}

// readInput is given its channel, because Close may drop the terminal's before this has begun.
func readInput(ctx context.Context, conn Conn, input chan<- []byte) {
	defer close(input)
	pace := rate.NewLimiter(inputBytesPerSecond, inputBurstBytes)
	for buffer := make([]byte, 1024); ; {
		n, err := conn.Read(buffer)
		if err == nil {
			if allowed := pace.AllowN(time.Now(), n); !allowed {
				err = pace.WaitN(ctx, n)
			}
		}
		if err != nil {
			return
		}
		select {
		case input <- slices.Clone(buffer[:n]):
		case <-ctx.Done():
			return
		}
	}
}

func (t *Terminal) write() {
	for frame := range t.frames {
		_, _ = t.conn.Write(frame) // a broken connection fails the reader too
		t.written <- struct{}{}
	}
}

// resize takes 0, which a client without a terminal of its own sends, for the usual size.
func (t *Terminal) resize(size sshd.Size) {
	t.Size = image.Pt(min(cmp.Or(size.Width, 80), maxColumns), min(cmp.Or(size.Height, 24), maxRows))
	t.Repaint()
}

// Repaint makes the next frame a whole one.
func (t *Terminal) Repaint() {
	t.encoder.Forget()
	if !strings.HasSuffix(t.commands, clearScreen) {
		t.commands += clearScreen
	}
}

// News is what a Wait brought.
type News struct {
	Keys    []Key // good until the next Wait
	Changed bool  // the terminal's size or abilities
	Woken   bool
	Gone    bool // its input has ended
}

// Wait returns when the terminal has done anything, which includes becoming Ready after a refusal, or when wake or
// stop is signalled.
func (t *Terminal) Wait(wake, stop <-chan struct{}) (news News) {
	var written <-chan struct{}
	if t.wanted {
		written = t.written
	}
	select {
	case input, open := <-t.input:
		news = t.decode(input, false)
		news.Gone = !open
	case <-t.keyboard.overdue:
		news = t.decode(nil, true)
	case size, open := <-t.sizes:
		t.resize(size)
		news.Changed, news.Gone = true, !open
	case <-written:
		t.writing = false
	case <-wake:
		news.Woken = true
	case <-stop:
	}
	return news
}

// Ready is false while the terminal is behind with the frames that it has been sent.
func (t *Terminal) Ready() bool {
	select {
	case <-t.written:
		t.writing = false
	default:
	}
	t.wanted = t.writing
	return !t.writing && t.pacer.ready(time.Now())
}

// Show sends what has changed since the last frame to a terminal that is Ready. With releases it
// asks to be told of keys being let go.
func (t *Terminal) Show(grid *scene.Grid, trueColor, releases bool) {
	t.report(releases && t.Releases)
	frame := append(append(t.buffer[:0], t.commands...), beginFrame...)
	frame = t.encoder.Append(frame, grid, trueColor)
	if len(frame) == len(beginFrame) {
		t.buffer = frame
		return
	}
	frame = append(frame, endFrame...)
	if t.pacer.send(time.Now()) {
		frame = append(frame, askStatus...)
	}
	t.buffer, t.commands = frame, ""
	t.writing = !t.pacer.trusts()
	if t.writing {
		t.frames <- frame
		return
	}
	// Waking the writer would cost a tenth of the frame.
	t.stuck.Reset(stuckLimit)
	_, _ = t.conn.Write(frame) // a broken connection fails the reader too
	t.stuck.Stop()
}

func (t *Terminal) report(releases bool) {
	if releases && !t.reporting {
		t.commands += startReleases
	} else if !releases && t.reporting {
		t.commands += stopReleases
	}
	t.reporting = releases
}

// Close restores the terminal and prints a last line on it. It waits a little for answers that are
// on their way, which would otherwise land in the player's shell.
func (t *Terminal) Close(farewell string) {
	defer t.stop()
	defer close(t.frames)
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	waitWhile := func(busy func() bool) {
		for busy() && ctx.Err() == nil {
			if t.Wait(nil, ctx.Done()).Gone {
				t.input = nil
				t.sizes = nil
				t.pacer = pacer{}
			}
		}
	}
	t.wanted = true
	t.report(false)
	last := farewell + "\r\n"
	if t.buffer != nil { // else no frame has been shown, and there is nothing to undo
		last = t.commands + leaveScreen + last
	}
	t.pacer.prompt = 0
	ask := false
	if t.pacer.answers {
		ask = t.pacer.send(time.Now())
	}
	if ask {
		last += askStatus
	}
	waitWhile(func() bool { return t.writing })
	if !t.writing {
		t.writing = true
		t.frames <- []byte(last)
	}
	waitWhile(func() bool { return t.writing || t.pacer.awaiting() })
	if t.writing {
		t.conn.Abort()
	}
}
