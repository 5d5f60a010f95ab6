package terminal

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/arenad/arenad/scene"
)

// Every screen but a fight is laid out for this size and up.
const minColumns, minRows = 80, 24

var (
	NightColor  = scene.RGB(0x08080e)
	panelColor  = scene.RGB(0x181822)
	RaisedColor = scene.RGB(0x30303e)
	edgeColor   = scene.RGB(0x5f5f87)
	GoldColor   = scene.RGB(0xffd700)
	redColor    = scene.RGB(0xff5f5f)
	greenColor  = scene.RGB(0x5fd787)
	blueColor   = scene.RGB(0x5fd7ff)
	whiteColor  = scene.RGB(0xffffff)
)

type Style struct {
	ink  color.NRGBA
	bold bool
}

var (
	Plain  = Style{ink: scene.RGB(0xdadae0)}
	Faint  = Style{ink: scene.RGB(0x9494a0)}
	Edge   = Style{ink: edgeColor}
	Bright = Style{whiteColor, true}
	Gold   = Style{GoldColor, true}
	good   = Style{greenColor, true}
	Bad    = Style{redColor, true}
	Cool   = Style{ink: blueColor}
	OnGold = Style{ink: NightColor}

	SideStyles = [2]Style{{blueColor, true}, {scene.RGB(0xff87af), true}}
)

// Canvas is the frame being drawn.
type Canvas struct {
	scene.Grid
	Blocks scene.Blocks // for pictures
}

func (c *Canvas) Reset(size image.Point, blocks scene.Blocks) {
	c.Resize(size.X, size.Y)
	c.Fill(c.Bounds(), NightColor)
	c.Blocks = blocks
}

func (c *Canvas) usable() bool { return c.Width >= minColumns && c.Height >= minRows }

// Roomy is a terminal with space for larger lettering and margins.
func (c *Canvas) Roomy() bool { return c.Width >= 120 && c.Height >= 36 }

func (c *Canvas) AskForRoom() {
	c.Centered(c.Bounds(), c.Height/2-1, Gold, fmt.Sprintf("Enlarge to %d x %d", minColumns, minRows))
	c.Centered(c.Bounds(), c.Height/2, Faint, fmt.Sprintf("This is %d x %d", c.Width, c.Height))
}

func (c *Canvas) header() image.Rectangle { return image.Rect(0, 0, c.Width, 1) }
func (c *Canvas) Body() image.Rectangle   { return image.Rect(0, 1, c.Width, c.Height-1) }
func (c *Canvas) footer() image.Rectangle { return image.Rect(0, c.Height-1, c.Width, c.Height) }

// Middle is a rectangle of at most some size in the middle of another.
func Middle(of image.Rectangle, width, height int) image.Rectangle {
	width, height = min(width, of.Dx()), min(height, of.Dy())
	return scene.Box(of.Min.X+(of.Dx()-width)/2, of.Min.Y+(of.Dy()-height)/2, width, height)
}

func Columns(text string) int { return scene.Columns(text) }

// Text writes a line and returns the column after it.
func (c *Canvas) Text(x, y int, s Style, text string) int { return c.Print(x, y, text, s.ink, s.bold) }

// RightAligned writes a line that ends before a column, and returns its first.
func (c *Canvas) RightAligned(x, y int, s Style, text string) int {
	x -= Columns(text)
	c.Text(x, y, s, text)
	return x
}

func (c *Canvas) Centered(in image.Rectangle, y int, s Style, text string) {
	c.Text(in.Min.X+max(0, in.Dx()-Columns(text))/2, y, s, text)
}

// Paragraph writes wrapped text from a row on, and returns the row after it.
func (c *Canvas) Paragraph(in image.Rectangle, y int, s Style, text string) int {
	for _, line := range wrapText(text, in.Dx()) {
		c.Text(in.Min.X, y, s, line)
		y++
	}
	return y
}

// Panel draws a titled box and returns the space inside it.
func (c *Canvas) Panel(r image.Rectangle, title string, focused bool) image.Rectangle {
	border := Edge
	if focused {
		border = Style{ink: GoldColor}
	}
	c.Fill(r, panelColor)
	rule := strings.Repeat("─", max(0, r.Dx()-2))
	c.Text(r.Min.X, r.Min.Y, border, "╭"+rule+"╮")
	c.Text(r.Min.X, r.Max.Y-1, border, "╰"+rule+"╯")
	for y := r.Min.Y + 1; y < r.Max.Y-1; y++ {
		c.Text(r.Min.X, y, border, "│")
		c.Text(r.Max.X-1, y, border, "│")
	}
	if title != "" {
		c.Text(r.Min.X+2, r.Min.Y, Gold, " "+title+" ")
	}
	return image.Rect(r.Min.X+2, r.Min.Y+1, r.Max.X-2, r.Max.Y-1)
}

// Highlight marks the chosen row of a panel.
func (c *Canvas) Highlight(in image.Rectangle, y int) {
	c.Fill(image.Rect(in.Min.X-1, y, in.Max.X+1, y+1), RaisedColor)
	c.Text(in.Min.X-1, y, Gold, "▌")
}

// Hints fills the last row with keys and what they do, in pairs. Those that do not fit are left out.
func (c *Canvas) Hints(pairs ...string) {
	c.Fill(c.footer(), panelColor)
	x, y := 1, c.Height-1
	for ; len(pairs) >= 2 && x+Columns(pairs[0])+1+Columns(pairs[1]) <= c.Width; pairs = pairs[2:] {
		x = c.Text(x, y, Gold, pairs[0])
		x = c.Text(x+1, y, Faint, pairs[1]) + 2
	}
}

// tabs writes a row of choices with one marked, and returns the column after them.
func (c *Canvas) tabs(x, y int, names []string, chosen int) int {
	for i, name := range names {
		s := Faint
		if i == chosen {
			s = OnGold
			c.Fill(scene.Box(x, y, Columns(name)+2, 1), GoldColor)
		}
		x = c.Text(x+1, y, s, name) + 1
	}
	return x
}

// Dim darkens a rectangle, so that what is drawn over it stands out.
func (c *Canvas) Dim(r image.Rectangle, percent int) {
	r = r.Intersect(c.Bounds())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := c.Row(y)[r.Min.X:r.Max.X]
		for x := range row {
			row[x].Ink = scene.Mix(row[x].Ink, NightColor, percent)
			row[x].Paper = scene.Mix(row[x].Paper, NightColor, percent)
		}
	}
}

func wrapText(text string, width int) []string {
	return strings.Split(ansi.WrapWc(text, width, ""), "\n")
}

func Clip(text string, width int) string { return ansi.TruncateWc(text, width, "") }
