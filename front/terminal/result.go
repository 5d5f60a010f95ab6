package terminal

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// ResultPause keeps a player who is hurrying to the result with Enter from skipping it.
const ResultPause = 700 * time.Millisecond

var headlines = map[store.Outcome]struct {
	text   string
	colors Gradient
}{
	store.Win: {"YOU WIN", GoldGradient}, store.Loss: {"YOU LOSE", RedGradient}, store.Draw: {"DRAW", BlueGradient},
	store.Void: {"NO RESULT", BlueGradient},
}

// result is how the player's match went.
type result struct {
	*Visit
	end    lobby.MatchEnd
	played SeatScreen // nil for another game
	since  time.Time
}

// behind draws the match's last moment, if there was one.
func (r *result) behind(c *Canvas, title string) image.Rectangle {
	drawn := false
	if r.played != nil {
		drawn = r.played.DrawLastFrame(c)
	}
	if !drawn {
		return r.page(c, title)
	}
	return r.pageOverPicture(c, title)
}

func (r *result) Draw(c *Canvas) {
	m, own := &r.end.Match, &r.end.Match.Seats[r.end.Seat]
	info := r.game(m.Game).Info()
	const panelRows = 15
	area := Middle(r.behind(c, info.Title), c.Width, LetteringRows(c.Scale())+panelRows+1)
	c.Banner(area, c.Scale(), headlines[own.Outcome].colors, headlines[own.Outcome].text)
	area.Min.Y = area.Max.Y - panelRows
	length := time.Duration(m.Ticks) * time.Second / time.Duration(info.TickRate)
	in := c.Panel(Middle(area, 64, panelRows),
		strings.ToUpper(cmp.Or(r.server.Game.Endings[m.End], wording.Spaced(m.End)))+" · "+wording.Clock(length), false)
	r.drawRating(c, in, own)
	seats := []store.Seat{*own}
	if len(m.Seats) == 2 {
		seats = m.Seats
	}
	drawTally(c, image.Rect(in.Min.X, in.Min.Y+2, in.Max.X, in.Max.Y-2), seats, info, wording.Score(m, info, own.Side))
	if r.server.Site != "" {
		c.Centered(in, in.Max.Y-1, Cool, r.matchLink(m.ID))
	}
	if m.Game == r.server.Game.Name {
		c.Hints("Enter", "play on", "R", "watch the replay", "Esc", "menu")
	} else {
		c.Hints("Enter", "play on", "Esc", "menu")
	}
}

func (r *result) drawRating(c *Canvas, in image.Rectangle, own *store.Seat) {
	s := good
	text := fmt.Sprintf("Rating %d → %d  (%+d)", own.EloBefore, own.EloAfter, own.EloDelta)
	text = strings.TrimSpace(text + "  " + own.Rating().Sureness() + " " + own.Rating().Placing())
	switch reason := cmp.Or(own.Unrated, r.end.Match.Unrated); {
	case r.end.Pending:
		s, text = Plain, "Your rating will follow shortly."
	case !own.Rated():
		s, text = Plain, wording.Unrated(reason)
	case own.EloDelta < 0:
		s = Bad
	}
	c.Centered(in, in.Min.Y, s, text)
}

// drawTally sets one or two seats' figures on either side of their names.
func drawTally(c *Canvas, in image.Rectangle, seats []store.Seat, game *games.Info, score string) {
	y, mid := in.Min.Y, (in.Min.X+in.Max.X)/2
	row := func(name string, styles [2]Style, value func(*store.Seat) any) {
		if y < in.Max.Y {
			c.Centered(in, y, Faint, name)
			c.RightAligned(mid-10, y, styles[0], fmt.Sprint(value(&seats[0])))
			if len(seats) > 1 {
				c.Text(mid+10, y, styles[1], fmt.Sprint(value(&seats[1])))
			}
		}
		y++
	}
	row("", SideStyles, func(s *store.Seat) any { return s.Name })
	row("played as", [2]Style{Plain, Plain}, func(s *store.Seat) any { return s.Role })
	row("score", [2]Style{Gold, Gold}, func(s *store.Seat) any { return cmp.Or(score, fmt.Sprint(s.Score)) })
	for _, name := range wording.StatNames(seats[0].Stats, game) {
		row(wording.Spaced(name), [2]Style{Plain, Plain}, func(s *store.Seat) any { return s.Stats[name] })
	}
}

func (r *result) Press(key tty.Key) {
	switch {
	case key.Name == "enter" && time.Since(r.since) >= ResultPause:
		r.again()
	case key.Name == "r" && r.end.Match.Game == r.server.Game.Name:
		r.showReplay(r.end.Match.ID, r)
	case GoesBack(key):
		r.ShowMenu()
	}
}
