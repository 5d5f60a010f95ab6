package scene

import (
	"maps"
	"slices"
)

// A Relay lets many readers share one Sprite v1 stream. It follows the stream, and can bring a
// reader who came late or missed messages to the state that the others are in. The zero value is
// ready.
type Relay struct {
	messages int
	sprites  map[uint16]relayedSprite
	objects  map[uint16]Record
	layers   map[[2]uint8]Record // by layer and record type
}

type relayedSprite struct {
	record  []byte
	message int // the one that defined it, counted from 1
}

// Apply takes the stream's next message, and keeps no reference to it.
func (r *Relay) Apply(message []byte) error {
	r.messages++
	if r.sprites == nil {
		r.sprites = map[uint16]relayedSprite{}
		r.objects = map[uint16]Record{}
		r.layers = map[[2]uint8]Record{}
	}
	for record, err := range Records(message) {
		if err != nil {
			return err
		}
		switch record.Type {
		case DefineSprite:
			r.sprites[record.ID] = relayedSprite{record.Append(r.sprites[record.ID].record[:0]), r.messages}
		case PlaceObject:
			r.objects[record.ID] = record
		case DeleteObject:
			delete(r.objects, record.ID)
		case DeleteObjects:
			clear(r.objects)
		case SetViewport, DefineLayer:
			r.layers[[2]uint8{record.Layer, uint8(record.Type)}] = record
		}
	}
	return nil
}

// AppendCatchUp appends the one message that stands for all those after the first seen.
func (r *Relay) AppendCatchUp(dst []byte, seen int) []byte {
	dst = append(dst, byte(DeleteObjects))
	// A layer is defined before it is sized, and DefineLayer is the higher number.
	for _, key := range slices.SortedFunc(maps.Keys(r.layers), func(a, b [2]uint8) int {
		return slices.Compare(b[:], a[:])
	}) {
		record := r.layers[key]
		dst = record.Append(dst)
	}
	for _, sprite := range r.sprites {
		if sprite.message > seen {
			dst = append(dst, sprite.record...)
		}
	}
	for _, record := range r.objects {
		dst = record.Append(dst)
	}
	return dst
}
