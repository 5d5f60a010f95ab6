package picture

import (
	"fmt"
	"math/bits"

	"github.com/arenad/arenad/scene"
)

// A bot's debug sprites come back to it with ids and depths that are clear of the game's own.
const (
	debugFirstID = 55000
	debugIDs     = 8000
	debugZ       = 31000
	maxEchoBytes = 256 << 10 // between two frames
)

// debugSprites holds a seat's debug sprites until its next frame.
type debugSprites struct {
	records       []byte
	placed, shown [debugIDs / 64]uint64 // a bit for each object of the next frame, and of the last
	active        bool                  // there is something to send or to delete
}

// add takes the records of one packet. Those before a bad one stand.
func (e *debugSprites) add(records []byte) error {
	if len(e.records)+len(records) > maxEchoBytes {
		return fmt.Errorf("more than %d bytes of debug sprites for one frame", maxEchoBytes)
	}
	for r, err := range scene.Records(records) {
		if err != nil {
			return fmt.Errorf("debug sprites: %w", err)
		}
		id := r.ID % debugIDs
		switch r.Type {
		case scene.DefineSprite:
		case scene.PlaceObject:
			e.placed[id/64] |= 1 << (id % 64)
			r.SpriteID = debugFirstID + r.SpriteID%debugIDs
			r.Z = debugZ + r.Z
			r.Layer = 0
		case scene.DeleteObject:
			e.placed[id/64] &^= 1 << (id % 64)
			e.shown[id/64] &^= 1 << (id % 64)
		default:
			continue // the rest would change the game's own picture
		}
		r.ID = debugFirstID + id
		e.records = r.Append(e.records)
		e.active = true
	}
	return nil
}

// take returns the records for this frame, valid until the next add. They end by deleting the
// objects that were not sent again.
func (e *debugSprites) take() []byte {
	if !e.active {
		return nil
	}
	out := e.records
	for i, shown := range e.shown {
		for gone := shown &^ e.placed[i]; gone != 0; gone &= gone - 1 {
			id := debugFirstID + 64*i + bits.TrailingZeros64(gone)
			out = (&scene.Record{Type: scene.DeleteObject, ID: uint16(id)}).Append(out)
		}
	}
	e.active = len(e.records) > 0
	e.records = out[:0]
	e.shown = e.placed
	clear(e.placed[:])
	return out
}
