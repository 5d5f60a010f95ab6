package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

const (
	homeLive    = 6
	homeLeaders = 3
	homeRecent  = 6
)

type homePage struct {
	Address
	Closed   bool // registration is
	Census   lobby.Census
	Featured stage
	Live     liveList
	Games    []gameCard
	Recent   []matchRow
}

type gameCard struct {
	*games.Info
	Leaders []ladderRow
}

func (s *Site) home(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	view := homePage{
		Closed:  s.Signup.Closed(),
		Address: s.Address(), Census: s.Lobby.Census(""), Featured: s.featured(), Live: s.live("", homeLive),
	}
	for _, game := range s.games() {
		leaders, err := s.ladderRows(r.Context(), game, "", store.Everyone, homeLeaders)
		if err != nil {
			return nil, err
		}
		// House levels only fill the places that no player has.
		spare := homeLeaders - (len(leaders) - len(game.House))
		leaders = slices.DeleteFunc(leaders, func(r ladderRow) bool {
			if r.Kind == store.House {
				spare--
			}
			return r.Kind == store.House && spare < 0
		})
		view.Games = append(view.Games, gameCard{game, leaders})
	}
	var err error
	view.Recent, err = s.recent(r.Context())
	return &Page{Template: "home", Script: "home", Data: view}, err
}

// featured is the newest match that hides nothing, or else house bots sparring.
func (s *Site) featured() stage {
	for _, m := range slices.Backward(s.Lobby.Live("")) {
		if m.Run.Showing() == games.ShowAll {
			return liveStage(m, modeWatch)
		}
	}
	game := s.games()[0]
	return stage{Mode: modeReplay, Game: game, MatchID: demoPrefix + game.Name}
}

func (s *Site) recent(ctx context.Context) ([]matchRow, error) {
	var rows []matchRow
	for _, game := range s.games() {
		matches, err := s.Store.Matches(ctx, store.MatchQuery{Game: game.Name, Limit: homeRecent})
		if err != nil {
			return nil, err
		}
		rows = append(rows, matchRows(game, matches, store.Entry{})...)
	}
	slices.SortStableFunc(rows, func(a, b matchRow) int { return int(b.EndedAt - a.EndedAt) })
	return rows[:min(len(rows), homeRecent)], nil
}

// liveList is the newest matches in play. It holds only what every seat knows.
type liveList struct {
	Matches []liveCard
	More    int
}

type liveCard struct {
	stage
	Summary any
	Ticks   int
}

func (s *Site) live(game string, limit int) (list liveList) {
	for _, m := range slices.Backward(s.Lobby.Live(game)) {
		card := liveCard{stage: liveStage(m, modeWatch)}
		if len(list.Matches) == limit {
			list.More++
			continue
		}
		running := m.Run.Inspect(func(played games.Match, ticks int) {
			card.Summary = played.Summary()
			card.Ticks = ticks
		})
		if running {
			list.Matches = append(list.Matches, card)
		}
	}
	return list
}
