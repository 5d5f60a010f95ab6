package picture

import "math"

// stages are in the order of rules.Stages.
var stages = [...]stage{
	{0x2a62b8, 0x62a4e0, 0xd8e4e8, 0x6c7484, true, weather{}, airbase},
	{0x1c4a3c, 0x5c9c6c, 0xd4e8a8, 0x6a6a3c, false, weather{10, 0xb4e86a, vec{-0.5, -0.4}}, bamboo},
	{0x4a3a84, 0xd8705c, 0xffd08a, 0xb46c44, false, weather{8, 0xffd8a0, vec{1.6, 0.1}}, canyon},
	{0x140e3a, 0x40206c, 0xb44484, 0x6c4468, true, weather{14, 0xffe070, vec{0.3, -0.5}}, carnival},
	{0x1c1830, 0x34304e, 0x4a4462, 0x57506c, true, weather{10, 0xffe8b0, vec{0.1, 0.12}}, cathedral},
	{0x6a4a8c, 0xe88c84, 0xffd8a4, 0x9c6438, true, weather{10, 0xffc0d8, vec{-0.6, -0.35}}, dojo},
	{0x2c3470, 0xb8608c, 0xffb868, 0x7c5a44, true, weather{}, harbor},
	{0x0e3430, 0x2c7458, 0x94cc84, 0x4c5c30, false, weather{10, 0xe8ff80, vec{0.15, 0.1}}, jungle},
	{0x141c48, 0x3c3c7c, 0xc4746c, 0x70584e, true, weather{}, market},
	{0x161e2e, 0x364a60, 0x6c8c98, 0x3c4e5c, true, weather{36, 0xb4d4f0, vec{-2, -7}}, monsoon},
	{0x0a0624, 0x2a1056, 0x9c2884, 0x2c2450, true, weather{14, 0x8c7ce8, vec{-0.6, -6}}, neon},
	{0x060a24, 0x16245c, 0x3c5c9c, 0x48507c, true, weather{}, observatory},
	{0x04040e, 0x0a0c24, 0x141c44, 0x566078, true, weather{8, 0xffffff, vec{-0.2, 0}}, orbital},
	{0x2ca4c8, 0x146ca4, 0x104c84, 0xb0a478, false, weather{16, 0xc8f4ff, vec{0, 0.6}}, reef},
	{0x0a1434, 0x1c3c6c, 0x5c94b4, 0x9cb8d8, false, weather{30, 0xffffff, vec{-0.5, -0.7}}, tundra},
	{0x1a0a14, 0x5c1620, 0xd8481c, 0x3e2c34, false, weather{20, 0xffa030, vec{0.3, 0.8}}, volcano},
}

func airbase(b backdrop) {
	b.clouds(92, 0xf0f4fc)
	b.hills(48, 7, 0x84a0c0)
	b.hills(34, 3, 0x6c9484)
	b.oval(vec{34, horizon}, vec{58, 52}, rgb(0x8490a0).solid())
	b.ring(vec{34, horizon}, vec{58, 52}, 4, rgb(0xb4bcc8).solid())
	b.slab(2, horizon, 64, 32, 0x303848)
	b.post(206, 14, 84, 0xb4b8c0)
	b.polygon(rgb(0x3c6c94).solid(), vec{201, 84}, vec{225, 84}, vec{229, 97}, vec{197, 97})
	b.slab(195, 97, 36, 3, 0xc84c44)
	b.slab(212, 100, 1, 12, 0x404858)
	const hull rgb = 0x98a4b8
	b.polygon(hull.shaded().solid(), vec{168, 38}, vec{184, 62}, vec{191, 62}, vec{186, 38})
	b.post(122, 2, 32, 0x303848)
	b.post(162, 2, 32, 0x303848)
	b.oval(vec{128, 42}, vec{12, 5}, rgb(0x3c6c94).solid())
	b.model(rod{vec{184, 36}, vec{124, 36}, 5, 6}, hull)
	b.model(rod{vec{124, 36}, vec{100, 34}, 6, 0.6}, hull)
	b.polygon(hull.shaded().solid(), vec{138, 35}, vec{170, 35}, vec{180, 27})
}

