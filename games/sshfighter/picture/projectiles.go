package picture

import (
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

const (
	shotSteps  = 4
	sparkSteps = 5
)

// shotArt is one frame of a projectile that flies right.
type shotArt struct {
	style rules.Style
	aura  rgb // its owner's, for the styles that several fighters can own
	step  int
}

var shotCels gallery[shotArt]

func (a shotArt) draw() (string, pen) {
	p := newPen(-36, -32, 20, 24)
	origin := vec{}
	turn := 90 * float64(a.step)
	switch a.style {
	case rules.Blue:
		a.drawTail(p, 0x2f7dff, 7)
		p.glow(ball(origin, 8), 0x3d9bff)
		p.crescent(origin, 11, turn, turn+140, 2, rgb(0xcdf3ff).solid())
	case rules.Fire:
		a.drawTail(p, 0xe8281e, 8)
		a.drawTail(p, 0xffa51f, 5)
		p.glow(rod{vec{1, 0}, vec{-5, 0}, 7.5, 5}, 0xff7a1a)
	case rules.Sonic:
		for i, strength := range []int{100, 60, 30} {
			centre := vec{float64(-5 - 7*i - a.step%2*i), 0}
			p.crescent(centre, float64(14-2*i), -80, 80, 7, rgb(0x35f0b0).faint(strength))
			p.crescent(centre, float64(14-2*i), -70, 70, 2.5, white.faint(strength))
		}
	case rules.Citation:
		flick := float64(a.step%2*2 - 1)
		bolt := []vec{{-22, 0}, {-14, 5 * flick}, {-9, -5 * flick}, {0, 0}}
		p.line(gold.solid(), 3, bolt...)
		p.line(white.solid(), 1, bolt...)
		p.star(origin, 8, 12, 6, turn/4, gold.faint(75))
		p.glow(ball(origin, 5), 0xfff05a)
		p.line(white.solid(), 1.5, vec{-5, 8}, vec{-8, 8}, vec{-8, -8}, vec{-5, -8})
		p.line(white.solid(), 1.5, vec{5, 8}, vec{8, 8}, vec{8, -8}, vec{5, -8})
	case rules.Knowledge:
		page := func(c rgb, x, width, height float64) {
			corner := func(dx, dy float64) vec { return vec{x + dx*width, dy * height}.turned(-turn/2 - 20) }
			p.polygon(c.solid(), corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1))
		}
		page(0xf7f3e8, 1.5, 5, 6)
		page(0xd8322e, -1, 5, 7)
		page(gold, -1, 2, 2.5)
		scene.Outline(p.img, ink.solid())
		scene.Outline(p.img, gold.faint(70))
	case rules.Mote:
		p.fill(rod{origin, vec{-13, 0}, 3, 0.5}, a.aura.faint(55))
		p.star(origin, 4, 7, 2.5, turn/4, a.aura.solid())
		p.glow(ball(origin, 3), a.aura)
	case rules.Blade:
		for _, arm := range []float64{125, -125} {
			elbow := polar(4, -turn)
			p.model(rod{elbow, elbow.plus(polar(11, arm-turn)), 2.8, 1.6}, 0xf0b43c)
		}
		scene.Outline(p.img, ink.solid())
		p.crescent(origin, 12, 30-turn, 200-turn, 2, white.faint(60))
	case rules.Rope:
		p.ring(origin, vec{8, 6 + float64(a.step%2)}, 2.2, ropeColour.solid())
		p.model(ball(vec{-8, 0}, 2), ropeColour)
		scene.Outline(p.img, ink.solid())
	case rules.Turret:
		a.drawTurret(p)
	}
	return "projectile " + a.style.String(), p
}

func (a shotArt) drawTail(p pen, c rgb, radius float64) {
	for i := range 3 {
		side := float64(i-1) * radius * 0.5
		p.fill(rod{vec{0, side}, vec{-radius * (2 + 1.6*scatter(a.step*3+i)), side * 1.3}, radius * 0.65, 0.4},
			c.faint(80))
	}
}

// drawTurret lights up as its step, the share of its reloading done, rises.
func (a shotArt) drawTurret(p pen) {
	const steel rgb = 0xaab2cc
	for _, foot := range []float64{-8, 0, 8} {
		p.model(rod{vec{0, -8}, vec{foot, -25}, 1.5, 1.1}, steel.shaded())
	}
	p.model(rod{vec{0, 0}, vec{0, -9}, 2, 2.5}, steel.shaded())
	p.model(rod{vec{}, vec{10, 0}, 2.6, 2.2}, steel.shaded())
	p.model(ball(vec{-1, 0}, 6.5), steel.lit())
	scene.Outline(p.img, ink.solid())
	p.glow(ball(vec{}, 1.6+0.7*float64(a.step)), a.aura)
}

const ropeColour rgb = 0xe8c887

// markArt is a small drawing that belongs to no fighter.
type markArt struct {
	kind markKind
	step int
}

type markKind uint8

// The first four are in the order of the outcomes that they show.
const (
	hitSpark markKind = iota + markKind(rules.Clean)
	guardSpark
	armorSpark
	reflectSpark
	shadow // its step is the height above it, in tens of pixels
	ropeLength
	ribbon // behind a banner; its step is the banner's height
)

const ropeLengthPixels = 6

var markCels gallery[markArt]

func (a markArt) draw() (string, pen) {
	p := newPen(-32, -32, 32, 32)
	step := float64(a.step)
	switch a.kind {
	case shadow:
		p.oval(vec{}, vec{17 - step, 3.4 - step/5}, ink.faint(45-3*a.step))
		return "shadow", p
	case ribbon:
		p = newPen(-Width/2, -Height/4, Width/2, Height/4)
		p.box(-Width/2, -step/2-4, Width, step+8, ink.faint(45))
		for _, y := range []float64{-step/2 - 4, step/2 + 3} {
			p.box(-Width/2, y, Width, 1, gold.faint(70))
		}
		return "ribbon", p
	case ropeLength:
		p.box(-ropeLengthPixels/2, -1, ropeLengthPixels, 2, ropeColour.solid())
		p.box(0, -1, ropeLengthPixels/2, 1, ropeColour.shaded().solid())
		return "rope", p
	case guardSpark, reflectSpark:
		c := pick(a.kind == guardSpark, 0x58c8ff, 0xd89cff)
		p.crescent(vec{-12, 0}, 15+2*step, -65, 65, 7-step, c.faint(90-12*a.step))
		p.crescent(vec{-12, 0}, 15+2*step, -55, 55, 3-step/2, white.solid())
		a.drawShards(p, c)
	default:
		c := pick(a.kind == hitSpark, 0xff8a1f, 0xc8d0e0)
		if size := []float64{13, 18, 12, 0, 0}[a.step]; size > 0 {
			p.star(vec{}, 7, size, size*0.42, 15*step, c.solid())
			p.star(vec{}, 7, size*0.75, size*0.32, 15*step, gold.lit().solid())
			p.star(vec{}, 7, size*0.5, size*0.22, 15*step, white.solid())
		}
		a.drawShards(p, gold)
	}
	return "spark", p
}

func (a markArt) drawShards(p pen, c rgb) {
	for i := range 8 {
		angle := float64(45*i) + 30*scatter(i)
		radius := 7 + float64(a.step)*(3+2*scatter(i+8))
		p.fill(rod{polar(radius, angle), polar(radius+5-float64(a.step), angle), 0.5, 1}, c.lit().solid())
	}
}
