package crewrift

import "github.com/arenad/arenad/games"

// NewOpening implements games.Opener. The seed deals the roles and the tasks, so none is needed.
func (*Match) NewOpening() games.Opening { return nil }
