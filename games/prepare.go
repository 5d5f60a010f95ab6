package games

import (
	"fmt"

	"github.com/arenad/arenad/internal/failure/panics"
)

// Prepare is game.Prepare for a caller that must outlive a faulty game: a panic becomes an error,
// and so does a setup without the seats that were asked for.
func Prepare(game Game, request Request) (setup Setup, err error) {
	defer panics.Catch(&err)
	setup, err = game.Prepare(request)
	if err == nil && len(setup.Seats) < len(request.Seats) {
		err = fmt.Errorf("the game set up %d seats for %d players", len(setup.Seats), len(request.Seats))
	}
	return setup, err
}
