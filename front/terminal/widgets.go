package terminal

import (
	"image"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"iter"

	"github.com/arenad/arenad/front/terminal/tty"
)

// Steer is the step that an arrow, or W, A, S or D, takes in a menu.
func Steer(key tty.Key) image.Point {
	switch key.Name {
	case "left", "a":
		return image.Pt(-1, 0)
	case "right", "d":
		return image.Pt(+1, 0)
	case "up", "w":
		return image.Pt(0, -1)
	case "down", "s":
		return image.Pt(0, +1)
	}
	return image.Point{}
}

// GoesBack is true of the keys that leave a screen on which nothing is typed.
func GoesBack(key tty.Key) bool { return key.Name == "esc" || key.Name == "q" }

// cursor is the chosen row of a list that scrolls.
type cursor struct{ index, top int }

func (c *cursor) move(key tty.Key, count int) {
	const page = 10
	switch {
	case count == 0:
	case key.Name == "pgup":
		c.index = max(0, c.index-page)
	case key.Name == "pgdown":
		c.index = min(count-1, c.index+page)
	default:
		c.index = Wrap(c.index+Steer(key).Y, count)
	}
}

// rows yields the index and screen row of each entry that fits a rectangle, the chosen one among them.
func (c *cursor) rows(in image.Rectangle, count int) iter.Seq2[int, int] {
	c.index = max(0, min(c.index, count-1))
	c.top = max(0, min(c.top, c.index, count-in.Dy()), c.index-in.Dy()+1)
	return func(yield func(int, int) bool) {
		for i := c.top; i < min(count, c.top+in.Dy()) && yield(i, in.Min.Y+i-c.top); i++ {
		}
	}
}

// field is a line being typed.
type field struct {
	text  string
	limit int
}

func (f *field) edit(key tty.Key) {
	switch {
	case key.Name == "backspace" && f.text != "":
		_, last := utf8.DecodeLastRuneInString(f.text)
		f.text = f.text[:len(f.text)-last]
	case key.Name == "ctrl+u":
		f.text = ""
	case utf8.RuneCountInString(f.text+key.Text) <= f.limit:
		f.text += key.Text
	}
}

// Draw shows the end of the text in a row, or the hint while there is none.
func (f *field) Draw(c *Canvas, row image.Rectangle, hint string, focused bool) {
	c.Fill(row, RaisedColor)
	x := c.Text(row.Min.X+1, row.Min.Y, Bright, ansi.TruncateLeftWc(f.text, Columns(f.text)-row.Dx()+3, ""))
	if focused {
		x = c.Text(x, row.Min.Y, Gold, "▌")
	}
	if f.text == "" {
		c.Text(x, row.Min.Y, Faint, hint)
	}
}
