package hosted

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	reloadEvery = 2 * time.Second
	// retryEvery is how often work that has to wait is looked at again.
	retryEvery = 100 * time.Millisecond
	// While a round has run for slowRound, owners with none may start one on further workers, up to
	// overcommit for each core. Otherwise one slow bot would make everybody wait for minutes.
	slowRound, overcommit = time.Second, 3
	// usageHalfLife is how quickly an owner's use of CPU is forgotten.
	usageHalfLife = time.Minute
	// unsettledResults may wait for the database while the workers play on, so that they share commits.
	unsettledResults = 32
	storePatience    = 30 * time.Second
	suspicion        = 5 * time.Minute
	errorPause       = time.Second

	workerFault = "its worker process died, which is most often for want of memory"
)

// scheduler decides which version is measured next, and keeps the workers busy with that.
type scheduler struct {
	*Service
	refreshing chan struct{}
	finished   chan struct{}
	unsettled  chan struct{}
	listed     []lobby.HostedBot // as the lobby last heard

	mu      sync.Mutex // taken before the roster's
	running []*round
	usage   map[int64]float64 // by owner: seconds of CPU, fading
	fadedAt time.Time
	notes   map[store.Entry]*note
}

// note is what this node has seen of a version.
type note struct {
	cost     float64 // seconds of CPU for a match, of late; 0 before the first
	playedAt time.Time
	diedAt   time.Time // when a worker last died under it
}

// isSuspect keeps a version to the house for a while after a worker's death, which shows whether it was the cause.
func (n *note) isSuspect() bool { return n != nil && time.Since(n.diedAt) < suspicion }

// A round is a pair of matches with the sides swapped, or one match where the game deals the sides.
type round struct {
	game     games.Game
	subject  store.Version // the one being measured, whose owner pays
	rivals   []store.Version
	level    int // of the house bots in the other seats
	since    time.Time
	estimate float64 // of its cost
}

func newScheduler(s *Service) *scheduler {
	return &scheduler{
		Service: s, refreshing: make(chan struct{}, 1), finished: make(chan struct{}, 1),
		unsettled: make(chan struct{}, unsettledResults), fadedAt: time.Now(),
		usage: map[int64]float64{}, notes: map[store.Entry]*note{},
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *scheduler) refresh() { signal(s.refreshing) }

func (s *scheduler) run(arena *lobby.Lobby) {
	reloads := time.NewTicker(reloadEvery)
	defer reloads.Stop()
	readable := s.reload(arena)
	for {
		var retry <-chan time.Time
		open := arena == nil || arena.StorageError() == nil && arena.Trouble() != lobby.ErrDraining
		if readable && open {
			if waiting := s.dispatch(); waiting {
				retry = time.After(retryEvery)
			}
		}
		select {
		case <-s.ctx.Done():
			return
		case <-reloads.C:
			readable = s.reload(arena)
		case <-s.refreshing:
			readable = s.reload(arena)
		case <-s.finished:
		case <-retry:
		}
	}
}

// reload reads the playing versions, and reports whether it could.
func (s *scheduler) reload(arena *lobby.Lobby) bool {
	ctx, cancel := context.WithTimeout(s.ctx, storePatience)
	defer cancel()
	season, err := s.config.Store.Season(ctx, "")
	if err != nil {
		return false // the database's outage is logged where it is watched
	}
	playing, err := s.config.Store.PlayingVersions(ctx)
	if err != nil {
		s.warn("hosted bots not read", err)
		return false
	}
	s.roster.replace(playing, season.FrozenAt != nil)
	s.forget(playing)
	measuring := len(s.measuring())
	s.metrics.bots.WithLabelValues(string(Measuring)).Set(float64(measuring))
	s.metrics.bots.WithLabelValues(string(Settled)).Set(float64(len(playing) - measuring))
	if listed := s.roster.listed(); arena != nil && !reflect.DeepEqual(listed, s.listed) {
		s.listed = listed
		arena.ListBots(listed)
	}
	return true
}

// forget fades the owners' usage, and drops the notes on versions that no longer play.
func (s *scheduler) forget(playing []store.Version) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fading := math.Exp2(-float64(time.Since(s.fadedAt)) / float64(usageHalfLife))
	s.fadedAt = time.Now()
	for owner := range s.usage {
		s.usage[owner] *= fading
		if s.usage[owner] < 1e-3 {
			delete(s.usage, owner)
		}
	}
	notes := make(map[store.Entry]*note, len(s.notes))
	for i := range playing {
		if n := s.notes[playing[i].Entry]; n != nil {
			notes[playing[i].Entry] = n
		}
	}
	s.notes = notes
}

func (s *scheduler) noteOn(entry store.Entry) *note {
	if s.notes[entry] == nil {
		s.notes[entry] = &note{}
	}
	return s.notes[entry]
}

func (s *scheduler) measuring() (versions []store.Version) {
	s.roster.mu.Lock()
	defer s.roster.mu.Unlock()
	for _, game := range s.config.Games {
		playing := s.roster.byGame[game.Info().Name]
		for i := range playing {
			if s.roster.stateOf(game.Info(), &playing[i]) == Measuring {
				versions = append(versions, playing[i])
			}
		}
	}
	return versions
}

