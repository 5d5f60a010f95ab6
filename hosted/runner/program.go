package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/sandbox"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/transport/stdio"
)

// ErrNoPrograms refuses a program where the operator has not allowed them.
const ErrNoPrograms Refusal = "this arena takes policies, modules and trees, but no programs: " +
	"its operator has not set hosted-programs"

const (
	// A program that is silent for firstLook is looked at, to see whether it is still thinking. The looks then
	// grow rarer, up to meterEvery, which is also how often its use of the machine is read.
	firstLook  = 500 * time.Microsecond
	meterEvery = 50 * time.Millisecond
)

type program struct {
	archive []byte
	command string
}

func compileProgram(game *games.Info, file []byte, command string) (compiled, error) {
	if err := launch.CheckPlaceholders(command, game); err != nil {
		return nil, err
	}
	archive, err := openZip(file)
	if err != nil {
		return nil, err
	}
	for _, entry := range archive.File {
		if !filepath.IsLocal(entryPath(entry)) {
			return nil, fmt.Errorf("%.80q would lie outside the zip's folder", entry.Name)
		}
	}
	return &program{archive: file, command: command}, checkUnzippedSize(archive)
}

func (p *program) describe() (string, []string) { return "a program: " + printable(p.command), nil }

func (p *program) sit(s *seat) (mind, error) {
	match := s.match
	if !match.programs.Allowed {
		return nil, ErrNoPrograms
	}
	box, err := sandbox.Start(sandbox.Config{
		Args: []string{adapterCommand}, Show: match.programs.Show, Hide: match.programs.Hide, Stderr: &s.log,
	})
	if err != nil {
		return nil, serverError{err}
	}
	running := &sandboxed{seat: s, box: box, buffer: make([]byte, 64<<10)}
	order := adapterOrder{Command: p.command, Wire: match.info.Wire, Wiring: match.game.wiring}
	if order.Wire == games.Datagrams {
		order.Map, order.MapData = match.Setup.Map, match.Setup.Map.Data
	}
	encoded, _ := json.Marshal(order) // plain values always encode
	if _, err := box.Stdin.Write(stdio.Append(stdio.Append(nil, encoded), p.archive)); err != nil {
		running.close()
		return nil, serverError{fmt.Errorf("the sandbox did not start: %w: %s", err, s.entrant.book.log().Tail(3))}
	}
	format, err := running.awaitConnection()
	if err != nil {
		running.close()
		return nil, err
	}
	return newStreamMind(s, running, format)
}

// sandboxed is a running program, behind its adapter.
type sandboxed struct {
	seat      *seat
	box       *sandbox.Box
	unsent    []byte
	early     []byte // what came with the adapter's first message
	buffer    []byte
	charged   time.Duration
	meteredAt time.Time
}

// awaitConnection returns the format that the program has asked for, which is the adapter's first message.
func (p *sandboxed) awaitConnection() (format string, err error) {
	var heard []byte
	for idleFor := time.Duration(0); idleFor < startupSeconds*time.Second; {
		written, idle, err := p.await(0)
		heard = append(heard, written...)
		if first, rest, found := stdio.Cut(heard); found {
			p.early = rest
			return string(first), nil
		}
		if err != nil {
			return "", fmt.Errorf("%w before it connected", err)
		}
		if len(heard) > maxTurnBytes {
			return "", errTalksOn
		}
		if idle {
			const nap = 5 * time.Millisecond
			p.pause(nap)
			idleFor += nap
		}
	}
	return "", fmt.Errorf("it waited for %d s without connecting: a program finds its game as in a duel",
		startupSeconds)
}

func (p *sandboxed) send(data []byte) { p.unsent = append(p.unsent, data...) }

func (p *sandboxed) await(time.Duration) (written []byte, idle bool, err error) {
	if len(p.early) > 0 {
		written, p.early = p.early, nil
		return written, false, nil
	}
	// One quiet look proves nothing, since one thread may wake another between two of its readings.
	for wait, quietLooks := firstLook, 0; ; wait = min(2*wait, meterEvery) {
		if err := p.meter(); err != nil {
			return nil, false, err
		}
		if err := p.flush(wait); err != nil {
			return nil, false, err
		}
		_ = p.box.Stdout.SetReadDeadline(time.Now().Add(wait)) // a pipe takes one
		count, err := p.box.Stdout.Read(p.buffer)
		switch {
		case errors.Is(err, io.EOF):
			return nil, false, fmt.Errorf("it ended (%s)", p.box.Stop())
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return p.buffer[:count], false, err
		case quietLooks == 2:
			return nil, true, nil
		}
		for quietLooks = 0; quietLooks < 2 && !p.box.Busy(); {
			quietLooks++
			wait = firstLook / 2
		}
	}
}

func (p *sandboxed) flush(wait time.Duration) error {
	if len(p.unsent) == 0 {
		return nil
	}
	_ = p.box.Stdin.SetWriteDeadline(time.Now().Add(wait)) // a pipe takes one
	count, _ := p.box.Stdin.Write(p.unsent)                // an ending shows in the other direction
	p.unsent = p.unsent[:copy(p.unsent, p.unsent[count:])]
	if len(p.unsent) > maxUnreadBytes {
		return errNotReading
	}
	return nil
}

func (p *sandboxed) meter() error {
	if time.Since(p.meteredAt) < meterEvery {
		return nil
	}
	p.meteredAt = time.Now()
	cpu, err := p.box.Meter()
	spent := max(0, cpu-p.charged)
	p.charged += spent
	p.seat.match.otherCPU += spent
	return errors.Join(err, p.seat.log.check(), p.seat.account.charge(spent, p.seat.match.ticks()))
}

func (*sandboxed) pause(wait time.Duration) { time.Sleep(wait) }

func (p *sandboxed) close() { p.box.Stop() }
