package games

// Explaining is a Match that can put a seat's action in the game's own terms, for training data.
type Explaining interface {
	// Action is a JSON-encodable account of what a seat did on the tick that has just run, keys
	// that it went on holding included. inputs are those that it gave ahead of that tick.
	Action(seat int, inputs [][]byte) any
}

// PressedNames lists the names of the bits that are set in a mask, from the lowest.
func PressedNames(mask uint, names []string) []string {
	pressed := []string{}
	for bit, name := range names {
		if mask>>bit&1 != 0 {
			pressed = append(pressed, name)
		}
	}
	return pressed
}