func bamboo(b backdrop) {
	b.sun(vec{150, 96}, 16, 0xf4f8d0)
	for depth, c := range []rgb{0x8cbc84, 0x5c9c5c, 0x38743c} {
		width := float64(3 + 2*depth)
		b.every(float64(3*depth), float64(13+16*depth), func(x float64, i int) {
			x = math.Round(x + 9*scatter(i+depth*30))
			b.post(x, width, skyTop, c)
			for y := 28 + 20*scatter(i); y < skyTop; y += 22 {
				b.slab(x-1, y, width+2, 1, c.lit())
				if side := float64(i%2*2 - 1); y > 70 {
					b.fill(rod{vec{x + 6*side, y + 3}, vec{x + 20*side, y - 2}, 1.8, 0.3}, c.solid())
				}
			}
		})
		b.box(0, horizon, Width, float64(26-8*depth), rgb(0xd4e8a8).faint(22))
	}
	b.fence(38, 0x8c7c44)
}

func canyon(b backdrop) {
	b.sun(vec{128, 62}, 20, 0xfff0b8)
	b.clouds(104, 0xf0a088)
	b.hills(42, 4, 0xd88c6c)
	for _, mesa := range []struct {
		x, half, top float64
		c            rgb
	}{{84, 10, 70, 0xc4705c}, {172, 16, 78, 0xc4705c}, {14, 30, 104, 0x94483c}, {228, 24, 94, 0x94483c}} {
		x := mesa.x
		half := mesa.half
		top := mesa.top
		b.polygon(mesa.c.solid(), vec{x - 2*half, horizon}, vec{x - half*1.1, top * 0.55}, vec{x - half, top},
			vec{x + half, top}, vec{x + half*1.1, top * 0.55}, vec{x + 2*half, horizon})
		for y := top - 7; y > horizon; y -= 11 {
			b.box(x-half, y, 2*half, 2, ink.faint(14))
		}
	}
	b.hills(26, 2, 0x844438)
	for _, x := range []float64{58, 196} {
		b.line(rgb(0x48583c).solid(), 4, vec{x, horizon}, vec{x, 52})
		b.line(rgb(0x48583c).solid(), 3, vec{x - 7, 45}, vec{x - 7, 35}, vec{x + 7, 39}, vec{x + 7, 48})
	}
}

func carnival(b backdrop) {
	b.stars(40)
	hub := vec{176, 82}
	b.line(rgb(0x6c4c94).solid(), 3, vec{154, horizon}, hub, vec{198, horizon})
	b.ring(hub, vec{46, 46}, 2, rgb(0xa86cc0).solid())
	b.ring(hub, vec{28, 28}, 1, rgb(0x8c5cac).solid())
	lights := []rgb{0xffd23f, 0xff5c8c, 0x4cd8e8}
	for i := range 12 {
		car := hub.plus(polar(45, float64(30*i)))
		b.line(rgb(0x8c5cac).solid(), 1, hub, car)
		b.model(ball(car.minus(vec{0, 3}), 4), lights[i%3])
	}
	b.sun(hub, 4, gold)
	for i := range 8 {
		c := pick(i%2 == 0, 0xb83c54, 0xd8c0b8)
		x := float64(13*i - 2)
		b.polygon(c.solid(), vec{x, 56}, vec{50, 96}, vec{x + 13, 56})
		b.slab(x, horizon, 13, 36, c.shaded())
		b.oval(vec{x + 6.5, 56}, vec{6.5, 4}, c.solid())
	}
	b.arch(50, horizon, 48, 11, 0x301838)
	b.polygon(gold.solid(), vec{50, 95}, vec{50, 106}, vec{61, 102})
	b.fence(34, 0x6c3c6c)
	b.garland(126, 1.6, lights...)
}

