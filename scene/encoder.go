package scene

import (
	"slices"
	"sync"
	"weak"
)

// A Background is the part of a Sprite v1 stream that is the same for every reader: sprites to
// define ahead of their use, and objects that never move and are never deleted. It is encoded
// once, on first use, and shared. Only Sprite v1 carries it, so its objects are invisible markers.
type Background struct {
	// Sprites that only the background uses, which can be large, are freed once it is encoded.
	sprites map[uint16]weak.Pointer[Sprite]
	encoded func() []byte
}

// NewBackground makes a background of sprites from NewSprite. It defines the sprite of each entry
// in order, and also places the entries whose ID is not 0.
func NewBackground(entries []Object) *Background {
	b := &Background{sprites: make(map[uint16]weak.Pointer[Sprite], len(entries))}
	for _, o := range entries {
		b.sprites[o.SpriteID] = weak.Make(o.Sprite)
	}
	b.encoded = sync.OnceValue(func() []byte {
		var out []byte
		for _, o := range entries {
			out = appendSprite(out, o.SpriteID, o.Sprite)
			if o.ID != 0 {
				out = appendObject(out, &o)
			}
		}
		return slices.Clone(out)
	})
	return b
}

// A SpriteEncoder makes one reader's Sprite v1 stream. It remembers what it has returned, so skip
// a frame by not encoding it: every message that it makes must reach the reader. The zero value is
// ready.
type SpriteEncoder struct {
	started    bool
	background *Background
	layers     []Layer
	sprites    map[uint16]sentSprite // those not from the background
	objects    []sentObject          // of the last frame, in order
	next       []sentObject
	present    [1 << 16 / 64]uint64 // scratch: a bit for each object id
	buffer     []byte
}

type sentSprite struct {
	sprite  *Sprite
	version uint64
}

type sentObject struct {
	id, spriteID uint16
	sentSprite
}

// Restart makes the next message a first frame, which clears the reader's objects and sends
// everything again.
func (e *SpriteEncoder) Restart() { e.started = false }

// keptBuffer is the largest buffer worth holding on to. A first frame is far larger than the rest.
const keptBuffer = 64 << 10

// Encode returns the message that brings the reader to the scene, valid until the next call. It
// places every object in order, each after its sprite if the reader lacks that; then come the
// records in extra; then the objects that have gone are deleted.
func (e *SpriteEncoder) Encode(s *Scene, extra []byte) []byte {
	out := e.buffer[:0]
	first := !e.started || s.Background != e.background
	if first {
		e.started, e.background = true, s.Background
		e.layers = e.layers[:0]
		e.objects = e.objects[:0]
		e.sprites = map[uint16]sentSprite{}
		out = append(out, byte(DeleteObjects))
	}
	out = e.appendLayers(out, s.Layers)
	if first && s.Background != nil {
		shared := s.Background.encoded()
		out = append(slices.Grow(out, len(shared)+keptBuffer/4), shared...)
	}
	out = e.appendObjects(out, s.Objects)
	out = e.appendDeletions(append(out, extra...))
	e.objects, e.next = e.next, e.objects
	if cap(out) <= keptBuffer {
		e.buffer = out
	}
	return out
}

func (e *SpriteEncoder) appendLayers(out []byte, layers []Layer) []byte {
	for _, l := range layers {
		if !slices.Contains(e.layers, l) {
			out = (&Record{Type: DefineLayer, Layer: l.ID, Anchor: l.Anchor, Flags: l.Flags}).Append(out)
			out = (&Record{Type: SetViewport, Layer: l.ID, Width: l.Width, Height: l.Height}).Append(out)
		}
	}
	e.layers = append(e.layers[:0], layers...)
	return out
}

func (e *SpriteEncoder) appendObjects(out []byte, objects []Object) []byte {
	e.next = e.next[:0]
	for i := range objects {
		o := &objects[i]
		now := sentObject{o.ID, o.SpriteID, sentSprite{o.Sprite, o.Sprite.version}}
		// Most objects are as they were in the last frame, which spares the look-up.
		unchanged := i < len(e.objects) && e.objects[i] == now
		if !unchanged && e.sent(o.SpriteID) != now.sentSprite {
			e.sprites[o.SpriteID] = now.sentSprite
			out = appendSprite(out, o.SpriteID, o.Sprite)
		}
		out = appendObject(out, o)
		e.next = append(e.next, now)
	}
	return out
}

// sent is what the reader holds under a sprite id.
func (e *SpriteEncoder) sent(id uint16) sentSprite {
	sent, ok := e.sprites[id]
	if !ok && e.background != nil {
		sent.sprite = e.background.sprites[id].Value()
	}
	return sent
}

func (e *SpriteEncoder) appendDeletions(out []byte) []byte {
	for i := range e.next {
		id := e.next[i].id
		e.present[id/64] |= 1 << (id % 64)
	}
	for i := range e.objects {
		if id := e.objects[i].id; e.present[id/64]&(1<<(id%64)) == 0 {
			out = (&Record{Type: DeleteObject, ID: id}).Append(out)
		}
	}
	for i := range e.next {
		e.present[e.next[i].id/64] = 0
	}
	return out
}
