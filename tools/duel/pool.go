package duel

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/games"
)

const (
	// restLimit is how long a program has after a match to exit or to ask for another.
	restLimit = 5 * time.Second
	// exitLimit is how long a program that is on its way out is waited for.
	exitLimit = 500 * time.Millisecond
	// sparesPerGame bounds the programs that are between matches, for each game played at a time.
	sparesPerGame = games.MaxSeats / 2
)

// pool is the running copies of one bot's program. A copy that asks for another match is used
// again. One that pauses first is waited for only as long as a new one takes to start, and then
// serves a later game.
type pool struct {
	duel    *duel
	bot     Bot
	wire    *server
	ctx     context.Context // ends with the duel, and stops every copy
	reapers *sync.WaitGroup // one for each copy, until it is gone

	// resting holds a token for each copy that is between matches, and every such copy sends one
	// value to returned: itself with its new request, or nothing but the news that it has gone.
	resting  chan struct{}
	returned chan idleCopy
	startup  atomic.Int64 // the time that the latest copy took
}

type idleCopy struct {
	process *process
	guest   *host.Guest
}

func newPool(ctx context.Context, reapers *sync.WaitGroup, d *duel, bot Bot, wire *server) *pool {
	spares := sparesPerGame * d.Parallel
	return &pool{
		duel: d, bot: bot, wire: wire, ctx: ctx, reapers: reapers,
		resting: make(chan struct{}, spares), returned: make(chan idleCopy),
	}
}

// take finds a copy that is asking for a match. If a new copy fails to ask, it is returned without
// a guest. An error means that the command is no use at all.
func (p *pool) take(ctx context.Context) (*process, *host.Guest, error) {
	back := p.takeRested()
	if back.process != nil {
		return back.process, back.guest, nil
	}
	began := time.Now()
	proc, err := p.launch()
	if err != nil {
		return nil, nil, fmt.Errorf("starting %s: %w", p.bot.Name, err)
	}
	ctx, cancel := context.WithTimeout(ctx, p.duel.Startup)
	defer cancel()
	asked := proc.awaitArrival(ctx)
	if asked != nil {
		p.startup.Store(int64(time.Since(began)))
	} else if proc.couldNotRun() {
		err = fmt.Errorf("%q cannot be run: %s", p.bot.Spec, proc.stderr.String())
	}
	return proc, asked, err
}

func (p *pool) takeRested() idleCopy {
	patience := time.NewTimer(time.Duration(p.startup.Load()))
	defer patience.Stop()
	for len(p.resting) > 0 {
		select {
		case back := <-p.returned:
			<-p.resting
			if back.process != nil && !closed(back.guest.Gone()) {
				return back
			} else if back.process != nil {
				back.process.stop()
			}
		case <-patience.C:
			return idleCopy{}
		}
	}
	return idleCopy{}
}

func (p *pool) launch() (*process, error) {
	proc := newProcess(p.ctx, p.bot.Name)
	invitation, err := p.wire.admit(proc)
	if err == nil {
		err = proc.start(invitation.Fill(p.bot.Spec), invitation.Env, p.duel.Output)
	}
	if err != nil {
		proc.stop()
		return nil, err
	}
	p.reapers.Go(func() {
		proc.reap()
		p.wire.dismiss(proc)
	})
	return proc, nil
}

// release takes a copy back after a game.
func (p *pool) release(proc *process, healthy bool) {
	if !healthy {
		proc.kill()
		return
	}
	select {
	case p.resting <- struct{}{}:
		p.reapers.Go(func() { p.rest(proc) })
	default:
		proc.stop()
	}
}

func (p *pool) rest(proc *process) {
	ctx, cancel := context.WithTimeout(p.ctx, restLimit)
	defer cancel()
	back := idleCopy{proc, proc.awaitArrival(ctx)}
	if back.guest == nil {
		proc.stop()
		back.process = nil
	}
	select {
	case p.returned <- back:
	case <-p.ctx.Done():
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
