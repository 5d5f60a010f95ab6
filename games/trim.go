package games

// Trimming is a Link whose inputs may hold more than play needs, such as a bot's drawings.
type Trimming interface {
	// Trim leaves only what play needs of an input, in the same memory.
	Trim(input []byte) []byte
}
