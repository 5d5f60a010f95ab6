package terminal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/store"
)

const ladderLength = 200

var ladderScopes = []store.Scope{store.Everyone, store.Humans, store.Bots}

// ladder is the leaderboards.
type ladder struct {
	*visit
	gameIndex int
	scope     store.Scope
	ranks     []store.Rank
	cursor    cursor
}

func (v *visit) showLadder() {
	l := &ladder{visit: v, scope: store.Everyone}
	l.load()
	v.show(l)
}

func (l *ladder) load() {
	ranks, err := ask(func(ctx context.Context) ([]store.Rank, error) {
		return l.server.Store.Leaderboard(ctx, l.server.Lobby.Games()[l.gameIndex].Info().Name, l.scope, ladderLength)
	})
	l.refused(err)
	l.ranks, l.cursor = ranks, cursor{}
}

func (v *visit) gameTitles() (titles []string) {
	for _, game := range v.server.Lobby.Games() {
		titles = append(titles, game.Info().Title)
	}
	return titles
}

func (l *ladder) draw(c *canvas) {
	const format = "%4v  %-14s %-6s %7v %7v %7v %7v %7v"
	in := c.panel(middle(l.widePage(c, "Leaderboard"), 78, 32), "", false)
	c.tabs(in.Min.X, in.Min.Y, l.gameTitles(), l.gameIndex)
	c.tabs(in.Max.X-19, in.Min.Y, []string{"All", "Humans", "Bots"}, slices.Index(ladderScopes, l.scope))
	c.text(in.Min.X, in.Min.Y+2, faint, fmt.Sprintf(format, "#", "PLAYER", "", "RATING", "PEAK", "WON", "LOST", "WIN %"))
	in.Min.Y += 3
	if len(l.ranks) == 0 {
		c.centered(in, in.Min.Y+2, faint, "Nobody is here yet. One match puts you on the board.")
	}
	for i, y := range l.cursor.rows(in, len(l.ranks)) {
		rank, s, kind := &l.ranks[i], plain, ""
		if i == l.cursor.index {
			c.highlight(in, y)
		}
		switch {
		case strings.EqualFold(rank.Handle, l.player.Handle):
			s, kind = good, "you"
		case i == 0:
			s = gold
		}
		if rank.Bot {
			kind = "bot"
		}
		c.text(in.Min.X, y, s, fmt.Sprintf(format, i+1, rank.Handle, kind, rank.Elo, rank.PeakElo, rank.Wins, rank.Losses, 100*rank.Wins/max(1, rank.Matches)))
	}
	c.hints("←→", "game", "T", "all, humans or bots", "↑↓", "scroll", "Esc", "back")
}

func (l *ladder) press(key tty.Key) {
	switch step := steer(key).X; {
	case goesBack(key):
		l.showMenu()
	case key.Name == "t" || key.Name == "tab":
		l.scope = cycle(ladderScopes, l.scope, 1)
		l.load()
	case step != 0:
		l.gameIndex = wrap(l.gameIndex+step, len(l.server.Lobby.Games()))
		l.load()
	default:
		l.cursor.move(key, len(l.ranks))
	}
}
