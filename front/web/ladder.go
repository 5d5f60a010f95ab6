package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const ladderLength = 100

// tabs choose the game that a page is about.
type tabs struct {
	Games []*games.Info
	Game  *games.Info
}

func (s *Site) tabs(r *http.Request) (tabs, error) {
	game, err := s.game(r.URL.Query().Get("game"))
	return tabs{s.games(), game}, err
}

type ladderPage struct {
	Tabs    tabs
	Scope   string
	Season  string         // empty for the current one
	Seasons []store.Season // the current one first
	Rows    []ladderRow
	Visitor string
}

// Empty reports whether the ladder has only its house levels.
func (p ladderPage) Empty() bool { return len(p.Rows) == len(p.Tabs.Game.House) }

// ladderRow is a player on a ladder, or a house level among them.
type ladderRow struct {
	store.Rank
	Name string
	Kind store.Kind
}

func playerKind(bot bool) store.Kind {
	if bot {
		return store.Bot
	}
	return store.Human
}

func (s *Site) ladderRows(
	ctx context.Context, game *games.Info, season string, scope store.Scope, limit int,
) ([]ladderRow, error) {
	ranks, err := s.Store.SeasonLeaderboard(ctx, season, game.Name, scope, 0, limit)
	var rows []ladderRow
	for _, rank := range ranks {
		rows = append(rows, ladderRow{rank, rank.Handle, playerKind(rank.Bot)})
	}
	for _, level := range game.House {
		house := ladderRow{Name: lobby.HouseName(level), Kind: store.House}
		house.Rating = rating.Anchor(level.Rating)
		below := slices.IndexFunc(rows, func(r ladderRow) bool { return r.Provisional() || r.Elo() < level.Rating })
		if below < 0 {
			below = len(rows)
		}
		rows = slices.Insert(rows, below, house)
	}
	return rows, err
}

func (s *Site) ladder(_ http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	chosen, err := s.tabs(r)
	if err != nil {
		return nil, err
	}
	scope := cmp.Or(store.Scope(r.URL.Query().Get("scope")), store.Everyone)
	if !scope.Valid() {
		return nil, NotFound("A ladder is for humans, bots or all.")
	}
	view := ladderPage{Tabs: chosen, Scope: string(scope), Season: r.URL.Query().Get("season"), Visitor: visitor.Handle}
	if view.Seasons, err = s.Store.Seasons(r.Context()); err != nil {
		return nil, err
	}
	view.Rows, err = s.ladderRows(r.Context(), chosen.Game, view.Season, scope, ladderLength)
	return &Page{
		Template: "ladder", Title: chosen.Game.Title + " ladder", Section: "ladder", Data: view,
	}, orNotFound(err, "There is no such season.")
}
