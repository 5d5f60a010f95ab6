package picture

import "math"

// The lengths of a body of the usual height.
const (
	spineLength = 15
	armBone     = 10.5
	legBone     = 13.5
)

// A pose places a fighter who faces right, from the point between the feet. Elbows and knees follow.
type pose struct {
	hip               vec
	lean              float64 // of the spine, in degrees forward
	leadHand, offHand vec     // the lead arm and leg are the nearer ones
	leadFoot, offFoot vec
	spin              float64 // of the whole body about its middle, in degrees backward
}

func (p pose) to(q pose, t float64) pose {
	return pose{
		p.hip.to(q.hip, t), p.lean + (q.lean-p.lean)*t,
		p.leadHand.to(q.leadHand, t), p.offHand.to(q.offHand, t),
		p.leadFoot.to(q.leadFoot, t), p.offFoot.to(q.offFoot, t),
		p.spin + math.Remainder(q.spin-p.spin, 360)*t,
	}
}

func (p pose) spun(degrees float64) pose {
	p.spin = degrees
	return p
}

// A limb is the three joints of an arm or a leg.
type limb struct{ root, joint, tip vec }

// bend finds the joint between two bones, on one side of the line from root to tip. A limb that
// cannot reach stretches.
func bend(root, tip vec, bone, side float64) limb {
	span := tip.minus(root)
	out := math.Sqrt(max(0, bone*bone-span.dot(span)/4))
	return limb{root, root.to(tip, 0.5).plus(span.unit().turned(90).times(side * out)), tip}
}

// A skeleton is a pose fitted to a build.
type skeleton struct {
	hip, ribs, up, forward           vec
	leadArm, offArm, leadLeg, offLeg limb
	spin                             float64
}

func (b build) fit(p pose) skeleton {
	middle := p.hip.plus(vec{0, 6})
	place := func(v vec) vec {
		v = middle.plus(v.minus(middle).turned(p.spin))
		return vec{v.x, max(v.y*b.height, 1)} // nothing sinks through the floor
	}
	s := skeleton{hip: place(p.hip), up: vec{0, 1}.turned(p.spin - p.lean), spin: p.spin}
	s.forward = s.up.turned(-90)
	s.ribs = s.hip.plus(s.up.times(spineLength*b.height + 3 - b.chest*0.55))
	shoulders := s.ribs.plus(s.up.times(b.chest * 0.3))
	across := s.forward.times(b.chest * 0.72)
	hips := s.forward.times(b.waist * 0.35)
	arm := func(shoulder, hand vec) limb {
		// An arm raised behind bends the other way, or its elbow would hide the face.
		if reach := hand.minus(shoulder); reach.dot(s.forward) < 0 && reach.dot(s.up) > -5 {
			return bend(shoulder, hand, armBone*b.height, +1)
		}
		return bend(shoulder, hand, armBone*b.height, -1)
	}
	s.leadArm = arm(shoulders.minus(across), place(p.leadHand))
	s.offArm = arm(shoulders.plus(across), place(p.offHand))
	s.leadLeg = bend(s.hip.minus(hips), place(p.leadFoot), legBone*b.height, +1)
	s.offLeg = bend(s.hip.plus(hips), place(p.offFoot), legBone*b.height, +1)
	return s
}

// A figure draws one fighter in one pose.
type figure struct {
	pen
	*costume
	skeleton
	cursor  int
	wincing bool
	flutter float64 // from -1 to 1, for cloth
}

// piece is a rod of one colour.
type piece struct {
	rod
	colour rgb
}

// draw goes from the far side to the near one.
func (f *figure) draw() {
	f.drawCloth()
	f.drawArm(f.offArm, 16)
	f.drawLeg(f.offLeg, 16)
	f.drawLeg(f.leadLeg, 0)
	f.drawTorso()
	f.drawHead()
	f.drawArm(f.leadArm, 0)
}

// part draws pieces as one shape, edged where it covers something else. dim is a percentage.
func (f *figure) part(dim int, pieces ...piece) {
	for _, p := range pieces {
		edge := p.colour.mix(ink, 72).solid()
		f.inside(p.grown(0.9), func(at, _ vec) {
			if f.painted(at) {
				f.plot(at, edge)
			}
		})
	}
	for _, p := range pieces {
		f.model(p.rod, p.colour.mix(ink, dim))
	}
}

func pick(when bool, then, otherwise rgb) rgb {
	if when {
		return then
	}
	return otherwise
}

func (f *figure) drawArm(l limb, dim int) {
	r, fist := f.arm, f.arm*0.6+1.3
	if f.has(bigFists) {
		fist += 1.1
	}
	upper := pick(f.has(shortSleeves|longSleeves), f.top, f.skin)
	lower := pick(f.has(longSleeves), f.top, f.skin)
	f.part(dim,
		piece{rod{l.root, l.joint, r + 0.6, r * 0.85}, upper},
		piece{rod{l.joint, l.tip, r * 0.95, r * 0.7}, lower},
	)
	f.part(dim, piece{ball(l.tip, fist), f.gloves})
	if f.has(pads) {
		f.part(dim, piece{ball(l.root.plus(f.up), r+1.3), f.boots})
	}
}

