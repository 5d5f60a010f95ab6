package picture

import (
	"image"
	"image/color"
	"strconv"
	"strings"

	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/scene"
)

const (
	panelWidth  = 108
	panelHeight = 28
	portraitBox = 20
	barWidth    = panelWidth - portraitBox - 2
	nameWidth   = barWidth - 18 // the rest is for the win marks
	lowHP       = 25
	drainTicks  = 10
	slate       = rgb(0x2a2444)
)

// panel is everything that one side's corner of the HUD shows.
type panel struct {
	name           string
	cursor         int
	spare, endless bool
	hp, trail      int // trail is the health before the combo, draining down to hp
	wins           int
}

func panelOf(v View, side int) panel {
	f := v.Fight
	p, dealt := &f.Fighters[side], &f.Tallies[1-side]
	lingering := min(max(rules.ComboGap+drainTicks-(f.Frame-dealt.HitFrame), 0), drainTicks)
	return panel{
		name: v.Names[side], cursor: f.Cursors[side], spare: wearsSpare(f, side), endless: f.Endless,
		hp: p.HP, trail: min(rules.MaxHP, p.HP+dealt.ComboDamage*lingering/drainTicks), wins: p.Wins,
	}
}

// draw lays the panel out for side a, and mirrors each part's place for side b.
func (p panel) draw(img *image.NRGBA, side int) {
	place := func(x, y, width, height int) image.Rectangle {
		if side == 1 {
			x = panelWidth - x - width
		}
		return scene.Box(x, y, width, height)
	}
	const left = portraitBox + 1
	bar := func(hp int, c rgb) {
		width := (hp*barWidth + rules.MaxHP - 1) / rules.MaxHP
		x := left + barWidth - width // health drains towards the clock
		scene.Fill(img, place(x, 2, width, 7), c.solid())
		scene.Fill(img, place(x, 3, width, 1), c.mix(white, 55).solid())
		scene.Fill(img, place(x, 7, width, 2), c.shaded().solid())
	}
	scene.Fill(img, place(left-1, 0, barWidth+2, 11), ink.solid())
	scene.Fill(img, place(left, 1, barWidth, 9), rgb(0xe8e4f4).solid())
	bar(rules.MaxHP, slate)
	bar(p.trail, 0xe82c3c)
	bar(p.hp, pick(p.hp <= lowHP, 0xff8a1f, gold))

	portrait := portraitCels.get(portraitArt{p.cursor, p.spare}, float64(1-2*side))
	scene.Stamp(img, place(0, 0, portraitBox, portraitBox).Min, portrait.sprite.Image())

	name := p.name[:min(len(p.name), nameWidth)]
	for scene.TextWidth(name) > nameWidth {
		name = name[:len(name)-1]
	}
	character := rules.Roster[p.cursor].Name
	edgedText(img, place(left+1, 12, scene.TextWidth(name), 0).Min, name, white)
	edgedText(img, place(left+1, 19, scene.TextWidth(character), 0).Min, character,
		costumes[p.cursor].aura.mix(white, 30))
	for i := range rules.RoundsToWin * bit(!p.endless) {
		mark := place(panelWidth-9-8*i, 12, 7, 7)
		scene.Ellipse(img, mark, ink.solid())
		scene.Ellipse(img, mark.Inset(1), pick(i < p.wins, gold, 0x6a6488).solid())
	}
}

func edgedText(img *image.NRGBA, at image.Point, text string, c rgb) {
	for i := range 9 {
		scene.DrawText(img, at.X+i%3-1, at.Y+i/3-1, text, ink.solid())
	}
	scene.DrawText(img, at.X, at.Y, text, c.solid())
}

// portraitArt is a fighter's head in a frame.
type portraitArt struct {
	cursor int
	spare  bool
}

var portraitCels gallery[portraitArt]

func (a portraitArt) draw() (string, pen) {
	const half = portraitBox / 2
	outfit := costumeOf(a.cursor, a.spare)
	p := newPen(-half, -half, half, half)
	p.box(-half, -half, portraitBox, portraitBox, outfit.aura.mix(slate, 55).solid())
	p.model(ball(vec{-1, -13}, 9), outfit.top)
	p.stamp(headImage(a.cursor, &outfit, false), vec{0, 0}, 0)
	scene.Frame(p.img, p.img.Rect.Inset(1), rgb(0xe8e4f4).solid())
	scene.Frame(p.img, p.img.Rect, ink.solid())
	return "portrait " + rules.Roster[a.cursor].Name, p
}

// titleArt is large lettering, centred on its origin.
type titleArt struct {
	text       string
	doublings  int
	top, below rgb // the ends of its gradient
}

var titleCels gallery[titleArt]

func (a titleArt) draw() (string, pen) {
	const margin = 6
	lines := []string{a.text}
	scale := 1 << a.doublings
	if scene.TextWidth(a.text)*scale > Width-4*margin {
		lines = strings.Fields(a.text)
	}
	p := newPen(-Width/2, -Height/4, Width/2, Height/4)
	for i, line := range lines {
		letters := scene.NewImage(scene.TextWidth(line), 5)
		scene.DrawText(letters, 0, 0, line, white.solid())
		for range a.doublings {
			letters = doubled(letters)
		}
		size := letters.Rect.Size()
		top := (i*2-len(lines))*(size.Y+margin)/2 + margin/2
		for y := range size.Y {
			slant := (size.Y/2 - y) / 4 * (a.doublings - 1)
			for x := range size.X {
				if letters.NRGBAAt(x, y).A > 0 {
					p.img.SetNRGBA(x-size.X/2+slant, top+y, a.top.mix(a.below, 100*y/size.Y).solid())
				}
			}
		}
	}
	for range a.doublings {
		scene.Outline(p.img, ink.solid())
	}
	return a.text, p
}

// doubled enlarges lettering, and fills in the steps of its diagonals.
func doubled(src *image.NRGBA) *image.NRGBA {
	on := func(x, y int) bool { return src.NRGBAAt(x, y).A > 0 }
	out := scene.NewImage(2*src.Rect.Dx(), 2*src.Rect.Dy())
	for y := range out.Rect.Dy() {
		for x := range out.Rect.Dx() {
			sx := x / 2
			sy := y / 2
			dx := x%2*2 - 1
			dy := y%2*2 - 1
			if on(sx, sy) || on(sx+dx, sy) && on(sx, sy+dy) && !on(sx+dx, sy+dy) {
				out.SetNRGBA(x, y, color.NRGBA{A: 255})
			}
		}
	}
	return out
}

func bannerArt(text string) titleArt {
	if strings.Contains(text, "K.O.") || text == "FIGHT!" {
		return titleArt{text, 2, 0xffe45a, 0xf01e32}
	}
	return titleArt{text, 2, white, 0xffb01f}
}

func clockArt(seconds int) titleArt {
	if seconds <= 10 {
		return titleArt{strconv.Itoa(seconds), 1, 0xffb0a0, 0xff3030}
	}
	return titleArt{strconv.Itoa(seconds), 1, white, 0xbcd0ff}
}

// comboArts count up to the most hits that fit in a health bar.
var comboArts = func() (arts [rules.MaxHP + 1]titleArt) {
	for hits := range arts {
		arts[hits] = titleArt{strconv.Itoa(hits) + " HITS", 1, 0xfff6a0, 0xff8a1f}
	}
	return arts
}()
