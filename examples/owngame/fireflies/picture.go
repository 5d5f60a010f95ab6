package fireflies

import (
	"fmt"
	"image"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/scene"
)

// jarSparks is how many fireflies a jar can show.
const jarSparks = 42

// painter makes one reader's picture of a match.
type painter struct {
	match      *match
	seat       int
	names      [seats]*scene.Sprite
	you, ready *scene.Sprite
	result     *scene.Sprite // nil until the match is decided

	scene     scene.Scene
	spriteIDs map[*scene.Sprite]uint16
}

func newPainter(m *match, seat int) *painter {
	p := &painter{match: m, seat: seat, spriteIDs: map[*scene.Sprite]uint16{}}
	p.you, p.ready = label("YOU", paleColor), label("GET READY", paleColor)
	p.scene.Layers = []scene.Layer{{Width: screen.X, Height: screen.Y}}
	for side, name := range m.names {
		p.names[side] = label(fmt.Sprintf("%.14s", strings.ToUpper(name)), sideColors[side])
	}
	return p
}

// put centres a sprite on a point of the screen, in front of those before it.
func (p *painter) put(sprite *scene.Sprite, at image.Point) {
	if p.spriteIDs[sprite] == 0 {
		p.spriteIDs[sprite] = uint16(len(p.spriteIDs) + 1)
	}
	at = at.Sub(sprite.Bounds().Size().Div(2))
	order := len(p.scene.Objects) + 1
	p.scene.Add(scene.Object{
		ID: uint16(order), X: at.X, Y: at.Y, Z: order, SpriteID: p.spriteIDs[sprite], Sprite: sprite,
	})
}

func onScreen(at image.Point) image.Point { return at.Div(pixel).Add(corner) }

func (p *painter) paint() *scene.Scene {
	m := p.match
	p.scene.Reset()
	p.put(art().meadow, screen.Div(2))
	for seat := range seats {
		p.paintJar(seat)
	}
	for seat := range seats {
		p.paintCatcher(seat)
	}
	for i, fly := range m.flies {
		p.put(art().flies[(m.tick/6+i)%2], onScreen(fly.at))
	}
	p.paintScores()
	p.paintBanner()
	return &p.scene
}

func (p *painter) paintJar(seat int) {
	at := onScreen(jars[seat])
	p.put(art().jars[seat], at)
	for i := range min(p.match.catchers[seat].jar, jarSparks) {
		p.put(art().spark, at.Add(image.Pt(i%6*2-5, 7-i/6*2)))
	}
}

func (p *painter) paintCatcher(seat int) {
	c, tick := &p.match.catchers[seat], p.match.tick
	at, stride := onScreen(c.at), 0
	if c.dizzy > 0 {
		at.X += tick%2*2 - 1
	} else if direction(c.held) != (image.Point{}) {
		stride = tick / 3 % 2
	}
	p.put(art().catchers[seat][stride], at)
	if c.recharge == 0 {
		p.put(art().ready, at.Add(image.Pt(0, 2)))
	}
	for i := range c.net {
		p.put(art().spark, at.Add(image.Pt(2*i-c.net+1, -9)))
	}
	if seat == p.seat && tick <= countdownTicks {
		p.put(p.you, at.Add(image.Pt(0, -12)))
	}
}

func (p *painter) paintScores() {
	m := p.match
	for seat, c := range m.catchers {
		x := screen.X * (1 + 3*seat) / 5
		p.put(p.names[seat], image.Pt(x, 6))
		p.paintNumber(c.jar, image.Pt(x, 13))
	}
	ticksLeft := m.lastTick - max(m.tick, countdownTicks)
	p.paintNumber((ticksLeft+tickRate-1)/tickRate, image.Pt(screen.X/2, 9))
}

// paintNumber writes at least two digits, from the right.
func (p *painter) paintNumber(number int, at image.Point) {
	for place := 0; place < 2 || number > 0; place++ {
		p.put(art().digits[number%10], at.Add(image.Pt(2-5*place, 0)))
		number /= 10
	}
}

func (p *painter) paintBanner() {
	m := p.match
	if m.end != "" && p.result == nil {
		p.result = label("A DRAW", paleColor)
		if m.winner != games.Draw {
			p.result = label(p.names[m.winner].Label()+" WINS", sideColors[m.winner])
		}
	}
	if p.result != nil {
		p.put(p.result, screen.Div(2))
	} else if m.tick <= countdownTicks {
		p.put(p.ready, screen.Div(2))
	}
}
