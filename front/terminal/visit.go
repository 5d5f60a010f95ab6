package terminal

import (
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	tickTime = time.Second / rules.TickRate
	// frameGap is the least time between frames. It is short of a tick, which may come early.
	frameGap = 20 * time.Millisecond
	// restAfter is how long decoration moves without a key, so that an idle visit costs nothing.
	restAfter  = 30 * time.Second
	noticeLife = 4 * time.Second
)

// A screen is one page of the interface.
type screen interface {
	draw(*canvas)
	// press is given keys going down and repeating.
	press(tty.Key)
}

// What a screen may also be. Screens embed the visit, so it must have none of these methods.
type (
	// An updater has work to do whenever the visit is woken, also while frames are being dropped.
	updater interface{ update() }
	// A closer is told when another screen replaces it.
	closer interface{ close() }
	// A listener is given the lobby's events that belong to no match.
	listener interface{ hear(lobby.Event) }
	// A typist may want a question mark as text.
	typist interface{ typing() bool }
)

// visit is one person's time in the terminal.
type visit struct {
	server   *Server
	terminal *tty.Terminal
	from     share.Client
	mail     mailbox
	session  *lobby.Session
	player   store.Player
	prefs    preferences
	saved    preferences
	savedAt  time.Time

	screen  screen
	menuRow cursor
	helping bool   // the help covers the screen
	again   func() // returns to where the last match was made
	notice  notice
	ending  *ending // nil while the visit goes on

	canvas   canvas
	backdrop backdrop
	stale    bool // the terminal should get a new frame
	drawnAt  time.Time
	alarm    *time.Timer // rings the mailbox
	alarmAt  time.Time
	opened   time.Time
	lastKey  time.Time
}

// notice is a line that stands in for the hints for a while.
type notice struct {
	text  string
	style style
	until time.Time
}

func newVisit(server *Server, terminal *tty.Terminal) *visit {
	now := time.Now()
	v := &visit{server: server, terminal: terminal, stale: true, opened: now, lastKey: now}
	v.mail.bell = make(chan struct{}, 1)
	v.alarm = time.AfterFunc(0, v.mail.ring)
	v.screen, v.again = &title{visit: v}, v.showMenu
	return v
}

func (v *visit) run() *ending {
	closed := v.server.Lobby.Closed()
	for v.ending == nil {
		news := v.terminal.Wait(v.mail.bell, closed)
		select {
		case <-closed:
			return shutdown
		default:
		}
		if news.Gone {
			return dropped
		}
		for _, event := range v.mail.take() {
			v.dispatch(event)
		}
		for _, key := range news.Keys {
			v.handle(key)
		}
		if u, ok := v.screen.(updater); ok && news.Woken {
			u.update()
		}
		v.stale = v.stale || news.Woken || news.Changed
		v.paint()
		v.savePreferencesSoon()
	}
	return v.ending
}

// leave gives a seat up only if the player asked to quit. Otherwise it is kept for a return.
func (v *visit) leave() {
	v.session.Close(v.ending == quitting)
	v.alarm.Stop()
	v.show(nil)
	v.savePreferences()
}

func (v *visit) show(next screen) {
	if c, ok := v.screen.(closer); ok {
		c.close()
	}
	v.screen, v.helping, v.stale = next, false, true
}

func (v *visit) dispatch(event lobby.Event) {
	switch e := event.(type) {
	case lobby.MatchStart:
		v.notice = notice{}
		if e.Match.Game.Name == sshfighter.Name {
			v.show(newFight(v, e.Match.Run, e.Seat))
		} else {
			v.show(&elsewhere{visit: v, start: e})
		}
	case lobby.MatchEnd:
		fought, _ := v.screen.(*fight)
		v.show(&result{v, e, fought, time.Now()})
	case lobby.Unseated:
		v.showMenu()
		if v.refused(e.Reason); e.Reason.HangUp {
			v.ending = turnedAway(e.Reason)
		}
	default:
		if l, ok := v.screen.(listener); ok {
			l.hear(event)
		} else if text, ok := event.(lobby.Notice); ok {
			v.tell(gold, string(text))
		}
	}
}

func (v *visit) handle(key tty.Key) {
	if !key.Released {
		v.lastKey, v.notice = time.Now(), notice{}
	}
	f, fighting := v.screen.(*fight)
	t, isTypist := v.screen.(typist)
	switch {
	case v.ending != nil:
	case key.Released:
		if fighting {
			f.release(key)
		}
	case key.Name == "ctrl+c":
		v.ending = quitting
	case key.Name == "ctrl+l":
		v.terminal.Repaint()
	case v.helping:
		v.helping = false
	case key.Text == "?" && !fighting && (!isTypist || !t.typing()):
		v.helping = true
	default:
		v.screen.press(key)
	}
	if fighting { // the next tick brings a frame, which one sent now would only hold up
		v.wakeIn(2 * tickTime)
	} else {
		v.stale = true
	}
}

// paint sends a frame if one is wanted and the terminal can take it.
func (v *visit) paint() {
	switch wait := frameGap - time.Since(v.drawnAt); {
	case !v.stale:
		return
	case !v.terminal.Ready():
		v.wakeIn(time.Second) // in case its answer never comes
		return
	case wait > 0:
		v.wakeIn(wait)
		return
	}
	if err := v.server.Limits.drawing.DoNow(v.from, v.drawFrame); err != nil {
		v.wakeIn(frameGap) // past its share, an address gets fewer frames
	}
}

func (v *visit) drawFrame() {
	v.stale, v.drawnAt, v.alarmAt = false, time.Now(), time.Time{}
	v.alarm.Stop()
	c := &v.canvas
	if c.blocks != v.blocks() { // characters that the terminal lacked may have shifted anything
		v.terminal.Repaint()
	}
	c.reset(v.terminal.Size, v.blocks())
	_, fighting := v.screen.(*fight)
	switch {
	case !c.usable() && !fighting: // a fight goes on regardless
		c.askForRoom()
	case v.helping:
		v.drawHelp(c)
	default:
		v.screen.draw(c)
	}
	if left := time.Until(v.notice.until); left > 0 {
		c.Fill(c.footer(), panelColor)
		c.centered(c.Bounds(), c.Height-1, v.notice.style, v.notice.text)
		v.wakeIn(left)
	}
	v.terminal.Show(&c.Grid, v.trueColor(), fighting)
}

// wakeIn asks for an update and a frame within some time. A frame cancels all earlier requests.
func (v *visit) wakeIn(wait time.Duration) {
	now := time.Now()
	if at := now.Add(wait); at.Before(v.alarmAt) || !v.alarmAt.After(now) {
		v.alarmAt = at
		v.alarm.Reset(wait)
	}
}

// animate is a clock for decoration, in ticks. It asks for a frame after step more, and stands
// still while the player is away.
func (v *visit) animate(step int) (ticks int) {
	since := time.Since(v.opened)
	if rest := v.lastKey.Sub(v.opened) + restAfter; since < rest {
		period := time.Duration(step) * tickTime
		v.wakeIn(period - since%period)
	} else {
		since = rest
	}
	return int(since/tickTime) / step * step
}

func (v *visit) tell(style style, text string) {
	v.notice = notice{text, style, time.Now().Add(noticeLife)}
}
