package terminal

import (
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/internal/hint/sshhint"
)

func (v *Visit) drawHelp(c *Canvas) {
	in := c.Panel(Middle(v.widePage(c, "Help"), 76, 22), "HOW TO PLAY", false)
	y := v.screens.DrawHelp(c, in)
	if v.guest() {
		c.Paragraph(in, y+1, Cool,
			"Guests are unrated and nothing is kept. For a handle and a rating, make a key with "+
				"`ssh-keygen -t ed25519` and connect again.")
	} else {
		c.Paragraph(in, y+1, Faint, "In menus: arrows or WASD, Enter, Esc. Ctrl-L redraws and Ctrl-C quits.")
	}
	c.Hints("Any key", "back")
}

// botKey tells the owner of a bot's key why it cannot play here.
type botKey struct{ *Visit }

func (b *botKey) Draw(c *Canvas) {
	in := c.Panel(Middle(b.page(c, "Bot key"), 74, 15), "THIS KEY BELONGS TO A BOT", true)
	y := c.Paragraph(in, in.Min.Y+1, Plain, b.player.Handle+" has played as a bot, so its key can only watch. "+
		"If the key is your own, take it back with `ssh HOST human`. Or make another:")
	c.Text(in.Min.X+2, y+1, Gold, "ssh-keygen -t ed25519 -f ~/.ssh/arena")
	y = c.Paragraph(in, y+3, Plain, "Then connect as you did now, with these options:")
	c.Text(in.Min.X+2, y+1, Gold, "-i ~/.ssh/arena")
	c.Text(in.Min.X+2, y+2, Gold, sshhint.OneKey)
	c.Hints("Any key", "back")
}

func (b *botKey) Press(tty.Key) { b.ShowMenu() }
