package terminal

import (
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/share"
)

// spectating is somebody else's match, live.
type spectating struct {
	*Visit
	live      *lobby.LiveMatch
	spectator *match.Spectator
	hold      *share.Hold
	back      Screen

	view View
	over bool
}

// spectate reports whether the match is still on.
func (v *Visit) spectate(live *lobby.LiveMatch, back Screen) bool {
	hold, err := v.server.Lobby.AdmitSpectator(v.from)
	if v.refused(err) {
		return true
	}
	spectator, err := live.Run.Spectate(v.server.Game.Format, &v.mail)
	if err != nil {
		hold.Release()
		return false
	}
	s := &spectating{
		Visit: v, live: live, spectator: spectator, hold: hold, back: back, view: v.screens.NewView(live.ID),
	}
	s.Update()
	v.show(s)
	return true
}

func (s *spectating) Update() {
	running := s.live.Run.Inspect(func(m games.Match, _ int) { s.view.Copy(m) })
	s.over = !running
}

func (s *spectating) Close() {
	s.spectator.Close()
	s.hold.Release()
	s.view.Close()
}

func (s *spectating) Draw(c *Canvas) {
	s.view.Draw(c)
	if s.over {
		c.Hints("The match is over.", "", "R", "watch the replay", "Esc", "back")
		return
	}
	s.WakeIn(10 * animationTick) // a forfeit comes without a tick
	c.Hints("V", "view", "Esc", "back")
	c.RightAligned(c.Width-1, c.Height-1, Bad, "● LIVE")
}

func (s *spectating) Press(key tty.Key) {
	switch {
	case GoesBack(key):
		s.show(s.back)
	case key.Name == "v":
		s.NextView()
	case key.Name == "r" && s.over:
		s.showReplay(s.live.ID, s.back)
	}
}
