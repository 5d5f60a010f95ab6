package duel

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/internal/system/launch"
)

// process is one running copy of a bot's command, with whatever that starts in turn.
type process struct {
	name     string
	key      string           // by which its connections are known
	playerID int64            // at the duel's host
	arrivals chan *host.Guest // its request for a match
	stderr   launch.Tail
	refusal  atomic.Pointer[error] // of its latest bad message since its last match
	exited   chan struct{}

	stopping context.Context
	stop     context.CancelFunc // has it reaped, after a moment to finish by itself

	cmd   *exec.Cmd
	group *group
}

func newProcess(ctx context.Context, name string) *process {
	p := &process{
		name: name, key: "rk_" + (rand.Text() + rand.Text())[:32],
		arrivals: make(chan *host.Guest, 1), exited: make(chan struct{}),
	}
	p.stopping, p.stop = context.WithCancel(ctx)
	return p
}

func (p *process) start(command string, env []string, output *os.File) (err error) {
	p.cmd = shell(command)
	p.cmd.Env = append(os.Environ(), env...)
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = exitLimit / 2 // its children may hold its output open
	if output != nil {
		p.cmd.Stdout, p.cmd.Stderr = output, io.MultiWriter(&p.stderr, output)
	}
	p.group, err = startGroup(p.cmd)
	if err != nil {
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
		p.awaitExit(exitLimit / 2) // it may be saving what it has learnt
	}
	p.group.interrupt()
	p.awaitExit(exitLimit)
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

// awaitArrival returns nil if the process or ctx ends first.
func (p *process) awaitArrival(ctx context.Context) (asked *host.Guest) {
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
	if !closed(p.exited) {
		return false
	}
	code := p.cmd.ProcessState.ExitCode()
	return code == notExecutable || code == notFound
}
