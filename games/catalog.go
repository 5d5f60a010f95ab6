package games

import (
	"fmt"
	"strings"
)

// MaxSeats is the most seats that any game may have.
const MaxSeats = 16

// Catalog is the games that a program hosts. The first is the default.
type Catalog []Game

// Find returns the game with this name, in any case. The empty name is the default game.
func (c Catalog) Find(name string) (Game, error) {
	for _, game := range c {
		if name == "" || strings.EqualFold(game.Info().Name, name) {
			return game, nil
		}
	}
	return nil, fmt.Errorf("unknown game %.40q: the games are %s", name, strings.Join(c.Names(), ", "))
}

// Names lists the games.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, game := range c {
		names[i] = game.Info().Name
	}
	return names
}
