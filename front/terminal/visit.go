package terminal

import (
	"time"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

const (
	// animationTick is the unit of animate.
	animationTick = time.Second / 30
	// frameGap is the least time between frames. It is short of a tick, which may come early.
	frameGap = 20 * time.Millisecond
	// RestAfter is how long decoration moves without a key, so that an idle visit costs nothing.
	RestAfter  = 30 * time.Second
	noticeLife = 4 * time.Second
)

// A Screen is one page of the interface.
type Screen interface {
	Draw(*Canvas)
	// Press is given keys going down and repeating.
	Press(tty.Key)
}

// What a screen may also be. Screens embed the visit, so it must have none of these methods.
type (
	// An updater has work to do whenever the visit is woken, also while frames are being dropped.
	updater interface{ Update() }
	// A closer is told when another screen replaces it.
	closer interface{ Close() }
	// A listener is given the lobby's events that belong to no match.
	listener interface{ hear(lobby.Event) }
	// A typist may want a question mark as text.
	typist interface{ typing() bool }
)

// Visit is one person's time in the terminal.
type Visit struct {
	server   *Server
	Terminal *tty.Terminal
	from     share.Client
	mail     mailbox
	Session  *lobby.Session
	player   store.Player
	Prefs    Preferences
	saved    Preferences
	savedAt  time.Time

	screen  Screen
	menuRow cursor
	helping bool   // the help covers the screen
	again   func() // returns to where the last match was made
	notice  notice
	ending  *ending // nil while the visit goes on

	canvas  Canvas
	screens Screens
	stale   bool // the terminal should get a new frame
	drawnAt time.Time
	alarm   *time.Timer // wakes the visit
	alarmAt time.Time
	Opened  time.Time
	LastKey time.Time
}

// notice is a line that stands in for the hints for a while.
type notice struct {
	text  string
	style Style
	until time.Time
}

func newVisit(server *Server, terminal *tty.Terminal) *Visit {
	now := time.Now()
	v := &Visit{server: server, Terminal: terminal, stale: true, Opened: now, LastKey: now}
	v.screens = server.Game.NewScreens(v)
	v.mail.game = server.Game
	v.mail.wakeup = make(chan struct{}, 1)
	v.alarm = time.AfterFunc(0, v.mail.wake)
	v.screen = &title{Visit: v}
	v.again = v.ShowMenu
	return v
}

func (v *Visit) run() *ending {
	closed := v.server.Lobby.Closed()
	for v.ending == nil {
		news := v.Terminal.Wait(v.mail.wakeup, closed)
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
			u.Update()
		}
		v.stale = v.stale || news.Woken || news.Changed
		v.paint()
		v.savePreferencesSoon()
	}
	return v.ending
}

// leave gives a seat up only if the player asked to quit. Otherwise it is kept for a return.
func (v *Visit) leave() {
	v.Session.Close(v.ending == quitting)
	v.alarm.Stop()
	v.show(nil)
	v.savePreferences()
}

func (v *Visit) show(next Screen) {
	if c, ok := v.screen.(closer); ok {
		c.Close()
	}
	v.screen = next
	v.helping = false
	v.stale = true
}

func (v *Visit) dispatch(event lobby.Event) {
	switch e := event.(type) {
	case lobby.MatchStart:
		v.notice = notice{}
		if e.Match.Game.Name == v.server.Game.Name {
			v.show(v.screens.Play(e.Match.Run, e.Seat))
		} else {
			v.show(&browserSeat{Visit: v, start: e})
		}
	case lobby.MatchEnd:
		played, _ := v.screen.(SeatScreen)
		v.show(&result{v, e, played, time.Now()})
	case lobby.Unseated:
		v.ShowMenu()
		v.refused(e.Reason)
		if e.Reason.HangUp {
			v.ending = refusal(e.Reason)
		}
	default:
		if l, ok := v.screen.(listener); ok {
			l.hear(event)
		} else if text, ok := event.(lobby.Notice); ok {
			v.ShowNotice(Gold, string(text))
		}
	}
}

func (v *Visit) handle(key tty.Key) {
	if !key.Released {
		v.LastKey = time.Now()
		v.notice = notice{}
	}
	f, playing := v.screen.(SeatScreen)
	t, isTypist := v.screen.(typist)
	switch {
	case v.ending != nil:
	case key.Released:
		if playing {
			f.Release(key)
		}
	case key.Name == "ctrl+c":
		v.ending = quitting
	case key.Name == "ctrl+l":
		v.Terminal.Repaint()
	case v.helping:
		v.helping = false
	case key.Text == "?" && !playing && (!isTypist || !t.typing()):
		v.helping = true
	default:
		v.screen.Press(key)
	}
	if playing { // the next tick brings a frame, which one sent now would only hold up
		v.WakeIn(2 * animationTick)
	} else {
		v.stale = true
	}
}

// paint sends a frame if one is wanted and the terminal can take it.
func (v *Visit) paint() {
	switch wait := frameGap - time.Since(v.drawnAt); {
	case !v.stale:
		return
	case !v.Terminal.Ready():
		v.WakeIn(time.Second) // in case its answer never comes
		return
	case wait > 0:
		v.WakeIn(wait)
		return
	}
	if err := v.server.Limits.drawing.DoNow(v.from, v.drawFrame); err != nil {
		v.WakeIn(frameGap) // past its share, an address gets fewer frames
	}
}

func (v *Visit) drawFrame() {
	v.stale = false
	v.drawnAt = time.Now()
	v.alarmAt = time.Time{}
	v.alarm.Stop()
	c := &v.canvas
	if c.Blocks != v.blocks() { // characters that the terminal lacked may have shifted anything
		v.Terminal.Repaint()
	}
	c.Reset(v.Terminal.Size, v.blocks())
	_, playing := v.screen.(SeatScreen)
	switch {
	case !c.usable() && !playing: // a match goes on regardless
		c.AskForRoom()
	case v.helping:
		v.drawHelp(c)
	default:
		v.screen.Draw(c)
	}
	if left := time.Until(v.notice.until); left > 0 {
		c.Fill(c.footer(), panelColor)
		c.Centered(c.Bounds(), c.Height-1, v.notice.style, v.notice.text)
		v.WakeIn(left)
	}
	v.Terminal.Show(&c.Grid, v.trueColor(), playing)
}

// WakeIn asks for an update and a frame within some time. A frame cancels all earlier requests.
func (v *Visit) WakeIn(wait time.Duration) {
	now := time.Now()
	if at := now.Add(wait); at.Before(v.alarmAt) || !v.alarmAt.After(now) {
		v.alarmAt = at
		v.alarm.Reset(wait)
	}
}

// Animate is a clock for decoration, in ticks. It asks for a frame after step more, and stands
// still while the player is away.
func (v *Visit) Animate(step int) (ticks int) {
	since := time.Since(v.Opened)
	if rest := v.LastKey.Sub(v.Opened) + RestAfter; since < rest {
		period := time.Duration(step) * animationTick
		v.WakeIn(period - since%period)
	} else {
		since = rest
	}
	return int(since/animationTick) / step * step
}

func (v *Visit) ShowNotice(style Style, text string) {
	v.notice = notice{text, style, time.Now().Add(noticeLife)}
}