// dispatch starts rounds while there is room, and reports whether more would start if there were.
func (s *scheduler) dispatch() (waiting bool) {
	if s.cores == 0 {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	due := slices.DeleteFunc(s.measuring(), func(v store.Version) bool { return !s.roster.runsHere(&v) })
	for {
		due = slices.DeleteFunc(due, s.isResting)
		if len(due) == 0 {
			return false
		}
		subject, found := s.next(due)
		if !found || s.asked.Load() > 0 || inDebt(s.limits.cap, share.Client{}) {
			return true
		}
		r := s.arrange(subject)
		s.noteOn(subject.Entry).playedAt = r.since
		s.running = append(s.running, r)
		s.workers.Go(func() { s.playRound(r) })
	}
}

func (s *scheduler) isResting(v store.Version) bool {
	last := max(s.noteOn(v.Entry).playedAt.UnixMilli(), v.PlayedAt)
	return s.config.Rest > 0 && !v.Provisional() && time.Since(time.UnixMilli(last)) < s.config.Rest
}

// next is the version whose turn it is, if a worker is free for it. Owners within their share go first, then
// new versions, then the owner who has had least CPU, and of that owner's versions the least sure for its cost.
func (s *scheduler) next(due []store.Version) (subject store.Version, found bool) {
	slots := s.Cores()
	full := len(s.running) >= slots
	slow := slices.ContainsFunc(s.running, func(r *round) bool { return time.Since(r.since) > slowRound })
	if full && (!slow || len(s.running) >= overcommit*slots) {
		return subject, false
	}
	inPlay := map[int64]float64{}
	for _, r := range s.running {
		inPlay[r.subject.PlayerID] += max(r.estimate, time.Since(r.since).Seconds())
	}
	var best [4]float64
	for _, v := range due {
		if full && inPlay[v.PlayerID] > 0 {
			continue
		}
		rank := [4]float64{0, 1, s.usage[v.PlayerID] + inPlay[v.PlayerID], s.costOf(v.Entry) / v.Variance}
		if inDebt(s.limits.cpu, clientOf(v.PlayerID, v.Network)) {
			rank[0] = 1
		}
		if v.Provisional() && v.Matches < 4*v.Needed {
			rank[1] = 0
		}
		if !found || slices.Compare(rank[:], best[:]) < 0 {
			subject = v
			best = rank
			found = true
		}
	}
	return subject, found
}

func (s *scheduler) playRound(r *round) {
	defer signal(s.finished)
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running = slices.DeleteFunc(s.running, func(other *round) bool { return other == r })
	}()
	versions := append([]store.Version{r.subject}, r.rivals...)
	var seed int64
	for _, table := range r.tables() {
		start := time.Now()
		played, err := s.play(s.ctx, table, versions, seed)
		if errors.Is(err, runner.ErrWorkerEnded) {
			played.CPU = time.Since(start) // it could not say, and dying must not be free
		}
		s.account(r, played.CPU, err)
		if err != nil {
			s.handleFailure(r, err)
			return
		}
		seed = played.Seed
		s.unsettled <- struct{}{}
		s.workers.Go(func() { s.settle(played.Record) })
	}
}

// account charges a match to the owner of the version that it measures.
func (s *scheduler) account(r *round, cpu time.Duration, err error) {
	s.limits.cap.Charge(share.Client{}, cpu.Microseconds())
	s.limits.cpu.Charge(clientOf(r.subject.PlayerID, r.subject.Network), cpu.Microseconds())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.usage[r.subject.PlayerID] += cpu.Seconds()
	if errors.Is(err, runner.ErrWorkerEnded) {
		s.noteOn(r.subject.Entry).diedAt = time.Now()
		for _, rival := range r.rivals {
			s.noteOn(rival.Entry).diedAt = time.Now()
		}
	}
	if err == nil {
		s.learnCost(r, cpu.Seconds())
	}
}

func (s *scheduler) handleFailure(r *round, err error) {
	if s.ctx.Err() != nil {
		return
	}
	defer s.refresh()
	if unfit, ok := errors.AsType[*LoadError](err); ok {
		s.noteFault(unfit.Entry, unfit.Fault)
		return
	}
	if errors.Is(err, store.ErrNotFound) {
		return // a version has just been deleted
	}
	s.warn("a hosted match was lost", err)
	if errors.Is(err, runner.ErrWorkerEnded) && len(r.rivals) == 0 {
		s.noteFault(r.subject.Entry, workerFault)
	}
	select {
	case <-s.ctx.Done():
	case <-time.After(errorPause):
	}
}

// settle drops a result that the database does not take. Nobody has been told of it.
func (s *scheduler) settle(record store.Record) {
	defer func() { <-s.unsettled }()
	ctx, cancel := context.WithTimeout(s.ctx, storePatience)
	defer cancel()
	settled, err := s.config.Store.Settle(ctx, record, s.config.Rating)
	if err != nil {
		s.warn("the database did not take a hosted match", err)
		return
	}
	s.roster.learn(settled)
	if slices.ContainsFunc(record.Reports, func(r store.Report) bool { return r.Fault != "" }) {
		s.refresh() // it may be paused now
	}
}
