package terminal

import (
	"fmt"
	"image"
	"strings"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter"
)

type menuItem struct {
	name, about string
	choose      func(*visit)
}

func menuItems() []menuItem {
	return []menuItem{
		{"Quick Match", "Fight the next opponent", func(v *visit) { v.selectFighter("Quick Match", true, v.queue, v.showMenu) }},
		{"Fight Lounge", "Chat and challenge", (*visit).enterLounge},
		{"Practice", "Try moves on a dummy", func(v *visit) { v.selectFighter("Practice", false, v.practice, v.showMenu) }},
		{"Watch", "Live matches and replays", (*visit).showMatches},
		{"Leaderboard", "The best at each game", (*visit).showLadder},
		{"Settings", "Keys, colours and view", func(v *visit) { v.show(&settings{visit: v}) }},
		{"Help", "How to play", func(v *visit) { v.helping = true }},
		{"Quit", "Back to your shell", func(v *visit) { v.ending = quitting }},
	}
}

type menu struct {
	*visit
	items []menuItem
}

func (v *visit) showMenu() { v.show(&menu{visit: v, items: menuItems()}) }

func (m *menu) draw(c *canvas) {
	m.backdrop.draw(c, m.prefs.pick(), m.animate(6), onStage)
	census := m.server.Lobby.Census("")
	m.heading(c, fmt.Sprintf("%d online · %d in the lounge · %d playing", census.Sessions, census.Lounge, census.Seated))
	below := c.body()
	below.Min.Y = c.logo(1 + c.Height/24)
	spacing := c.scale() - 1
	in := c.panel(middle(below, 28, (len(m.items)+1)*spacing+3), "", false)
	for i, item := range m.items {
		y, s := in.Min.Y+spacing-1+i*spacing, plain
		if i == m.menuRow.index {
			c.Fill(image.Rect(in.Min.X, y, in.Max.X, y+1), goldColor)
			s = onGold
		}
		c.centered(in, y, s, strings.ToUpper(item.name))
	}
	c.centered(in, in.Max.Y-1, faint, m.items[m.menuRow.index].about)
	c.hints("↑↓", "move", "Enter", "choose", "V", "view", "?", "help", "Q", "quit")
}

func (m *menu) press(key tty.Key) {
	switch key.Name {
	case "enter", "space":
		m.items[m.menuRow.index].choose(m.visit)
	case "v":
		m.nextView()
	case "q":
		m.ending = quitting
	default:
		m.menuRow.move(key, len(m.items))
	}
}

// page draws what is behind most screens, and returns the space for their panels.
func (v *visit) page(c *canvas, title string) image.Rectangle {
	v.backdrop.draw(c, v.prefs.pick(), 0, onStage)
	return v.pageOverPicture(c, title)
}

// widePage is a page without fighters, for panels that would leave only their legs showing.
func (v *visit) widePage(c *canvas, title string) image.Rectangle {
	v.backdrop.draw(c, v.prefs.pick(), 0, offStage)
	return v.pageOverPicture(c, title)
}

func (v *visit) pageOverPicture(c *canvas, title string) image.Rectangle {
	c.dim(c.body(), 55)
	v.heading(c, strings.ToUpper(title))
	if c.roomy() {
		return middle(c.body(), 110, 32)
	}
	return c.body()
}

// heading fills the first row with a title and who the player is.
func (v *visit) heading(c *canvas, title string) {
	c.Fill(c.header(), panelColor)
	c.text(1, 0, plain, title)
	standing := v.session.Rating(sshfighter.Name).Brief()
	if v.guest() {
		standing = "unrated"
	} else if v.player.Bot {
		standing += " BOT"
	}
	c.ending(c.ending(c.Width-1, 0, gold, standing)-1, 0, bright, v.player.Handle)
}
