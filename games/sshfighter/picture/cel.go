package picture

import (
	"image"
	"sync"
	"sync/atomic"

	"github.com/arenad/arenad/scene"
)

// A cel is a finished drawing, shared by all matches.
type cel struct {
	id     uint16
	sprite *scene.Sprite
	corner image.Point // of the sprite, from the drawing's origin
}

// A drawing is a value that says what to draw, and so is also the key to its cel.
type drawing interface {
	comparable
	draw() (label string, p pen)
}

// celsMade numbers the cels. There are far fewer possible drawings than sprite ids.
var celsMade atomic.Uint32

// A gallery draws each cel when it is first wanted, and keeps it. The zero value is ready.
type gallery[D drawing] struct {
	mu   sync.RWMutex
	cels map[facingDrawing[D]]*cel
}

type facingDrawing[D drawing] struct {
	drawing  D
	mirrored bool
}

// get is the cel of a drawing, mirrored if facing is negative.
func (g *gallery[D]) get(d D, facing float64) *cel {
	key := facingDrawing[D]{d, facing < 0}
	g.mu.RLock()
	found := g.cels[key]
	g.mu.RUnlock()
	if found != nil {
		return found
	}
	made := newCel(d, key.mirrored) // outside the lock, so that other matches need not wait
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cels == nil {
		g.cels = map[facingDrawing[D]]*cel{}
	}
	if g.cels[key] == nil {
		made.id = firstCelID + uint16(celsMade.Add(1))
		g.cels[key] = made
	}
	return g.cels[key]
}

func newCel[D drawing](d D, mirrored bool) *cel {
	label, p := d.draw()
	box := p.used()
	img := scene.NewImage(box.Dx(), box.Dy())
	corner := box.Min
	scene.Stamp(img, image.Point{}, p.img.SubImage(box).(*image.NRGBA))
	if mirrored {
		img = scene.Mirror(img)
		corner.X = -box.Max.X
	}
	return &cel{sprite: scene.NewSprite(label, img), corner: corner}
}
