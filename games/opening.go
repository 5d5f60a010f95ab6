package games

// An Opening plays a few moves for every seat, so that bots that leave nothing to chance still play
// different games. Its moves are ordinary inputs, which a replay records. They depend on the seed and
// the seat, and never on who sits there, so two games with the sides swapped are a fair pair.
type Opening interface {
	// Playing reports whether the next tick is the opening's, given how many have run. The players'
	// own inputs are not used on such a tick. A game of rounds may open each of them.
	Playing(ticks int) bool
	// Act appends a seat's input for that tick to dst, or nothing. It does not change the match.
	Act(dst []byte, seat, ticks int) []byte
}

// Opener is a Match with an opening of its own. Any other opens with a second of house bots' moves.
type Opener interface {
	// NewOpening may be called at any point of the match. It returns nil if the seed needs no help
	// to make games differ.
	NewOpening() Opening
}
