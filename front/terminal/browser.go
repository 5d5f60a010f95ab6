package terminal

import (
	"fmt"
	"strings"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/lobby"
)

func (v *Visit) matchLink(id string) string { return v.server.Site + "/matches/" + id }

// drawLink gives an address a row of its own without borders, so that it can be clicked or copied.
func (v *Visit) drawLink(c *Canvas, title, about, address string) {
	if v.server.Site == "" {
		about, address = "This needs a browser, and the arena's web site is switched off.", ""
	}
	lines := wrapLink(address, c.Width)
	band := Middle(c.Body(), c.Width, 6+len(lines))
	v.widePage(c, title)
	c.Fill(band, panelColor)
	c.Centered(band, band.Min.Y+1, Gold, strings.ToUpper(title))
	c.Centered(band, band.Min.Y+2, Plain, about)
	for i, line := range lines {
		c.Centered(band, band.Min.Y+4+i, Cool, line)
	}
}

func wrapLink(address string, width int) []string {
	var lines []string
	for ; len(address) > width; address = address[width:] {
		lines = append(lines, address[:width])
	}
	return append(lines, address)
}

// browserSeat holds the player's place while the match is played in a browser.
type browserSeat struct {
	*Visit
	start   lobby.MatchStart
	leaving bool
}

func (e *browserSeat) Draw(c *Canvas) {
	game := e.start.Match.Game
	about := fmt.Sprintf("Open this link within %.0f s to play. A seat that is never taken costs nothing.",
		e.server.Lobby.Grace(game).Seconds())
	e.drawLink(c, game.Title, about, e.server.Site+"/play?pass="+e.start.Pass)
	if e.leaving {
		c.Hints("Give up your seat?", "", "Y", "yes", "N", "stay")
	} else {
		c.Hints("Esc", "give up the seat", "", "The result will appear here.")
	}
}

func (e *browserSeat) Press(key tty.Key) {
	if e.leaving && key.Name == "y" {
		e.Session.Leave()
		e.again()
	}
	e.leaving = !e.leaving && key.Name == "esc"
}

// browserLink sends a spectator to the web site.
type browserLink struct {
	*Visit
	title, matchID string
	back           Screen
}

func (p *browserLink) Draw(c *Canvas) {
	p.drawLink(c, p.title, "This game is shown in a browser:", p.matchLink(p.matchID))
	c.Hints("Any key", "back")
}

func (p *browserLink) Press(tty.Key) { p.show(p.back) }
