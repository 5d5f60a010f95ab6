package games

// MaxBundleBytes is the largest upload.
const MaxBundleBytes = 1 << 20

// Programmable is a game whose bots may also be files that the arena runs itself, so that they play
// while their authors are away.
type Programmable interface {
	Game
	// Compile checks an upload for rated play. args are the author's choices, as the words of a
	// command line. Any bytes are safe, and the error and the remarks are for the author to read.
	Compile(bundle []byte, args []string) (program Program, remarks []string, err error)
}

// A Program is a compiled bot, which only its own game can run. It is safe for concurrent use.
type Program interface {
	// String describes it in a few words, for its author.
	String() string
}
