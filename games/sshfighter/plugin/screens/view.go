package screens

import (
	"image"
	"sync"

	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

// view is a fight as a spectator or a replay shows it.
type view struct {
	snapshot snapshot
	painter  painter // for a replay

	liveID string
	frames *frameCache
	shared *sharedFrame
}

func (v *view) Copy(m games.Match) { v.snapshot.copyFrom(m) }

func (v *view) Close() { v.frames.leave(v.shared) }

func (v *view) Draw(c *terminal.Canvas) {
	paint := v.paintShared
	if v.liveID == "" {
		paint = v.painter.paint
	}
	drawBout(c, &v.snapshot, rules.Nobody, paint)
}

func (v *view) paintShared(c *terminal.Canvas, area image.Rectangle, b *snapshot) {
	if wanted := (frameKey{v.liveID, area.Size(), c.Blocks}); v.shared == nil || v.shared.key != wanted {
		v.frames.leave(v.shared)
		v.shared = v.frames.join(wanted)
	}
	e := v.shared
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.grid == nil || e.frame < b.fight.Frame {
		e.grid = e.painter.fit(b, stageWindow(e.key.size), e.key.size, e.key.blocks)
		e.frame = b.fight.Frame
	}
	c.Copy(area.Min, e.grid)
}

// frameCache lets the spectators of one fight share its picture. The zero value is empty.
type frameCache struct {
	mu    sync.Mutex
	byKey map[frameKey]*sharedFrame
}

type frameKey struct {
	matchID string
	size    image.Point
	blocks  scene.Blocks
}

// sharedFrame is one picture. Whoever wants a newer frame paints it.
type sharedFrame struct {
	key     frameKey
	viewers int // guarded by gallery.mu

	mu      sync.Mutex
	painter painter
	grid    *scene.Grid
	frame   int
}

func (g *frameCache) join(key frameKey) *sharedFrame {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.byKey == nil {
		g.byKey = map[frameKey]*sharedFrame{}
	}
	if g.byKey[key] == nil {
		g.byKey[key] = &sharedFrame{key: key}
	}
	g.byKey[key].viewers++
	return g.byKey[key]
}

// leave does nothing with nil.
func (g *frameCache) leave(e *sharedFrame) {
	if e == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	e.viewers--
	if e.viewers == 0 {
		delete(g.byKey, e.key)
	}
}
