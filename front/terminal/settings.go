package terminal

import (
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
)

// The rows that follow the keys.
const (
	resetRow = iota
	colorsRow
	viewRow
	otherRows
)

// settings rebinds keys and chooses how pictures are drawn.
type settings struct {
	*Visit
	cursor  cursor
	binding bool // the next key goes to the chosen action
}

func (s *settings) typing() bool { return s.binding }

func (s *settings) keyRows() int { return len(s.server.Game.ActionNames) }

func (s *settings) rows() int { return s.keyRows() + otherRows }

func (s *settings) Draw(c *Canvas) {
	in := c.Panel(Middle(s.page(c, "Settings"), 52, s.rows()+7), "KEYS AND PICTURE", true)
	for row := range s.rows() {
		y := in.Min.Y + 1 + row
		if row >= s.keyRows()+colorsRow {
			y++
		}
		name, value, about := s.describe(row)
		if row == s.cursor.index {
			c.Highlight(in, y)
			c.Centered(in, in.Max.Y-1, Faint, about)
			if s.binding {
				value = "press a key..."
			}
		}
		c.Text(in.Min.X+1, y, Plain, name)
		c.RightAligned(in.Max.X-1, y, Gold, value)
	}
	if s.binding {
		c.Hints("Esc", "keep the old key")
	} else {
		c.Hints("↑↓", "move", "Enter", "change", "Esc", "back")
	}
}

func (s *settings) describe(row int) (name, value, about string) {
	switch row - s.keyRows() {
	case resetRow:
		return "Reset keys", "", s.server.Game.DefaultKeysText
	case colorsRow:
		return "Colours", s.Prefs.Colors, "Now showing " + s.colorsInUse() + "."
	case viewRow:
		return "View", s.Prefs.View, "Octants need a font with Unicode 16."
	}
	return s.server.Game.ActionNames[row], s.Prefs.Keys.Label(Action(row)), "A key that is in use swaps places."
}

func (s *settings) Press(key tty.Key) {
	switch {
	case s.binding && key.Name == "esc":
		s.binding = false
	case s.binding && !bindable(key.Name):
		s.ShowNotice(Bad, wording.Capital(key.Name)+" cannot be a control. Press another.")
	case s.binding:
		s.Prefs.Keys.bind(Action(s.cursor.index), key.Name)
		s.binding = false
	case GoesBack(key):
		s.ShowMenu()
	case key.Name == "enter":
		s.change(1)
	case Steer(key).X != 0 && s.cursor.index >= s.keyRows()+colorsRow:
		s.change(Steer(key).X)
	default:
		s.cursor.move(key, s.rows())
	}
}

func (s *settings) change(step int) {
	switch s.cursor.index - s.keyRows() {
	case resetRow:
		s.Prefs.Keys = s.server.Game.DefaultKeys
	case colorsRow:
		s.Prefs.Colors = Cycle(colorChoices, s.Prefs.Colors, step)
	case viewRow:
		s.Prefs.View = Cycle(viewChoices, s.Prefs.View, step)
	default:
		s.binding = true
	}
}
