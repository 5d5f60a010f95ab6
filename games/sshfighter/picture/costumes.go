package picture

import "github.com/arenad/arenad/games/sshfighter/rules"

// A build is a body's radii in pixels, and its height as a share of the usual one.
type build struct{ chest, waist, arm, leg, height float64 }

var (
	wiry     = build{5.2, 3.6, 2.1, 2.9, 1.07}
	slim     = build{5.4, 3.8, 2.3, 3.6, 0.98}
	small    = build{5.4, 4.4, 2.4, 3.5, 0.9}
	athletic = build{7, 4.8, 3, 4.2, 1}
	tall     = build{7.6, 4.6, 3, 4, 1.07}
	brawny   = build{8.8, 5.8, 3.9, 4.8, 1.02}
	giant    = build{10.4, 6.4, 4.7, 5.3, 1.1}
	beast    = build{10, 7.6, 4.6, 5, 0.92}
	round    = build{8.6, 11, 4.2, 5.6, 0.98}
)

// cut is a set of tailoring choices.
type cut uint16

const (
	shortSleeves cut = 1 << iota
	longSleeves
	shorts
	openChest // the top shows skin down the front
	stripe    // a trim-coloured band down the front
	emblem    // a light on the chest
	scarf
	cape
	coatTails
	pads // on the shoulders
	bigFists
	unearthly // the spare outfit has another skin too
)

// A costume is all that tells a fighter apart. Its head is in heads.go.
type costume struct {
	build
	stance                                           *pose
	cut                                              cut
	skin, hair, top, legs, trim, gloves, boots, aura rgb
}

func (c *costume) has(choice cut) bool { return c.cut&choice != 0 }

// costumes are in roster order.
var costumes = [len(rules.Roster)]costume{
	// Build, stance, cut, then the colours of skin, hair, top, legs, trim, gloves, boots and aura.
	// BYU, a wandering monk
	{athletic, &ready, openChest | scarf, 0xf0b584, 0x2e2a45, 0x19b5a5, 0x2b4a8f, 0xff8a2b,
		0xf4ead5, 0xf4ead5, 0x4db8ff},
	// MEN, a street boxer
	{athletic, &boxing, shortSleeves | stripe | bigFists, 0xf5c096, 0xff7a1a, 0x3b3550, 0xe0303c, 0xf4ead5,
		0xffd23f, 0x3b3550, 0xff7a1a},
	// BLANKO, a yeti
	{beast, &looming, longSleeves | openChest | unearthly, 0x5fa8e8, 0xeef4ff, 0xe4eeff, 0xd2def5, 0xffc857,
		0x5fa8e8, 0x5fa8e8, 0xfff05a},
	// CHONG, a dancer
	{slim, &poised, coatTails | stripe, 0xfad0ac, 0x30244a, 0xf03c96, 0x42305e, 0xffd23f, 0xffd23f, 0xf03c96, 0xff8ad0},
	// GYLE, an aviator
	{tall, &boxing, longSleeves | scarf, 0xeab088, 0x8a5230, 0xa86434, 0xcdbb84, 0xf7f3e8,
		0x5c3824, 0x5c3824, 0x7dffc4},
	// ZANG, a masked wrestler
	{giant, &looming, pads, 0xd89462, 0x8a3ae0, 0xd89462, 0x8a3ae0, 0xffd23f, 0xf7f3e8, 0xffd23f, 0xc98aff},
	// DHAL, a fire-eater
	{wiry, &poised, shorts | coatTails | openChest, 0xa8683e, 0xf2efe6, 0xffa51f, 0xf2efe6, 0xd8322e,
		0xa8683e, 0xa8683e, 0xff5a2a},
	// HONDO, an ogre
	{round, &looming, shorts | unearthly, 0xe8503e, 0x2a2038, 0xe8503e, 0xf5bd2e, 0xf7f3e8,
		0xe8503e, 0xe8503e, 0xffb04a},
	// KIRA, a shadow
	{slim, &coiled, longSleeves | scarf, 0xf5c9a4, 0x5558d0, 0x5558d0, 0x4040a0, 0x3ff0f0,
		0xb9c4de, 0xb9c4de, 0x3ff0f0},
	// MAKO, a beach acrobat
	{athletic, &coiled, stripe, 0x8c5634, 0x2a1c24, 0xffe14a, 0x52cc3c, 0x1f8fe0, 0x8c5634, 0x8c5634, 0x58d8ff},
	// OMEGA, an iron judge
	{tall, &aloof, longSleeves | cape | pads | emblem, 0x9aa3ba, 0x687092, 0x687092, 0x4c5272, 0xd61f3c,
		0x9aa3ba, 0x9aa3ba, 0xff3355},
	// CODEX, a robot
	{slim, &boxing, shortSleeves | shorts | emblem | bigFists, 0x67758c, 0xe6ebf0, 0xe6ebf0, 0xe6ebf0, 0x2fd67a,
		0x2fd67a, 0x2fd67a, 0x4dff9a},
	// FABLE, a storyteller
	{slim, &aloof, longSleeves | cape | stripe, 0xf7c9a0, 0x6e3a24, 0xf6ead0, 0x6a4a5e, 0xe0703c,
		0x6e3a24, 0x6e3a24, 0xffa860},
	// MNEME, an engineer
	{small, &ready, longSleeves | emblem | pads, 0xfad6bc, 0xff7ac0, 0xb49cf5, 0x7a62d0, 0xf7f3e8,
		0xf7f3e8, 0xf7f3e8, 0xe08aff},
	// AJAX, a hoplite
	{brawny, &ready, shorts | coatTails | pads, 0xc88452, 0xf0bc3c, 0x2c62d8, 0xf4ead5, 0xf4ead5,
		0xf0bc3c, 0xf0bc3c, 0xffd23f},
	// XENON, a living gas
	{wiry, &coiled, longSleeves | stripe, 0xdcd2ff, 0x66d4ff, 0x9040f0, 0x6c2cc8, 0x66d4ff,
		0xdcd2ff, 0x66d4ff, 0xa884ff},
	// MEGAWATTS, a professor
	{athletic, &ready, longSleeves | coatTails | stripe, 0xc88a5e, 0xeef0f8, 0xffd92e, 0x3a4668, 0x3a4668,
		0x30b4f0, 0x2c2c40, 0xfff05a},
	// UNCLOSE, a hooded sage
	{brawny, &aloof, longSleeves | coatTails | emblem, 0x22303a, 0x1c9c68, 0x1c9c68, 0x17604c, 0xf0f5e8,
		0xf0f5e8, 0x22303a, 0xa8ff70},
}

// costumeOf dresses a fighter. The spare outfit tells the second of two equal fighters apart.
func costumeOf(cursor int, spare bool) costume {
	c := costumes[cursor]
	if !spare {
		return c
	}
	for _, colour := range []*rgb{&c.hair, &c.top, &c.legs, &c.trim, &c.gloves, &c.boots, &c.skin} {
		if *colour != c.skin || c.has(unearthly) {
			*colour = (*colour>>8 | *colour&0xff<<16).mix(0xb0386a, 25)
		}
	}
	return c
}