func (f *figure) drawLeg(l limb, dim int) {
	r := f.leg
	shin := l.tip.minus(l.joint).unit()
	toe := shin.turned(55)
	if l.tip.y < 4 && f.spin == 0 {
		toe = vec{1, 0} // flat on the floor
	}
	f.part(dim,
		piece{rod{l.joint, l.tip, r * 0.85, r * 0.6}, pick(f.has(shorts), f.skin, f.legs)},
		piece{rod{l.root, l.joint, r + 0.4, r * 0.88}, f.legs},
	)
	f.part(dim,
		piece{rod{l.tip.minus(shin.times(3)), l.tip, r * 0.62, r * 0.6}, f.boots},
		piece{rod{l.tip, l.tip.plus(toe.times(4.2)), 2.3, 1.8}, f.boots},
	)
}

func (f *figure) drawTorso() {
	b := f.build
	belt := f.hip.plus(f.up.times(3))
	torso := rod{belt, f.ribs, b.waist, b.chest}
	if f.has(coatTails) {
		f.drawSkirt(belt)
	}
	f.part(0, piece{rod{belt.plus(f.up.times(b.waist)), torso.to, b.waist, b.chest}, f.top})
	f.inside(torso, func(at, normal vec) {
		height := at.minus(belt).dot(f.up)
		front := at.minus(belt).dot(f.forward) - b.chest*0.3
		colour := f.top
		switch {
		case height < -2 && !f.has(coatTails):
			colour = f.legs
		case height >= -2 && height < 0.6:
			colour = f.trim
		case height > 0 && f.has(openChest) && math.Abs(front) < (height-2)*b.chest*0.05:
			colour = f.skin
		case height > 0 && f.has(stripe) && math.Abs(front) < 1.2:
			colour = f.trim
		case f.top == f.skin && (math.Abs(height-8) < 0.5 && front > -6 || height > 8 && math.Abs(front) < 0.5):
			colour = f.skin.shaded() // the lines of a bare chest
		}
		f.plot(at, tone(colour, normal).solid())
	})
	if f.has(emblem) {
		f.glow(ball(f.ribs.plus(f.forward.times(b.chest*0.35)), 1.8), f.aura)
	}
}

// drawSkirt hangs a flap over each thigh.
func (f *figure) drawSkirt(belt vec) {
	side := f.forward.times(f.waist + 0.5)
	back := f.leadLeg.root.to(f.leadLeg.joint, 0.85).minus(f.forward.times(f.leg + 5 + f.flutter))
	front := f.offLeg.root.to(f.offLeg.joint, 0.6).plus(f.forward.times(f.leg))
	slit := f.hip.plus(f.forward.times(2))
	f.polygon(f.top.shaded().solid(), belt, belt.plus(side), front,
		front.minus(f.forward.times(6)).minus(f.up.times(3)))
	hem := f.leadLeg.root.to(f.leadLeg.joint, 0.9).plus(f.forward.times(f.leg - 1))
	f.polygon(f.top.solid(), belt.minus(side), belt, slit, hem, back)
	f.line(f.trim.solid(), 1.4, hem, back)
}

func (f *figure) neck() vec { return f.ribs.plus(f.up.times(f.chest*0.7 + 0.5)) }

// drawCloth draws what hangs behind the body.
func (f *figure) drawCloth() {
	neck := f.neck()
	hem := func(back, drop float64) vec {
		v := neck.plus(vec{-back - f.flutter, -drop - f.flutter*back/10}.turned(f.spin))
		return vec{v.x, max(v.y, 0)} // it rests on the floor
	}
	if f.has(cape) {
		f.polygon(f.trim.shaded().solid(), neck, hem(8, 2), hem(21, 30), hem(13, 36), hem(2, 33))
		f.polygon(f.trim.solid(), neck, hem(8, 2), hem(21, 30), hem(15, 34))
	}
	if f.has(scarf) {
		f.part(0, piece{rod{neck, hem(11, -1), 2, 2}, f.trim}, piece{rod{hem(11, -1), hem(21, 3), 2, 0.9}, f.trim})
	}
}

func (f *figure) drawHead() {
	neck := f.neck()
	turns := int(math.Round(f.spin / 90))
	if f.has(scarf) {
		f.part(0, piece{rod{neck.minus(f.forward.times(2.5)), neck.plus(f.forward.times(3)), 2.4, 2.4}, f.trim})
	}
	head := headImage(f.cursor, f.costume, f.wincing)
	middle := neck.plus(vec{1, float64(head.Rect.Dy()) / 2}.turned(90 * float64(turns)))
	chin := neck.plus(vec{2.5, 3}.turned(90 * float64(turns)))
	f.part(40, piece{ball(chin, 3.6), f.skin}) // its shadow on the neck
	f.stamp(head, middle, turns)
}
