package web

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

// How much of a record the player's page shows.
const (
	chartMatches    = 200
	formMatches     = 200
	playerOpponents = 12
	latestLosses    = 5
)

type playerPage struct {
	Tabs    tabs
	Player  store.Player
	Kind    store.Kind
	Seasons []store.Season // the current one first
	Season  store.Season
	Profile store.Profile
	Place   int
	Chart   *chart // nil before the first rated match
	Stats   []string
	Rivals  []store.Rivalry
	Form    store.Form
	Losses  []matchRow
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
	if !r.URL.Query().Has("game") {
		if view.Tabs.Game, err = s.lastPlayed(ctx, player); err != nil {
			return nil, err
		}
	}
	game := view.Tabs.Game
	if view.Seasons, err = s.Store.Seasons(ctx); err != nil {
		return nil, err
	}
	if view.Season, err = s.Store.Season(ctx, r.URL.Query().Get("season")); err != nil {
		return nil, orNotFound(err, "There is no such season.")
	}
	if err := s.loadRecord(ctx, &view); err != nil {
		return nil, err
	}
	versions, err := s.Store.Versions(ctx, player.ID, game.Name)
	if err != nil {
		return nil, err
	}
	view.Hosted = store.LastVersion(versions)
	view.History, err = s.history(r, game, player)
	return &Page{Template: "player", Title: player.Handle, Section: "ladder", Data: view}, err
}

// lastPlayed is the game of the player's latest match, or else the first game.
func (s *Site) lastPlayed(ctx context.Context, player store.Player) (*games.Info, error) {
	last, endedAt := s.games()[0], int64(-1)
	for _, game := range s.games() {
		matches, err := s.Store.Matches(ctx, store.MatchQuery{Game: game.Name, Player: player.Handle, Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(matches) > 0 && matches[0].EndedAt > endedAt {
			last, endedAt = game, matches[0].EndedAt
		}
	}
	return last, nil
}

// loadRecord fills in how the player did in the page's game and season.
func (s *Site) loadRecord(ctx context.Context, view *playerPage) (err error) {
	game, season := view.Tabs.Game, view.Season
	entry := store.Entry{PlayerID: view.Player.ID, Game: game.Name}
	if view.Profile, err = s.Store.Profile(ctx, season, entry.PlayerID, game.Name); err != nil {
		return err
	}
	view.Stats = slices.Sorted(maps.Keys(view.Profile.Totals))
	if view.Place, err = s.Store.Place(ctx, season, entry); err != nil {
		return err
	}
	if view.Rivals, err = s.Store.Rivalries(ctx, season, entry, playerOpponents); err != nil {
		return err
	}
	if view.Form, err = s.Store.Form(ctx, season, entry, formMatches); err != nil {
		return err
	}
	ratings, err := s.Store.RatingHistory(ctx, entry, season, chartMatches)
	if err != nil {
		return err
	}
	view.Chart = newChart(ratings, game.House)
	losses, err := s.Store.Matches(ctx, store.MatchQuery{
		Game: game.Name, Player: view.Player.Handle, Season: season.Name, Outcome: string(store.Loss),
		Limit: latestLosses,
	})
	view.Losses = matchRows(game, losses, entry)
	return err
}
