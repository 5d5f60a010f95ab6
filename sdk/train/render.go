package train

import (
	"cmp"
	"fmt"
	"image"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/scene"
)

// viewer is a spectator of one match.
type viewer struct {
	link   games.Link
	screen scene.Decoder
}

// TickRate is the game's ticks in a second.
func (b *Batch) TickRate() int { return b.game.Info().TickRate }

// Render draws a match with all that the seats cannot see. The picture is opaque.
func (b *Batch) Render(i int) (picture *image.RGBA, err error) {
	if err := b.checkMatch(i); err != nil {
		return nil, err
	}
	t := &b.episodes[i]
	if drawing, ok := t.Match().(features.Drawing); ok {
		return (*image.RGBA)(drawing.Draw()), nil
	}
	if t.viewer == nil {
		link, err := t.Match().NewLink(games.AllSeeing, games.SpriteFormat, nil)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be drawn: %w", b.Game, err)
		}
		t.viewer = &viewer{link: link}
	}
	t.viewer.link.Observe(func(message []byte) { err = cmp.Or(err, t.viewer.screen.Apply(message)) })
	if err != nil {
		return nil, err
	}
	return t.viewer.screen.Scene().Image(), nil
}
