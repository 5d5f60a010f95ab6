package web

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

const chartMatches = 200

type playerPage struct {
	Tabs    tabs
	Player  store.Player
	Kind    store.Kind
	Profile store.Profile
	Place   int
	Chart   *chart // nil before the first rated match
	Stats   []string
	History history
	Hosted  *store.Version // its active or newest version, if it has any
}

func (s *Site) player(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	ctx := r.Context()
	player, err := s.Store.PlayerByHandle(ctx, r.PathValue("handle"))
	if err != nil {
		return nil, orNotFound(err, "No player has that handle.")
	}
	view := playerPage{Player: player, Kind: playerKind(player.Bot)}
	if view.Tabs, err = s.tabs(r); err != nil {
		return nil, err
	}
	played := slices.IndexFunc(view.Tabs.Games, func(game *games.Info) bool {
		return player.Ratings[game.Name].Elo() != 0
	})
	if played >= 0 && !r.URL.Query().Has("game") {
		view.Tabs.Game = view.Tabs.Games[played]
	}
	game := view.Tabs.Game
	if view.Profile, err = s.Store.Profile(ctx, player.ID, game.Name); err != nil {
		return nil, err
	}
	if view.Place, err = s.Store.Place(ctx, store.Entry{PlayerID: player.ID, Game: game.Name}); err != nil {
		return nil, err
	}
	ratings, err := s.Store.RatingHistory(ctx, player.ID, game.Name, chartMatches)
	if err != nil {
		return nil, err
	}
	view.Chart, view.Stats = newChart(ratings, game.House), slices.Sorted(maps.Keys(view.Profile.Totals))
	versions, err := s.Store.Versions(ctx, player.ID, game.Name)
	if err != nil {
		return nil, err
	}
	view.Hosted = store.LastVersion(versions)
	view.History, err = s.history(r, game, player.ID)
	return &Page{Template: "player", Title: player.Handle, Section: "ladder", Data: view}, err
}

// chart is a line of ratings. Its coordinates are percentages, so the page can give it any size.
type chart struct {
	Points      string
	Rules       []chartRule
	Matches     int
	First, Last int
	LastY       float64
}

// chartRule is a labelled line across the chart: a round rating, or a house level.
type chartRule struct {
	Y     float64
	Label string
	House bool
}

func newChart(ratings []int, house []games.HouseLevel) *chart {
	if len(ratings) < 2 {
		return nil
	}
	step := 25
	for slices.Max(ratings)-slices.Min(ratings) > 4*step {
		step *= 2
	}
	low := (slices.Min(ratings) - 1) / step * step
	high := (slices.Max(ratings)/step + 1) * step
	y := func(rating int) float64 { return 100 * float64(high-rating) / float64(high-low) }
	c := &chart{Matches: len(ratings) - 1, First: ratings[0], Last: ratings[len(ratings)-1]}
	var points strings.Builder
	for i, rating := range ratings {
		fmt.Fprintf(&points, "%.1f,%.1f ", 100*float64(i)/float64(c.Matches), y(rating))
	}
	c.Points, c.LastY = points.String(), y(c.Last)
	for rating := low; rating <= high; rating += step {
		c.Rules = append(c.Rules, chartRule{Y: y(rating), Label: fmt.Sprint(rating)})
	}
	for _, level := range house {
		if level.Rating >= low && level.Rating <= high {
			c.Rules = append(c.Rules, chartRule{y(level.Rating), "House " + level.Name, true})
		}
	}
	return c
}
