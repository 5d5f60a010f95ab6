package scene

import (
	"cmp"
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/klauspost/compress/snappy"
)

// A Decoder is the client's end of a Sprite v1 stream: it keeps what the messages so far have
// defined and placed. The zero value is ready.
type Decoder struct {
	sprites map[uint16]*Sprite
	objects map[uint16]Object
	layers  map[uint8]Layer
}

// Apply reads one message, and keeps no reference to it. After an error the earlier records stand.
func (d *Decoder) Apply(message []byte) error {
	if d.sprites == nil {
		d.sprites = map[uint16]*Sprite{}
		d.objects = map[uint16]Object{}
		d.layers = map[uint8]Layer{}
	}
	for r, err := range Records(message) {
		if err != nil {
			return err
		}
		switch r.Type {
		case DefineSprite:
			d.sprites[r.ID] = received(&r)
		case PlaceObject:
			d.objects[r.ID] = Object{ID: r.ID, X: r.X, Y: r.Y, Z: r.Z, Layer: r.Layer, SpriteID: r.SpriteID}
		case DeleteObject:
			delete(d.objects, r.ID)
		case DeleteObjects:
			clear(d.objects)
		case SetViewport:
			l := d.layers[r.Layer]
			l.ID = r.Layer
			l.Width = r.Width
			l.Height = r.Height
			d.layers[r.Layer] = l
		case DefineLayer:
			l := d.layers[r.Layer]
			l.ID = r.Layer
			l.Anchor = r.Anchor
			l.Flags = r.Flags
			d.layers[r.Layer] = l
		}
	}
	return nil
}

// received makes a sprite that is decompressed only if someone looks at its pixels. Pixels that
// then prove corrupt are transparent.
func received(r *Record) *Sprite {
	width := r.Width
	height := r.Height
	block := slices.Clone(r.Pixels)
	rgba := sync.OnceValue(func() *image.NRGBA {
		img := NewImage(width, height)
		if _, err := snappy.DecodeStrict(img.Pix, block); err != nil {
			clear(img.Pix)
		}
		return img
	})
	return &Sprite{width: width, height: height, label: slices.Clone(r.Label), pixels: &fixed{
		rgba:       rgba,
		compressed: func() []byte { return block },
		indexed:    sync.OnceValue(func() *indexedImage { return new(indexedImage).reduce(rgba()) }),
	}}
}

// Sprite is the sprite with an id, or nil.
func (d *Decoder) Sprite(id uint16) *Sprite { return d.sprites[id] }

// Object finds a placed object. One whose sprite is not defined counts as absent.
func (d *Decoder) Object(id uint16) (Object, bool) {
	o, placed := d.objects[id]
	if !placed {
		return Object{}, false
	}
	o.Sprite = d.sprites[o.SpriteID]
	return o, o.Sprite != nil
}

// Scene is what the client would now draw, with layers and objects by rising id.
func (d *Decoder) Scene() *Scene {
	s := &Scene{Layers: slices.SortedFunc(maps.Values(d.layers), func(a, b Layer) int {
		return cmp.Compare(a.ID, b.ID)
	})}
	for _, id := range slices.Sorted(maps.Keys(d.objects)) {
		if o, ok := d.Object(id); ok {
			s.Add(o)
		}
	}
	return s
}
