package picture

import (
	"fmt"
	"image"
	"image/color"
	"maps"
	"math/rand/v2"
	"sync"

	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// The interface is drawn in palette colours, so it is the same in both formats.
var (
	black  = scene.Palette[0]
	silver = scene.Palette[1]
	white  = scene.Palette[2]
	red    = scene.Palette[3]
	gray   = scene.Palette[5]
	orange = scene.Palette[7]
	yellow = scene.Palette[8]
	wine   = scene.Palette[9]
	green  = scene.Palette[10]
	navy   = scene.Palette[12]
	violet = scene.Palette[13]
	blue   = scene.Palette[14]
	smoke  = color.NRGBA{R: 5, G: 6, B: 16, A: 190} // shadows, and the backing of text

	inks = scene.Inks{
		'#': black,
		'l': silver,
		'w': white,
		'r': red,
		's': gray,
		'a': orange,
		'y': yellow,
		'v': wine,
		'm': violet,
		'b': blue,
	}
)

var suitColors = [rules.MaxSeats]uint32{
	0xc51111, 0x132ed1, 0x117f2d, 0xed54ba, 0xef7d0d, 0xf5f557, 0x6b2fbb, 0x38fedc,
	0x50ef39, 0x71491e, 0xf0d7b7, 0x1b2148, 0x38a9a5, 0xf4a6c8, 0x6b2b3a, 0x282a30,
}

const figureSize = 18

// In the figures c is the suit, h its highlight, d its shade, x the visor and e the eyes.
const (
	standingArt = `
	................
	................
	................
	.....hhhhhhh....
	....hhccccccc...
	...hcccxxxxxxc..
	...cccxxexxexc..
	...cccxxexxexc..
	...dcccxxxxxxd..
	....ddccccccd...
	..ll.dddddd.....
	..lmhccccwcc....
	..lmcccccccc....
	...mdccccccd....
	....dcc..dcc....
	....dddd.dddd...`
	fallenArt = `
	................
	................
	................
	................
	................
	................
	................
	..........hhhh..
	.........hccccc.
	.h..h...hxxxxxxc
	.c..chhhcxrxxrxc
	.cccccccdxxrrxxc
	.ccccwccdxxrrxxc
	.dddccccdxrxxrxd
	..vvdddd.dddddd.
	.vvvvvvvvvvvvvv.`
	ghostArt = `
	....hhhhh...
	..hhcccccc..
	..hccccccc..
	.hccxxxxxxc.
	.cccxexxexc.
	.cccxexxexc.
	.cccxxxxxxc.
	.cccccccccc.
	..ccccccccd.
	..dccccccd..
	.ddccdcdd...
	dd.dd.d.....`
)

// costumes are worn on the helmet, whose top row is their fourth.
var costumes = [...]string{
	".......ww. .......l. .......l.",                                  // aerial
	".......... .....y.yy.y .....yyyyyy",                              // crown
	"......ssss ......ssss ......wwww ....ssssssss",                   // top hat
	".......... ....h......h ....hc....hc ....cc....c",                // ears
	".......... ......wwww .....wwwyww .....sssssssss",                // peaked cap
	"....lllwlll .......s ......aaa",                                  // propeller
	"...w........w ...w........w ...lw......wl ....l......l",          // horns
	".......... .......... .....llllll ....l ...ll ..lww ..lww ...ll", // headset
}

var icons = []struct {
	id         uint16
	label, art string
}{
	{bubbleSprite, "task bubble", `
	.##########.
	#yyyyyyyyyy#
	#yyyy##yyyy#
	#yyyy##yyyy#
	#yyyy##yyyy#
	#yyyyyyyyyy#
	#yyyy##yyyy#
	#aaaaaaaaaa#
	.###aaaa###.
	....#aa#....
	.....##.....
	............`},
	{killReadySprite, "imposter icon", daggerArt},
	{killWaitSprite, "imposter icon cooldown", daggerArt},
	{ghostIconSprite, "ghost icon", `
	...######...
	..#wwwwww#..
	.#wwwwwwww#.
	.#w##ww##w#.
	.#w##ww##w#.
	.#wwwwwwww#.
	.#www##www#.
	.#wwwwwwww#.
	.#wwwwwwww#.
	.#wlwwlwwl#.
	.#l#ll#ll##.
	..#.##.##...`},
	{buttonSprite, "meeting button", `
	............
	....rrrr....
	...rwwrrr...
	..rwrrrrrr..
	..rrrrrrrr..
	..rrrrrrrv..
	.lvrrrrrvvl.
	llvvvvvvvvll
	llllllllllll
	yy##yy##yy##
	y##yy##yy##y
	............`},
}

const daggerArt = `
	.##########.
	#rrrrrrrrww#
	#rrrrrrrwww#
	#rrrrrrwwwr#
	#rrrrrwwwrr#
	#rr#rwwwrrr#
	#rr##wwrrrr#
	#rrr##rrrrr#
	#rr####rrrr#
	#r###r#rrrr#
	#r##rrrrrrr#
	.##########.`

// A spriteSheet holds the sprites that are the same on every map, in the order they are sent.
type spriteSheet struct {
	entries []scene.Object
	byID    [voteSprites + rules.MaxSeats]*scene.Sprite
}

func (g *spriteSheet) add(id int, sprite *scene.Sprite) {
	g.entries = append(g.entries, scene.Object{SpriteID: uint16(id), Sprite: sprite})
	g.byID[id] = sprite
}

var sharedGallery = sync.OnceValue(func() *spriteSheet {
	g := new(spriteSheet)
	for _, icon := range icons {
		colors := inks
		if icon.id == killWaitSprite {
			colors = scene.Inks{'#': black, 'r': gray, 'w': violet}
		}
		g.add(int(icon.id), scene.NewSprite(icon.label, scene.Pattern(icon.art, colors)))
	}
	g.add(arrowSprite, scene.NewSprite("task arrow", scene.Pattern("y", inks)))
	g.add(backdropSprite, newBackdrop())
	g.add(cursorSprite, scene.NewSprite("vote cursor", drawCursor()))
	g.add(skipCursorSprite, scene.NewSprite("vote skip cursor", drawSkipCursor()))
	for c := range rules.Color(rules.MaxSeats) {
		g.addColor(c)
	}
	return g
})

// newBackdrop is a night sky. On Bitscreen it is plain black, so that no star can be taken for a vote.
func newBackdrop() *scene.Sprite {
	sky := scene.NewImage(screenSize, screenSize)
	plain := scene.NewImage(screenSize, screenSize)
	scene.Fill(plain, plain.Rect, black)
	for y := range screenSize {
		scene.Fill(sky, scene.Box(0, y, screenSize, 1), scene.Mix(scene.RGB(0x070918), scene.RGB(0x161a3c), y/8*100/15))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		sky.SetNRGBA(random.IntN(screenSize), random.IntN(screenSize), scene.Mix(navy, violet, 10+random.IntN(40)))
	}
	return scene.NewSpriteWithFallback("interstitial background", sky, plain)
}

func drawCursor() *image.NRGBA {
	img := scene.NewImage(figureSize, 20)
	scene.Fill(img, img.Rect, navy)
	scene.Frame(img, img.Rect, yellow)
	return img
}

// drawSkipCursor underlines the word and points at it, as a frame would touch its letters.
func drawSkipCursor() *image.NRGBA {
	img := scene.NewImage(30, 8)
	scene.Fill(img, scene.Box(0, 0, 18, 7), navy)
	scene.Fill(img, scene.Box(0, 7, 18, 1), yellow)
	scene.Stamp(img, image.Pt(20, 1), scene.Pattern("..y .yy yyyyyyy .yy ..y", inks))
	return img
}

// A suit is the inks of one player's figures.
type suit struct {
	inks    scene.Inks
	outline color.NRGBA
}

func newSuit(main, highlight, shade color.NRGBA) suit {
	s := suit{inks: maps.Clone(inks), outline: black}
	maps.Copy(s.inks, scene.Inks{'c': main, 'h': highlight, 'd': shade, 'x': black, 'e': white})
	if int(main.R)+int(main.G)+int(main.B) < 170 {
		s.outline = silver // a dark suit would vanish against the night
	}
	return s
}

// figure draws layers of art inside an outline.
func (s suit) figure(size int, facingLeft bool, layers ...string) *image.NRGBA {
	img := scene.NewImage(size, size)
	for _, art := range layers {
		scene.Stamp(img, image.Pt(1, 1), scene.Pattern(art, s.inks))
	}
	scene.Outline(img, s.outline)
	if facingLeft {
		return scene.Mirror(img)
	}
	return img
}

// dot is a vote, which has a light half where the suit is too dark to show.
func (s suit) dot() *image.NRGBA {
	if s.outline == black {
		return scene.Pattern("ch", s.inks)
	}
	return scene.Pattern("cl", s.inks)
}

// addColor draws everything that comes in a player's colour. Several colours share their nearest
// palette entry, so on Bitscreen each wears the entry of its code instead.
func (g *spriteSheet) addColor(c rules.Color) {
	main := scene.RGB(suitColors[c])
	code := scene.Palette[c.Code()]
	full := newSuit(main, scene.Mix(main, white, 35), scene.Mix(main, navy, 40))
	flat := newSuit(code, code, code)
	add := func(id int, label string, draw func(suit) *image.NRGBA) {
		g.add(id, scene.NewSpriteWithFallback(fmt.Sprintf(label, c), draw(full), draw(flat)))
	}
	add(selfMarkerSprites+int(c), "vote self marker %v", suit.dot)
	add(voteSprites+int(c), "vote dot %v", suit.dot)
	for _, left := range []bool{false, true} {
		facing := map[bool]string{false: " right", true: " left"}[left]
		for slot, costume := range costumes {
			add(playerSprite(c, slot, left), "player %v"+facing, func(s suit) *image.NRGBA {
				return s.figure(figureSize, left, standingArt, costume)
			})
		}
		add(ghostSprite(c, left), "ghost %v"+facing, func(s suit) *image.NRGBA {
			s.outline = white
			return s.figure(14, left, ghostArt)
		})
	}
	for slot := range costumes {
		add(bodySprite(c, slot), "body %v", func(s suit) *image.NRGBA { return s.figure(figureSize, false, fallenArt) })
	}
}

func playerSprite(c rules.Color, slot int, facingLeft bool) int {
	return playerSprites + 16*int(c) + 2*(slot%len(costumes)) + bit(facingLeft)
}

func ghostSprite(c rules.Color, facingLeft bool) int {
	return ghostSprites + 2*int(c) + bit(facingLeft)
}

func bodySprite(c rules.Color, slot int) int { return bodySprites + 8*int(c) + slot%len(costumes) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
