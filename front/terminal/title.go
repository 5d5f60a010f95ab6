package terminal

import (
	"cmp"
	"context"
	"fmt"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/store"
)

// title is the first screen: the game shows itself while the player checks the picture.
type title struct {
	*Visit
}

func (t *title) Draw(c *Canvas) {
	stage := c.Bounds()
	stage.Max.Y--
	t.screens.DrawTitle(c, stage)
	y := t.screens.DrawLogo(c, c.Height/24)
	prompt := Middle(c.Bounds(), 17, 1)
	prompt.Min.Y, prompt.Max.Y = y+1, y+2
	c.Fill(prompt, NightColor)
	c.Centered(prompt, prompt.Min.Y, Bright, "PRESS ENTER")
	c.Hints("Enter", "start", "V", "view: "+t.Prefs.View, "C", "colours: "+t.colorsInUse(), "?", "help")
	c.RightAligned(c.Width-1, c.Height-1, Faint, fmt.Sprintf("%d x %d", c.Width, c.Height))
}

func (t *title) Press(key tty.Key) {
	switch key.Name {
	case "enter", "space":
		t.enter()
	case "v":
		t.NextView()
	case "c":
		t.Prefs.Colors = map[bool]string{true: "256", false: "24-bit"}[t.trueColor()]
	case "esc", "q":
		t.ending = quitting
	}
}

func (v *Visit) colorsInUse() string {
	if v.trueColor() {
		return "24-bit"
	}
	return "256"
}

// enter asks for a handle on a player's first visit, and otherwise shows the menu.
func (v *Visit) enter() {
	v.ShowMenu()
	if v.guest() {
		return
	}
	chosen, err := query(func(ctx context.Context) (bool, error) {
		return v.server.Store.HasChosenHandle(ctx, v.player.ID)
	})
	if !v.refused(err) && !chosen {
		v.show(&naming{Visit: v, handle: field{limit: store.MaxHandle}})
	}
}

// naming is the choice of a handle.
type naming struct {
	*Visit
	handle field
}

func (n *naming) typing() bool { return true }

func (n *naming) Draw(c *Canvas) {
	in := c.Panel(Middle(n.page(c, "Welcome"), 48, 11), "CHOOSE YOUR HANDLE", true)
	c.Paragraph(in, in.Min.Y+1, Plain,
		"This is your name in the lounge and on the ladder. Your SSH key is your password.")
	n.handle.Draw(c, Middle(in, 20, 1), n.player.Handle, true)
	c.Centered(in, in.Max.Y-3, Faint, "3 to 12 letters, digits, _ or -")
	c.Centered(in, in.Max.Y-2, Faint, "Enter alone keeps "+n.player.Handle)
	c.Hints("Enter", "confirm", "Esc", "decide later")
}

func (n *naming) Press(key tty.Key) {
	switch key.Name {
	case "esc":
		n.ShowMenu()
	case "enter":
		player, err := query(func(ctx context.Context) (store.Player, error) {
			err := n.server.Store.ChooseHandle(ctx, n.player.ID, cmp.Or(n.handle.text, n.player.Handle))
			if err != nil {
				return store.Player{}, err
			}
			return n.server.Store.Player(ctx, n.player.ID)
		})
		if err == nil {
			err = n.connect(player)
		}
		if !n.refused(err) {
			n.ShowMenu()
		}
	default:
		n.handle.edit(key)
	}
}
