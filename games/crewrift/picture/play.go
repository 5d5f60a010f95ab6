package picture

import (
	"image"
	"image/color"
	"unicode"
	"unicode/utf8"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/shipmap"
	"github.com/arenad/arenad/scene"
)

var (
	screenArea = image.Rect(0, 0, screenSize, screenSize)
	// feet is where a player's position lies in its figure.
	feet = image.Pt(9, 13)
	// taskBarOffset is where the progress bar hangs from its bubble.
	taskBarOffset = image.Pt(-1, 13)
)

// paintPlay draws the ship around the viewer.
func (p *painter) paintPlay() {
	me := p.view.Me()
	camera := me.Pos.Sub(image.Pt(radius, radius))
	// Bots find themselves by this object, and take its absence to mean that play has stopped.
	p.placeOwn(mapObject, mapSprite, p.world.picture, camera.Mul(-1), mapZ)
	if !me.Dead {
		if p.shadowFrom != me.Pos {
			p.shadowFrom = me.Pos
			p.world.sight.shade(p.shadow.Redraw(), me.Pos)
		}
		p.placeOwn(shadowObject, shadowSprite, &p.shadow.Sprite, image.Point{}, shadowZ)
	}
	p.paintFigures(camera)
	p.paintTasks(camera)
	p.paintStatus(me)
	p.paintCounter()
}

func (p *painter) paintFigures(camera image.Point) {
	origin := camera.Add(feet)
	for _, body := range p.view.Bodies {
		p.place(bodyObjects+body.Slot, bodySprite(body.Color, body.Slot), body.Pos.Sub(origin), body.Pos.Y)
	}
	for i := range p.view.Players {
		person := &p.view.Players[i]
		if !person.Seen {
			continue
		}
		at := person.Pos.Sub(origin)
		sprite := playerSprite(person.Color, person.Slot, person.FacingLeft)
		if person.Dead {
			sprite = ghostSprite(person.Color, person.FacingLeft)
		}
		p.place(playerObjects+person.Slot, sprite, at, person.Pos.Y)
		if p.view.Config.ShowPlayerLabels {
			const prefix = "player label|"
			p.scratch = appendName(p.plain(prefix), person.Name)
			name := p.names[person.Slot].set(p.scratch, p.scratch[len(prefix):], style{ink: white, backed: true})
			id := nameObjects + person.Slot
			p.placeOwn(id, id, name, at.Add(image.Pt((figureSize-name.Bounds().Dx())/2, -8)), nameZ)
		}
	}
}

// appendName appends up to 16 bytes of whole characters. A name has no spaces, so it cannot end
// like a label that bots know, such as "Red reported".
func appendName(dst []byte, name string) []byte {
	limit := len(dst) + 16
	for _, char := range name {
		if char == ' ' || !unicode.IsPrint(char) {
			char = '_'
		}
		if len(dst)+utf8.RuneLen(char) > limit {
			break
		}
		dst = utf8.AppendRune(dst, char)
	}
	return dst
}

// bubbleAt is the corner of a task's bubble on the map, before it bobs.
func bubbleAt(task *shipmap.Task) image.Point { return image.Pt(task.X+task.W/2-6, task.Y-14) }

func bob(tick int) image.Point {
	return image.Pt(0, [...]int{0, 0, -1, -1, -1, 0, 0, 1, 1, 1}[tick/3%10])
}

// paintTasks gives each of the viewer's tasks a bubble if that is in view, and else an arrow.
func (p *painter) paintTasks(camera image.Point) {
	v := p.view
	for _, task := range v.Self.Tasks {
		at := bubbleAt(&v.Map.Tasks[task]).Sub(camera)
		active := task == v.Self.ActiveTask
		if !active {
			at = at.Add(bob(v.Tick))
		}
		switch {
		case scene.Box(at.X, at.Y, 12, 12).Overlaps(screenArea):
			p.place(bubbleObjects+task, bubbleSprite, at, bubbleZ)
			if active {
				done := p.progress(&p.taskBar, v.Self.TaskProgress, v.Config.TaskCompleteTicks, green)
				p.placeOwn(taskBarObject, taskBarSprite, done, at.Add(taskBarOffset), taskBarZ)
			}
		case v.Config.ShowTaskArrows:
			p.place(arrowObjects+task, arrowSprite, arrowAt(at.Add(image.Pt(6-radius, 6-radius))), bubbleZ)
		}
	}
}

// arrowAt is where the line from the middle of the screen to an offset beyond it meets the border.
func arrowAt(offset image.Point) image.Point {
	if max(offset.X, -offset.X) > max(offset.Y, -offset.Y) {
		return image.Pt(meetBorder(offset.X, offset.Y))
	}
	y, x := meetBorder(offset.Y, offset.X)
	return image.Pt(x, y)
}

func meetBorder(major, minor int) (border, along int) {
	if major > 0 {
		border = screenSize - 1
	}
	return border, min(max((radius*major+minor*(border-radius))/major, 0), screenSize-1)
}

func (p *painter) progress(b *bar, done, total int, ink color.NRGBA) *scene.Sprite {
	const width = 14
	percent := 100
	if done < total {
		percent = done * 100 / total
	}
	return b.set(p.numbered("progress bar ", percent, percentSuffix), image.Pt(width, 1),
		percent*width/100, ink, silver)
}

func (p *painter) paintStatus(me *rules.Person) {
	corner := image.Pt(1, 115)
	switch left, full := p.view.Self.KillCooldown, p.view.Config.KillCooldownTicks; {
	case me.Dead:
		p.place(statusObject, ghostIconSprite, corner, nameZ)
	case me.Role == rules.Imposter:
		p.place(statusObject, killReadySprite+bit(left > 0), corner, nameZ)
		p.placeOwn(cooldownBarObject, cooldownBarSprite, p.progress(&p.cooldownBar, full-left, full, red),
			image.Pt(14, 121), counterZ)
	}
}

func (p *painter) paintCounter() {
	const prefix = "task counter "
	label := p.numbered(prefix, p.view.TasksLeft, "")
	counter := p.counter.set(label, label[len(prefix):], style{ink: white, backed: true})
	p.placeOwn(counterObject, counterSprite, counter, image.Pt(screenSize-counter.Bounds().Dx(), 0), counterZ)
}
