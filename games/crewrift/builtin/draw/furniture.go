package main

import (
	"image"
	"image/color"

	"github.com/arenad/arenad/scene"
)

var inks = scene.Inks{
	'#': ink, 's': slate, 'm': steel, 'l': silver, 'w': white, 'b': sky, 'i': ice, 'n': hullMid,
	'a': amber, 'y': yellow, 'r': red, 'p': pink, 'g': leaf, 'G': pine, 'o': rust, 'd': soil, 'v': wine,
}

func (s *ship) stamp(at image.Point, art string) { scene.Stamp(s.NRGBA, at, scene.Pattern(art, inks)) }

// block takes an area out of the floor. Furniture is low, so sight passes over it.
func (s *ship) block(r image.Rectangle, cut int) {
	octagon(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y, cut).each(s.floor.remove)
}

func (s *ship) furnish() {
	s.furnishBridge()
	s.furnishObservatory()
	s.furnishHydroponics()
	s.furnishShuttleBay()
	s.furnishLabs()
	s.furnishStorage()
	s.furnishMachineRooms()
}

// ring paints a circle on the floor.
func (s *ship) ring(centre image.Point, radius, thickness int, c color.NRGBA) {
	eachIn(around(centre, radius), func(p image.Point) {
		d := p.Sub(centre).Mul(2).Add(pt(1, 1))
		far, inner := d.X*d.X+d.Y*d.Y, radius-thickness
		if far <= 4*radius*radius && far > 4*inner*inner && s.deck.has(p) {
			s.set(p, c)
		}
	})
}

// hazard paints warning stripes.
func (s *ship) hazard(r image.Rectangle) {
	eachIn(r, func(p image.Point) { s.set(p, []color.NRGBA{yellow, ink}[(p.X+p.Y)/3%2]) })
}

// window shows the stars through a pane.
func (s *ship) window(pane polygon) {
	glass := new(region)
	pane.each(func(p image.Point) {
		glass.add(p)
		s.set(p, rgb(0x0c1c48))
		if (p.X+p.Y)%23 < 3 {
			s.set(p, rgb(0x1c3870))
		} else if s.random.IntN(45) == 0 {
			s.set(p, s.pick(white, ice, steel))
		}
	})
	glass.grow(s.NRGBA, sky, ink)
}

const helm = `
	..#############..
	.#lllllllllllll#.
	#lnnnnnnlnnnnnnl#
	#lnbnnbnlngggnnl#
	#lnbbibnlnnngnnl#
	#lnnnnnnlnnnnnnl#
	#lllllllllllllll#
	#mrmymgmmmbmbmwm#
	#mmmmmmmmmmmmmmm#
	.#ss#########ss#.
	..###vvvvvvv###..
	....#vvvvvvv#....
	.....#######.....`

// monitor hangs a screen with a bar chart on a wall.
func (s *ship) monitor(r image.Rectangle) {
	s.slab(r, silver)
	r = r.Inset(2)
	s.fill(r, hullDark)
	c := s.pick(sky, leaf, amber)
	for x := r.Min.X + 1; x < r.Max.X-1; x += 2 {
		s.fill(image.Rect(x, r.Min.Y+1+s.random.IntN(r.Dy()-1), x+1, r.Max.Y), c)
	}
}

func (s *ship) furnishBridge() {
	s.window(polygon{{40, 324}, {62, 324}, {62, 368}, {40, 368}})
	s.window(polygon{{44, 314}, {116, 242}, {128, 242}, {68, 302}, {64, 314}})
	s.window(polygon{{44, 378}, {66, 378}, {132, 444}, {132, 454}, {120, 454}})
	for _, at := range []image.Point{{94, 291}, {115, 270}, {94, 391}, {115, 412}} {
		s.stamp(at, helm)
		s.block(box(at.X, at.Y, 17, 13), 5)
	}
	for i := range 4 {
		s.monitor(box(150+20*i, 247, 19, 10))
	}
	s.ring(home, 40, 40, rgb(0x7888b8))
	s.ring(home, 40, 1, silver)
	s.ring(home, 37, 1, rgb(0x94a0c8))
	// The button's pad is its whole rectangle, and flush with the floor.
	pad := box(home.X-14, home.Y-17, 28, 34)
	s.hazard(pad)
	s.slab(pad.Inset(2), slate)
	s.disc(home.Add(pt(0, 1)), 10, ink)
	s.disc(home, 9, silver)
	s.disc(home.Add(pt(0, 1)), 7, wine)
	s.disc(home.Add(pt(0, -1)), 7, red)
	s.disc(home.Add(pt(-2, -4)), 2, pink)
	for _, y := range []int{300, 384} {
		for x := 186; x < 226; x += 12 {
			scene.Line(s.NRGBA, pt(x+5, y+2), pt(x, y+7), rgb(0x94a0c8))
			scene.Line(s.NRGBA, pt(x, y+7), pt(x+5, y+12), rgb(0x94a0c8))
		}
	}
}

