// Package screens is SSH Fighter in a terminal: the choice of a fighter, the fight, and the pictures behind menus.
package screens

import (
	"image"
	"math/rand/v2"
	"time"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/scene"
)

const tickTime = time.Second / rules.TickRate

// New makes the game's part of one arena's terminal.
func New() *terminal.Game { return newGame(new(frameCache)) }

func newGame(frames *frameCache) *terminal.Game {
	game := &terminal.Game{
		Name:            sshfighter.Name,
		Format:          sshfighter.FormatJSON,
		PickNoun:        "fighter",
		DefaultKeys:     defaultBindings,
		DefaultKeysText: "Arrows, Space, W, E and F",
		Endings:         map[string]string{sshfighter.EndKO: "knockout", sshfighter.EndTime: "time up"},
		NewScreens:      func(v *terminal.Visit) terminal.Screens { return &screens{Visit: v, frames: frames} },
	}
	for _, meaning := range actions {
		game.ActionNames = append(game.ActionNames, meaning.name)
	}
	return game
}

// screens implements terminal.Screens.
type screens struct {
	*terminal.Visit
	frames   *frameCache
	backdrop backdrop

	demo        demoFight
	demoPainter painter
}

// DrawTitle shows house bots sparring.
func (s *screens) DrawTitle(c *terminal.Canvas, area image.Rectangle) {
	if s.demo.direct == nil {
		pick := rand.IntN(len(rules.Roster))
		s.demo.spar([2]int{pick, rivalOf(pick)}, rand.IntN(len(rules.Stages)), rand.Int64())
	}
	s.demo.advance(s.Animate(2))
	s.demoPainter.paint(c, area, &s.demo.snapshot)
}

// DrawLogo implements terminal.Screens.
func (*screens) DrawLogo(c *terminal.Canvas, y int) int {
	const prefix, name, gap = "SSH", "FIGHTER", 4
	large := c.Scale()
	small := large - 1
	x := (c.Width - scene.TextWidth(prefix)*small - gap - scene.TextWidth(name)*large) / 2
	x = c.Lettering(x, 2*y+1+terminal.CapHeight, small, terminal.BlueGradient, prefix)
	c.Lettering(x+gap, 2*y+1, large, terminal.GoldGradient, name)
	return y + terminal.LetteringRows(large)
}

// DrawBackdrop shows the player's fighter and a rival.
func (s *screens) DrawBackdrop(c *terminal.Canvas, frame int, withFigures bool) {
	s.demoPainter = painter{} // the title is behind, and its last frame is large
	inset := float64(offStage)
	if withFigures {
		inset = onStage
	}
	s.backdrop.Draw(c, s.Pick(), frame, inset)
}

// Play implements terminal.Screens.
func (s *screens) Play(run *match.Run, seat int) terminal.SeatScreen {
	return newFight(s.Visit, run, seat)
}

// NewView implements terminal.Screens.
func (s *screens) NewView(liveID string) terminal.View {
	return &view{liveID: liveID, frames: s.frames}
}

// DrawHelp implements terminal.Screens.
func (s *screens) DrawHelp(c *terminal.Canvas, in image.Rectangle) int {
	y := c.Paragraph(in, in.Min.Y, terminal.Plain,
		"Win two rounds. A round ends in a knockout, or after 60 seconds for whoever has more health.")
	y = drawControls(c, in, y+1, &s.Prefs.Keys)
	y = c.Paragraph(in, y+1, terminal.Plain,
		"Walk away from your rival to guard; a throw beats a guard. For a special, tap its directions in order and "+
			"then its button.")
	holding := "This terminal does not report releases, so a direction stays held for a quarter of a second after " +
		"each press or repeat."
	if s.Terminal.Releases {
		holding = "This terminal reports releases, so keys are held just as long as you hold them."
	}
	return c.Paragraph(in, y+1, terminal.Faint, holding)
}

// drawControls lists a fight's keys in two columns, and returns the row after them.
func drawControls(c *terminal.Canvas, in image.Rectangle, y int, keys *terminal.Bindings) int {
	for i, row := range [...][2]string{
		{"Walk", keys.Label(left) + " " + keys.Label(right)}, {"Punch", keys.Label(punch)},
		{"Crouch", keys.Label(crouch)}, {"Kick", keys.Label(kick)},
		{"Jump", keys.Label(jump) + " or " + keys.Label(otherJump)}, {"Throw", keys.Label(throw)},
		{"Moves", "?"}, {"Leave", "Esc"},
	} {
		x := in.Min.X + i%2*in.Dx()/2
		c.Text(x, y+i/2, terminal.Faint, row[0])
		c.Text(x+8, y+i/2, terminal.Gold, row[1])
	}
	return y + 4
}
