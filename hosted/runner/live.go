package runner

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
)

// lastReplyLimit is how long a worker has to hand over its log.
const lastReplyLimit = 3 * time.Second

// Followed is the part of a match.Run that a Live bot needs.
type Followed interface {
	AppendRecording(dst []byte, mark *replay.Mark) []byte
	Input(seat int, input []byte) error
	Done() <-chan struct{}
}

// Live is a hosted bot that plays in somebody else's match, from a worker of its own. Like a bot on a
// connection, it misses ticks when it is late, and holds nobody up.
type Live struct {
	worker   *process
	ticked   chan struct{}
	answered chan struct{}
	ended    chan struct{} // closed when the worker has said its last
	stopping chan struct{}
	stop     func()
	failure  atomic.Pointer[error]
	followed bool
	report   Report
	cpu      time.Duration
}

// Attend starts a worker for a job with one entrant, and returns when the bot is ready for the first tick,
// which can take seconds. The error is a Refusal if the bot is at fault. The caller must Close the result.
func (p *Pool) Attend(ctx context.Context, job Job) (*Live, error) {
	worker, err := p.start(lowPriority)
	if err != nil {
		return nil, err
	}
	answer, err := worker.begin(ctx, request{Job: &job, Live: true, Programs: p.Programs})
	if err == nil && answer.Played != nil {
		err = answer.Played.Reports[0].Err()
	}
	if err != nil {
		worker.stop()
		return nil, err
	}
	l := &Live{
		worker: worker, ticked: make(chan struct{}, 1), answered: make(chan struct{}, 1),
		ended: make(chan struct{}), stopping: make(chan struct{}),
	}
	l.stop = sync.OnceFunc(func() { close(l.stopping) })
	return l, nil
}

// Bot is what sits in each of the entrant's seats. It fails with a Refusal if the hosted bot is at fault, and with
// another error if the worker is lost.
func (l *Live) Bot() games.Bot { return liveSeat{l} }

type liveSeat struct{ live *Live }

// Act only wakes the feed, which reads the recording as soon as this tick lets go of the match.
func (s liveSeat) Act(dst []byte) []byte {
	signal(s.live.ticked)
	return dst
}

// Err implements table.Fallible.
func (s liveSeat) Err() error {
	if err := s.live.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Follow has the bot play a recorded run, until that ends or Close is called. It returns at once.
func (l *Live) Follow(run Followed) {
	l.followed = true
	go l.feed(run)
	go l.listen(run)
}

func (l *Live) feed(run Followed) {
	var mark replay.Mark
	var more []byte
	for {
		select {
		case <-l.ticked:
			more = run.AppendRecording(more[:0], &mark)
			_ = l.worker.requests.Encode(request{Feed: more}) // listen finds out what went wrong
			continue
		case <-run.Done():
		case <-l.stopping:
		case <-l.ended:
		}
		_ = l.worker.requests.Encode(request{End: true})
		return
	}
}

func (l *Live) listen(run Followed) {
	defer close(l.ended)
	for {
		answer, err := l.worker.receive()
		if err == nil && answer.Played != nil {
			l.report, l.cpu = answer.Played.Reports[0], answer.Played.CPU
			if l.report.Fault == "" {
				return
			}
			err = Refusal(l.report.Fault)
		}
		if err != nil {
			l.failure.Store(&err)
			return
		}
		for _, given := range answer.Inputs {
			_ = run.Input(given.Seat, given.Input) // a late one may be passed over
		}
		signal(l.answered)
	}
}

// Await waits for the bot's answer to the tick that has just run, for a caller that steps in lockstep. Its error
// is the one with which the bot has failed.
func (l *Live) Await(ctx context.Context) error {
	select {
	case <-l.answered:
	case <-l.ended:
	case <-ctx.Done():
	}
	return liveSeat{l}.Err()
}

// Close stops the worker, and returns the bot's report and what it cost. It may wait for a few seconds, and be called
// again.
func (l *Live) Close() (Report, time.Duration) {
	l.stop()
	if l.followed {
		impatience := time.AfterFunc(lastReplyLimit, l.worker.kill)
		<-l.ended
		impatience.Stop()
	}
	l.worker.stop()
	return l.report, l.cpu
}
