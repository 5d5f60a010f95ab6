package picture

import (
	"sync"

	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// world is what pictures need of one map. Every match on the map shares it.
type world struct {
	*shipmap.Map
	*spriteSheet
	picture    *scene.Sprite
	sight      *sight
	background func() *scene.Background
}

type worldKey struct{}

func worldOf(m *shipmap.Map) *world {
	return shipmap.Derived(m, worldKey{}, func(m *shipmap.Map) *world {
		w := &world{
			Map: m, spriteSheet: sharedGallery(), picture: scene.NewSprite("map", m.Picture), sight: newSight(m),
		}
		w.background = sync.OnceValue(w.newBackground)
		return w
	})
}

// newBackground is the shared part of a first frame. Bots learn the map from it.
func (w *world) newBackground() *scene.Background {
	entries := []scene.Object{{SpriteID: mapSprite, Sprite: w.picture}}
	mark := func(label string, r shipmap.Rect) {
		id := uint16(markerObjects + len(entries) - 1)
		sprite := scene.NewSprite(label, scene.NewImage(r.W, r.H))
		entries = append(entries, scene.Object{ID: id, X: r.X, Y: r.Y, Z: shadowZ, SpriteID: id, Sprite: sprite})
	}
	for _, task := range w.Tasks {
		mark("task", task.Rect)
	}
	for _, vent := range w.Vents {
		mark(vent.Name, vent.Rect)
	}
	for _, room := range w.Rooms {
		mark(roomPrefix+room.Name, room.Rect)
	}
	floor := scene.NewImage(w.Width, w.Height)
	for y := range w.Height {
		for x := range w.Width {
			if w.Floor.At(x, y) {
				floor.SetNRGBA(x, y, scene.RGB(0xffffff))
			}
		}
	}
	entries = append(entries, scene.Object{SpriteID: floorSprite, Sprite: scene.NewSprite("walkability map", floor)})
	return scene.NewBackground(append(entries, w.entries...))
}
