// Package hosted keeps players' uploaded bots, rates them in idle time, and seats them in live matches.
//
// The database holds all that must last: versions, ratings and reports. A Service holds only a copy of the
// playing versions, from which it draws matches for its workers. A match is stored once, when it is over, and no
// match is owed to anybody. So a crash loses only the matches in play, and any number of nodes can draw from
// the same list without leases.
package hosted

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted/runner"
	"github.com/arenad/arenad/hosted/sandbox"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Settings are the operator's choices for hosted bots.
type Settings struct {
	CPU      Cores         `name:"stored-cpu" default:"all" placeholder:"CORES" help:"The most cores of idle time that rating hosted bots may use, such as 0.5 (default: ${default}). With 0 they neither play nor are taken."`
	Rest     time.Duration `name:"stored-rest" default:"0s" help:"The least time between the pairs of matches that measure a version, once it is placed."`
	Max      int           `name:"stored-max" default:"1000" help:"How many hosted bots may be active."`
	MB       int           `name:"stored-mb" default:"8192" help:"Megabytes for hosted bots' files, logs and replays. 0 sets no limit."`
	Programs bool          `name:"hosted-programs" help:"Also take zipped programs, and run them in bubblewrap. It needs Linux."`
	Show     []string      `name:"hosted-show" type:"existingdir" placeholder:"DIR" help:"Further folders that programs may read, such as a Python environment."`
	Eager    bool          `name:"hosted-eager" help:"Let hosted bots compete for CPU, on a machine that has no idle time. Live matches may then stutter."`
	Only     bool          `name:"hosted-only" help:"Only rate the hosted bots of the arena in --database, and open no port but the metrics'."`
}

func (s Settings) check() error {
	if s.Rest < 0 || s.Max < 0 || s.MB < 0 {
		return errors.New("stored-rest, stored-max and stored-mb must not be below 0")
	}
	if !s.Programs {
		return nil
	}
	if err := sandbox.Check(); err != nil {
		return fmt.Errorf("hosted-programs: %w", err)
	}
	return nil
}

// Cores is an amount of CPU.
type Cores float64

// AllCores is the Cores written "all".
const AllCores Cores = math.MaxInt32

// UnmarshalText reads a number or "all".
func (c *Cores) UnmarshalText(text []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if word == "all" {
		*c = AllCores
		return nil
	}
	cores, err := strconv.ParseFloat(word, 64)
	if err != nil || !(cores >= 0) {
		return fmt.Errorf(`%q is neither a number of cores from 0 nor "all"`, text)
	}
	*c = Cores(cores)
	return nil
}

// Config is what a Service is made of.
type Config struct {
	Settings
	Games games.Catalog
	// WorkerGames are the same games as workers open them, without the operator's settings.
	WorkerGames games.Catalog
	Store       *store.Store
	Rating      rating.Rules
	Data        string // the data folder, which programs must not see
	Shared      bool   // other nodes may use the database, so uploads are taken even if this one rates none
	Log         *zap.Logger
	Registry    prometheus.Registerer // nil for no metrics
	Shares      *share.Registry       // the same
}

// Service is one node's hosted bots. It is safe for concurrent use.
type Service struct {
	config    Config
	cores     float64 // that rating may use
	pool      *runner.Pool
	limits    *limits
	metrics   metrics
	roster    *roster
	scheduler *scheduler
	asked     atomic.Int32 // calls of Play in progress

	ctx     context.Context // ends at Close
	cancel  context.CancelFunc
	workers sync.WaitGroup
}

// New makes a service, which takes uploads at once and rates them after Start.
func New(config Config) (*Service, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	s := &Service{config: config, cores: min(float64(config.CPU), float64(runtime.GOMAXPROCS(0)))}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.pool = &runner.Pool{
		Eager:    config.Eager,
		Programs: runner.Programs{Allowed: config.Programs, Show: config.Show, Hide: []string{config.Data}},
	}
	s.limits = newLimits(config, s.cores)
	s.metrics = newMetrics(config)
	s.roster = &roster{games: config.Games, programs: config.Programs}
	s.scheduler = newScheduler(s)
	return s, nil
}

// Start begins to rate, and keeps a lobby's list of hosted bots up to date. A node that only rates has no lobby.
func (s *Service) Start(arena *lobby.Lobby) {
	if !s.Takes() {
		return
	}
	s.workers.Go(func() { s.scheduler.run(arena) })
	s.workers.Go(s.keepUp)
}

// Takes reports whether the arena hosts bots at all.
func (s *Service) Takes() bool { return s.cores > 0 || s.config.Shared }

// Cores is how many matches keep the allowed CPU busy.
func (s *Service) Cores() int { return int(math.Ceil(s.cores)) }

// TakesPrograms reports whether zipped programs are among them.
func (s *Service) TakesPrograms() bool { return s.config.Programs }

// Games lists what can be played.
func (s *Service) Games() games.Catalog { return s.config.Games }

// Close abandons the matches in play, and stops the workers.
func (s *Service) Close() {
	s.cancel()
	s.workers.Wait()
	s.pool.Close()
}

// trimEvery is also how long a report is kept at least.
const trimEvery = 30 * time.Second

// keepUp bounds the logs and replays, and counts what is stored.
func (s *Service) keepUp() {
	db := s.config.Store
	for {
		paused, err := db.CountPaused(s.ctx)
		s.metrics.bots.WithLabelValues("paused").Set(float64(paused))
		err = errors.Join(err, db.TrimReports(s.ctx, time.Now().Add(-trimEvery)), s.limits.recount(s.ctx, db))
		s.warn("hosted logs and replays not trimmed", err)
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(trimEvery):
		}
	}
}

// warn logs an error, unless it is nil or comes of closing.
func (s *Service) warn(message string, err error) {
	if err != nil && s.ctx.Err() == nil {
		s.config.Log.Warn(message, zap.Error(err))
	}
}
