package terminal

import (
	"github.com/arenad/arenad/front/terminal/tty"
	"github.com/arenad/arenad/front/wording"
)

// The rows that follow the keys.
const (
	resetRow = int(actionCount) + iota
	colorsRow
	viewRow
	settingsRows
)

// settings rebinds keys and chooses how pictures are drawn.
type settings struct {
	*visit
	cursor  cursor
	binding bool // the next key goes to the chosen action
}

func (s *settings) typing() bool { return s.binding }

func (s *settings) draw(c *canvas) {
	in := c.panel(middle(s.page(c, "Settings"), 52, settingsRows+7), "KEYS AND PICTURE", true)
	for row := range settingsRows {
		y := in.Min.Y + 1 + row
		if row >= colorsRow {
			y++
		}
		name, value, about := s.describe(row)
		if row == s.cursor.index {
			c.highlight(in, y)
			c.centered(in, in.Max.Y-1, faint, about)
			if s.binding {
				value = "press a key..."
			}
		}
		c.text(in.Min.X+1, y, plain, name)
		c.ending(in.Max.X-1, y, gold, value)
	}
	if s.binding {
		c.hints("Esc", "keep the old key")
	} else {
		c.hints("↑↓", "move", "Enter", "change", "Esc", "back")
	}
}

func (s *settings) describe(row int) (name, value, about string) {
	switch row {
	case resetRow:
		return "Reset keys", "", "Arrows, Space, W, E and F"
	case colorsRow:
		return "Colours", s.prefs.Colors, "Now showing " + s.colorsInUse() + "."
	case viewRow:
		return "View", s.prefs.View, "Octants need a font with Unicode 16."
	}
	return actions[row].name, s.prefs.Keys.label(action(row)), "A key that is in use swaps places."
}

func (s *settings) press(key tty.Key) {
	switch {
	case s.binding && key.Name == "esc":
		s.binding = false
	case s.binding && !bindable(key.Name):
		s.tell(bad, wording.Capital(key.Name)+" cannot be a fight key. Press another.")
	case s.binding:
		s.prefs.Keys.bind(action(s.cursor.index), key.Name)
		s.binding = false
	case goesBack(key):
		s.showMenu()
	case key.Name == "enter":
		s.change(1)
	case steer(key).X != 0 && s.cursor.index >= colorsRow:
		s.change(steer(key).X)
	default:
		s.cursor.move(key, settingsRows)
	}
}

func (s *settings) change(step int) {
	switch s.cursor.index {
	case resetRow:
		s.prefs.Keys = defaultBindings
	case colorsRow:
		s.prefs.Colors = cycle(colorChoices, s.prefs.Colors, step)
	case viewRow:
		s.prefs.View = cycle(viewChoices, s.prefs.View, step)
	default:
		s.binding = true
	}
}
