package fireflies

import (
	"image"
	"image/color"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/arenad/arenad/scene"
)

// The screen, in pixels. The meadow starts at its corner, below the sky.
var (
	screen = image.Pt(width/pixel+16, height/pixel+36)
	corner = image.Pt(8, 29)
)

var (
	sideColors = [seats]color.NRGBA{scene.RGB(0x6cc8ff), scene.RGB(0xff8fb1)}
	lightColor = scene.RGB(0xf6ff9c)
	paleColor  = scene.RGB(0xe8ecff)
	darkColor  = scene.RGB(0x0b1024)
)

// sprites are drawn once, and shared by all matches.
type sprites struct {
	meadow, spark, ready *scene.Sprite
	flies                [2]*scene.Sprite
	catchers             [seats][2]*scene.Sprite
	jars                 [seats]*scene.Sprite
	digits               [10]*scene.Sprite
}

var art = sync.OnceValue(func() *sprites {
	s := &sprites{meadow: drawMeadow(), spark: dot("spark", lightColor), ready: dot("dash ready", paleColor)}
	s.flies = [2]*scene.Sprite{drawFly(9), drawFly(7)}
	for seat, ink := range sideColors {
		s.catchers[seat] = [2]*scene.Sprite{drawCatcher(ink, 0), drawCatcher(ink, 1)}
		s.jars[seat] = drawJar(ink)
	}
	for digit := range s.digits {
		s.digits[digit] = label(strconv.Itoa(digit), lightColor)
	}
	return s
})

func drawMeadow() *scene.Sprite {
	const horizon = 22
	img := scene.NewImage(screen.X, screen.Y)
	for y := range screen.Y {
		ink := scene.Mix(darkColor, scene.RGB(0x3b3570), 100*min(y, horizon)/horizon)
		if y >= horizon {
			ink = scene.Mix(scene.RGB(0x10302f), scene.RGB(0x1b4a38), 100*y/screen.Y)
		}
		scene.Fill(img, scene.Box(0, y, screen.X, 1), ink)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for x := -6; x < screen.X; x += 9 {
		scene.Ellipse(img, scene.Box(x, horizon-2-random.IntN(5), 14, 10), scene.RGB(0x0c2226))
	}
	for range 90 {
		x, y := random.IntN(screen.X), horizon+10+random.IntN(screen.Y-horizon-10)
		scene.Line(img, image.Pt(x, y), image.Pt(x-1, y-2), scene.RGB(0x276046))
		scene.Line(img, image.Pt(x+1, y), image.Pt(x+2, y-3), scene.RGB(0x276046))
	}
	return scene.NewSprite("meadow", img)
}

func drawFly(glow int) *scene.Sprite {
	img := scene.NewImage(9, 9)
	halo := lightColor
	halo.A = 50
	scene.Ellipse(img, scene.Box((9-glow)/2, (9-glow)/2, glow, glow), halo)
	scene.Fill(img, scene.Box(3, 4, 3, 1), lightColor)
	scene.Fill(img, scene.Box(4, 3, 1, 3), lightColor)
	return scene.NewSprite("firefly", img)
}

// drawCatcher draws a hooded figure. lift raises one foot or the other.
func drawCatcher(ink color.NRGBA, lift int) *scene.Sprite {
	img := scene.NewImage(11, 15)
	scene.Fill(img, scene.Box(3, 10, 2, 4-lift), paleColor)
	scene.Fill(img, scene.Box(6, 10, 2, 3+lift), paleColor)
	scene.Ellipse(img, scene.Box(1, 1, 9, 11), ink)
	scene.Fill(img, scene.Box(3, 4, 5, 3), scene.RGB(0xffe2bd))
	scene.Fill(img, scene.Box(4, 5, 1, 1), darkColor)
	scene.Fill(img, scene.Box(6, 5, 1, 1), darkColor)
	scene.Outline(img, darkColor)
	return scene.NewSprite("catcher", img)
}

func drawJar(lid color.NRGBA) *scene.Sprite {
	img := scene.NewImage(15, 20)
	scene.Fill(img, scene.Box(0, 3, 15, 17), scene.RGB(0x2c5560))
	scene.Frame(img, scene.Box(0, 3, 15, 17), scene.RGB(0xa5d2dc))
	scene.Fill(img, scene.Box(2, 0, 11, 3), lid)
	return scene.NewSprite("jar", img)
}

func dot(name string, ink color.NRGBA) *scene.Sprite {
	img := scene.NewImage(1, 1)
	scene.Fill(img, img.Rect, ink)
	return scene.NewSprite(name, img)
}

func label(text string, ink color.NRGBA) *scene.Sprite {
	img := scene.NewImage(max(1, scene.TextWidth(text)), scene.LineHeight)
	scene.DrawText(img, 0, 0, text, ink)
	return scene.NewSprite(text, img)
}
