package terminal

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/store"
)

// title is the first screen: house bots spar while the player checks the picture.
type title struct {
	*visit
	demo    rehearsal
	painter painter
}

func (t *title) draw(c *canvas) {
	if t.demo.direct == nil {
		pick := rand.IntN(len(rules.Roster))
		t.demo.spar([2]int{pick, rivalOf(pick)}, rand.IntN(len(rules.Stages)), rand.Int64())
	}
	t.demo.advance(t.animate(2))
	stage := c.Bounds()
	stage.Max.Y--
	t.painter.paint(c, stage, &t.demo.bout)
	y := c.logo(c.Height / 24)
	prompt := middle(c.Bounds(), 17, 1)
	prompt.Min.Y, prompt.Max.Y = y+1, y+2
	c.Fill(prompt, nightColor)
	c.centered(prompt, prompt.Min.Y, bright, "PRESS ENTER")
	c.hints("Enter", "start", "V", "view: "+t.prefs.View, "C", "colours: "+t.colorsInUse(), "?", "help")
	c.ending(c.Width-1, c.Height-1, faint, fmt.Sprintf("%d x %d", c.Width, c.Height))
}

func (t *title) press(key tty.Key) {
	switch key.Name {
	case "enter", "space":
		t.enter()
	case "v":
		t.nextView()
	case "c":
		t.prefs.Colors = map[bool]string{true: "256", false: "24-bit"}[t.trueColor()]
	case "esc", "q":
		t.ending = quitting
	}
}

func (v *visit) colorsInUse() string {
	if v.trueColor() {
		return "24-bit"
	}
	return "256"
}

// enter asks for a handle on a player's first visit, and otherwise shows the menu.
func (v *visit) enter() {
	v.showMenu()
	if v.guest() {
		return
	}
	chosen, err := ask(func(ctx context.Context) (bool, error) { return v.server.Store.HasChosenHandle(ctx, v.player.ID) })
	if !v.refused(err) && !chosen {
		v.show(&naming{visit: v, handle: field{limit: store.MaxHandle}})
	}
}

// naming is the choice of a handle.
type naming struct {
	*visit
	handle field
}

func (n *naming) typing() bool { return true }

func (n *naming) draw(c *canvas) {
	in := c.panel(middle(n.page(c, "Welcome"), 48, 11), "CHOOSE YOUR HANDLE", true)
	c.paragraph(in, in.Min.Y+1, plain, "This is your name in the lounge and on the ladder. Your SSH key is your password.")
	n.handle.draw(c, middle(in, 20, 1), n.player.Handle, true)
	c.centered(in, in.Max.Y-3, faint, "3 to 12 letters, digits, _ or -")
	c.centered(in, in.Max.Y-2, faint, "Enter alone keeps "+n.player.Handle)
	c.hints("Enter", "confirm", "Esc", "decide later")
}

func (n *naming) press(key tty.Key) {
	switch key.Name {
	case "esc":
		n.showMenu()
	case "enter":
		player, err := ask(func(ctx context.Context) (store.Player, error) {
			if err := n.server.Store.ChooseHandle(ctx, n.player.ID, cmp.Or(n.handle.text, n.player.Handle)); err != nil {
				return store.Player{}, err
			}
			return n.server.Store.Player(ctx, n.player.ID)
		})
		if !n.refused(err) && !n.refused(n.connect(player)) {
			n.showMenu()
		}
	default:
		n.handle.edit(key)
	}
}