func cathedral(b backdrop) {
	for y := float64(horizon); y < skyTop; y += 9 {
		b.box(0, y, Width, 1, ink.faint(16))
	}
	glass := []rgb{0x3c6cd8, 0xc83c5c, 0xe8b43c, 0x3ca890, 0x8c4cc8}
	for _, x := range []float64{40, 200} {
		b.arch(x, 52, 122, 16, 0x1a162a)
		b.inside(rod{vec{x, 66}, vec{x, 106}, 13, 13}, func(at, _ vec) {
			if u, v := int(at.x+at.y), int(at.y-at.x+Width); u%8 != 0 && v%8 != 0 {
				b.plot(at, glass[int(5*scatter(u/8*31+v/8))].solid())
			}
		})
		b.shaft(x, 100, 16, 0xffe8c0)
	}
	rose := vec{120, 94}
	b.halo(rose, 24, 0x8c6cd8)
	b.fill(ball(rose, 30), rgb(0x1a162a).solid())
	for i := range 12 {
		b.model(rod{rose.plus(polar(10, float64(30*i))), rose.plus(polar(22, float64(30*i))), 1.8, 4.8}, glass[i%2])
	}
	b.model(ball(rose, 6), glass[2])
	b.arch(120, horizon, 56, 17, 0x241c30)
	for _, x := range []float64{-2, 70, 156, 228} {
		b.post(x, 14, skyTop, 0x5c5678)
		b.post(x-2, 18, 30, 0x686284)
		b.sun(vec{x + 7, 62}, 2.2, 0xffd070)
	}
}

func dojo(b backdrop) {
	b.sun(vec{92, 84}, 14, 0xfff0d0)
	b.peak(vec{138, 100}, 84, 0x8c74a8, 0xf8e8f0)
	b.hills(42, 5, 0x6c5888)
	b.line(rgb(0x4c3040).solid(), 3, vec{196, 40}, vec{184, 84}, vec{166, 100})
	for i := range 26 {
		b.model(ball(vec{156 + 44*scatter(i), 88 + 28*scatter(i+60)}, 4+3*scatter(i+7)), 0xf4a0bc)
	}
	const timber rgb = 0x6c3424
	b.fence(42, 0x9c3c30)
	for _, x := range []float64{0, 198} {
		b.slab(x, horizon, 42, skyTop, 0xdcc49c)
		for i := range 9 {
			b.slab(x, float64(44+12*i), 42, 1, timber.lit())
			b.slab(x+float64(i%4*11), horizon, 1, skyTop, timber.lit())
		}
		b.slab(x, horizon, 42, 16, timber)
	}
	for _, x := range []float64{38, 194} {
		b.post(x, 8, skyTop, timber)
	}
	b.slab(0, 120, Width, 30, timber.shaded())
	b.slab(0, 118, Width, 4, timber)
	for _, x := range []float64{60, 180} {
		b.halo(vec{x, 107}, 6, 0xffc060)
		b.model(rod{vec{x, 111}, vec{x, 105}, 5.5, 5.5}, 0xf05c3c)
	}
}

func harbor(b backdrop) {
	b.sun(vec{104, 56}, 17, 0xffe8a8)
	b.clouds(96, 0xe88c94)
	b.water(50, 0x5c4c88, 0xffc088)
	const dusk rgb = 0x382c54
	b.polygon(dusk.solid(), vec{132, 58}, vec{230, 58}, vec{226, 42}, vec{142, 42})
	b.slab(206, 58, 16, 24, dusk.lit())
	for i, c := range []rgb{0x9c4c54, 0x3c6c84, 0xa8784c, 0x3c6c84, 0xa8784c, 0x9c4c54, 0x4c7c64} {
		b.slab(146+float64(i%4*14+i/4*7), 58+float64(i/4*7), 13, 6, c)
	}
	b.line(dusk.solid(), 3, vec{20, 40}, vec{28, 116}, vec{36, 40})
	b.line(dusk.solid(), 2, vec{6, 102}, vec{86, 102}, vec{28, 118}, vec{6, 102})
	b.line(dusk.solid(), 1, vec{74, 102}, vec{74, 80})
	b.slab(65, 73, 18, 8, 0x9c4c54)
	b.fence(36, 0x5c4038)
	for _, crate := range []vec{{0, horizon}, {19, horizon}, {8, horizon + 18}, {220, horizon}} {
		b.slab(crate.x, crate.y, 18, 18, 0x5c3c2c)
		b.slab(crate.x+2, crate.y+2, 14, 14, 0x94683c)
		b.line(rgb(0x5c3c2c).solid(), 2, crate.plus(vec{2, 2}), crate.plus(vec{16, 16}))
	}
}

