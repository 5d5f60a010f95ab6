package picture

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/crewtest"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/scene"
)

// client is what a reader holds, in the terms of the recordings, which have no pixels.
type client struct {
	sprites map[int]heldSprite
	objects map[int]heldObject
	shown   map[int]seenObject
	layout  []string // the records that clear the screen or define a layer, in this frame
}

type heldSprite struct {
	width, height int
	label, alpha  string // alpha is a checksum, for the two sprites whose pixels bots read
}

type heldObject struct{ x, y, z, layer, sprite int }

type seenObject struct {
	heldObject
	heldSprite
}

func newClient() *client {
	return &client{sprites: map[int]heldSprite{}, objects: map[int]heldObject{}, shown: map[int]seenObject{}}
}

func (c *client) applyRecorded(record []any) {
	n := func(i int) int { return int(record[i].(float64)) }
	switch record[0] {
	case "sprite":
		sprite := heldSprite{width: n(2), height: n(3), label: record[4].(string)}
		if len(record) > 5 {
			sprite.alpha = record[5].(string)
		}
		c.sprites[n(1)] = sprite
	case "object":
		c.objects[n(1)] = heldObject{n(2), n(3), n(4), n(5), n(6)}
	case "delete":
		delete(c.objects, n(1))
	default:
		c.layout = append(c.layout, fmt.Sprint(record))
	}
}

func (c *client) apply(t *testing.T, message []byte) {
	for r, err := range scene.Records(message) {
		if err != nil {
			t.Fatal(err)
		}
		switch r.Type {
		case scene.DefineSprite:
			sprite := heldSprite{width: r.Width, height: r.Height, label: string(r.Label)}
			if r.ID == shadowSprite || r.ID == floorSprite {
				sprite.alpha = alphaChecksum(t, &r)
			}
			c.sprites[int(r.ID)] = sprite
		case scene.PlaceObject:
			c.objects[int(r.ID)] = heldObject{r.X, r.Y, r.Z, int(r.Layer), int(r.SpriteID)}
		case scene.DeleteObject:
			delete(c.objects, int(r.ID))
		case scene.DeleteObjects:
			c.layout = append(c.layout, "[clear]")
		case scene.DefineLayer:
			c.layout = append(c.layout, fmt.Sprint([]any{"layer", r.Layer, r.Anchor, r.Flags}))
		case scene.SetViewport:
			c.layout = append(c.layout, fmt.Sprint([]any{"viewport", r.Layer, r.Width, r.Height}))
		}
	}
}

func alphaChecksum(t *testing.T, r *scene.Record) string {
	var d scene.Decoder
	if err := d.Apply(r.Append(nil)); err != nil {
		t.Fatal(err)
	}
	pix := d.Sprite(r.ID).Image().Pix
	set := make([]byte, len(pix)/4)
	for i := range set {
		set[i] = min(pix[4*i+3], 1)
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(set))
}

// seen is the client's objects with their sprites, until the next call. The recordings number
// bodies by rank, so given the bodies it renames them by slot.
func (c *client) seen(bodies []rules.Body) map[int]seenObject {
	clear(c.shown)
	for id, o := range c.objects {
		if bodies != nil && id >= bodyObjects && id < bubbleObjects {
			id = bodyObjects + bodies[id-bodyObjects].Slot
		}
		c.shown[id] = seenObject{o, c.sprites[o.sprite]}
	}
	return c.shown
}

func TestEveryFrameMatchesTheRecordedStreams(t *testing.T) {
	ticks := math.MaxInt
	if testing.Short() {
		ticks = 800 // through the first meeting
	}
	trace := crewtest.ReadTraceStart(t, "scripted-tasks-win", ticks)
	for name, slot := range map[string]int{"crew-seat0": 0, "imposter-seat7": 7} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			frames := json.NewDecoder(testenv.Gunzip(t, testenv.Corpus(t, "crewrift/sprite-stream/"+name+".jsonl.gz")))
			g := trace.NewGame(t)
			screen := NewScreen(g.Map, slot, Sprite)
			ours := newClient()
			theirs := newClient()
			for _, line := range trace.Lines {
				line.Play(g)
				if g.Player(slot) == nil {
					continue
				}
				var frame struct {
					T    int
					Msgs [][]any
				}
				if err := frames.Decode(&frame); err != nil || frame.T != line.T {
					t.Fatalf("the frame for tick %d is of tick %d (error %v)", line.T, frame.T, err)
				}
				first := len(ours.sprites) == 0
				ours.layout, theirs.layout = nil, nil
				for _, record := range frame.Msgs {
					theirs.applyRecorded(record)
				}
				ours.apply(t, screen.Frame(g))
				if first && !maps.Equal(ours.sprites, theirs.sprites) {
					t.Errorf("the first frame's sprites differ:%s", difference(ours.sprites, theirs.sprites))
				}
				if !slices.Equal(ours.layout, theirs.layout) {
					t.Fatalf("tick %d: layout %v, want %v", line.T, ours.layout, theirs.layout)
				}
				if got, want := ours.seen(nil), theirs.seen(g.Bodies); !maps.Equal(got, want) {
					t.Fatalf("tick %d:%s", line.T, difference(got, want))
				}
			}
		})
	}
}

func difference[V comparable](got, want map[int]V) (report string) {
	both := maps.Clone(got)
	maps.Copy(both, want)
	for id := range both {
		if got[id] != want[id] {
			report += fmt.Sprintf("\n%d: got %v, want %v", id, got[id], want[id])
		}
	}
	return report
}
