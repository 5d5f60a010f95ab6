package terminal

import (
	"image"
	"sync"

	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/share"
)

// spectating is somebody else's fight, live.
type spectating struct {
	*visit
	live      *lobby.LiveMatch
	spectator *match.Spectator
	hold      *share.Hold
	back      screen

	bout  bout
	easel *easel
	over  bool
}

// spectate reports whether the fight is still on.
func (v *visit) spectate(live *lobby.LiveMatch, back screen) bool {
	hold, err := v.server.Lobby.AdmitSpectator(v.from)
	if v.refused(err) {
		return true
	}
	spectator, err := live.Run.Spectate(sshfighter.FormatJSON, &v.mail)
	if err != nil {
		hold.Release()
		return false
	}
	s := &spectating{visit: v, live: live, spectator: spectator, hold: hold, back: back}
	s.update()
	v.show(s)
	return true
}

func (s *spectating) update() { s.over = !s.bout.follow(s.live.Run) }

func (s *spectating) close() {
	s.spectator.Close()
	s.hold.Release()
	s.server.gallery.leave(s.easel)
}

func (s *spectating) draw(c *canvas) {
	drawBout(c, &s.bout, rules.Nobody, s.paintShared)
	if s.over {
		c.hints("The match is over.", "", "R", "watch the replay", "Esc", "back")
		return
	}
	s.wakeIn(10 * tickTime) // a forfeit comes without a tick
	c.hints("V", "view", "Esc", "back")
	c.ending(c.Width-1, c.Height-1, bad, "● LIVE")
}

func (s *spectating) paintShared(c *canvas, area image.Rectangle, b *bout) {
	if wanted := (easelKey{s.live.ID, area.Size(), c.blocks}); s.easel == nil || s.easel.key != wanted {
		s.server.gallery.leave(s.easel)
		s.easel = s.server.gallery.join(wanted)
	}
	e := s.easel
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.grid == nil || e.frame < b.fight.Frame {
		e.grid, e.frame = e.painter.fit(b, stageWindow(e.key.size), e.key.size, e.key.blocks), b.fight.Frame
	}
	c.Copy(area.Min, e.grid)
}

func (s *spectating) press(key tty.Key) {
	switch {
	case goesBack(key):
		s.show(s.back)
	case key.Name == "v":
		s.nextView()
	case key.Name == "r" && s.over:
		s.showReplay(s.live.ID, s.back)
	}
}

// gallery lets the spectators of one fight share its picture. The zero value is empty.
type gallery struct {
	mu     sync.Mutex
	easels map[easelKey]*easel
}

type easelKey struct {
	matchID string
	size    image.Point
	blocks  scene.Blocks
}

// easel is one picture. Whoever wants a newer frame paints it.
type easel struct {
	key     easelKey
	viewers int // guarded by gallery.mu

	mu      sync.Mutex
	painter painter
	grid    *scene.Grid
	frame   int
}

func (g *gallery) join(key easelKey) *easel {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.easels == nil {
		g.easels = map[easelKey]*easel{}
	}
	if g.easels[key] == nil {
		g.easels[key] = &easel{key: key}
	}
	g.easels[key].viewers++
	return g.easels[key]
}

// leave does nothing with nil.
func (g *gallery) leave(e *easel) {
	if e == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if e.viewers--; e.viewers == 0 {
		delete(g.easels, e.key)
	}
}
