// Package lobby knows who is here and decides who plays whom: presence, queues, the lounge,
// challenges, and settling results.
//
// One lock guards it all. It is never held while waiting for the database or a socket, and no tick
// or input needs it. Locks are taken in the order lobby, match, client.
package lobby

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/outage"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// Config is what a lobby is made of.
type Config struct {
	Settings
	Games    games.Catalog
	Store    *store.Store
	Log      *zap.Logger
	Registry prometheus.Registerer // nil for no metrics
	Shares   *share.Registry       // nil for no metrics, and no reservations
	// Unreachable reports whether the port on which a player would join a game is off. It may be nil.
	Unreachable func(*games.Info, store.Player) bool
	// Node names this process among those that share the store, and Cluster joins it to them. Both are
	// zero for an arena of one.
	Node    string
	Cluster Cluster
}

// Lobby is the meeting place of one arena. It is safe for concurrent use.
type Lobby struct {
	config   Config
	dispatch func(Table) *Error // set in a hall, whose matches are played elsewhere
	opened   time.Time
	clock    match.Clock
	metrics  metrics
	limits   *limits
	storage  *outage.Tracker
	stop     chan struct{}  // closed when Close begins
	closed   chan struct{}  // and when it is done
	workers  sync.WaitGroup // one for each match, the journal's and the stored programs'

	mu       sync.Mutex
	serial   int64 // numbers sessions, guests and matches
	sessions map[*Session]struct{}
	people   map[identity]*person
	queues   map[string]*queue // by game
	lounge   lounge
	matches  map[string]*LiveMatch
	passes   map[string]*place
	standIns int // among the sessions
	contest  *contest

	closing, draining bool
}

// New opens a lobby, after settling whatever an earlier process left unfinished. If the database
// takes no writes, it opens all the same, and does that and starts matches once it does.
func New(ctx context.Context, config Config) (*Lobby, error) {
	if err := config.check(config.Games); err != nil {
		return nil, err
	}
	config.Rating.NoHouse = config.HouseFill == Never
	l, err := newLobby(ctx, config, newLimits(config))
	if err != nil {
		return nil, err
	}
	l.metrics = newMetrics(l)
	storage := &storageWatch{Lobby: l}
	storage.check(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.workers.Go(func() { l.every(retryEvery, storage.check) })
	l.workers.Go(func() { l.every(pruneEvery, l.prune) })
	l.workers.Go(l.runPrograms)
	return l, nil
}

func newLobby(ctx context.Context, config Config, limits *limits) (*Lobby, error) {
	history, err := config.Store.Chat(ctx, ChatHistory)
	if err != nil {
		return nil, err
	}
	l := &Lobby{
		config: config, limits: limits, opened: time.Now(), stop: make(chan struct{}), closed: make(chan struct{}),
		storage: outage.New(config.Log,
			"the database cannot be written, so no match starts until it can", "the database can be written again"),
		// A random start keeps a guest's name from meaning somebody else after a restart.
		serial:   rand.Int64N(100_000),
		sessions: map[*Session]struct{}{}, people: map[identity]*person{}, queues: map[string]*queue{},
		lounge:  lounge{chat: history, byID: map[string]*member{}},
		matches: map[string]*LiveMatch{}, passes: map[string]*place{},
	}
	for _, game := range config.Games {
		l.queues[game.Info().Name] = newQueue(game)
	}
	return l, nil
}

// Games lists what can be played.
func (l *Lobby) Games() games.Catalog { return l.config.Games }

// Poll is match.Clock.Poll for the lobby's matches.
func (l *Lobby) Poll(wire games.Wire, poll func()) { l.clock.Poll(wire, poll) }

// Close voids the undecided matches, and returns once every result is stored and told. Call it once.
func (l *Lobby) Close() {
	l.mu.Lock()
	l.closing = true
	close(l.stop)
	for s := range l.sessions {
		l.dequeue(s)
	}
	for _, m := range l.matches {
		m.Run.Abort(match.ServerStopped)
	}
	l.mu.Unlock()
	l.workers.Wait()
	close(l.closed)
}

// Closed is closed when the lobby has nothing more to tell anybody. Fronts then say goodbye and
// hang up.
func (l *Lobby) Closed() <-chan struct{} { return l.closed }

// after calls work, with the lock held, once a time has passed. A stopped timer may already be
// waiting for the lock, so work checks that it is still wanted.
func (l *Lobby) after(wait time.Duration, work func()) *time.Timer {
	return time.AfterFunc(wait, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if !l.closing {
			work()
		}
	})
}

func (l *Lobby) uptime() time.Duration { return time.Since(l.opened) }

func (l *Lobby) nextSerial() int64 {
	l.serial++
	return l.serial
}

// NewGuest names a visitor who has no key.
func (l *Lobby) NewGuest() store.Player {
	l.mu.Lock()
	defer l.mu.Unlock()
	return store.Player{Handle: store.GuestPrefix + strconv.FormatInt(l.nextSerial(), 10)}
}

// Census counts who is where.
type Census struct {
	Sessions     int
	Lounge       int
	Matches      int
	Seated       int // players in matches, without house bots
	QueuedHumans int
	QueuedBots   int
}

// Queued is everybody in a queue.
func (c Census) Queued() int { return c.QueuedHumans + c.QueuedBots }

// Plus adds two counts.
func (c Census) Plus(d Census) Census {
	return Census{c.Sessions + d.Sessions, c.Lounge + d.Lounge, c.Matches + d.Matches, c.Seated + d.Seated, c.QueuedHumans + d.QueuedHumans, c.QueuedBots + d.QueuedBots}
}

// Census counts the whole arena's queue and matches of one game, or of all if game is empty.
func (l *Lobby) Census(game string) Census {
	if l.config.Cluster != nil {
		return l.config.Cluster.Census(game)
	}
	return l.CensusHere(game)
}

// CensusHere is Census for this lobby alone.
func (l *Lobby) CensusHere(game string) Census {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := Census{Sessions: len(l.sessions) - l.standIns, Lounge: len(l.lounge.members)}
	for name, q := range l.queues {
		if game == "" || game == name {
			c.QueuedHumans += q.count(false)
			c.QueuedBots += q.count(true)
		}
	}
	for _, m := range l.matches {
		if game == "" || game == m.Game.Name {
			c.Matches++
			c.Seated += len(m.places)
		}
	}
	return c
}

// Live lists the matches in play on this node, of one game or of all if game is empty, oldest first.
func (l *Lobby) Live(game string) []*LiveMatch {
	l.mu.Lock()
	live := make([]*LiveMatch, 0, len(l.matches))
	for _, m := range l.matches {
		if game == "" || game == m.Game.Name {
			live = append(live, m)
		}
	}
	l.mu.Unlock()
	slices.SortFunc(live, func(a, b *LiveMatch) int { return cmp.Compare(a.ID, b.ID) })
	return live
}

// Find returns a match in play, or nil. One on another node is a copy, which can only be looked at.
func (l *Lobby) Find(id string) *LiveMatch {
	if m := l.FindHere(id); m != nil || l.config.Cluster == nil {
		return m
	}
	return l.config.Cluster.Find(id)
}

// FindHere is Find for this node's matches alone.
func (l *Lobby) FindHere(id string) *LiveMatch {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.matches[id]
}
