package contest

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// A view is kept for viewLife times as long as it took to read. So a small contest's is always fresh, and any
// number of spectators of a large one cost a small part of a core.
const viewLife = 20

// View is a contest as it stands. It is shared, so nobody changes it. Its Fixtures hold secrets: the seeds, and
// the sides of games that are owed.
type View struct {
	store.Contest
	Info      *games.Info
	Rules     format.Rules
	Entries   []store.Contestant
	Fixtures  []store.Fixture
	Meetings  []format.Meeting
	Standings []Standing
	InPlay    []*store.Fixture // on the clock

	Round   int // 0 before the start
	Played  int
	Decided int // with those forfeited or abandoned
	Total   int
}

// Standing is a line of the table.
type Standing struct {
	Place   int    `json:"place"`
	Handle  string `json:"handle"`
	Plays   string `json:"plays"` // hosted, connected or person
	Version int    `json:"version"`
	Seed    int    `json:"seed"`
	format.Standing
}

// Name is the handle, with the version of a hosted bot.
func (s Standing) Name() string { return store.VersionName(s.Handle, s.Version) }

type cachedView struct {
	mu    sync.Mutex
	view  *View
	until time.Time
}

// View reads a contest.
func (s *Service) View(ctx context.Context, name string) (*View, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	found, _ := s.views.LoadOrStore(c.Name, &cachedView{})
	cached, _ := found.(*cachedView)
	cached.mu.Lock()
	defer cached.mu.Unlock()
	if time.Now().Before(cached.until) && cached.view.Contest == c {
		return cached.view, nil
	}
	start := time.Now()
	v, err := s.read(ctx, c)
	if err != nil {
		return nil, err
	}
	life := min(viewLife*time.Since(start), 10*time.Second)
	cached.view, cached.until = v, time.Now().Add(life)
	time.AfterFunc(life, func() { s.views.CompareAndDelete(c.Name, cached) })
	return v, nil
}

func (s *Service) read(ctx context.Context, c store.Contest) (*View, error) {
	info, err := s.game(c.Game)
	if err != nil {
		return nil, err
	}
	// The entries are final once there are fixtures, so those are read first.
	fixtures, err := s.store.Fixtures(ctx, c)
	if err != nil {
		return nil, err
	}
	entries, err := s.store.Contestants(ctx, c)
	if err != nil {
		return nil, err
	}
	v := newView(c, info, entries, fixtures)
	numbers, err := s.store.FixturesInPlay(ctx, c)
	for _, number := range numbers {
		if number <= len(fixtures) {
			v.InPlay = append(v.InPlay, &fixtures[number-1])
		}
	}
	return v, err
}

func newView(c store.Contest, info *games.Info, entries []store.Contestant, fixtures []store.Fixture) *View {
	v := &View{
		Contest: c, Info: info, Rules: rulesOf(c, info, len(entries)), Entries: entries, Fixtures: fixtures,
		Meetings: format.Meetings(fixtures), Standings: []Standing{},
	}
	v.Total = v.Rules.Planned()
	for _, m := range v.Meetings {
		v.Round = m.Round
		v.Total += max(0, len(m.Games)-v.Rules.MeetingGames())
	}
	for _, f := range fixtures {
		if f.State == store.Played {
			v.Played++
		}
		if f.State != store.Owed && f.State != store.Bye {
			v.Decided++
		}
	}
	for i, s := range v.Rules.Standings(fixtures, v.Meetings) {
		e := entries[s.Entry]
		line := Standing{Place: i + 1, Handle: e.Handle, Plays: "person", Version: e.Version, Seed: e.Seed, Standing: s}
		if e.Version > 0 {
			line.Plays = "hosted"
		} else if e.Bot {
			line.Plays = "connected"
		}
		line.TooClose = line.TooClose && v.Decided > 0
		v.Standings = append(v.Standings, line)
	}
	return v
}

// Final is a knockout's last meeting, or nil until that is drawn.
func (v *View) Final() *format.Meeting {
	if v.Format != format.Knockout || v.Round == 0 || v.Round < v.Rounds {
		return nil
	}
	return &v.Meetings[len(v.Meetings)-1]
}

// BeforeFinal is the view with none of the final's games decided. There must be a Final.
func (v *View) BeforeFinal() *View {
	first := v.Final().Games[0].Number - 1
	fixtures := slices.Clone(v.Fixtures[:first+v.Rules.MeetingGames()])
	for i := first; i < len(fixtures); i++ {
		fixtures[i] = decide(fixtures[i], store.Owed, func(int) store.Outcome { return "" })
	}
	return newView(v.Contest, v.Info, v.Entries, fixtures)
}

// StandingOf is a player's line, or nil if it has not entered.
func (v *View) StandingOf(playerID int64) *Standing {
	at := slices.IndexFunc(v.Standings, func(s Standing) bool { return v.Entries[s.Entry].PlayerID == playerID })
	if at < 0 {
		return nil
	}
	return &v.Standings[at]
}
