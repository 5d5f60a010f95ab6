package terminal

import (
	"strings"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/lobby"
)

func (v *visit) matchLink(id string) string { return v.server.Site + "/matches/" + id }

// drawLink gives an address a row of its own without borders, so that it can be clicked or copied.
func (v *visit) drawLink(c *canvas, title, about, address string) {
	if v.server.Site == "" {
		about, address = "This needs a browser, and the arena's web site is switched off.", ""
	}
	lines := wrapLink(address, c.Width)
	band := middle(c.body(), c.Width, 6+len(lines))
	v.widePage(c, title)
	c.Fill(band, panelColor)
	c.centered(band, band.Min.Y+1, gold, strings.ToUpper(title))
	c.centered(band, band.Min.Y+2, plain, about)
	for i, line := range lines {
		c.centered(band, band.Min.Y+4+i, cool, line)
	}
}

func wrapLink(address string, width int) []string {
	var lines []string
	for ; len(address) > width; address = address[width:] {
		lines = append(lines, address[:width])
	}
	return append(lines, address)
}

// elsewhere holds the player's place while the match is played in a browser.
type elsewhere struct {
	*visit
	start   lobby.MatchStart
	leaving bool
}

func (e *elsewhere) draw(c *canvas) {
	e.drawLink(c, e.start.Match.Game.Title, "Your match is on. Open this link now to take your seat:", e.server.Site+"/play?pass="+e.start.Pass)
	if e.leaving {
		c.hints("Give up your seat?", "", "Y", "yes", "N", "stay")
	} else {
		c.hints("Esc", "give up the seat", "", "The result will appear here.")
	}
}

func (e *elsewhere) press(key tty.Key) {
	if e.leaving && key.Name == "y" {
		e.session.Leave()
		e.again()
	}
	e.leaving = !e.leaving && key.Name == "esc"
}

// pointer sends a spectator to the web site.
type pointer struct {
	*visit
	title, matchID string
	back           screen
}

func (p *pointer) draw(c *canvas) {
	p.drawLink(c, p.title, "This game is shown in a browser:", p.matchLink(p.matchID))
	c.hints("Any key", "back")
}

func (p *pointer) press(tty.Key) { p.show(p.back) }
