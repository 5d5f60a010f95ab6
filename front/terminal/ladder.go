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
	*Visit
	gameIndex int
	scope     store.Scope
	ranks     []store.Rank
	cursor    cursor
}

func (v *Visit) showLadder() {
	l := &ladder{Visit: v, scope: store.Everyone}
	l.load()
	v.show(l)
}

func (l *ladder) load() {
	ranks, err := query(func(ctx context.Context) ([]store.Rank, error) {
		return l.server.Store.Leaderboard(ctx, l.server.Lobby.Games()[l.gameIndex].Info().Name, l.scope, ladderLength)
	})
	l.refused(err)
	l.ranks, l.cursor = ranks, cursor{}
}

func (v *Visit) gameTitles() (titles []string) {
	for _, game := range v.server.Lobby.Games() {
		titles = append(titles, game.Info().Title)
	}
	return titles
}

func (l *ladder) Draw(c *Canvas) {
	const format = "%3v %-14s %-6s %6v %-5s %-22s %5v %5v"
	in := c.Panel(Middle(l.widePage(c, "Leaderboard"), 78, 32), "", false)
	c.tabs(in.Min.X, in.Min.Y, l.gameTitles(), l.gameIndex)
	c.tabs(in.Max.X-19, in.Min.Y, []string{"All", "Humans", "Bots"}, slices.Index(ladderScopes, l.scope))
	c.Text(in.Min.X, in.Min.Y+2, Faint, fmt.Sprintf(format, "#", "PLAYER", "", "RATING", "95%", "", "WON", "LOST"))
	in.Min.Y += 3
	if len(l.ranks) == 0 {
		c.Centered(in, in.Min.Y+2, Faint, "Nobody is here yet. One match puts you on the board.")
	}
	for i, y := range l.cursor.rows(in, len(l.ranks)) {
		rank := &l.ranks[i]
		s := Plain
		kind := ""
		if i == l.cursor.index {
			c.Highlight(in, y)
		}
		switch {
		case strings.EqualFold(rank.Handle, l.player.Handle):
			s, kind = good, "you"
		case rank.Place == 1:
			s = Gold
		}
		if rank.Bot {
			kind = "bot"
		}
		if rank.Hosted() {
			kind = "hosted"
		}
		place := any(rank.Place)
		note := fmt.Sprintf("peak %d, wins %d%%", rank.PeakElo, 100*rank.Wins/max(1, rank.Matches))
		if rank.Provisional() {
			place, note = "-", rank.Placing()
		}
		row := fmt.Sprintf(format, place, rank.Handle, kind, rank.Elo(), rank.Sureness(), note, rank.Wins, rank.Losses)
		c.Text(in.Min.X, y, s, row)
	}
	c.Hints("←→", "game", "T", "all, humans or bots", "C", "contests", "↑↓", "scroll", "Esc", "back")
}

func (l *ladder) Press(key tty.Key) {
	switch step := Steer(key).X; {
	case GoesBack(key):
		l.ShowMenu()
	case key.Name == "t" || key.Name == "tab":
		l.scope = Cycle(ladderScopes, l.scope, 1)
		l.load()
	case key.Name == "c":
		l.showContests()
	case step != 0:
		l.gameIndex = Wrap(l.gameIndex+step, len(l.server.Lobby.Games()))
		l.load()
	default:
		l.cursor.move(key, len(l.ranks))
	}
}
