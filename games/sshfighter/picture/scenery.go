package picture

import (
	"math"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// Stages are drawn in the world's coordinates. The floor runs from the horizon to the bottom edge.
const (
	horizon = 20
	skyTop  = rules.FloorY
	bottom  = rules.FloorY - Height
)

// A stage is a sky, what stands before it, and a floor.
type stage struct {
	zenith, middle, haze rgb // the sky from top to bottom
	floor                rgb
	tiled                bool
	weather              weather
	scenery              func(backdrop)
}

// stageArt is an index into stages.
type stageArt int

var stageCels gallery[stageArt]

func (a stageArt) draw() (string, pen) {
	s := &stages[a]
	b := backdrop{newPen(0, bottom, Width, skyTop)}
	const band = 5
	for y := horizon; y < skyTop; y += band {
		percent := 200 * (y - horizon) / (skyTop - horizon)
		c := pick(percent < 100, s.haze.mix(s.middle, min(percent, 100)), s.middle.mix(s.zenith, max(percent-100, 0)))
		b.slab(0, float64(y), Width, band, c)
	}
	s.scenery(b)
	// A veil of the sky's colour pushes the scenery back, so that the fighters stand out.
	b.box(0, horizon, Width, skyTop, s.middle.mix(ink, 45).faint(20))
	b.drawFloor(s)
	return "stage " + rules.Stages[a], b.pen
}

// backdrop draws the things that stages are made of.
type backdrop struct{ pen }

func (b backdrop) drawFloor(s *stage) {
	for y := bottom; y < horizon; y++ {
		b.slab(0, float64(y), Width, 1, s.floor.mix(s.haze.shaded(), (y-bottom)/3*4))
	}
	if s.tiled {
		b.every(0, 20, func(x float64, _ int) {
			b.line(ink.faint(18), 1, vec{x, horizon - 1}, vec{Width/2 + (x-Width/2)*1.9, bottom})
		})
		for _, y := range []float64{16, 10, 2, -8} {
			b.box(0, y, Width, 1, ink.faint(18))
		}
	} else {
		for i := range 70 {
			y := bottom + (horizon-bottom-1)*scatter(i+100)
			b.box(Width*scatter(i), math.Floor(y), 3+(horizon-y)/3*scatter(i+200), 1,
				pick(i%3 == 0, white, ink).faint(14))
		}
	}
	b.box(0, horizon-2, Width, 2, ink.faint(30))
}

// every visits places across the stage, numbering them.
func (b backdrop) every(first, gap float64, visit func(x float64, i int)) {
	for i, x := 0, first; x < Width+gap; i, x = i+1, x+gap {
		visit(x, i)
	}
}

func (b backdrop) slab(x, y, width, height float64, c rgb) { b.box(x, y, width, height, c.solid()) }

// post is a slab from the floor up, lit on one edge and shaded on the other.
func (b backdrop) post(x, width, top float64, c rgb) {
	edge := math.Ceil(width / 5)
	b.slab(x, horizon, width, top-horizon, c)
	b.slab(x, horizon, edge, top-horizon, c.shaded())
	b.slab(x+width-edge, horizon, edge, top-horizon, c.mix(white, 12))
}

func (b backdrop) halo(at vec, radius float64, c rgb) {
	for _, size := range []float64{2.2, 1.7, 1.3} {
		b.fill(ball(at, radius*size), c.faint(12))
	}
}

func (b backdrop) sun(at vec, radius float64, c rgb) {
	b.halo(at, radius, c)
	b.fill(ball(at, radius), c.solid())
}

func (b backdrop) stars(count int) {
	for i := range count {
		at := vec{Width * scatter(i+300), 40 + 110*scatter(i+700)}
		b.plot(at, white.faint(35+i%4*20))
		if i%17 == 0 {
			b.star(at, 4, 3, 0.8, 0, white.faint(80))
		}
	}
}

func (b backdrop) clouds(y float64, c rgb) {
	b.every(10, 62, func(x float64, i int) {
		at := vec{x + 24*scatter(i+int(y)), y + 26*scatter(i+int(y)+9)}
		b.oval(at.minus(vec{0, 1}), vec{27, 4}, c.mix(0x6a5a9a, 18).solid())
		b.oval(at.plus(vec{-8, 3}), vec{12, 5}, c.solid())
		b.oval(at.plus(vec{6, 4}), vec{11, 7}, c.solid())
	})
}

// hills is a rolling line of land at about this height.
func (b backdrop) hills(height, swell float64, c rgb) {
	for x := 0.0; x < Width; x++ {
		top := height + swell*(math.Sin(x/31+height)+0.5*math.Sin(x/13+2*height)+0.15*math.Sin(x/4))
		b.slab(x, horizon, 1, top-horizon, c)
	}
}

// peak is a mountain with a shaded side and a cap.
func (b backdrop) peak(top vec, halfWidth float64, c, snow rgb) {
	left := vec{top.x - halfWidth, horizon}
	right := vec{top.x + halfWidth, horizon}
	foot := left.to(right, 0.38)
	b.polygon(c.solid(), left, top, right)
	b.polygon(snow.solid(), top, top.to(left, 0.3), top.to(foot, 0.22),
		top.to(left.to(right, 0.6), 0.36), top.to(right, 0.26))
	b.polygon(ink.faint(20), left, top, foot)
}

// skyline is a row of buildings up to this height, with some windows lit.
func (b backdrop) skyline(height float64, c, windows rgb) {
	b.every(-4, 19, func(x float64, i int) {
		top := math.Round(height * (0.55 + 0.45*scatter(i+int(height))))
		b.slab(x, horizon, 17, top-horizon, c)
		for n := range 3 * int(top-horizon-4) / 6 {
			if scatter(i*97+n+int(height)) < 0.38 {
				b.box(x+3+4*float64(n%3), top-6-6*float64(n/3), 2, 2, windows.faint(75))
			}
		}
	})
}

func (b backdrop) water(top float64, c, glints rgb) {
	b.slab(0, horizon, Width, top-horizon, c)
	for i := range 60 {
		b.box(Width*scatter(i+40), math.Floor(horizon+(top-horizon)*scatter(i+900)),
			4+9*scatter(i), 1, glints.faint(45))
	}
}

func (b backdrop) fence(top float64, c rgb) {
	b.slab(0, top-4, Width, 2, c)
	b.slab(0, (top+horizon)/2-2, Width, 2, c.shaded())
	b.every(6, 28, func(x float64, _ int) { b.post(x, 4, top, c) })
}

// garland is a sagging string of lights.
func (b backdrop) garland(y, radius float64, colours ...rgb) {
	sag := func(x float64) vec { return vec{x, y - 12*math.Abs(math.Sin(x*math.Pi/120))} }
	gap := radius * 8
	b.every(0, 4, func(x float64, _ int) { b.line(ink.faint(70), 1, sag(x), sag(x+4)) })
	b.every(gap/2, gap, func(x float64, i int) {
		at := sag(x).minus(vec{0, radius})
		c := colours[i%len(colours)]
		b.halo(at, radius, c)
		b.model(ball(at, radius), c)
	})
}

func (b backdrop) pine(x, height float64, c rgb) {
	for tier := range 4 {
		t := float64(tier)
		y, half := horizon+height*t/5, height*(0.26-0.05*t)
		b.polygon(c.mix(white, 5*tier).solid(), vec{x - half, y}, vec{x, y + height*0.4}, vec{x + half, y})
	}
}

func (b backdrop) palm(x, height, lean float64, c rgb) {
	crown := vec{x + lean, height}
	b.model(rod{vec{x, horizon}, crown, 3.2, 2}, c.mix(0x6a4424, 60))
	for i, angle := range []float64{-25, 15, 55, 125, 165, 205} {
		tip := polar(30, angle)
		bow := tip.times(0.5).plus(vec{0, 6})
		b.fill(rod{crown, crown.plus(bow), 1, 3.5}, c.mix(ink, i%2*18).solid())
		b.fill(rod{crown.plus(bow), crown.plus(tip).minus(vec{0, 4}), 3.5, 0.4}, c.mix(ink, i%2*18).solid())
	}
}

// roof is a temple roof with upturned eaves.
func (b backdrop) roof(at vec, half float64, c rgb) {
	corner := func(x, y float64) vec { return at.plus(vec{x * half, y}) }
	b.polygon(c.solid(), corner(-1.1, 4), corner(-0.9, 0), corner(0.9, 0), corner(1.1, 4), corner(0.7, 4),
		corner(0.4, 11), corner(-0.4, 11), corner(-0.7, 4))
}

// arch is an opening with a round top.
func (b backdrop) arch(x, base, top, radius float64, c rgb) {
	b.slab(x-radius, base, 2*radius, top-radius-base, c)
	b.fill(ball(vec{x, top - radius}, radius), c.solid())
}

// shaft is a slanting beam of light.
func (b backdrop) shaft(x, top, width float64, c rgb) {
	b.polygon(c.faint(13), vec{x, top}, vec{x + width, top}, vec{x + 2*width - 40, horizon}, vec{x - 40, horizon})
}

// weather is specks that drift across a stage.
type weather struct {
	count    int
	colour   rgb
	velocity vec // per tick; a fast speck is drawn as a streak
}

var weatherCels gallery[weather]

func (w weather) draw() (string, pen) {
	p := newPen(-8, -8, 8, 8)
	p.line(w.colour.faint(70), 1.6-min(w.velocity.length()/6, 0.7), vec{}, w.velocity)
	return "weather", p
}

func (p *Painter) paintWeather(w weather, frame int) {
	wrap := func(v, size float64) float64 { return v - size*math.Floor(v/size) }
	for i := range w.count {
		drift := w.velocity.times(float64(frame) * (0.6 + 0.8*scatter(i+50)))
		x := wrap(Width*scatter(i)+drift.x+3*math.Sin(float64(frame+40*i)/19), Width)
		p.place(weatherCels.get(w, 1), x, bottom+wrap(Height*scatter(i+500)+drift.y, Height))
	}
}
