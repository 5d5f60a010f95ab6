package terminal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

const recentMatches = 50

// The lists of matches.
const (
	liveTab = iota
	recentTab
	ownTab
)

var (
	matchTabs  = []string{"Live", "Recent matches", "Your matches"}
	emptyLists = []string{
		"No match is being played. Recent matches are to the right.", "Nobody has played yet.",
		"You have not played yet.",
	}
)

// matches lists what can be watched.
type matches struct {
	*Visit
	tab    int
	rows   []listing
	cursor cursor
}

// listing is a match in a list.
type listing struct {
	id           string
	game         *games.Info
	sides        [2]string
	score, about string
}

func (v *Visit) showMatches() {
	m := &matches{Visit: v}
	m.load()
	v.show(m)
}

func (m *matches) Update() {
	if m.tab != liveTab {
		return
	}
	var chosen string
	if m.cursor.index < len(m.rows) {
		chosen = m.rows[m.cursor.index].id
	}
	m.load()
	m.cursor.index = max(0, slices.IndexFunc(m.rows, func(row listing) bool { return row.id == chosen }))
}

func (m *matches) load() {
	m.rows = nil
	if m.tab == liveTab {
		for _, live := range m.server.Lobby.Live("") {
			m.rows = append(m.rows, listLive(live))
		}
		return
	}
	found, err := query(func(ctx context.Context) ([]store.Match, error) {
		chosen := store.MatchQuery{Game: m.server.Game.Name, Limit: recentMatches}
		if m.tab == ownTab {
			if m.player.ID == 0 {
				return nil, nil
			}
			chosen.Player = m.player.Handle
		}
		return m.server.Store.Matches(ctx, chosen)
	})
	m.refused(err)
	for _, played := range found {
		a, b := &played.Seats[0], &played.Seats[1]
		m.rows = append(m.rows, listing{
			id: played.ID, game: m.game(played.Game).Info(),
			sides: [2]string{a.Name + " · " + a.Role, b.Name + " · " + b.Role},
			score: fmt.Sprintf("%d-%d", a.Score, b.Score), about: wording.Ago(played.EndedAt),
		})
	}
}

func listLive(live *lobby.LiveMatch) listing {
	row := listing{id: live.ID, game: live.Game, about: live.Arena}
	if len(live.Seats) != 2 || len(live.Game.Picks) == 0 {
		row.sides = [2]string{live.Game.Title, fmt.Sprintf("%d seats", len(live.Seats))}
		return row
	}
	for side, seat := range live.Seats {
		row.sides[side], row.score = seat.Name+" · "+live.Game.Picks[seat.Pick], "vs"
	}
	return row
}

func (m *matches) Draw(c *Canvas) {
	in := c.Panel(Middle(m.widePage(c, "Watch"), 78, 32), "", false)
	c.tabs(in.Min.X, in.Min.Y, matchTabs, m.tab)
	in.Min.Y += 2
	if m.tab == liveTab {
		m.WakeIn(time.Second)
	}
	if len(m.rows) == 0 {
		c.Centered(in, in.Min.Y+2, Faint, emptyLists[m.tab])
	}
	for i, y := range m.cursor.rows(in, len(m.rows)) {
		row := &m.rows[i]
		if i == m.cursor.index {
			c.Highlight(in, y)
		}
		c.RightAligned(in.Min.X+27, y, SideStyles[0], row.sides[0])
		c.Text(in.Min.X+29, y, Bright, row.score)
		c.Text(in.Min.X+34, y, SideStyles[1], row.sides[1])
		c.RightAligned(in.Max.X, y, Faint, Clip(row.about, 12))
	}
	c.Hints("←→", "list", "↑↓", "choose", "Enter", "watch", "Esc", "back")
}

func (m *matches) Press(key tty.Key) {
	switch step := Steer(key).X; {
	case GoesBack(key):
		m.ShowMenu()
	case step != 0 || key.Name == "tab":
		m.tab = Wrap(m.tab+cmp.Or(step, 1), len(matchTabs))
		m.cursor = cursor{}
		m.load()
	case key.Name == "enter" && len(m.rows) > 0:
		m.watch(m.rows[m.cursor.index])
	default:
		m.cursor.move(key, len(m.rows))
	}
}

func (m *matches) watch(row listing) {
	if row.game.Name != m.server.Game.Name {
		m.show(&browserLink{m.Visit, row.game.Title, row.id, m})
		return
	}
	stillLive := false
	if live := m.server.Lobby.Find(row.id); live != nil {
		stillLive = m.spectate(live, m)
	}
	if !stillLive {
		m.showReplay(row.id, m)
	}
}
