package terminal

import (
	"fmt"
	"image"
	"strings"

	"github.com/arenad/arenad/front/terminal/tty"
)

type menuItem struct {
	name, about string
	choose      func(*Visit)
}

func menuItems() []menuItem {
	return []menuItem{
		{"Quick Match", "Play the next opponent", func(v *Visit) {
			v.choosePick("Quick Match", true, v.queue, v.ShowMenu)
		}},
		{"Lounge", "Chat and challenge", (*Visit).enterLounge},
		{"Practice", "Try moves on a dummy", func(v *Visit) {
			v.choosePick("Practice", false, v.practice, v.ShowMenu)
		}},
		{"Watch", "Live matches and replays", (*Visit).showMatches},
		{"Leaderboard", "The best at each game", (*Visit).showLadder},
		{"Settings", "Keys, colours and view", func(v *Visit) { v.show(&settings{Visit: v}) }},
		{"Help", "How to play", func(v *Visit) { v.helping = true }},
		{"Quit", "Back to your shell", func(v *Visit) { v.ending = quitting }},
	}
}

type menu struct {
	*Visit
	items []menuItem
}

func (v *Visit) ShowMenu() { v.show(&menu{Visit: v, items: menuItems()}) }

func (m *menu) Draw(c *Canvas) {
	m.screens.DrawBackdrop(c, m.Animate(6), true)
	census := m.server.Lobby.Census("")
	m.Heading(c, fmt.Sprintf("%d online · %d in the lounge · %d playing",
		census.Sessions, census.Lounge, census.Seated))
	below := c.Body()
	below.Min.Y = m.screens.DrawLogo(c, 1+c.Height/24)
	spacing := c.Scale() - 1
	in := c.Panel(Middle(below, 28, (len(m.items)+1)*spacing+3), "", false)
	for i, item := range m.items {
		y, s := in.Min.Y+spacing-1+i*spacing, Plain
		if i == m.menuRow.index {
			c.Fill(image.Rect(in.Min.X, y, in.Max.X, y+1), GoldColor)
			s = OnGold
		}
		c.Centered(in, y, s, strings.ToUpper(item.name))
	}
	c.Centered(in, in.Max.Y-1, Faint, m.items[m.menuRow.index].about)
	c.Hints("↑↓", "move", "Enter", "choose", "V", "view", "?", "help", "Q", "quit")
}

func (m *menu) Press(key tty.Key) {
	switch key.Name {
	case "enter", "space":
		m.items[m.menuRow.index].choose(m.Visit)
	case "v":
		m.NextView()
	case "q":
		m.ending = quitting
	default:
		m.menuRow.move(key, len(m.items))
	}
}

// page draws what is behind most screens, and returns the space for their panels.
func (v *Visit) page(c *Canvas, title string) image.Rectangle {
	v.screens.DrawBackdrop(c, 0, true)
	return v.pageOverPicture(c, title)
}

// widePage is a page without figures, for panels that would leave only their legs showing.
func (v *Visit) widePage(c *Canvas, title string) image.Rectangle {
	v.screens.DrawBackdrop(c, 0, false)
	return v.pageOverPicture(c, title)
}

func (v *Visit) pageOverPicture(c *Canvas, title string) image.Rectangle {
	c.Dim(c.Body(), 55)
	v.Heading(c, strings.ToUpper(title))
	if c.Roomy() {
		return Middle(c.Body(), 110, 32)
	}
	return c.Body()
}

// Heading fills the first row with a title and who the player is.
func (v *Visit) Heading(c *Canvas, title string) {
	c.Fill(c.header(), panelColor)
	c.Text(1, 0, Plain, title)
	standing := v.Session.Rating(v.server.Game.Name).Brief()
	if v.guest() {
		standing = "unrated"
	} else if v.player.Bot {
		standing += " BOT"
	}
	c.RightAligned(c.RightAligned(c.Width-1, 0, Gold, standing)-1, 0, Bright, v.player.Handle)
}
