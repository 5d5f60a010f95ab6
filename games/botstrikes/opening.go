package botstrikes

import "github.com/arenad/arenad/games"

// NewOpening implements games.Opener. The seed draws the spread of every shot, so none is needed.
func (*Match) NewOpening() games.Opening { return nil }
