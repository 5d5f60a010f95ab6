// Package lobby knows who is here and decides who plays whom. A Lobby is one node's way in to these
// jobs, each with state of its own:
//
//   - presence has the node's sessions, their players, and the seats that they hold;
//   - a Matchmaker has the whole arena's queues, lounge and challenges, and arranges tables;
//   - liveMatches plays the tables that the node hosts;
//   - settler stores their results.
//
// A Network joins the node to the matchmaker and to any other nodes.
//
// No lock is held while waiting for the database or a socket, and no tick or input needs one. They are
// taken in the order matchmaker, presence, liveMatches, match, client.
package lobby

import (
	"context"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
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
	// Bots runs the hosted bots of matches on this node. It is needed once any is listed.
	Bots BotHost
	// KernelTimers is as in match.Clock.
	KernelTimers bool
	// Node names this process among those that share the store, and Cluster joins it to them. Both are
	// zero for an arena of one.
	Node    string
	Cluster Network
}

// environment is what all the jobs of a node share.
type environment struct {
	config  Config
	limits  *limits
	metrics metrics
	network Network
	hosted  hostedBots
	serial  atomic.Int64  // numbers sessions and guests
	stop    chan struct{} // closed when Close begins
	workers sync.WaitGroup
}

func (e *environment) stopping() bool {
	select {
	case <-e.stop:
		return true
	default:
		return false
	}
}

// Lobby is the meeting place of one arena, as one node sees it. It is safe for concurrent use.
type Lobby struct {
	*environment
	capacity *capacity
	presence *presence
	matches  *liveMatches
	settler  *settler
	closed   chan struct{} // when Close is done
}

// New opens a lobby, after settling whatever an earlier process left unfinished. If the database
// takes no writes, it opens all the same, and does that and starts matches once it does.
func New(ctx context.Context, config Config) (*Lobby, error) {
	if err := config.check(config.Games); err != nil {
		return nil, err
	}
	config.Rating.NoHouse = config.HouseFill == Never
	env := &environment{config: config, limits: newLimits(config), network: config.Cluster, stop: make(chan struct{})}
	// A random start keeps a guest's name from meaning somebody else after a restart.
	env.serial.Store(rand.Int64N(100_000))

	l := &Lobby{environment: env, presence: newPresence(env), closed: make(chan struct{})}
	l.settler = newSettler(env, l.Publish)
	l.capacity = &capacity{environment: env, storage: l.settler.storage}
	l.matches = &liveMatches{
		environment: env, presence: l.presence, capacity: l.capacity, settler: l.settler, byID: map[string]*LiveMatch{},
	}
	l.matches.clock.KernelTimers = config.KernelTimers
	if env.network == nil {
		alone, err := newStandalone(ctx, l)
		if err != nil {
			return nil, err
		}
		env.network = alone
	}
	env.metrics = newMetrics(config, l.OwnCensus)

	l.settler.checkStorage(ctx)
	if err := ctx.Err(); err != nil {
		close(l.stop)
		return nil, err
	}
	l.workers.Go(func() { l.every(retryEvery, l.settler.checkStorage) })
	l.workers.Go(func() { l.every(pruneEvery, l.prune) })
	return l, nil
}

// Games lists what can be played.
func (l *Lobby) Games() games.Catalog { return l.config.Games }

// Poll is match.Clock.Poll for the lobby's matches.
func (l *Lobby) Poll(wire games.Wire, poll func()) { l.matches.clock.Poll(wire, poll) }

// Close voids the undecided matches, and returns once every result is stored and told. Call it once.
func (l *Lobby) Close() {
	l.presence.mu.Lock() // so that no match or room is half open
	close(l.stop)
	for _, s := range l.presence.sessions {
		s.closeRoom()
	}
	l.presence.mu.Unlock()
	for _, m := range l.Live("") {
		m.Run.Abort(match.ServerStopped)
	}
	l.workers.Wait()
	close(l.closed)
}

// Closed is closed when the lobby has nothing more to tell anybody. Fronts then say goodbye and
// hang up.
func (l *Lobby) Closed() <-chan struct{} { return l.closed }

// NewGuest names a visitor who has no key.
func (l *Lobby) NewGuest() store.Player {
	return store.Player{Handle: store.GuestPrefix + strconv.FormatInt(l.serial.Add(1), 10)}
}

// Matchmaker is nil on a node of a cluster that does not lead it.
func (l *Lobby) Matchmaker() *Matchmaker { return l.network.Matchmaker() }

// Live lists the matches in play on this node, of one game or of all if game is empty, oldest first.
func (l *Lobby) Live(game string) []*LiveMatch { return l.matches.list(game) }

// Find returns a match in play, or nil. One on another node is a copy, which can only be looked at.
func (l *Lobby) Find(id string) *LiveMatch {
	if m := l.FindHere(id); m != nil {
		return m
	}
	return l.network.Find(id)
}

// FindHere is Find for this node's matches alone.
func (l *Lobby) FindHere(id string) *LiveMatch { return l.matches.find(id) }
