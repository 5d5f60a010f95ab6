package screens

import (
	"fmt"
	"image"
	"image/color"
	"strconv"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

const (
	lowHealth  = 25
	lowSeconds = 10
	// drainTicks is how long a combo's damage takes to fade from a bar.
	drainTicks = 8
)

var (
	lostColor = scene.RGB(0xd70000)
)

// drawBout draws a fight above the last row, and returns the stage's rectangle. own is the viewer's
// seat, or rules.Nobody.
func drawBout(
	c *terminal.Canvas, b *snapshot, own int, paint func(*terminal.Canvas, image.Rectangle, *snapshot),
) image.Rectangle {
	hudRows := 2
	if c.Roomy() {
		hudRows = 3
	}
	size := stageSize(image.Pt(c.Width, c.Height-1-hudRows))
	if b.empty() || size.X < 20 {
		c.AskForRoom()
		return c.Body()
	}
	stage := terminal.Middle(image.Rect(0, hudRows, c.Width, c.Height-1), size.X, size.Y)
	paint(c, stage, b)
	hud := image.Rect(stage.Min.X, stage.Min.Y-hudRows, stage.Max.X, stage.Min.Y)
	gap := drawClock(c, hud, &b.fight)
	for side := range b.fight.Fighters {
		h := hudSide{c, side, hud, (hud.Dx()-gap)/2 - 1}
		h.drawName(b, own)
		h.drawHealth(&b.fight)
		h.drawCallouts(&b.fight)
	}
	if text := picture.Banner(&b.fight); text != "" {
		stage := stage
		stage.Min.Y += stage.Dy() / 8
		c.Banner(stage, c.Scale(), terminal.GoldGradient, text)
	}
	return stage
}

// drawClock returns the columns that it takes from the middle of the HUD.
func drawClock(c *terminal.Canvas, hud image.Rectangle, f *rules.Fight) (width int) {
	text := fmt.Sprintf("%02d", f.Clock)
	s := terminal.Bright
	colors := terminal.BlueGradient
	if f.Endless {
		text = "--"
	} else if f.Clock <= lowSeconds {
		s, colors = terminal.Bad, terminal.RedGradient
	}
	if c.Roomy() {
		c.Lettering(hud.Min.X+(hud.Dx()-scene.TextWidth(text))/2, 2*hud.Min.Y, 1, colors, text)
		return 12
	}
	c.Centered(hud, hud.Min.Y, terminal.Faint, "R"+strconv.Itoa(f.Round))
	c.Centered(hud, hud.Min.Y+1, s, text)
	return 4
}

// hudSide is one fighter's part of the HUD. Its offsets count from the outer edge.
type hudSide struct {
	*terminal.Canvas
	side  int
	hud   image.Rectangle
	width int
}

// column is the left end of something of some width at an offset.
func (h hudSide) column(offset, width int) int {
	if h.side == 0 {
		return h.hud.Min.X + 1 + offset
	}
	return h.hud.Max.X - 1 - offset - width
}

// write returns the offset after the text and a space.
func (h hudSide) write(offset, y int, s terminal.Style, text string) int {
	h.Text(h.column(offset, terminal.Columns(text)), y, s, text)
	return offset + terminal.Columns(text) + 1
}

func (h hudSide) drawName(b *snapshot, own int) {
	fighter, y := &b.fight.Fighters[h.side], h.hud.Min.Y
	offset := h.write(0, y, terminal.SideStyles[h.side], b.names[h.side])
	offset = h.write(offset, y, terminal.Plain, fighter.Character.Name)
	if h.side == own {
		h.Fill(scene.Box(h.column(offset, 5), y, 5, 1), terminal.GoldColor)
		h.write(offset+1, y, terminal.OnGold, "YOU")
	}
	for round := range rules.RoundsToWin {
		if offset := h.width - 1 - 2*round; round < fighter.Wins {
			h.write(offset, y, terminal.Gold, "●")
		} else if !b.fight.Endless {
			h.write(offset, y, terminal.Edge, "○")
		}
	}
}

// drawHealth draws a bar that empties towards the middle, with the latest combo's damage in red.
func (h hudSide) drawHealth(f *rules.Fight) {
	hp, dealt := f.Fighters[h.side].HP, &f.Tallies[1-h.side]
	fading := min(drainTicks, max(0, dealt.HitFrame+rules.ComboGap+drainTicks-f.Frame))
	recent := hp + dealt.ComboDamage*fading/drainTicks
	colors := terminal.Gradient{scene.RGB(0xffff5f), scene.RGB(0xffaf00)}
	switch {
	case hp == rules.MaxHP:
		colors = terminal.Gradient{scene.RGB(0x87ff87), scene.RGB(0x00af5f)}
	case hp <= lowHealth:
		colors = terminal.Gradient{scene.RGB(0xff875f), scene.RGB(0xff5f00)}
	}
	top := 2 * (h.hud.Min.Y + 1)
	halfRows := h.hud.Dy()
	for y := range halfRows {
		healthy := scene.Mix(colors[0], colors[1], 100*y/(halfRows-1))
		for i := range h.width {
			var ink color.NRGBA
			switch level := i * rules.MaxHP; {
			case level < hp*h.width:
				ink = healthy
			case level < recent*h.width:
				ink = lostColor
			default:
				ink = terminal.RaisedColor
			}
			h.Plot(h.column(h.width-1-i, 1), top+y, ink)
		}
	}
}

// drawCallouts names a special as it is made, and counts a combo.
func (h hudSide) drawCallouts(f *rules.Fight) {
	fighter, tally := &f.Fighters[h.side], &f.Tallies[h.side]
	label := func(y int, s terminal.Style, text string) {
		h.Fill(scene.Box(h.column(0, terminal.Columns(text)+2), y, terminal.Columns(text)+2, 1), terminal.NightColor)
		h.write(1, y, s, text)
	}
	for _, special := range fighter.Character.Specials {
		if special.Move == fighter.Move {
			label(h.hud.Max.Y+1, terminal.SideStyles[h.side], special.Name)
		}
	}
	if tally.Hits > 0 && f.Frame-tally.HitFrame <= rules.TickRate {
		if tally.Combo > 1 {
			label(h.hud.Max.Y+2, terminal.Gold, fmt.Sprintf("%d HITS · %d DAMAGE", tally.Combo, tally.ComboDamage))
		} else if f.Endless {
			label(h.hud.Max.Y+2, terminal.Gold, fmt.Sprintf("%d DAMAGE", tally.ComboDamage))
		}
	}
}
