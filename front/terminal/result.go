package terminal

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// resultPause keeps a player who is hurrying to the result with Enter from skipping it.
const resultPause = 700 * time.Millisecond

var verdicts = map[store.Outcome]struct {
	text   string
	colors gradient
}{
	store.Win: {"YOU WIN", fire}, store.Loss: {"YOU LOSE", blood}, store.Draw: {"DRAW", ice}, store.Void: {"NO RESULT", ice},
}

var endings = map[string]string{sshfighter.EndKO: "knockout", sshfighter.EndTime: "time up"}

// result is how the player's match went.
type result struct {
	*visit
	end    lobby.MatchEnd
	fought *fight // nil for another game
	since  time.Time
}

// behind draws the fight's last moment, if there was one.
func (r *result) behind(c *canvas, title string) image.Rectangle {
	if r.fought == nil || r.fought.bout.empty() {
		return r.page(c, title)
	}
	r.fought.painter.paint(c, c.body(), &r.fought.bout)
	return r.pageOverPicture(c, title)
}

func (r *result) draw(c *canvas) {
	m, own := &r.end.Match, &r.end.Match.Seats[r.end.Seat]
	info := r.game(m.Game).Info()
	const panelRows = 15
	area := middle(r.behind(c, info.Title), c.Width, letteringRows(c.scale())+panelRows+1)
	c.banner(area, c.scale(), verdicts[own.Outcome].colors, verdicts[own.Outcome].text)
	area.Min.Y = area.Max.Y - panelRows
	length := time.Duration(m.Ticks) * time.Second / time.Duration(info.TickRate)
	in := c.panel(middle(area, 64, panelRows), strings.ToUpper(cmp.Or(endings[m.End], wording.Spaced(m.End)))+" · "+wording.Clock(length), false)
	r.drawRating(c, in, own)
	seats := []store.Seat{*own}
	if len(m.Seats) == 2 {
		seats = m.Seats
	}
	drawTally(c, image.Rect(in.Min.X, in.Min.Y+2, in.Max.X, in.Max.Y-2), seats)
	if r.server.Site != "" {
		c.centered(in, in.Max.Y-1, cool, r.matchLink(m.ID))
	}
	if m.Game == sshfighter.Name {
		c.hints("Enter", "play on", "R", "watch the replay", "Esc", "menu")
	} else {
		c.hints("Enter", "play on", "Esc", "menu")
	}
}

func (r *result) drawRating(c *canvas, in image.Rectangle, own *store.Seat) {
	s, text := good, fmt.Sprintf("Rating %d → %d  (%+d)", own.EloBefore, own.EloAfter, own.EloDelta)
	text = strings.TrimSpace(text + "  " + own.Rating().Sureness() + " " + own.Rating().Placing())
	switch reason := cmp.Or(own.Unrated, r.end.Match.Unrated); {
	case r.end.Pending:
		s, text = plain, "Your rating will follow shortly."
	case !own.Rated():
		s, text = plain, wording.Unrated(reason)
	case own.EloDelta < 0:
		s = bad
	}
	c.centered(in, in.Min.Y, s, text)
}

// drawTally sets one or two seats' figures on either side of their names.
func drawTally(c *canvas, in image.Rectangle, seats []store.Seat) {
	y, mid := in.Min.Y, (in.Min.X+in.Max.X)/2
	row := func(name string, styles [2]style, value func(*store.Seat) any) {
		if y < in.Max.Y {
			c.centered(in, y, faint, name)
			c.ending(mid-10, y, styles[0], fmt.Sprint(value(&seats[0])))
			if len(seats) > 1 {
				c.text(mid+10, y, styles[1], fmt.Sprint(value(&seats[1])))
			}
		}
		y++
	}
	row("", sideStyles, func(s *store.Seat) any { return s.Name })
	row("played as", [2]style{plain, plain}, func(s *store.Seat) any { return s.Role })
	row("score", [2]style{gold, gold}, func(s *store.Seat) any { return s.Score })
	for _, name := range slices.Sorted(maps.Keys(seats[0].Stats)) {
		row(wording.Spaced(name), [2]style{plain, plain}, func(s *store.Seat) any { return s.Stats[name] })
	}
}

func (r *result) press(key tty.Key) {
	switch {
	case key.Name == "enter" && time.Since(r.since) >= resultPause:
		r.again()
	case key.Name == "r" && r.end.Match.Game == sshfighter.Name:
		r.showReplay(r.end.Match.ID, r)
	case goesBack(key):
		r.showMenu()
	}
}
