package screens

import (
	"time"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/match"
)

// practiceIdleLimit ends a practice that has been left running.
const practiceIdleLimit = 5 * time.Minute

// fight is the player's own seat in a match, or in practice.
type fight struct {
	*terminal.Visit
	run  *match.Run
	seat int

	snapshot snapshot
	painter  painter
	controls controls
	held     rules.Input // what the match goes on using
	message  []byte

	listing bool // the moves are shown
	leaving bool // Y would forfeit
	left    bool // the result is awaited
}

func newFight(v *terminal.Visit, run *match.Run, seat int) *fight {
	f := &fight{Visit: v, run: run, seat: seat, held: rules.Input{Motion: rules.Neutral}}
	f.snapshot.follow(run)
	return f
}

func (f *fight) practicing() bool { return f.snapshot.fight.Endless }
func (f *fight) decided() bool    { return f.snapshot.fight.Phase == rules.MatchOver }

func (f *fight) Update() {
	running := f.snapshot.follow(f.run)
	f.sendInput()
	if f.practicing() && (!running || time.Since(f.LastKey) > practiceIdleLimit) {
		f.giveUp()
	}
}

// sendInput tells the match of any change in the keys.
func (f *fight) sendInput() {
	in := f.controls.input(time.Since(f.Opened))
	if in == f.held {
		return
	}
	f.message = appendInputLine(f.message[:0], in)
	_ = f.Session.Receive(f.message) // it is well formed, and keys are read too slowly to flood
	f.held = in
	f.held.Buttons &= rules.DownButton
}

func (f *fight) Press(key tty.Key) {
	confirmed := f.leaving && key.Name == "y"
	f.leaving = f.leaving && key.Name != "n" && !confirmed
	a, bound := f.Prefs.Keys.Find(key.Name)
	switch {
	case confirmed, f.decided() && key.Name == "enter":
		f.giveUp()
	case key.Text == "?":
		f.listing = !f.listing
	case bound:
		f.controls.Press(a, time.Since(f.Opened), f.Terminal.Releases)
		f.sendInput()
	case key.Name == "v":
		f.NextView()
	case !terminal.GoesBack(key):
	case f.listing:
		f.listing = false
	case f.practicing() || f.decided():
		f.giveUp()
	case key.Name == "esc":
		f.leaving = !f.leaving
	}
}

func (f *fight) Release(key tty.Key) {
	if a, bound := f.Prefs.Keys.Find(key.Name); bound {
		f.controls.release(a)
	} else if key.Name == "" {
		f.controls.releaseAll()
	}
	f.sendInput()
}

// giveUp leaves the seat but not the session's place, so that the result still comes.
func (f *fight) giveUp() {
	if f.practicing() {
		f.Session.Leave()
		f.ShowMenu()
		return
	}
	f.run.Leave(f.seat)
	f.left = true
}

func (f *fight) Draw(c *terminal.Canvas) {
	const awaited = "The result is on its way."
	if f.snapshot.empty() { // the match ended before it could be copied
		c.Hints("", awaited)
		return
	}
	if f.left {
		f.WakeIn(2 * tickTime) // the ticks no longer wake it
	}
	stage := drawBout(c, &f.snapshot, f.seat, f.painter.paint)
	own, keys := &f.snapshot.fight.Fighters[f.seat], &f.Prefs.Keys
	if f.listing {
		stage.Max.Y = stage.Min.Y + 10 // over the sky, not the fighters
		in := c.Panel(terminal.Middle(stage, 50, 10), own.Character.Name, true)
		for i := range own.Character.Specials {
			drawSpecial(c, in, in.Min.Y+i, &own.Character.Specials[i], own.Facing, keys)
		}
		drawControls(c, in, in.Min.Y+4, keys)
	}
	switch {
	case f.left:
		c.Hints("", awaited)
	case f.decided():
		c.Hints("Enter", "result")
	case f.leaving:
		c.Hints("Forfeit the match?", "", "Y", "yes", "N", "fight on")
	default:
		c.Hints(f.keyHints(c)...)
	}
}

// keyHints are the buttons and the specials. A narrow terminal has room for one or the other.
func (f *fight) keyHints(c *terminal.Canvas) []string {
	const roomForBoth = 140
	own, keys := &f.snapshot.fight.Fighters[f.seat], &f.Prefs.Keys
	var specials []string
	for i := range own.Character.Specials {
		special := &own.Character.Specials[i]
		specials = append(specials, specialKeys(special, own.Facing, keys), special.Name)
	}
	if c.Width < roomForBoth && f.snapshot.fight.Phase == rules.Fighting {
		return append(specials, "?", "keys")
	}
	hints := []string{
		keys.Label(left) + keys.Label(right), "walk", keys.Label(jump), "jump",
		keys.Label(punch), "punch", keys.Label(kick), "kick", keys.Label(throw), "throw", "?", "moves", "Esc", "leave",
	}
	if c.Width >= roomForBoth {
		hints = append(hints, specials...)
	}
	return hints
}

// DrawLastFrame implements terminal.SeatScreen.
func (f *fight) DrawLastFrame(c *terminal.Canvas) bool {
	if f.snapshot.empty() {
		return false
	}
	f.painter.paint(c, c.Body(), &f.snapshot)
	return true
}
