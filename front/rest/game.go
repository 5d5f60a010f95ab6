package rest

import (
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

// Game is what one game adds to the API. Every field is optional.
type Game struct {
	// AddRoutes adds the game's own routes, with API.Handle.
	AddRoutes func(*API)
	// LiveFields describe a match in /api/live, in place of "summary" and "seats". summary is the match's Summary.
	LiveFields func(m *lobby.LiveMatch, summary any) Object
	// LiveMatch answers /api/live/ID, in place of the match's row. It returns nil if the match has just ended.
	LiveMatch func(m *lobby.LiveMatch) any
	// Totals are a player's totals, in place of the sums of the game's counters.
	Totals func(store.Profile) Object
}
