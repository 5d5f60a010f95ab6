package sshfighter

import (
	"image"

	"golang.org/x/image/draw"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/picture"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
	"github.com/arenad/arenad/scene"
)

// shotScale makes a shot 1200 x 800.
const shotScale = 5

// ViewOf is what a picture.Painter needs to draw a match of this game. It points into the match, so
// only the match's owner may use it, and must not change it.
func ViewOf(of games.Match) picture.View {
	m := of.(*match)
	return picture.View{Fight: m.fight, Stage: m.stage, Names: m.names}
}

// Shot is the current tick of a match of this game, at 1200 x 800.
func Shot(of games.Match) image.Image {
	small := new(picture.Painter).Paint(ViewOf(of), picture.All).Image()
	shot := image.NewRGBA(image.Rectangle{Max: small.Rect.Max.Mul(shotScale)})
	draw.NearestNeighbor.Scale(shot, shot.Rect, small, small.Rect, draw.Src, nil)
	return shot
}

// spriteLink speaks Sprite v1, with a person or a spectator.
type spriteLink struct {
	match   *match
	seat    int
	pad     wire.Pad
	painter picture.Painter
	encoder scene.SpriteEncoder
}

func (l *spriteLink) Receive(dst, message []byte) ([]byte, bool, error) {
	start, answered := len(dst), false
	for packet, err := range scene.Packets(message) {
		if err != nil {
			return dst, answered, err
		}
		answered = answered || packet.Type == scene.Ready
		if packet.Type != scene.Buttons || !isSeat(l.seat) {
			continue
		}
		in := l.pad.Input(packet.Buttons, l.match.fight.Frame)
		if earlier, err := wire.UnpackInput(dst[start:]); err == nil {
			earlier.Merge(in) // so that a tap within one message is not lost
			in = earlier
		}
		dst = wire.AppendInput(dst[:start], in)
	}
	return dst, answered, nil
}

// Presses implements games.Pressing.
func (*spriteLink) Presses(input []byte) bool { return presses(input) }

func (l *spriteLink) Observe(send func([]byte)) {
	send(l.encoder.Encode(l.painter.Paint(ViewOf(l.match), picture.All), nil))
}

// Fight implements training.Match.
func (m *match) Fight() *rules.Fight { return m.fight }
