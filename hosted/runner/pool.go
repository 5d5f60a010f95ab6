package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// idleFor is how long a worker keeps its compiled bots without a job.
	idleFor = 30 * time.Second
	// A worker is replaced once it has been sent this much, since it forgets nothing.
	workerBots, workerFileBytes = 64, 48 << 20
	// jobLimit ends a job that no limit on its bots has ended. Nobody is blamed for it.
	jobLimit = 30 * time.Minute
)

// ErrClosed is the error of a pool that has been closed.
var ErrClosed = errors.New("the workers have been stopped")

// Programs says whether bots of the kind Program may run, and what they see of this machine.
type Programs struct {
	Allowed bool
	Show    []string // folders that they may read, besides the system's. The bin of each is on their PATH
	Hide    []string // folders within those that they may not
}

// Pool starts workers as they are needed, and keeps idle ones for a while. It is safe for concurrent use, and
// runs as many jobs at once as it is given. The zero value refuses programs. A program that uses a Pool calls
// Serve first thing in main.
type Pool struct {
	Programs Programs
	Eager    bool // its workers compete for the CPU like any process, and do not wait for idle time

	mu     sync.Mutex
	idle   []*process
	closed bool
}

// Play plays one match as fast as the CPU allows. An error is never a bot's fault.
func (p *Pool) Play(ctx context.Context, job Job) (*Played, error) {
	ctx, cancel := context.WithTimeout(ctx, jobLimit)
	defer cancel()
	worker, err := p.take(job)
	if err != nil {
		return nil, err
	}
	answer, err := worker.begin(ctx, request{Job: &job, Programs: p.Programs})
	if err != nil || answer.Spent || len(worker.bots) >= workerBots || worker.fileBytes >= workerFileBytes {
		worker.stop()
	} else {
		p.keep(worker)
	}
	return answer.Played, err
}

// take prefers the idle worker that has most of a job's bots compiled.
func (p *Pool) take(job Job) (*process, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, ErrClosed
	}
	p.idle = slices.DeleteFunc(p.idle, (*process).hasExited)
	if len(p.idle) == 0 {
		p.mu.Unlock()
		return p.start(idlePriority)
	}
	defer p.mu.Unlock()
	best := slices.MaxFunc(p.idle, func(a, b *process) int { return a.knows(job) - b.knows(job) })
	p.idle = slices.DeleteFunc(p.idle, func(other *process) bool { return other == best })
	best.expiry.Stop()
	return best, nil
}

func (p *Pool) start(claim priority) (*process, error) {
	if p.Eager {
		claim = normalPriority
	}
	return startProcess(claim)
}

func (p *Pool) keep(worker *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		worker.stop()
		return
	}
	p.idle = append(p.idle, worker)
	worker.expiry = time.AfterFunc(idleFor, func() { p.expire(worker) })
}

func (p *Pool) expire(worker *process) {
	p.mu.Lock()
	at := slices.Index(p.idle, worker)
	if at >= 0 {
		p.idle = slices.Delete(p.idle, at, at+1)
	}
	p.mu.Unlock()
	if at >= 0 {
		worker.stop()
	}
}

// Close stops the idle workers, and each of the others when its job ends.
func (p *Pool) Close() {
	p.mu.Lock()
	idle := p.idle
	p.idle, p.closed = nil, true
	p.mu.Unlock()
	for _, worker := range idle {
		worker.expiry.Stop()
		worker.stop()
	}
}
