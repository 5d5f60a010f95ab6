package main

import (
	"image"
	"strings"

	"github.com/arenad/arenad/scene"
)

// Ids on the wire; docs/play/crewrift.md lists them all.
const (
	mapObject, iconObject, cursorObject = 1, 5008, 10000
	firstBubble, firstArrow             = 3000, 7000 // plus the task's id
	firstMarker                         = 20000      // the same
	floorSprite                         = 5007
)

type bot struct {
	screen scene.Decoder
	held   uint8
	task   int        // the station that it is bound for
	steps  *distances // how far each floor pixel is from there
}

func (b *bot) decide() (buttons uint8) {
	if cursor, voting := b.screen.Object(cursorObject); voting {
		if cursor.Sprite.Label() == "vote skip cursor" {
			return scene.ButtonA &^ b.held // a press counts only after a release
		}
		return scene.ButtonLeft &^ b.held
	}
	camera, playing := b.screen.Object(mapObject)
	if !playing {
		return 0
	}
	me := image.Pt(64-camera.X, 64-camera.Y)
	icon, hasIcon := b.screen.Object(iconObject)
	if b.isNear("body ") || hasIcon && icon.Sprite.Label() == "imposter icon" && b.isNear("player ") {
		buttons = scene.ButtonA &^ b.held
	}
	station := b.chooseStation(me)
	if me.In(station) {
		return scene.ButtonA // held, with no direction, until the task is done
	}
	return buttons | b.walk(me, station)
}

// isNear reports whether a figure with such a label, other than the bot's own, is within reach.
func (b *bot) isNear(label string) bool {
	for id := uint16(1000); id < 1016; id++ {
		for _, id := range []uint16{id, id + 1000} { // a slot's player and its body
			o, shown := b.screen.Object(id)
			dx, dy := o.X-55, o.Y-51 // the bot itself is always drawn there
			if gap := dx*dx + dy*dy; shown && strings.HasPrefix(o.Sprite.Label(), label) && gap > 0 && gap <= 15*15 {
				return true
			}
		}
	}
	return false
}

// chooseStation keeps to a task until it is done. With none to do, the bot tours the stations.
func (b *bot) chooseStation(me image.Point) image.Rectangle {
	if _, known := b.steps.at(me); !b.isMine(b.task) && (!known || me.In(b.station(b.task))) {
		next := b.task + 1
		if b.station(next).Empty() {
			next = 0
		}
		for task := 0; !b.station(task).Empty(); task++ {
			if b.isMine(task) {
				next = task
			}
		}
		b.task, b.steps = next, nil
	}
	return b.station(b.task)
}

func (b *bot) isMine(task int) bool {
	_, near := b.screen.Object(uint16(firstBubble + task))
	_, far := b.screen.Object(uint16(firstArrow + task))
	return near || far
}

func (b *bot) station(task int) image.Rectangle {
	marker, ok := b.screen.Object(uint16(firstMarker + task))
	if !ok || marker.Sprite.Label() != "task" {
		return image.Rectangle{}
	}
	return marker.Sprite.Bounds().Add(image.Pt(marker.X, marker.Y))
}

var directions = []struct {
	step   image.Point
	button uint8
}{
	{image.Pt(0, -1), scene.ButtonUp}, {image.Pt(0, 1), scene.ButtonDown}, {image.Pt(-1, 0), scene.ButtonLeft},
	{image.Pt(1, 0), scene.ButtonRight},
}

// walk presses every direction that leads closer. A ghost that has drifted into a wall flies straight.
func (b *bot) walk(me image.Point, station image.Rectangle) (buttons uint8) {
	goal := station.Min.Add(station.Max).Div(2)
	if b.steps == nil {
		b.steps = flood(b.screen.Sprite(floorSprite).Image(), goal)
	}
	here, onFloor := b.steps.at(me)
	if gap := goal.Sub(me); gap.X*gap.X+gap.Y*gap.Y < 16*16 && b.held != 0 {
		return 0 // letting go on every other tick is a brake, without which it can circle the goal for ever
	}
	for _, d := range directions {
		there, open := b.steps.at(me.Add(d.step))
		if gap := goal.Sub(me); open && there < here || !onFloor && gap.X*d.step.X+gap.Y*d.step.Y > 0 {
			buttons |= d.button
		}
	}
	if both := uint8(scene.ButtonUp | scene.ButtonDown); buttons&both == both {
		buttons &^= scene.ButtonUp // two equal ways would cancel
	}
	if both := uint8(scene.ButtonLeft | scene.ButtonRight); buttons&both == both {
		buttons &^= scene.ButtonLeft
	}
	return buttons
}

// distances are steps from a goal, by pixel. They start at 1, so that 0 is out of reach.
type distances struct {
	bounds image.Rectangle
	steps  []int32
}

func (d *distances) at(p image.Point) (steps int32, reached bool) {
	if d != nil && p.In(d.bounds) {
		steps = d.steps[p.Y*d.bounds.Dx()+p.X]
	}
	return steps, steps > 0
}

// flood measures the floor's distances from a goal. Wherever the floor is drawn, one can walk.
func flood(floor *image.NRGBA, goal image.Point) *distances {
	d := &distances{bounds: floor.Rect, steps: make([]int32, floor.Rect.Dx()*floor.Rect.Dy())}
	if !goal.In(d.bounds) {
		return d
	}
	d.steps[goal.Y*d.bounds.Dx()+goal.X] = 1
	for queue := []image.Point{goal}; len(queue) > 0; queue = queue[1:] {
		steps, _ := d.at(queue[0])
		for _, way := range directions {
			next := queue[0].Add(way.step)
			if _, reached := d.at(next); !reached && floor.NRGBAAt(next.X, next.Y).A > 0 {
				d.steps[next.Y*d.bounds.Dx()+next.X] = steps + 1
				queue = append(queue, next)
			}
		}
	}
	return d
}
