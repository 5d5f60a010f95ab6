package contest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

const (
	pollEvery = time.Second
	// checkEvery is how often a run looks for results that it was not told of.
	checkEvery = 5 * time.Second
)

// attendee is a player on a connection, in one game.
type attendee struct {
	game     string
	playerID int64
}

// attempt is a game that this director has started.
type attempt struct {
	contest int64
	number  int
	matchID string
	offline bool    // in a worker, not on the clock
	players []int64 // of a game on the clock

	// These are set when it ends. With neither it was lost, through no entry's fault.
	match *store.Match
	unfit []int // entries whose hosted bots cannot play
}

// director starts the games of all running contests, and records their results. One goroutine owns it, for as
// long as this node has the same matchmaker.
//
// A game's match id is stored before it is played, and the store takes one result for an id. So a result is never
// lost or counted twice, whenever a director dies, and even while two believe that they lead.
type director struct {
	*Service
	matchmaker *lobby.Matchmaker
	runs       []*run
	attempts   map[string]*attempt // by match id
	offline    int                 // of the attempts
	turn       int                 // the run that had a worker last
	reserved   map[attendee]bool
	arrived    chan struct{} // a reserved player has begun to wait
	ended      chan *attempt
	playing    sync.WaitGroup
}

// Run directs the contests whenever this node leads, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	for {
		if matchmaker := s.lobby.Matchmaker(); matchmaker != nil {
			d := &director{
				Service: s, matchmaker: matchmaker, attempts: map[string]*attempt{},
				arrived: make(chan struct{}, 1), ended: make(chan *attempt),
			}
			d.lead(ctx)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
		}
	}
}

func (d *director) lead(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer d.playing.Wait()
	defer cancel()
	polls := time.NewTicker(pollEvery)
	defer polls.Stop()
	d.poll(ctx)
	for seatsChanged := true; d.lobby.Matchmaker() == d.matchmaker; {
		d.eachRun(ctx, func(r *run) error { return r.advance(ctx, seatsChanged) })
		if seatsChanged {
			d.reserve()
		}
		d.fillWorkers(ctx)
		seatsChanged = true
		select {
		case <-ctx.Done():
			return
		case <-polls.C:
			d.poll(ctx)
		case <-d.changed:
			d.poll(ctx)
		case <-d.arrived:
		case a := <-d.ended:
			d.finish(ctx, a)
			seatsChanged = !a.offline
		}
	}
}

func (d *director) warn(ctx context.Context, name string, err error) {
	// A refusal means that the contest has just been cancelled. An outage is logged where it is watched.
	_, refused := errors.AsType[store.Refusal](err)
	if err != nil && !refused && ctx.Err() == nil && d.lobby.StorageError() == nil {
		d.log.Warn("a contest is held up", zap.String("contest", name), zap.Error(err))
	}
}

// eachRun drops the runs that end or fail. The next poll reads one that failed afresh.
func (d *director) eachRun(ctx context.Context, work func(*run) error) {
	d.runs = slices.DeleteFunc(d.runs, func(r *run) bool {
		err := work(r)
		d.warn(ctx, r.Name, err)
		return err != nil || r.State != store.ContestRunning
	})
}

// poll starts the contests whose time has come, and keeps a run for each that is running.
func (d *director) poll(ctx context.Context) {
	due, err := d.store.DueContests(ctx)
	if err != nil {
		d.warn(ctx, "", err)
		return
	}
	var runs []*run
	for _, c := range due {
		at := slices.IndexFunc(d.runs, func(r *run) bool { return r.ID == c.ID })
		switch {
		case c.State == store.ContestOpen:
			d.warn(ctx, c.Name, d.startOnTime(ctx, c))
		case at >= 0:
			runs = append(runs, d.runs[at])
		default:
			r, err := d.load(ctx, c)
			d.warn(ctx, c.Name, err)
			if err == nil {
				runs = append(runs, r)
			}
		}
	}
	d.runs = runs
}

func (d *director) startOnTime(ctx context.Context, c store.Contest) error {
	err := d.Start(ctx, c.Name)
	if errors.Is(err, errTooFew) {
		return d.store.EndContest(ctx, c.Name, c.State, store.ContestCancelled, errTooFew.Error())
	}
	return err
}

// reserve keeps the connected entries that have games to come out of the ladder's matches.
func (d *director) reserve() {
	wanted := map[attendee]bool{}
	for _, r := range d.runs {
		for _, entry := range r.expected() {
			wanted[attendee{r.Game, r.entries[entry].PlayerID}] = true
		}
	}
	for who := range wanted {
		if !d.reserved[who] {
			d.matchmaker.Reserve(who.game, who.playerID, d.arrived)
		}
	}
	maps.DeleteFunc(d.reserved, func(who attendee, _ bool) bool { return wanted[who] })
	for who := range d.reserved {
		d.matchmaker.Unreserve(who.game, who.playerID)
	}
	d.reserved = wanted
}

// fillWorkers gives the runs turns at the workers. There is one game more than cores, to play while another is stored.
func (d *director) fillWorkers(ctx context.Context) {
	for idle := 0; idle < len(d.runs) && d.offline <= d.workers.Cores() && d.lobby.Trouble() == nil; {
		d.turn = (d.turn + 1) % len(d.runs)
		started := d.runs[d.turn].startOffline(ctx)
		idle++
		if started {
			idle = 0
		}
	}
}

func (d *director) begin(a *attempt) {
	d.attempts[a.matchID] = a
	if a.offline {
		d.offline++
	}
}

// report hands an attempt that has ended to the director, from another goroutine.
func (d *director) report(ctx context.Context, a *attempt) {
	select {
	case d.ended <- a:
	case <-ctx.Done():
	}
}

func (d *director) finish(ctx context.Context, a *attempt) {
	delete(d.attempts, a.matchID)
	if a.offline {
		d.offline--
	}
	d.eachRun(ctx, func(r *run) error {
		if r.ID != a.contest {
			return nil
		}
		return r.conclude(ctx, a)
	})
}
