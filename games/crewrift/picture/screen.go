package picture

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// Format is a way to send pictures.
type Format uint8

// The formats.
const (
	Sprite Format = iota
	Bitscreen
)

// A Screen makes the frames of one reader. Frames may be skipped, but each one that is made must
// reach the reader.
type Screen struct {
	viewer int
	world  *world
	round  int

	view     rules.View
	painter  *painter  // for a seat or the public
	overview *overview // for games.AllSeeing

	sprites      *scene.SpriteEncoder // one of these two is nil
	bitscreen    *scene.BitscreenEncoder
	debugSprites debugSprites
}

// NewScreen makes a screen for a slot, games.Public or games.AllSeeing. The whole ship does not fit
// on a Bitscreen, so there the all-seeing reader follows one player.
func NewScreen(m *shipmap.Map, viewer int, format Format) *Screen {
	s := &Screen{viewer: viewer, world: worldOf(m)}
	if viewer == games.AllSeeing {
		s.overview = newOverview(s.world)
	} else {
		s.painter = newPainter(s.world)
	}
	if format == Bitscreen {
		s.bitscreen = new(scene.BitscreenEncoder)
	} else {
		s.sprites = new(scene.SpriteEncoder)
	}
	return s
}

// Frame is the reader's next message, valid until the next call.
func (s *Screen) Frame(g *rules.Game) []byte {
	picture := s.paint(g)
	if s.bitscreen != nil {
		return s.bitscreen.Encode(picture)
	}
	if s.round != g.Round {
		s.round = g.Round
		s.sprites.Restart()
	}
	picture.Background = s.world.background()
	return s.sprites.Encode(picture, s.debugSprites.take())
}

func (s *Screen) paint(g *rules.Game) *scene.Scene {
	switch {
	case s.overview == nil:
		g.View(s.viewer, &s.view)
		s.painter.paint(&s.view)
		return &s.painter.Scene
	case s.bitscreen != nil:
		return s.overview.paintSeat(g)
	default:
		return s.overview.paint(g)
	}
}

// Receive takes the packets that concern only the reader's own picture, and ignores the rest:
// debug sprites, which a Sprite v1 seat gets back, and the all-seeing reader's mouse.
func (s *Screen) Receive(packet scene.Packet) error {
	switch packet.Type {
	case scene.DebugSprites:
		if s.viewer >= 0 && s.sprites != nil {
			return s.debugSprites.add(packet.Data)
		}
	case scene.MousePosition, scene.MouseButton:
		if s.overview != nil {
			s.overview.point(packet)
		}
	}
	return nil
}
