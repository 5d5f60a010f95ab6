package terminal

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/arenad/arenad/scene"
)

// Every screen but a fight is laid out for this size and up.
const minColumns, minRows = 80, 24

var (
	nightColor  = scene.RGB(0x08080e)
	panelColor  = scene.RGB(0x181822)
	raisedColor = scene.RGB(0x30303e)
	edgeColor   = scene.RGB(0x5f5f87)
	goldColor   = scene.RGB(0xffd700)
	redColor    = scene.RGB(0xff5f5f)
	greenColor  = scene.RGB(0x5fd787)
	blueColor   = scene.RGB(0x5fd7ff)
	whiteColor  = scene.RGB(0xffffff)
)

type style struct {
	ink  color.NRGBA
	bold bool
}

var (
	plain  = style{ink: scene.RGB(0xdadae0)}
	faint  = style{ink: scene.RGB(0x9494a0)}
	edge   = style{ink: edgeColor}
	bright = style{whiteColor, true}
	gold   = style{goldColor, true}
	good   = style{greenColor, true}
	bad    = style{redColor, true}
	cool   = style{ink: blueColor}
	onGold = style{ink: nightColor}
)

// canvas is the frame being drawn.
type canvas struct {
	scene.Grid
	blocks scene.Blocks // for pictures
}

func (c *canvas) reset(size image.Point, blocks scene.Blocks) {
	c.Resize(size.X, size.Y)
	c.Fill(c.Bounds(), nightColor)
	c.blocks = blocks
}

func (c *canvas) usable() bool { return c.Width >= minColumns && c.Height >= minRows }

// roomy is a terminal with space for larger lettering and margins.
func (c *canvas) roomy() bool { return c.Width >= 120 && c.Height >= 36 }

func (c *canvas) askForRoom() {
	c.centered(c.Bounds(), c.Height/2-1, gold, fmt.Sprintf("Enlarge to %d x %d", minColumns, minRows))
	c.centered(c.Bounds(), c.Height/2, faint, fmt.Sprintf("This is %d x %d", c.Width, c.Height))
}

func (c *canvas) header() image.Rectangle { return image.Rect(0, 0, c.Width, 1) }
func (c *canvas) body() image.Rectangle   { return image.Rect(0, 1, c.Width, c.Height-1) }
func (c *canvas) footer() image.Rectangle { return image.Rect(0, c.Height-1, c.Width, c.Height) }

// middle is a rectangle of at most some size in the middle of another.
func middle(of image.Rectangle, width, height int) image.Rectangle {
	width, height = min(width, of.Dx()), min(height, of.Dy())
	return scene.Box(of.Min.X+(of.Dx()-width)/2, of.Min.Y+(of.Dy()-height)/2, width, height)
}

func columns(text string) int { return utf8.RuneCountInString(text) }

// text writes a line and returns the column after it.
func (c *canvas) text(x, y int, s style, text string) int { return c.Print(x, y, text, s.ink, s.bold) }

// ending writes a line that ends before a column, and returns its first.
func (c *canvas) ending(x, y int, s style, text string) int {
	x -= columns(text)
	c.text(x, y, s, text)
	return x
}

func (c *canvas) centered(in image.Rectangle, y int, s style, text string) {
	c.text(in.Min.X+max(0, in.Dx()-columns(text))/2, y, s, text)
}

// paragraph writes wrapped text from a row on, and returns the row after it.
func (c *canvas) paragraph(in image.Rectangle, y int, s style, text string) int {
	for _, line := range wrapText(text, in.Dx()) {
		c.text(in.Min.X, y, s, line)
		y++
	}
	return y
}

// panel draws a titled box and returns the space inside it.
func (c *canvas) panel(r image.Rectangle, title string, focused bool) image.Rectangle {
	border := edge
	if focused {
		border = style{ink: goldColor}
	}
	c.Fill(r, panelColor)
	rule := strings.Repeat("─", max(0, r.Dx()-2))
	c.text(r.Min.X, r.Min.Y, border, "╭"+rule+"╮")
	c.text(r.Min.X, r.Max.Y-1, border, "╰"+rule+"╯")
	for y := r.Min.Y + 1; y < r.Max.Y-1; y++ {
		c.text(r.Min.X, y, border, "│")
		c.text(r.Max.X-1, y, border, "│")
	}
	if title != "" {
		c.text(r.Min.X+2, r.Min.Y, gold, " "+title+" ")
	}
	return image.Rect(r.Min.X+2, r.Min.Y+1, r.Max.X-2, r.Max.Y-1)
}

// highlight marks the chosen row of a panel.
func (c *canvas) highlight(in image.Rectangle, y int) {
	c.Fill(image.Rect(in.Min.X-1, y, in.Max.X+1, y+1), raisedColor)
	c.text(in.Min.X-1, y, gold, "▌")
}

// hints fills the last row with keys and what they do, in pairs. Those that do not fit are left out.
func (c *canvas) hints(pairs ...string) {
	c.Fill(c.footer(), panelColor)
	x, y := 1, c.Height-1
	for ; len(pairs) >= 2 && x+columns(pairs[0])+1+columns(pairs[1]) <= c.Width; pairs = pairs[2:] {
		x = c.text(x, y, gold, pairs[0])
		x = c.text(x+1, y, faint, pairs[1]) + 2
	}
}

// tabs writes a row of choices with one marked, and returns the column after them.
func (c *canvas) tabs(x, y int, names []string, chosen int) int {
	for i, name := range names {
		s := faint
		if i == chosen {
			s = onGold
			c.Fill(scene.Box(x, y, columns(name)+2, 1), goldColor)
		}
		x = c.text(x+1, y, s, name) + 1
	}
	return x
}

// dim darkens a rectangle, so that what is drawn over it stands out.
func (c *canvas) dim(r image.Rectangle, percent int) {
	r = r.Intersect(c.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := c.Row(y)[r.Min.X:r.Max.X]
		for x := range row {
			row[x].Ink, row[x].Paper = scene.Mix(row[x].Ink, nightColor, percent), scene.Mix(row[x].Paper, nightColor, percent)
		}
	}
}

func wrapText(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, width, ""), "\n")
}

func clip(text string, width int) string { return ansi.Truncate(text, width, "") }