func (s *ship) furnishObservatory() {
	s.window(polygon{{312, 90}, {360, 90}, {360, 97}, {312, 97}})
	s.window(polygon{{258, 112}, {274, 100}, {274, 186}, {258, 174}})
	sun := pt(336, 148)
	s.ring(sun, 34, 34, rgb(0x74609c))
	for i, planet := range []image.Point{{9, -9}, {-19, 13}, {11, 31}} {
		s.ring(sun, 13+10*i, 1, rgb(0xb0a4cc))
		s.disc(sun.Add(planet), 2, []color.NRGBA{silver, ice, rust}[i])
	}
	s.disc(sun, 5, amber)
	s.disc(sun, 3, yellow)
}

const plant = `
	..g.g..
	.gGgGg.
	gGgpgGg
	.GgGgG.
	..GdG..`

func (s *ship) planter(r image.Rectangle) {
	s.slab(r, silver)
	s.fill(r.Inset(2), soil)
	for y := r.Min.Y + 2; y+6 < r.Max.Y; y += 7 {
		for x := r.Min.X + 2; x+8 < r.Max.X; x += 8 {
			s.stamp(pt(x, y), plant)
			s.set(pt(x+3, y+2), s.pick(pink, yellow, red, white))
		}
	}
}

func (s *ship) furnishHydroponics() {
	s.planter(box(423, 292, 36, 17))
	s.planter(box(344, 322, 19, 52))
	bed := box(380, 374, 35, 10)
	s.planter(bed)
	s.block(bed, 0)
	s.ring(pt(412, 346), 10, 10, rgb(0x2c98d8))
	s.ring(pt(412, 346), 11, 1, silver)
	s.ring(pt(412, 346), 5, 1, ice)
}

const shuttle = `
	..............................#########.......
	...........................###rrrrrrll#.......
	........................###llllllllll#........
	.....................###lllllllllllm#.........
	............#########llllllllllllmm######.....
	........####wwwwwwwww############ww#mmss#aa...
	.....###wwwwwwwwwwwwwwwwwwwwwwwwwww#llms#yyaa.
	...##www#####wwwwwwwwwwwwwwwwwwwwww#mmss#aa...
	..#wwww#iiibb#wwwrrwwwwwwwwwwwwwwwww#####.....
	.#wwww#iibbbb#wwwrrwwwwww###########www#......
	#swwww#ibbbbb#wwwrrwwwww#lllllrrrrrr#ww#......
	#sllll#bbbbbb#lllrrlllll#mmmmmvvvvvv#ll#......
	.#llll#bbbbbb#lllrrllllll###########lll#......
	..#llll#bbbbb#lllrrlllllllllllllllll#####.....
	...##lll#####llllllllllllllllllllll#mmss#aa...
	.....###mmmmmmmmmmmmmmmmmmmmmmmmmmm#llms#yyaa.
	........####mmmmmmmmm############mm#mmss#aa...
	............#########llllllllllllmm######.....
	.....................###lllllllllllm#.........
	........................###llllllllll#........
	...........................###rrrrrrll#.......
	..............................#########.......`

func (s *ship) furnishShuttleBay() {
	berth := box(260, 516, 52, 32)
	s.hazard(berth)
	s.fill(box(260, 518, 50, 28), rgb(0x34384c))
	s.stamp(pt(263, 521), shuttle)
	s.block(berth, 0)
	for _, y := range []int{510, 532} {
		s.slab(box(228, y, 27, 22), slate)
		s.fill(box(232, y+8, 19, 6), ink)
		s.hazard(box(233, y+9, 17, 4))
	}
	s.crate(box(356, 472, 14, 14), pine)
	s.block(box(356, 472, 14, 14), 3)
	s.ring(pt(342, 532), 18, 2, amber)
	s.fill(box(335, 524, 3, 16), silver)
	s.fill(box(346, 524, 3, 16), silver)
	s.fill(box(338, 531, 8, 2), silver)
}

const (
	flasks = `
	..ll.....ll....lll...ll..
	..ll.....ll....l.l...ll..
	.lggl...l..l...lpl..l..l.
	lggggl.lbbbbl..lpl..laal.
	lgwggl.lbibbl..lpl..laal.
	#########################`
	bed = `
	.###########.
	#lllllllllll#
	#lwwwwwwwwwl#
	#lwwwwwwwwwl#
	#lllllllllll#
	#iiiiiiiiiii#
	#bbbbbbbbbbb#
	#bbbbbwbbbbb#
	#bbbbwwwbbbb#
	#bbbbbwbbbbb#
	#bbbbbbbbbbb#
	#bbbbbbbbbbb#
	#mmmmmmmmmmm#
	.###########.`
)

