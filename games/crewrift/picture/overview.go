package picture

import (
	"image"
	"strconv"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

// The layers of the all-seeing view.
const (
	shipLayer      = 0
	scoreLayer     = 1
	interludeLayer = 2
	followLayer    = 7

	followIDs      = 30000 // added to the ids of the followed player's screen
	scoreWidth     = 160
	scoreRowHeight = 12
)

// An overview draws the whole ship with everyone on it, for readers who may know everything.
type overview struct {
	ship, inset *painter
	all, seat   rules.View
	scores      [rules.MaxSeats]text
	following   int // a slot, or None
	pointer     scene.Packet
}

func newOverview(w *world) *overview {
	return &overview{ship: newPainter(w), inset: newPainter(w), following: rules.None}
}

func (o *overview) paint(g *rules.Game) *scene.Scene {
	p := o.ship
	g.View(games.AllSeeing, &o.all)
	p.begin(&o.all)
	p.Layers = append(p.Layers[:0],
		scene.Layer{ID: shipLayer, Flags: scene.Zoomable, Width: g.Map.Width, Height: g.Map.Height},
		scene.Layer{ID: scoreLayer, Anchor: scene.TopLeft, Flags: scene.UI, Width: scoreWidth,
			Height: rules.MaxSeats*scoreRowHeight + figureSize},
		scene.Layer{
			ID: interludeLayer, Anchor: scene.BottomRight, Flags: scene.UI, Width: screenSize, Height: screenSize,
		})
	p.placeOwn(mapObject, mapSprite, p.world.picture, image.Point{}, mapZ)
	p.paintFigures(image.Point{})
	if g.Config.ShowTaskBubbles {
		o.paintBubbles(g)
	}
	p.markTick()
	o.onLayer(scoreLayer, func() { o.paintScores(g) })
	if g.Phase != rules.Playing {
		o.onLayer(interludeLayer, p.paintInterlude)
	}
	if g.Player(o.following) != nil {
		o.paintFollowed(g)
	}
	return &p.Scene
}

// onLayer moves what paint adds to a layer.
func (o *overview) onLayer(layer uint8, paint func()) {
	first := len(o.ship.Objects)
	paint()
	for i := first; i < len(o.ship.Objects); i++ {
		o.ship.Objects[i].Layer = layer
	}
}

// paintBubbles marks each station where someone has a task left.
func (o *overview) paintBubbles(g *rules.Game) {
	var marked [shipmap.MaxRects]bool
	for i := range g.Players {
		for _, task := range g.Players[i].Tasks {
			if !marked[task] && !g.TaskDone(i, task) {
				marked[task] = true
				o.ship.place(bubbleObjects+task, bubbleSprite, bubbleAt(&g.Map.Tasks[task]).Add(bob(g.Tick)), bubbleZ)
			}
		}
	}
}

// paintScores lists each player with its role and, for the crew, its tasks.
func (o *overview) paintScores(g *rules.Game) {
	const prefix = "score "
	p := o.ship
	for i := range o.all.Players {
		person, player := &o.all.Players[i], &g.Players[i]
		label := appendName(p.plain(prefix), person.Name)
		switch person.Role {
		case rules.Imposter:
			label = append(label, " (imp)"...)
		case rules.Crew:
			label = strconv.AppendInt(append(label, " (crew) "...), int64(player.TasksDone), 10)
			label = strconv.AppendInt(append(label, " of "...), int64(len(player.Tasks)), 10)
		}
		p.scratch = label
		row := o.scores[i].set(label, label[len(prefix):], style{
			ink: roleInk(person.Role), backed: true, struck: person.Dead,
		})
		p.place(scoreFigureObjects+i, census(person), image.Pt(1, i*scoreRowHeight), portraitZ)
		p.placeOwn(scoreObjects+i, scoreObjects+i, row, image.Pt(figureSize+2, i*scoreRowHeight+6), textZ)
	}
}

// paintSeat draws the followed player's own screen, or the first player's.
func (o *overview) paintSeat(g *rules.Game) *scene.Scene {
	slot := o.following
	if g.Player(slot) == nil && len(g.Players) > 0 {
		slot = g.Players[0].Slot
	}
	g.View(slot, &o.seat)
	o.inset.paint(&o.seat)
	return &o.inset.Scene
}

func (o *overview) paintFollowed(g *rules.Game) {
	s := &o.ship.Scene
	s.Layers = append(s.Layers, scene.Layer{
		ID: followLayer, Anchor: scene.FullScreen, Flags: scene.UI, Width: screenSize, Height: screenSize,
	})
	for _, object := range o.paintSeat(g).Objects {
		object.ID = object.ID + followIDs
		object.SpriteID = object.SpriteID + followIDs
		object.Layer = followLayer
		s.Add(object)
	}
}

// point takes a mouse packet. A click on a figure or on its line of the scoreboard follows that
// player, and any other click lets go.
func (o *overview) point(packet scene.Packet) {
	if packet.Type == scene.MousePosition {
		o.pointer = packet
		return
	}
	if !packet.Down || packet.Buttons != 1 {
		return
	}
	o.following = rules.None
	at := image.Pt(o.pointer.X, o.pointer.Y)
	for i, person := range o.all.Players {
		onFigure := o.pointer.Layer == shipLayer &&
			at.Add(feet).Sub(person.Pos).In(scene.Box(0, 0, figureSize, figureSize))
		onLine := o.pointer.Layer == scoreLayer && at.In(scene.Box(0, i*scoreRowHeight+3, scoreWidth, scoreRowHeight))
		if onFigure || onLine {
			o.following = person.Slot
		}
	}
}
