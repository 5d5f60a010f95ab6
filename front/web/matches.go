package web

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/store"
)

const liveLength = 24

// matchRow is a finished match, perhaps as one of its players saw it.
type matchRow struct {
	store.Match
	Info   *games.Info
	Mine   *store.Seat
	Report *hosted.Report // of the visitor's own hosted bot
}

func matchRows(game *games.Info, matches []store.Match, own store.Entry) []matchRow {
	rows := make([]matchRow, len(matches))
	for i, m := range matches {
		rows[i] = matchRow{Match: m, Info: game}
		if seat := m.SeatOf(own); seat.PlayerID != 0 {
			rows[i].Mine = &seat
		}
	}
	return rows
}

// Headline says who won.
func (m matchRow) Headline() string {
	switch {
	case m.Void:
		return "No result"
	case m.End == games.Abandoned:
		return "Every player left"
	case m.Winner == games.Draw:
		return "Draw"
	case len(m.Seats) == 2:
		return m.Seats[m.Winner].Name + " wins"
	}
	return words(m.Info.Sides[m.Winner]) + " side wins"
}

// Score is the two sides' where each has one, such as rounds won, with the player's own first. It is otherwise empty.
func (m matchRow) Score() string {
	if m.Mine == nil {
		return wording.Score(&m.Match, m.Info, max(m.Winner, 0))
	}
	return wording.Score(&m.Match, m.Info, m.Mine.Side)
}

// People are the seats that no house bot held.
func (m matchRow) People() []store.Seat {
	return slices.DeleteFunc(slices.Clone(m.Seats), func(s store.Seat) bool {
		return s.Kind == store.House || s.Further
	})
}

// Measured are the seats whose bots' health is known.
func (m matchRow) Measured() []store.Seat {
	return slices.DeleteFunc(m.BySide(), func(s store.Seat) bool { return s.Health == nil })
}

// BySide is the seats with the winners first.
func (m matchRow) BySide() []store.Seat {
	rank := func(s store.Seat) int {
		if s.Side == m.Winner {
			return -1
		}
		return s.Side
	}
	return slices.SortedStableFunc(slices.Values(m.Seats), func(a, b store.Seat) int { return rank(a) - rank(b) })
}

// Stats names the counters that any seat has used.
func (m matchRow) Stats() []string {
	used := map[string]bool{}
	for _, seat := range m.Seats {
		for name, amount := range seat.Stats {
			if amount != 0 {
				used[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(used))
}

func (s *Site) matches(_ http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	chosen, err := s.tabs(r)
	if err != nil {
		return nil, err
	}
	past, err := s.history(r, chosen.Game, store.Player{})
	return &Page{Template: "matches", Title: chosen.Game.Title + " matches", Section: "matches", Data: struct {
		Tabs    tabs
		Live    liveList
		History history
	}{chosen, s.live(chosen.Game.Name, liveLength), past}}, err
}

func (s *Site) finished(ctx context.Context, id string) (matchRow, error) {
	m, err := s.Store.Match(ctx, id)
	if err != nil {
		return matchRow{}, orNotFound(err, "There is no such match.")
	}
	game, err := s.game(m.Game)
	return matchRow{Match: m, Info: game}, err
}

// match shows a match live while it lasts, and as a replay from then on, so one link does for both.
func (s *Site) match(_ http.ResponseWriter, r *http.Request, visitor store.Player) (*Page, error) {
	if m := s.Lobby.Find(r.PathValue("id")); m != nil {
		view := liveStage(m, modeWatch)
		return &Page{
			Template: "watch", Title: "Live: " + view.Title(), Section: "matches", Script: "watch", Data: view,
		}, nil
	}
	m, err := s.finished(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	m.Report, err = s.ownReport(r.Context(), m.ID, visitor)
	return replayPage(m, "/api/matches/"+m.ID+"/file"), err
}

// replayPage offers the file at download, unless that is empty.
func replayPage(m matchRow, download string) *Page {
	view := replayStage(m)
	return &Page{Template: "replay", Title: view.Title(), Section: "matches", Script: "replay", Data: struct {
		Stage    stage
		Match    matchRow
		Download string
	}{view, m, download}}
}

// stillInPlay gives a match that has just ended time to be stored. A player who leaves is not told
// when that is.
func (s *Site) stillInPlay(ctx context.Context, id string) bool {
	for m := s.Lobby.Find(id); m != nil; m = s.Lobby.Find(id) {
		if m.Run.Inspect(func(games.Match, int) {}) {
			return true
		}
		select {
		case <-ctx.Done():
			return true
		case <-time.After(20 * time.Millisecond):
		}
	}
	return false
}

// result is the screen that a seat gets at the end.
func (s *Site) result(w http.ResponseWriter, r *http.Request, _ store.Player) (*Page, error) {
	if s.stillInPlay(r.Context(), r.PathValue("id")) {
		w.WriteHeader(http.StatusNoContent) // the others play on without one who has left
		return nil, nil
	}
	m, err := s.finished(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	seat, err := strconv.Atoi(r.URL.Query().Get("seat"))
	if err != nil || seat < 0 || seat >= len(m.Seats) {
		return nil, NotFound("The match has no such seat.")
	}
	m.Mine = &m.Seats[seat]
	return &Page{Template: "result", Title: m.Headline(), Section: "lounge", Data: m}, nil
}
