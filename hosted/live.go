package hosted

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/table"
)

// readyPatience is how long players wait for a hosted bot to load, before their match is void.
const readyPatience = time.Minute

// SpareWorkers implements lobby.BotHost. Half are kept for challenges, so filling never meets a share.
func (s *Service) SpareWorkers() int { return int(s.limits.live.Total()/2 - s.limits.live.Used()) }

// Reserve implements lobby.BotHost.
func (s *Service) Reserve(t lobby.Table, setup games.Setup, payer share.Client) (lobby.BotWorkers, error) {
	entries := entriesAt(t)
	hold, err := s.limits.live.Take(payer, int64(len(entries)))
	if err != nil {
		return nil, err
	}
	m := &liveMatch{Service: s, hold: hold, job: runner.Job{ID: t.MatchID, Game: t.Game, Setup: setup}}
	for _, entry := range entries {
		m.bots = append(m.bots, &liveBot{match: m, entry: entry, seats: seatsOf(t, entry)})
	}
	return m, nil
}

// liveMatch is the hosted bots of one match on the clock.
type liveMatch struct {
	*Service
	job  runner.Job // without entrants
	hold *share.Hold
	bots []*liveBot
	run  *match.Run
}

// liveBot sits in a version's seats. Its worker is there before the first tick.
type liveBot struct {
	match  *liveMatch
	entry  store.Entry
	seats  []int
	worker *runner.Live
	seat   games.Bot // the worker's
	lost   atomic.Bool
}

func (m *liveMatch) Bots() map[int]games.Bot {
	bots := map[int]games.Bot{}
	for _, bot := range m.bots {
		for _, seat := range bot.seats {
			bots[seat] = bot
		}
	}
	return bots
}

func (m *liveMatch) Start(ctx context.Context, run *match.Run) error {
	ctx, cancel := context.WithTimeout(ctx, readyPatience)
	defer cancel()
	m.run = run
	failures := make([]error, len(m.bots))
	var loading sync.WaitGroup
	for i, bot := range m.bots {
		loading.Go(func() { failures[i] = bot.load(ctx) })
	}
	loading.Wait()
	return errors.Join(failures...)
}

func (b *liveBot) load(ctx context.Context) error {
	m := b.match
	v, err := m.config.Store.Version(ctx, b.entry)
	if err != nil {
		return err
	}
	if !m.roster.runsHere(&v) {
		return errors.New("a hosted program was sent to a node without hosted-programs")
	}
	job := m.job
	job.Entrants = []runner.Entrant{{Bot: m.botOf(v), Seats: b.seats}}
	b.worker, err = m.pool.Attend(ctx, job)
	if refusal, ok := errors.AsType[runner.Refusal](err); ok {
		m.noteFault(b.entry, string(refusal))
		return errors.New("a hosted bot did not load") // its log is not the operator's
	}
	if err != nil {
		return err
	}
	b.seat = b.worker.Bot()
	b.worker.Follow(m.run)
	return nil
}

func (b *liveBot) Act(dst []byte) []byte { return b.seat.Act(dst) }

// Err implements table.Fallible. Only the bot's own fault loses the match; a lost worker voids it.
func (b *liveBot) Err() error {
	err := b.seat.(table.Fallible).Err()
	if err == nil {
		return nil
	}
	if _, own := errors.AsType[runner.Refusal](err); own {
		return errors.New("the hosted bot failed, and its owner can read why")
	}
	if first := !b.lost.Swap(true); first {
		go b.match.run.Abort(match.ServerFault) // this tick holds the match
	}
	return nil
}

func (m *liveMatch) Close() {
	defer m.hold.Release()
	var reports []store.Report
	for _, bot := range m.bots {
		if bot.worker == nil {
			continue
		}
		report, _ := bot.worker.Close()
		if bot.lost.Load() {
			report.Fault = workerFault // or a bot could kill its worker whenever it was behind
		}
		reports = append(reports, reportOf(bot.entry, report))
	}
	ctx, cancel := context.WithTimeout(context.Background(), reportPatience)
	defer cancel()
	if len(reports) > 0 {
		m.warn("hosted bots' logs not stored", m.config.Store.AddReports(ctx, m.job.ID, reports))
		m.Refresh()
	}
}

const reportPatience = 3 * time.Second

func (s *Service) noteFault(entry store.Entry, fault string) {
	s.warn("a hosted bot's fault not stored", s.config.Store.NoteFault(s.ctx, entry, fault))
	s.Refresh()
}
