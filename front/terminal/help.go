package terminal

import (
	"image"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/internal/sshhint"
)

func (v *visit) drawHelp(c *canvas) {
	in := c.panel(middle(v.widePage(c, "Help"), 76, 22), "HOW TO PLAY", false)
	y := c.paragraph(in, in.Min.Y, plain, "Win two rounds. A round ends in a knockout, or after 60 seconds for whoever has more health.")
	y = drawControls(c, in, y+1, &v.prefs.Keys)
	y = c.paragraph(in, y+1, plain, "Walk away from your rival to guard; a throw beats a guard. For a special, tap its directions in order and then its button.")
	holding := "This terminal does not report releases, so a direction stays held for a quarter of a second after each press or repeat."
	if v.terminal.Releases {
		holding = "This terminal reports releases, so keys are held just as long as you hold them."
	}
	y = c.paragraph(in, y+1, faint, holding)
	if v.guest() {
		c.paragraph(in, y+1, cool, "Guests are unrated and nothing is kept. For a handle and a rating, make a key with `ssh-keygen -t ed25519` and connect again.")
	} else {
		c.paragraph(in, y+1, faint, "In menus: arrows or WASD, Enter, Esc. Ctrl-L redraws and Ctrl-C quits.")
	}
	c.hints("Any key", "back")
}

// drawControls lists a fight's keys in two columns, and returns the row after them.
func drawControls(c *canvas, in image.Rectangle, y int, keys *bindings) int {
	for i, row := range [...][2]string{
		{"Walk", keys.label(left) + " " + keys.label(right)}, {"Punch", keys.label(punch)},
		{"Crouch", keys.label(crouch)}, {"Kick", keys.label(kick)},
		{"Jump", keys.label(jump) + " or " + keys.label(otherJump)}, {"Throw", keys.label(throw)},
		{"Moves", "?"}, {"Leave", "Esc"},
	} {
		x := in.Min.X + i%2*in.Dx()/2
		c.text(x, y+i/2, faint, row[0])
		c.text(x+8, y+i/2, gold, row[1])
	}
	return y + 4
}

// botKey tells the owner of a bot's key why it cannot play here.
type botKey struct{ *visit }

func (b *botKey) draw(c *canvas) {
	in := c.panel(middle(b.page(c, "Bot key"), 74, 15), "THIS KEY BELONGS TO A BOT", true)
	y := c.paragraph(in, in.Min.Y+1, plain, b.player.Handle+" has played as a bot, so its key can only watch. "+
		"If the key is your own, take it back with `ssh HOST human`. Or make another:")
	c.text(in.Min.X+2, y+1, gold, "ssh-keygen -t ed25519 -f ~/.ssh/arena")
	y = c.paragraph(in, y+3, plain, "Then connect as you did now, with these options:")
	c.text(in.Min.X+2, y+1, gold, "-i ~/.ssh/arena")
	c.text(in.Min.X+2, y+2, gold, sshhint.OneKey)
	c.hints("Any key", "back")
}

func (b *botKey) press(tty.Key) { b.showMenu() }