func jungle(b backdrop) {
	b.hills(78, 10, 0x3c845c)
	for tier := range 6 {
		half, y := float64(56-8*tier), float64(horizon+13*tier)
		b.slab(120-half, y, 2*half, 13, 0x6c8468)
		b.slab(120-half, y+11, 2*half, 2, 0x94ac7c)
		b.slab(111, y, 18, 12, 0x546c58)
	}
	b.arch(120, 85, 96, 4, 0x1c342c)
	b.shaft(150, skyTop, 14, 0xf0ffb0)
	b.shaft(96, skyTop, 8, 0xf0ffb0)
	b.palm(48, 88, -8, 0x2c7444)
	b.palm(194, 94, 8, 0x2c7444)
	b.palm(8, 112, 12, 0x1c5434)
	b.palm(234, 108, -10, 0x1c5434)
	b.every(0, 13, func(x float64, i int) {
		b.model(ball(vec{x, horizon}, 7+8*scatter(i)), 0x24603c)
		b.line(rgb(0x184430).solid(), 1, vec{x, skyTop}, vec{x + 2, 132 - 30*scatter(i+9)})
		b.model(ball(vec{x, skyTop}, 12+10*scatter(i+5)), 0x184430)
	})
}

func market(b backdrop) {
	b.stars(30)
	b.sun(vec{196, 112}, 8, 0xf8f0d0)
	b.skyline(112, 0x34305c, 0xffc870)
	goods := []rgb{0xe87c2c, 0x84b444, 0xd8443c, 0xe8c44c}
	b.every(4, 60, func(x float64, stall int) {
		b.slab(x+2, horizon, 48, 46, 0x48303c)
		b.halo(vec{x + 26, 54}, 9, 0xffc060)
		b.post(x, 3, 68, 0x6c4830)
		b.post(x+49, 3, 68, 0x6c4830)
		b.slab(x, horizon, 52, 16, 0x7c5438)
		for i := range 7 {
			c := pick(i%2 == 0, []rgb{0xb8443c, 0x2c8484}[stall%2], 0xd8c4a8)
			left := x - 2 + 8*float64(i)
			b.slab(left, 66, 8, 12, c)
			b.oval(vec{left + 4, 66}, vec{4, 3}, c.shaded().solid())
			b.model(ball(vec{x + 7 + 6.4*float64(i), 38}, 3), goods[(stall+i/3)%4])
		}
	})
	b.garland(114, 3.4, 0xf0503c, 0xffb43c)
}

func monsoon(b backdrop) {
	bolt := []vec{{62, 140}, {52, 112}, {62, 106}, {46, 78}, {52, 74}, {44, 52}}
	b.line(rgb(0xb4d4f0).faint(25), 5, bolt...)
	b.line(rgb(0xe8f4ff).solid(), 1, bolt...)
	b.clouds(124, 0x2c3a50)
	b.clouds(106, 0x3c4e66)
	b.hills(58, 10, 0x3a5464)
	b.water(36, 0x44687c, 0xa4c8d8)
	for tier := range 4 {
		half, y := float64(30-5*tier), float64(30+20*tier)
		b.slab(172-half*0.65, y, half*1.3, 14, 0x4c343c)
		b.sun(vec{172, y + 7}, 2.5, 0xffc060)
		b.roof(vec{172, y + 12}, half, 0x1c2838)
	}
	b.palm(14, 84, 16, 0x1c3c3c)
	b.palm(236, 76, -14, 0x1c3c3c)
	b.fence(36, 0x6c3c3c)
}

