package runner

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// ErrWorkerEnded is in the error of a job whose worker died. If that keeps happening to one bot, it is the cause.
var ErrWorkerEnded = errors.New("a worker ended")

// process is the caller's end of a worker.
type process struct {
	cmd      *exec.Cmd
	pipes    []*os.File
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   firstBytes
	exited   chan struct{}

	bots      map[string]bool // the keys of those that it has been sent
	fileBytes int
	expiry    *time.Timer // while it is idle
}

func startProcess(claim priority) (*process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	p := &process{exited: make(chan struct{}), bots: map[string]bool{}}
	p.cmd = &exec.Cmd{Path: self, Args: []string{"arenad", workerCommand, string(claim)}, Dir: "/", Stderr: &p.stderr}
	p.cmd.Env = []string{} // nil would pass ours on
	p.cmd.SysProcAttr = detached()
	theirs, err := p.connect()
	if err == nil {
		err = p.cmd.Start()
	}
	closeAll(theirs)
	if err != nil {
		closeAll(p.pipes)
		return nil, fmt.Errorf("starting a worker: %w", err)
	}
	go func() {
		_ = p.cmd.Wait() // failure reads the status
		close(p.exited)
	}()
	return p, nil
}

// connect makes the pipes, and returns the worker's ends. Those of exec.Cmd would close with a last reply unread.
func (p *process) connect() (theirs []*os.File, err error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.pipes = append(p.pipes, requests)
	replies, stdout, err := os.Pipe()
	if err != nil {
		return []*os.File{stdin}, err
	}
	p.pipes = append(p.pipes, replies)
	p.cmd.Stdin, p.cmd.Stdout = stdin, stdout
	p.requests, p.replies = gob.NewEncoder(requests), gob.NewDecoder(replies)
	return []*os.File{stdin, stdout}, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) knows(job Job) (count int) {
	for _, entrant := range job.Entrants {
		if entrant.Bot != nil && p.bots[entrant.Bot.Key] {
			count++
		}
	}
	return count
}

// begin sends a job with the files that it needs, and waits for the first reply.
func (p *process) begin(ctx context.Context, r request) (reply, error) {
	r.Files = map[string][]byte{}
	for _, entrant := range r.Job.Entrants {
		if entrant.Bot == nil || p.bots[entrant.Bot.Key] {
			continue
		}
		file, err := entrant.Bot.Read()
		if err != nil {
			return reply{}, err
		}
		r.Files[entrant.Bot.Key] = file
		p.bots[entrant.Bot.Key] = true
		p.fileBytes += len(file)
	}
	defer context.AfterFunc(ctx, p.kill)()
	if err := p.requests.Encode(r); err != nil {
		return reply{}, cmp.Or(ctx.Err(), p.failure(err))
	}
	answer, err := p.receive()
	return answer, cmp.Or(ctx.Err(), err)
}

func (p *process) receive() (answer reply, err error) {
	if err := p.replies.Decode(&answer); err != nil {
		return answer, p.failure(err)
	}
	if answer.Error != "" {
		return answer, errors.New(answer.Error)
	}
	return answer, nil
}

// failure says what became of a worker whose pipe has broken.
func (p *process) failure(err error) error {
	p.stop()
	return fmt.Errorf("%w (%v): %w %s", ErrWorkerEnded, p.cmd.ProcessState, err, p.stderr.text)
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		closeAll(p.pipes)
		return true
	default:
		return false
	}
}

func (p *process) kill() { _ = p.cmd.Process.Kill() }

// stop is safe to call twice.
func (p *process) stop() {
	p.kill()
	<-p.exited
	closeAll(p.pipes)
}

// firstBytes keeps the start of a crash's report, which names the cause.
type firstBytes struct{ text []byte }

func (f *firstBytes) Write(text []byte) (int, error) {
	const most = 2000
	f.text = append(f.text, text[:min(len(text), most-len(f.text))]...)
	return len(text), nil
}
