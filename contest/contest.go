// Package contest runs round robins, Swiss contests and knockouts among hosted bots, connected bots and people.
//
// The database holds all of a contest, so any node can take an entry or show the standings. The games are started
// by a director on the node that has the matchmaker, which can begin from the database at any moment.
package contest

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/internal/hint/spell"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const (
	maxEntries      = 1000
	maxGames        = 50_000
	maxMeetingGames = 10_000
	listLength      = 200
)

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// Workers play the tables at which only hosted and house bots sit. It is a *hosted.Service.
type Workers interface {
	Play(ctx context.Context, table lobby.Table, seed int64) (hosted.Played, error)
	Cores() int
}

// Service is one node's way in to the contests. It is safe for concurrent use.
type Service struct {
	lobby   *lobby.Lobby
	store   *store.Store
	workers Workers
	log     *zap.Logger
	changed chan struct{} // wakes the director
	views   sync.Map      // *cachedView by name
}

// New makes a service. No game starts before Run.
func New(arena *lobby.Lobby, db *store.Store, workers Workers, log *zap.Logger) *Service {
	return &Service{lobby: arena, store: db, workers: workers, log: log, changed: make(chan struct{}, 1)}
}

func refusef(text string, args ...any) error { return store.Refusal(fmt.Sprintf(text, args...)) }

// UnknownError is the store.Refusal of a name that no contest has. It is also store.ErrNotFound.
type UnknownError struct{ store.Refusal }

func (e UnknownError) Unwrap() []error { return []error{e.Refusal, store.ErrNotFound} }

// List has the contests that have not ended, and then the latest of the others.
func (s *Service) List(ctx context.Context) ([]store.Contest, error) {
	return s.store.Contests(ctx, listLength)
}

func (s *Service) find(ctx context.Context, name string) (store.Contest, error) {
	c, err := s.store.Contest(ctx, strings.ToLower(name))
	if !errors.Is(err, store.ErrNotFound) {
		return c, err
	}
	known, err := s.List(ctx)
	if err != nil {
		return c, err
	}
	var names []string
	for _, other := range known {
		names = append(names, other.Name)
	}
	return c, UnknownError{store.Refusal(fmt.Sprintf("there is no contest %.40q%s", name, spell.Hint(name, names)))}
}

func (s *Service) game(name string) (*games.Info, error) {
	game, err := s.lobby.Games().Find(name)
	if err != nil {
		return nil, store.Refusal(err.Error())
	}
	return game.Info(), nil
}

func rulesOf(c store.Contest, game *games.Info, entries int) format.Rules {
	rules := format.Rules{Format: c.Format, Entries: entries, Games: c.Games, Rounds: c.Rounds, Table: 2, Set: 2}
	if game.DealsSides && game.Seats > 2 {
		rules.Table = game.Seats
		rules.Set = (game.Seats-1)/max(1, game.Dealt) + 1
	}
	return rules
}

// Create opens a contest for entries.
func (s *Service) Create(ctx context.Context, c store.Contest) error {
	game, err := s.game(c.Game)
	if err != nil {
		return err
	}
	c.Game = game.Name
	c.Name = strings.ToLower(c.Name)
	switch {
	case !validName.MatchString(c.Name):
		return refusef("a contest's name is 1 to 40 letters, digits, _ or -, and begins with a letter or digit")
	case !slices.Contains([]string{format.RoundRobin, format.Swiss, format.Knockout}, c.Format):
		return refusef("the format is round-robin, swiss or knockout, not %.40q", c.Format)
	case c.Games < 1 || c.Games > maxMeetingGames:
		return refusef("two who meet play from 1 to %d games, not %d", maxMeetingGames, c.Games)
	case c.Rounds != 0 && c.Format != format.Swiss:
		return refusef("only a Swiss takes a number of rounds")
	case c.Rounds < 0 || c.Rounds > maxEntries:
		return refusef("a Swiss has from 1 to %d rounds, not %d", maxEntries, c.Rounds)
	case c.WaitMs < time.Second.Milliseconds():
		return refusef("the wait for an absent entry is at least 1s")
	case c.StartsAt != 0 && c.StartsAt < time.Now().UnixMilli():
		return refusef("the start, %s, has passed", time.UnixMilli(c.StartsAt).Format(time.RFC3339))
	}
	return s.store.AddContest(ctx, c)
}

// change runs work on a contest, and has this node's director and views take notice.
func (s *Service) change(ctx context.Context, name string, work func(store.Contest, *games.Info) error) error {
	c, err := s.find(ctx, name)
	if err != nil {
		return err
	}
	game, err := s.game(c.Game)
	if err != nil {
		return err
	}
	if err := work(c, game); err != nil {
		return err
	}
	s.views.Delete(c.Name)
	select {
	case s.changed <- struct{}{}:
	default:
	}
	return nil
}

// Enter enters a player. Its hosted bot plays if it has one at the start, unless live is set.
func (s *Service) Enter(ctx context.Context, name string, player store.Player, live bool) error {
	return s.change(ctx, name, func(c store.Contest, game *games.Info) error {
		if player.Banned {
			return refusef("%s is banned", player.Handle)
		}
		return s.store.EnterContest(ctx, c.Name, player.ID, live, func(entries int) error {
			if entries > maxEntries || rulesOf(c, game, entries).Planned() > maxGames {
				return refusef("%s is full: a contest has at most %d entries and %d games",
					c.Name, maxEntries, maxGames)
			}
			return nil
		})
	})
}

// Leave takes an entry back before the start.
func (s *Service) Leave(ctx context.Context, name string, player store.Player) error {
	return s.change(ctx, name, func(c store.Contest, _ *games.Info) error {
		return s.store.LeaveContest(ctx, c.Name, player.ID)
	})
}

const errTooFew store.Refusal = "a contest needs at least two entries"

// Start seeds the entries by rating, freezes their versions and draws the first round.
func (s *Service) Start(ctx context.Context, name string) error {
	return s.change(ctx, name, func(_ store.Contest, game *games.Info) error {
		draw := func(c *store.Contest, entries []store.Contestant) ([]store.Fixture, error) {
			if len(entries) < 2 {
				return nil, errTooFew
			}
			slices.SortStableFunc(entries, func(a, b store.Contestant) int {
				return cmp.Or(b.Elo, rating.Start) - cmp.Or(a.Elo, rating.Start)
			})
			for i := range entries {
				entries[i].Seed = i + 1
			}
			rules := rulesOf(*c, game, len(entries))
			c.Rounds = rules.RoundCount()
			return drawNext(rules, nil), nil
		}
		return s.store.StartContest(ctx, strings.ToLower(name), draw)
	})
}

// Cancel ends a contest. Games in play go on as ordinary matches.
func (s *Service) Cancel(ctx context.Context, name string) error {
	return s.change(ctx, name, func(c store.Contest, _ *games.Info) error {
		if c.EndedAt != 0 {
			return refusef("the contest %s is %s already", c.Name, c.State)
		}
		return s.store.EndContest(ctx, c.Name, c.State, store.ContestCancelled, "")
	})
}

// drawNext draws from a secret source, since the seeds and the dealt roles must not be guessed.
func drawNext(rules format.Rules, past []store.Fixture) []store.Fixture {
	var secret [32]byte
	_, _ = cryptorand.Read(secret[:]) // never fails
	fixtures := rules.Next(past, rand.New(rand.NewChaCha8(secret)))
	for i := range fixtures {
		fixtures[i].MatchID = store.NewMatchID()
	}
	return fixtures
}