func neon(b backdrop) {
	b.sun(vec{120, 84}, 30, 0xe8489c)
	b.skyline(128, 0x2c1858, 0x7c5cd8)
	b.skyline(88, 0x160e34, 0x3cc8e8)
	for i, c := range []rgb{0x3cf0f0, 0xff4ca8, 0xffd23f, 0x7cff6c} {
		x := []float64{10, 58, 166, 214}[i]
		y := []float64{62, 84, 80, 58}[i]
		frame := []vec{{x, y}, {x + 15, y}, {x + 15, y + 34}, {x, y + 34}, {x, y}}
		b.slab(x, y, 15, 34, 0x120a28)
		b.line(c.faint(22), 5, frame...)
		b.line(c.solid(), 1, frame...)
		for row := range 3 {
			b.star(vec{x + 7.5, y + 7 + 10*float64(row)}, 3+(i+row)%3, 4.5, 2, 90, c.lit().solid())
		}
	}
	b.fence(36, 0x3c3068)
	b.slab(0, 34, Width, 1, 0x3cf0f0)
}

func observatory(b backdrop) {
	for i := range 40 {
		t := scatter(i)
		b.fill(ball(vec{Width * t, 70 + 70*t + 20*scatter(i+80)}, 6+10*scatter(i+3)), rgb(0x9c8ce8).faint(6))
	}
	b.stars(150)
	b.ring(vec{52, 102}, vec{25, 5}, 6, rgb(0xd8c8a8).solid())
	b.model(ball(vec{52, 103}, 12), 0xd8a474)
	b.peak(vec{30, 62}, 60, 0x24346c, 0x6c84c0)
	b.peak(vec{104, 54}, 56, 0x24346c, 0x6c84c0)
	b.model(rod{vec{180, 62}, vec{146, 104}, 5, 7}, 0xb8944c)
	b.oval(vec{144, 106}, vec{5, 5}, rgb(0x9cd8ff).solid())
	b.model(ball(vec{188, 52}, 34), 0x8c9cc4)
	b.polygon(rgb(0x1c2448).solid(), vec{166, 78}, vec{177, 84}, vec{174, 52}, vec{162, 52})
	b.post(150, 76, 52, 0x5c6898)
	for _, x := range []float64{170, 188, 206} {
		b.arch(x, 32, 46, 3, 0xf0c870)
	}
	b.fence(34, 0x4c5484)
}

func orbital(b backdrop) {
	b.stars(120)
	world := ball(vec{150, -30}, 128)
	b.fill(world.grown(5), rgb(0x4c9cff).faint(22))
	b.fill(world.grown(2), rgb(0x8cd0ff).faint(60))
	b.inside(world, func(at, normal vec) {
		land := math.Sin(at.x/17+2*math.Sin(at.y/11)) + math.Sin(at.y/8+math.Sin(at.x/9))
		cloud := math.Sin(at.x/23+at.y/4) + math.Sin(at.x/7-at.y/9)
		c := pick(cloud > 1.35, 0xd8e8f8, pick(land > 0.7, 0x4c9460, 0x245cac))
		b.plot(at, c.mix(ink, int(3-4*min(normal.x, 0.6))*9).solid())
	})
	b.model(ball(vec{44, 104}, 9), 0xb0b0c0)
	const hull rgb = 0x444c68
	for _, side := range []float64{-1, 1} {
		b.line(hull.solid(), 9, vec{120 + 104*side, horizon}, vec{120 + 118*side, 80},
			vec{120 + 96*side, 132}, vec{120, 146})
	}
	b.slab(0, horizon, Width, 14, hull)
	b.every(6, 12, func(x float64, i int) { b.slab(x, 26, 5, 2, pick(i%5 == 0, 0xff7c4c, 0x4ce0f0)) })
}