func (s *ship) furnishLabs() {
	s.stamp(pt(437, 486), flasks)
	s.stamp(pt(496, 486), flasks)
	atom := pt(478, 521)
	s.ring(atom, 13, 1, sky)
	s.ring(atom, 8, 1, sky)
	s.disc(atom, 3, steel)
	s.disc(atom.Add(pt(9, -9)), 2, steel)
	s.disc(atom.Add(pt(-7, 3)), 2, steel)

	for _, at := range []image.Point{{704, 458}, {703, 532}} {
		s.stamp(at, bed)
		s.block(box(at.X, at.Y, 13, 14), 3)
	}
	s.monitor(box(676, 453, 22, 10))
	s.monitor(box(724, 453, 22, 10))
	s.disc(pt(710, 503), 12, white)
	s.fill(box(707, 495, 6, 16), rgb(0x10985c))
	s.fill(box(702, 500, 16, 6), rgb(0x10985c))
}

func (s *ship) crate(r image.Rectangle, c color.NRGBA) {
	s.slab(r, c)
	lid := r.Inset(3)
	dark := scene.Mix(c, ink, 45)
	scene.Frame(s.NRGBA, lid, dark)
	scene.Line(s.NRGBA, lid.Min, lid.Max.Sub(pt(1, 1)), dark)
}

func (s *ship) furnishStorage() {
	centre := pt(598, 341)
	scene.Frame(s.NRGBA, around(centre, 36), amber)
	scene.Frame(s.NRGBA, around(centre, 34), rgb(0x7c7468))
	lift := around(centre, 14)
	s.hazard(lift)
	s.slab(lift.Inset(2), rgb(0x72727a))
	s.fill(box(centre.X, lift.Min.Y+3, 1, lift.Dy()-6), slate)
	for i, stack := range []image.Rectangle{box(608, 268, 28, 14), box(554, 394, 28, 14), box(616, 394, 28, 14)} {
		colors := []color.NRGBA{rust, pine, amber, rgb(0x3890d8)}
		s.crate(box(stack.Min.X, stack.Min.Y, 14, 14), colors[i])
		s.crate(box(stack.Min.X+14, stack.Min.Y, 14, 14), colors[i+1])
		s.block(stack, 3)
	}
}

// rack is a cabinet with rows of lamps.
func (s *ship) rack(r image.Rectangle) {
	s.slab(r, slate)
	for y := r.Min.Y + 3; y < r.Max.Y-3; y += 3 {
		s.fill(box(r.Min.X+2, y, r.Dx()-4, 2), ink)
		for x := r.Min.X + 3; x < r.Max.X-3; x += 2 {
			s.set(pt(x, y), s.pick(leaf, leaf, sky, amber, ink, ink))
		}
	}
}

func (s *ship) furnishMachineRooms() {
	for x := 701; x < 760; x += 12 {
		s.rack(box(x, 122, 12, 18))
	}

	s.drawBarrel(box(572, 85, 36, 17), amber)
	for _, x := range []int{577, 599} {
		s.drawBarrel(box(x, 83, 4, 21), steel)
	}
	s.block(box(572, 85, 36, 19), 3)
	gear := pt(590, 142)
	for _, tooth := range []image.Point{{0, -13}, {0, 13}, {-13, 0}, {13, 0}, {9, 9}, {-9, 9}, {9, -9}, {-9, -9}} {
		s.fill(around(gear.Add(tooth), 3), rgb(0xc08030))
	}
	s.ring(gear, 12, 6, rgb(0xc08030))

	for _, at := range []image.Point{{912, 245}, {968, 245}, {940, 91}, {960, 91}, {962, 405}, {551, 89}, {611, 89}} {
		s.monitor(box(at.X, at.Y, 18, 10))
	}

	core := pt(951, 309)
	s.ring(core, 27, 27, rgb(0x7880a8))
	s.ring(core, 27, 2, yellow)
	for i, c := range []color.NRGBA{ink, silver, slate, pine, leaf, rgb(0xb8ffb0), white} {
		s.disc(core, []int{13, 12, 10, 9, 7, 4, 2}[i], c)
	}
	s.block(around(core, 12), 7)

	for _, y := range []int{engineRows[0], engineRows[2]} {
		s.drawBarrel(box(991, y-18, 18, 10), steel)
		s.drawBarrel(box(991, y+8, 18, 10), steel)
		for i := range 4 {
			s.fill(box(930, y-9+5*i, 24, 3), ink)
			s.fill(box(931, y-8+5*i, 22, 1), amber)
		}
	}
}

const (
	ventArt = `
	..............
	.############.
	#llllllllllll#
	#l##########m#
	#lssssssssssm#
	#l##########m#
	#lssssssssssm#
	#l##########m#
	#lssssssssssm#
	#l##########m#
	#lssssssssssm#
	#mmmmmmmmmmmm#
	.############.`
	terminalArt = `
	yyy........yyy
	y............y
	y.##########.y
	..#llllllll#..
	..#lnnnnnnl#..
	..#lnbbinnl#..
	..#lnnnnnnl#..
	..#lnbibbnl#..
	..#llllllll#..
	..#mgmrmmmm#..
	..##########..
	y............y
	y............y
	yyy........yyy`
)

// drawStations marks exactly the rectangles in which tasks and vents work.
func (s *ship) drawStations() {
	for _, v := range vents {
		s.stamp(v.corner, ventArt)
	}
	for _, corner := range tasks {
		s.stamp(corner, terminalArt)
	}
}
