package duel

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
)

const (
	tailBytes = 4096
	tailLines = 20
)

// process is one running copy of a bot's command, with whatever that starts in turn.
type process struct {
	name     string
	key      string       // by which its connections are known
	arrivals chan arrival // its request for a match
	stderr   tail
	refusal  atomic.Pointer[error] // of its latest bad message since its last match
	exited   chan struct{}

	stopping context.Context
	stop     context.CancelFunc // has it reaped, after a moment to finish by itself

	cmd   *exec.Cmd
	group *group
}

func newProcess(ctx context.Context, name string) *process {
	p := &process{name: name, key: "rk_" + (rand.Text() + rand.Text())[:32], arrivals: make(chan arrival, 1), exited: make(chan struct{})}
	p.stopping, p.stop = context.WithCancel(ctx)
	return p
}

func (p *process) start(command string, env []string, output *os.File) (err error) {
	p.cmd = shell(command)
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), env...), &p.stderr
	p.cmd.WaitDelay = lastWordsLimit / 2 // its children may hold its output open
	if output != nil {
		p.cmd.Stdout, p.cmd.Stderr = output, io.MultiWriter(&p.stderr, output)
	}
	if p.group, err = startGroup(p.cmd); err != nil {
		return err
	}
	go func() {
		_ = p.cmd.Wait() // ending reads the status
		close(p.exited)
	}()
	return nil
}

// reap returns once the process has been stopped and nothing is left of it.
func (p *process) reap() {
	<-p.stopping.Done()
	if len(p.arrivals) == 0 {
		p.awaitExit(lastWordsLimit / 2) // it may be saving what it has learnt
	}
	p.group.interrupt()
	p.awaitExit(lastWordsLimit)
	p.group.close()
	<-p.exited
}

// kill is stop without the wait.
func (p *process) kill() {
	p.group.close()
	p.stop()
}

func (p *process) awaitExit(limit time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
}

// awaitArrival returns nothing if the process or ctx ends first.
func (p *process) awaitArrival(ctx context.Context) (asked arrival) {
	select {
	case asked = <-p.arrivals:
	case <-p.exited:
	case <-ctx.Done():
	}
	return asked
}

// ending says how the process ended, or is empty if it has not.
func (p *process) ending() string {
	if !closed(p.exited) {
		return ""
	}
	return "ended (" + p.cmd.ProcessState.String() + ")"
}

// couldNotRun reports whether the shell found no such program, or could not execute it.
func (p *process) couldNotRun() bool {
	const notExecutable, notFound = 126, 127
	return closed(p.exited) && (p.cmd.ProcessState.ExitCode() == notExecutable || p.cmd.ProcessState.ExitCode() == notFound)
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); len(t.text) > 2*tailBytes {
		t.text = bytes.Clone(t.text[len(t.text)-tailBytes:])
	}
	return len(p), nil
}

// String is the last lines, with nothing in them that a terminal would obey.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(string(t.text[max(len(t.text)-tailBytes, 0):])), "\n")
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.Join(lines[max(len(lines)-tailLines, 0):], "\n"))
}