func reef(b backdrop) {
	b.every(40, 52, func(x float64, i int) { b.shaft(x, skyTop, 8+10*scatter(i), 0xd0f8ff) })
	b.hills(58, 12, 0x145890)
	b.polygon(rgb(0x10406c).solid(), vec{96, 66}, vec{176, 52}, vec{166, 26}, vec{114, 30})
	b.line(rgb(0x10406c).solid(), 2, vec{136, 56}, vec{146, 106}, vec{144, 92}, vec{128, 96}, vec{162, 87})
	b.hills(32, 5, 0x1c5078)
	for i := range 14 {
		at := vec{Width * scatter(i+20), 76 + 44*scatter(i+44)}
		c := pick(i%3 == 0, 0xffb43c, 0x8cdcf0)
		b.oval(at, vec{3.5, 2}, c.solid())
		b.polygon(c.solid(), at, at.plus(vec{-6, 2.5}), at.plus(vec{-6, -2.5}))
	}
	b.every(4, 21, func(x float64, i int) {
		c := []rgb{0xd8608c, 0x2c9c7c, 0xd88850, 0x8c68c8}[i%4].mix(0x144c80, 48)
		size := 10 + math.Abs(x-120)/4
		for branch := range 5 {
			fork := vec{x, horizon}.plus(polar(size*0.5, float64(50+20*branch)))
			b.line(c.shaded().solid(), 3, vec{x, horizon}, fork)
			b.model(rod{fork, fork.plus(vec{0, size * (0.3 + 0.5*scatter(i*5+branch))}), 1.5, 2}, c)
		}
	})
}

func tundra(b backdrop) {
	b.stars(70)
	b.every(0, 1, func(x float64, _ int) {
		hem := 100 + 11*math.Sin(x/27) + 4*math.Sin(x/9)
		for i := range 6 {
			b.box(x, hem+5*float64(i), 1, 5, rgb(0x4cf0a8).mix(0x9c6cf0, 18*i).faint(48-7*i+int(5*math.Sin(x/2))))
		}
	})
	b.peak(vec{124, 76}, 70, 0x4c6c9c, 0xc8dcf0)
	b.peak(vec{46, 92}, 74, 0x3c5c8c, 0xd8e8f8)
	b.peak(vec{200, 86}, 66, 0x3c5c8c, 0xd8e8f8)
	b.hills(30, 3, 0x84a8cc)
	for i, x := range []float64{8, 30, 50, 186, 212, 232} {
		b.pine(x, 26+math.Abs(x-120)/4+8*scatter(i), 0x18384c)
	}
}

func volcano(b backdrop) {
	const lava rgb = 0xff7c1c
	b.halo(vec{124, 98}, 22, lava)
	b.polygon(rgb(0x3c1c28).solid(), vec{24, horizon}, vec{86, 62}, vec{110, 96}, vec{138, 96},
		vec{164, 60}, vec{226, horizon})
	for _, flow := range [][]vec{
		{{116, 95}, {110, 76}, {114, 64}, {98, 46}, {94, 30}},
		{{132, 95}, {136, 78}, {148, 62}, {146, 48}, {162, 30}},
	} {
		b.line(lava.faint(30), 6, flow...)
		b.line(lava.solid(), 2, flow...)
	}
	for i := range 9 {
		b.fill(rod{vec{124, 96}, vec{124, 96}.plus(polar(12+18*scatter(i), float64(42+12*i))), 3, 0.6},
			pick(i%2 == 0, lava, gold).solid())
	}
	b.oval(vec{124, 96}, vec{14, 2.5}, gold.solid())
	b.clouds(124, 0x381820)
	b.water(32, 0xd8481c, gold)
	for i, x := range []float64{2, 24, 48, 196, 220, 240} {
		b.peak(vec{x, 24 + math.Abs(x-120)*(0.25+0.3*scatter(i))}, 17, 0x2c1820, 0x44242c)
	}
}
