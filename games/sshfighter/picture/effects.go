package picture

import "github.com/arenad/arenad/games/sshfighter/rules"

// An effect draws a move's light over the figure. beat counts the steps of the active part from 0,
// and is negative during the start-up.
type effect func(f *figure, beat int)

// whileActive shows an effect with the hit box, and only a glint before it.
func whileActive(active effect) effect {
	return func(f *figure, beat int) {
		if beat >= 0 {
			active(f, beat)
			return
		}
		f.star(f.offArm.tip, 4, float64(9+2*beat), 1.5, 0, f.aura.mix(white, 50).solid())
	}
}

func fistTrail(f *figure, beat int) { f.trail(f.leadArm, beat) }
func footTrail(f *figure, beat int) { f.trail(f.leadLeg, beat) }

func (f *figure) trail(l limb, beat int) {
	if beat < 0 {
		return
	}
	along := l.tip.minus(l.root).unit()
	for _, side := range []float64{-6, 6} {
		end := l.tip.plus(along.turned(90).times(side))
		f.fill(rod{end.minus(along.times(15)), end, 0.3, 0.8}, white.faint(70))
	}
}

func charge(f *figure, beat int) {
	hands := f.leadArm.tip.to(f.offArm.tip, 0.5)
	if beat < 0 {
		f.glow(ball(hands, float64(7+2*beat)), f.aura)
	} else if beat < 2 {
		f.ring(hands.plus(vec{4, 0}), vec{4, 10}.times(1+0.4*float64(beat)), 1.2, f.aura.mix(white, 40).faint(85))
	}
}

func beam(f *figure, beat int) {
	hands := f.leadArm.tip.to(f.offArm.tip, 0.5)
	if beat < 0 {
		charge(f, beat)
		f.line(f.aura.faint(45), 1, vec{10, 32}, vec{rules.Testimony.Data().Reach, 32})
		return
	}
	radius := 6.5 - 1.5*float64(beat)
	f.glow(rod{hands, vec{rules.Testimony.Data().Reach, hands.y}, radius, radius}, f.aura)
	f.glow(ball(hands.plus(vec{4, 0}), radius+4), f.aura)
}

// slashOf is a bright arc with a coloured wake.
func (f *figure) slashOf(centre vec, radius, from, to float64) {
	f.crescent(centre, radius+1, from, to, 9, f.aura.faint(60))
	f.crescent(centre, radius, from, to, 3, f.aura.mix(white, 75).solid())
}

var (
	slash = whileActive(func(f *figure, beat int) {
		f.slashOf(vec{6, 38}, 29, -70+8*float64(beat), 80+8*float64(beat))
	})
	heavyBlow = whileActive(func(f *figure, beat int) {
		f.slashOf(f.leadArm.tip.minus(vec{6, 0}), 15+2*float64(beat), -80, 80)
	})
	wheel = whileActive(func(f *figure, beat int) {
		turn := f.spin + 20*float64(beat)
		f.slashOf(vec{-2, 28}, 25, turn, turn+150)
		f.slashOf(vec{-2, 28}, 25, turn+180, turn+330)
	})
	flurry = whileActive(func(f *figure, beat int) {
		for i := range 4 {
			at := vec{14 + 10*scatter(beat*9+i), 16 + 10*float64(i)}
			turn := 120*scatter(beat*5+i) - 120
			f.crescent(at, 11, turn, turn+130, 5, rgb(0x2a1c54).solid())
			f.crescent(at, 12, turn, turn+130, 2, f.aura.solid())
		}
	})
	risingFlame = whileActive(func(f *figure, beat int) {
		fist := f.offArm.tip
		for i := range 4 {
			top := fist.plus(vec{float64(i*4 - 5), -3 - 12*scatter(beat*4+i)})
			f.fill(rod{top, top.minus(vec{4, 30}), 2.6, 0.3}, f.aura.faint(65))
		}
		f.glow(rod{fist, fist.minus(vec{0, 12}), 5.5, 1}, f.aura)
	})
	comet = whileActive(func(f *figure, beat int) {
		foot, back := f.leadLeg.tip, f.leadLeg.root.minus(f.leadLeg.tip).unit()
		for i := range 3 {
			tail := back.turned(float64(i-1) * 22).times(24 + 10*scatter(beat*3+i))
			f.fill(rod{foot, foot.plus(tail), 5, 0.3}, f.aura.faint(45))
		}
		f.glow(ball(foot, 5), f.aura)
	})
	lightning = whileActive(func(f *figure, beat int) {
		centre := vec{0, 30}
		f.oval(centre, vec{31, 31}, f.aura.faint(14))
		for i := range 7 {
			angle := float64(i*51 + beat*19)
			var bolt []vec
			for j := range 4 {
				bolt = append(bolt, centre.plus(polar(float64(15+6*j), angle+26*scatter(beat*40+i*4+j))))
			}
			f.line(f.aura.faint(85), 2.6, bolt...)
			f.line(white.solid(), 1, bolt...)
		}
	})
	whirlwind = whileActive(func(f *figure, beat int) {
		for i, radius := range []float64{20, 34, 24} {
			centre := vec{3 * float64((beat+i)%3-1), 15 + 13*float64(i)}
			f.ring(centre, vec{radius, 5}, 5, f.aura.mix(white, 45).faint(65))
		}
	})
	streaks = whileActive(func(f *figure, beat int) {
		for i := range 6 {
			head := vec{-8 - 14*scatter(beat*6+i), 8 + 6.5*float64(i)}
			f.fill(rod{head, head.minus(vec{30, 0}), 1.4, 0.3}, f.aura.faint(80))
		}
		f.slashOf(vec{16, 27}, 21, -65, 65)
	})
	burst = whileActive(func(f *figure, beat int) {
		centre := vec{0, 30}
		radius := 28 + 6*float64(beat)
		f.star(centre, 10, radius, radius*0.6, 18*float64(beat), f.aura.faint(35))
		f.ring(centre, vec{radius, radius}, 5, f.aura.faint(80))
		f.ring(centre, vec{radius - 1, radius - 1}, 2, white.solid())
	})
	shield = whileActive(func(f *figure, beat int) {
		f.oval(vec{22, 31}, vec{8, 29}, f.aura.faint(40))
		f.ring(vec{22, 31}, vec{8, 29}, 1.5, f.aura.mix(white, 70).solid())
		glint := vec{19, 12 + 10*float64(beat)}
		f.line(white.solid(), 1.5, glint, glint.plus(vec{6, 7}))
	})
	well = whileActive(func(f *figure, beat int) {
		centre := vec{rules.WellAhead, 32}
		for i := range 3 {
			radius := float64(54 - 16*i - 4*beat)
			f.ring(centre, vec{radius, radius * 0.5}, 2, f.aura.faint(35+20*i))
			turn := float64(120*i - 30*beat)
			f.crescent(centre, 16, turn, turn+110, 5, f.aura.solid())
		}
		f.fill(ball(centre, 9), f.aura.mix(white, 60).solid())
		f.fill(ball(centre, 8), ink.solid())
	})
	healing = whileActive(func(f *figure, beat int) {
		f.oval(vec{0, 22}, vec{22, 28}, f.aura.faint(20))
		f.ring(vec{0, 1}, vec{24, 4}, 5, f.aura.faint(85))
		for i := range 6 {
			at := vec{float64(i*8 - 20), 8 + 34*scatter(i) + 4*float64(beat)}
			f.star(at, 4, 4.5, 1.5, 0, f.aura.mix(white, 50).solid())
		}
	})
)
