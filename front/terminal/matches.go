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
	"github.com/arenad/arenad/games/sshfighter"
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
	matchTabs  = []string{"Live", "Recent fights", "Your fights"}
	emptyLists = []string{"No match is being played. Recent fights are to the right.", "Nobody has fought yet.", "You have not fought yet."}
)

// matches lists what can be watched.
type matches struct {
	*visit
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

func (v *visit) showMatches() {
	m := &matches{visit: v}
	m.load()
	v.show(m)
}

func (m *matches) update() {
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
	found, err := ask(func(ctx context.Context) ([]store.Match, error) {
		if m.tab == ownTab {
			return m.server.Store.MatchesBefore(ctx, sshfighter.Name, m.player.ID, "", recentMatches)
		}
		return m.server.Store.Matches(ctx, sshfighter.Name, "", recentMatches)
	})
	m.refused(err)
	for _, fought := range found {
		a, b := &fought.Seats[0], &fought.Seats[1]
		m.rows = append(m.rows, listing{
			id: fought.ID, game: m.game(fought.Game).Info(), sides: [2]string{a.Name + " · " + a.Role, b.Name + " · " + b.Role},
			score: fmt.Sprintf("%d-%d", a.Score, b.Score), about: wording.Ago(fought.EndedAt),
		})
	}
}

func listLive(live *lobby.LiveMatch) listing {
	row := listing{id: live.ID, game: live.Game, about: live.Arena}
	if live.Game.Name != sshfighter.Name {
		row.sides = [2]string{live.Game.Title, fmt.Sprintf("%d seats", len(live.Seats))}
		return row
	}
	for side, seat := range live.Seats {
		row.sides[side], row.score = seat.Name+" · "+live.Game.Picks[seat.Pick], "vs"
	}
	return row
}

func (m *matches) draw(c *canvas) {
	in := c.panel(middle(m.widePage(c, "Watch"), 78, 32), "", false)
	c.tabs(in.Min.X, in.Min.Y, matchTabs, m.tab)
	in.Min.Y += 2
	if m.tab == liveTab {
		m.wakeIn(time.Second)
	}
	if len(m.rows) == 0 {
		c.centered(in, in.Min.Y+2, faint, emptyLists[m.tab])
	}
	for i, y := range m.cursor.rows(in, len(m.rows)) {
		row := &m.rows[i]
		if i == m.cursor.index {
			c.highlight(in, y)
		}
		c.ending(in.Min.X+27, y, sideStyles[0], row.sides[0])
		c.text(in.Min.X+29, y, bright, row.score)
		c.text(in.Min.X+34, y, sideStyles[1], row.sides[1])
		c.ending(in.Max.X, y, faint, clip(row.about, 12))
	}
	c.hints("←→", "list", "↑↓", "choose", "Enter", "watch", "Esc", "back")
}

func (m *matches) press(key tty.Key) {
	switch step := steer(key).X; {
	case goesBack(key):
		m.showMenu()
	case step != 0 || key.Name == "tab":
		m.tab, m.cursor = wrap(m.tab+cmp.Or(step, 1), len(matchTabs)), cursor{}
		m.load()
	case key.Name == "enter" && len(m.rows) > 0:
		m.watch(m.rows[m.cursor.index])
	default:
		m.cursor.move(key, len(m.rows))
	}
}

func (m *matches) watch(row listing) {
	if row.game.Name != sshfighter.Name {
		m.show(&pointer{m.visit, row.game.Title, row.id, m})
	} else if live := m.server.Lobby.Find(row.id); live == nil || !m.spectate(live, m) {
		m.showReplay(row.id, m)
	}
}
