package rules

import "strings"

// Buttons is a set of keys.
type Buttons uint8

// Down is held. The others act for one tick.
const (
	JumpButton Buttons = 1 << iota
	DownButton
	PunchButton
	KickButton
	ThrowButton
)

// Input is what a player asks for.
type Input struct {
	MoveX   int8 // -1 left, 0 or +1 right
	Buttons Buttons
	Motion  Motion
}

// Has reports whether any of the buttons is on.
func (in Input) Has(buttons Buttons) bool { return in.Buttons&buttons != 0 }

// Merge adds an input that arrived before the same tick: holds are replaced and presses add up.
func (in *Input) Merge(next Input) {
	in.MoveX = next.MoveX
	in.Buttons = in.Buttons&^DownButton | next.Buttons
	if next.Motion != KeepMotion {
		in.Motion = next.Motion
	}
}

// Motion is all that can matter of a motion string: its last unbroken run of L, R, D and U, up to
// three letters. The top two bits count the letters, and the newest letter is in the bottom two.
type Motion uint8

// The motions without a direction.
const (
	KeepMotion Motion = 0 // the empty string, which leaves the last motion in force
	Neutral    Motion = 1 // "N", or any other text that does not end in a direction
)

const (
	directions    = "LRDU"
	maxDirections = 3
)

// ParseMotion reduces a motion string.
func ParseMotion(text string) Motion {
	if text == "" {
		return KeepMotion
	}
	motion := Neutral
	for i := max(0, len(text)-maxDirections); i < len(text); i++ {
		motion = motion.Then(text[i])
	}
	return motion
}

// Then is the motion with one more letter at its end.
func (m Motion) Then(letter byte) Motion {
	direction := strings.IndexByte(directions, letter)
	if direction < 0 {
		return Neutral
	}
	kept := min(m.length(), maxDirections-1)
	return Motion(kept+1)<<6 | m.last(kept)<<2 | Motion(direction)
}

// Valid reports whether some string reduces to m.
func (m Motion) Valid() bool { return m == Neutral || m.last(maxDirections) == m.last(m.length()) }

// Facing turns a motion written for a fighter who faces right into the one for this facing.
func (m Motion) Facing(facing float64) Motion {
	if facing > 0 {
		return m
	}
	for i := range m.length() {
		if sideways := m>>(2*i)&2 == 0; sideways {
			m ^= 1 << (2 * i)
		}
	}
	return m
}

// String is the shortest text that reduces to m.
func (m Motion) String() string {
	if m == Neutral {
		return "N"
	}
	letters := make([]byte, 0, maxDirections)
	for i := m.length() - 1; i >= 0; i-- {
		letters = append(letters, directions[m>>(2*i)&3])
	}
	return string(letters)
}

// Arrows shows the motion to people, as in "↓ →".
func (m Motion) Arrows() string {
	arrows := strings.NewReplacer("L", " ←", "R", " →", "D", " ↓", "U", " ↑", "N", "")
	return strings.TrimSpace(arrows.Replace(m.String()))
}

func (m Motion) endsWith(suffix Motion) bool {
	n := suffix.length()
	return m.length() >= n && m.last(n) == suffix.last(n)
}

func (m Motion) length() int { return int(m >> 6) }

func (m Motion) last(letters int) Motion { return m & (1<<(2*letters) - 1) }
