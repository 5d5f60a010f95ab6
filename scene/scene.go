// Package scene describes what is on a screen as sprites placed on layers, and turns that one
// description into Sprite v1 messages, Bitscreen v1 frames and images. It also reads both
// protocols. It knows no game.
package scene

import (
	"cmp"
	"image"
	"slices"
)

// Anchor is where a layer sits on the screen. The numbers are those of Sprite v1.
type Anchor uint8

// The places of a layer.
const (
	World Anchor = iota
	TopLeft
	TopRight
	BottomRight
	BottomLeft
	Top
	Right
	Left
	Bottom
	FullScreen
)

// The flags of a layer.
const (
	Zoomable = 1
	UI       = 2
)

// A Layer is a viewport with its own coordinates. Its objects are clipped to it.
type Layer struct {
	ID            uint8
	Anchor        Anchor
	Flags         uint8
	Width, Height int
}

// An Object is a sprite in a place. The two ids matter to Sprite v1 alone: within a scene no two
// objects share an ID, and objects that share a SpriteID share their Sprite.
type Object struct {
	ID       uint16
	X, Y, Z  int // X, Y is the top-left corner
	Layer    uint8
	SpriteID uint16
	Sprite   *Sprite
}

// A Scene is one frame. Reuse it from frame to frame, so that it stops allocating.
type Scene struct {
	Layers  []Layer // back to front; the first gives the size of the screen
	Objects []Object
	// Background is what a Sprite v1 reader gets once, before its first frame. It may be nil. A
	// reader starts afresh whenever it changes.
	Background *Background

	order []*Object
}

// Reset removes every object.
func (s *Scene) Reset() { s.Objects = s.Objects[:0] }

// Add places an object.
func (s *Scene) Add(o Object) { s.Objects = append(s.Objects, o) }

// Bounds is the rectangle of the screen.
func (s *Scene) Bounds() image.Rectangle {
	if len(s.Layers) == 0 {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, s.Layers[0].Width, s.Layers[0].Height)
}

// paint calls draw for each object that shows, back to front, with the corner of its sprite and
// the part of the screen that it covers.
func (s *Scene) paint(screen image.Rectangle, draw func(sprite *Sprite, at image.Point, clip image.Rectangle)) {
	s.order = s.order[:0]
	for i := range s.Objects {
		s.order = append(s.order, &s.Objects[i])
	}
	slices.SortFunc(s.order, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.Y, b.Y), cmp.Compare(a.ID, b.ID))
	})
	for _, layer := range s.Layers {
		viewport := layer.place(s.Bounds())
		for _, o := range s.order {
			if o.Layer != layer.ID {
				continue
			}
			at := viewport.Min.Add(image.Pt(o.X, o.Y))
			if clip := o.Sprite.Bounds().Add(at).Intersect(viewport).Intersect(screen); !clip.Empty() {
				draw(o.Sprite, at, clip)
			}
		}
	}
}

// place is the layer's rectangle on a screen.
func (l Layer) place(screen image.Rectangle) image.Rectangle {
	spare := screen.Size().Sub(image.Pt(l.Width, l.Height))
	at := spare.Div(2)
	switch l.Anchor {
	case World, TopLeft, BottomLeft, Left:
		at.X = 0
	case TopRight, BottomRight, Right:
		at.X = spare.X
	}
	switch l.Anchor {
	case World, TopLeft, TopRight, Top:
		at.Y = 0
	case BottomLeft, BottomRight, Bottom:
		at.Y = spare.Y
	}
	return image.Rect(0, 0, l.Width, l.Height).Add(at)
}
