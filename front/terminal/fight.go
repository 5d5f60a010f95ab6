package terminal

import (
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/match"
)

// practiceIdleLimit ends a practice that has been left running.
const practiceIdleLimit = 5 * time.Minute

// fight is the player's own seat in a match, or in practice.
type fight struct {
	*visit
	run  *match.Run
	seat int

	bout     bout
	painter  painter
	controls controls
	held     rules.Input // what the match goes on using
	message  []byte

	listing bool // the moves are shown
	leaving bool // Y would forfeit
	left    bool // the result is awaited
}

func newFight(v *visit, run *match.Run, seat int) *fight {
	f := &fight{visit: v, run: run, seat: seat, held: rules.Input{Motion: rules.Neutral}}
	f.bout.follow(run)
	return f
}

func (v *visit) practice() {
	if !v.mayPlay() {
		return
	}
	if run, err := v.session.Practice(v.ticket()); !v.refused(err) {
		v.show(newFight(v, run, 0))
	}
}

func (f *fight) practicing() bool { return f.bout.fight.Endless }
func (f *fight) decided() bool    { return f.bout.fight.Phase == rules.MatchOver }

func (f *fight) update() {
	running := f.bout.follow(f.run)
	f.sendInput()
	if f.practicing() && (!running || time.Since(f.lastKey) > practiceIdleLimit) {
		f.giveUp()
	}
}

// sendInput tells the match of any change in the keys.
func (f *fight) sendInput() {
	in := f.controls.input(time.Since(f.opened))
	if in == f.held {
		return
	}
	f.message = appendInputLine(f.message[:0], in)
	_ = f.session.Receive(f.message) // it is well formed, and keys are read too slowly to flood
	f.held = in
	f.held.Buttons &= rules.DownButton
}

func (f *fight) press(key tty.Key) {
	confirmed := f.leaving && key.Name == "y"
	f.leaving = f.leaving && key.Name != "n" && !confirmed
	a, bound := f.prefs.Keys.find(key.Name)
	switch {
	case confirmed, f.decided() && key.Name == "enter":
		f.giveUp()
	case key.Text == "?":
		f.listing = !f.listing
	case bound:
		f.controls.press(a, time.Since(f.opened), f.terminal.Releases)
		f.sendInput()
	case key.Name == "v":
		f.nextView()
	case !goesBack(key):
	case f.listing:
		f.listing = false
	case f.practicing() || f.decided():
		f.giveUp()
	case key.Name == "esc":
		f.leaving = !f.leaving
	}
}

func (f *fight) release(key tty.Key) {
	if a, bound := f.prefs.Keys.find(key.Name); bound {
		f.controls.release(a)
	} else if key.Name == "" {
		f.controls.releaseAll()
	}
	f.sendInput()
}

// giveUp leaves the seat but not the session's place, so that the result still comes.
func (f *fight) giveUp() {
	if f.practicing() {
		f.session.Leave()
		f.showMenu()
		return
	}
	f.run.Leave(f.seat)
	f.left = true
}

func (f *fight) draw(c *canvas) {
	const awaited = "The result is on its way."
	if f.bout.empty() { // the match ended before it could be copied
		c.hints("", awaited)
		return
	}
	if f.left {
		f.wakeIn(2 * tickTime) // the ticks no longer ring
	}
	stage := drawBout(c, &f.bout, f.seat, f.painter.paint)
	own, keys := &f.bout.fight.Fighters[f.seat], &f.prefs.Keys
	if f.listing {
		stage.Max.Y = stage.Min.Y + 10 // over the sky, not the fighters
		in := c.panel(middle(stage, 50, 10), own.Character.Name, true)
		for i := range own.Character.Specials {
			drawSpecial(c, in, in.Min.Y+i, &own.Character.Specials[i], own.Facing, keys)
		}
		drawControls(c, in, in.Min.Y+4, keys)
	}
	switch {
	case f.left:
		c.hints("", awaited)
	case f.decided():
		c.hints("Enter", "result")
	case f.leaving:
		c.hints("Forfeit the match?", "", "Y", "yes", "N", "fight on")
	default:
		c.hints(f.keyHints(c)...)
	}
}

// keyHints are the buttons and the specials. A narrow terminal has room for one or the other.
func (f *fight) keyHints(c *canvas) []string {
	const roomForBoth = 140
	own, keys := &f.bout.fight.Fighters[f.seat], &f.prefs.Keys
	var specials []string
	for i := range own.Character.Specials {
		special := &own.Character.Specials[i]
		specials = append(specials, specialKeys(special, own.Facing, keys), special.Name)
	}
	if c.Width < roomForBoth && f.bout.fight.Phase == rules.Fighting {
		return append(specials, "?", "keys")
	}
	hints := []string{
		keys.label(left) + keys.label(right), "walk", keys.label(jump), "jump",
		keys.label(punch), "punch", keys.label(kick), "kick", keys.label(throw), "throw", "?", "moves", "Esc", "leave",
	}
	if c.Width >= roomForBoth {
		hints = append(hints, specials...)
	}
	return hints
}
