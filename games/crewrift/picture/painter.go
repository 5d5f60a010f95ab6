// Package picture draws Crewrift, and encodes it for one reader as Sprite v1 or Bitscreen v1.
//
// A seat's picture is made from its rules.View alone, so it cannot show what the seat may not know.
package picture

import (
	"image"
	"image/color"
	"strconv"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

const (
	screenSize = scene.ScreenSize
	radius     = rules.ViewRadius
)

// A painter turns one reader's views into 128 x 128 scenes. It keeps the sprites that are that
// reader's own, and redraws each only when it changes.
type painter struct {
	scene.Scene
	view   *rules.View
	frames int // begun so far
	world  *world

	texts     []*text // by rank on the screen
	textsUsed int
	names     [rules.MaxSeats]text
	counter   text
	tick      scene.Canvas

	taskBar, cooldownBar, voteTimer bar

	shadow     *scene.Shade
	shadowFrom image.Point // where the viewer stood when it was drawn
	chat       chatPanel
	scratch    []byte // for building labels
}

func newPainter(w *world) *painter {
	p := &painter{world: w, shadow: scene.NewShade("shadow", smoke), shadowFrom: image.Pt(-1, -1)}
	p.Layers = []scene.Layer{{Flags: scene.Zoomable, Width: screenSize, Height: screenSize}}
	p.tick.Redraw(1, 1)
	return p
}

func (p *painter) begin(v *rules.View) {
	p.Reset()
	p.view, p.textsUsed = v, 0
	p.frames++
}

// paint draws a view as a seat's screen.
func (p *painter) paint(v *rules.View) {
	p.begin(v)
	if v.Phase == rules.Playing && v.Me() != nil {
		p.paintPlay()
	} else {
		p.paintInterlude()
	}
	p.markTick()
}

func (p *painter) markTick() {
	p.tick.SetLabel(p.numbered("tick ", p.view.Tick, ""))
	p.placeOwn(tickObject, tickSprite, &p.tick.Sprite, image.Point{}, mapZ)
}

// place adds an object with a sprite from the sprite sheet.
func (p *painter) place(id, spriteID int, at image.Point, z int) {
	p.placeOwn(id, spriteID, p.world.byID[spriteID], at, z)
}

func (p *painter) placeOwn(id, spriteID int, sprite *scene.Sprite, at image.Point, z int) {
	p.Objects = append(p.Objects, scene.Object{
		ID: uint16(id), X: at.X, Y: at.Y, Z: z, SpriteID: uint16(spriteID), Sprite: sprite,
	})
}

// numbered is a number between two texts. Like plain, it lasts until either is next called.
func (p *painter) numbered(before string, n int, after string) []byte {
	p.scratch = append(strconv.AppendInt(p.plain(before), int64(n), 10), after...)
	return p.scratch
}

func (p *painter) plain(s string) []byte {
	p.scratch = append(p.scratch[:0], s...)
	return p.scratch
}

// nextText is the sprite for the screen's next text, and its id.
func (p *painter) nextText() (*text, int) {
	if p.textsUsed == len(p.texts) {
		p.texts = append(p.texts, new(text))
	}
	p.textsUsed++
	return p.texts[p.textsUsed-1], textObjects + p.textsUsed - 1
}

// write adds a line of text, which is also its label.
func (p *painter) write(line []byte, at image.Point, look style) {
	t, id := p.nextText()
	p.placeOwn(id, id, t.set(line, line, look), at, textZ)
}

func (p *painter) centre(line []byte, y int, ink color.NRGBA) {
	p.write(line, image.Pt(centred(scene.TextWidth(line)), y), style{ink: ink})
}

func centred(width int) int { return (screenSize - width) / 2 }

// style is how a text looks.
type style struct {
	ink    color.NRGBA
	backed bool // on a dark strip, for text over the map
	struck bool
	lines  int // for chat: the most lines to wrap it to
}

// text is a sprite that shows some of its label.
type text struct {
	scene.Canvas
	style style
}

// changes takes a label and a style, and reports whether the text must be drawn again.
func (t *text) changes(label []byte, look style) bool {
	changed := t.SetLabel(label) || t.style != look
	t.style = look
	return changed
}

func (t *text) set(label, shown []byte, look style) *scene.Sprite {
	if t.changes(label, look) {
		img := t.Redraw(scene.TextWidth(shown), scene.LineHeight)
		if look.backed {
			scene.Fill(img, img.Rect, smoke)
		}
		scene.DrawText(img, 0, bit(look.backed), shown, look.ink)
		if look.struck {
			scene.Fill(img, scene.Box(0, 2+bit(look.backed), img.Rect.Dx(), 1), white)
		}
	}
	return &t.Sprite
}

// bar is a sprite that fills from the left.
type bar struct {
	scene.Canvas
	filled int
}

func (b *bar) set(label []byte, size image.Point, filled int, full, empty color.NRGBA) *scene.Sprite {
	relabelled := b.SetLabel(label)
	if relabelled || b.filled != filled {
		img := b.Redraw(size.X, size.Y)
		scene.Fill(img, img.Rect, empty)
		scene.Fill(img, scene.Box(0, 0, filled, size.Y), full)
		b.filled = filled
	}
	return &b.Sprite
}
