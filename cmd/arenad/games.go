package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/sshfighter"
)

// gameSettings lists the games, one to a line. The first is the default.
type gameSettings struct {
	SSHFighter sshfighter.Settings `embed:"" prefix:"sshfighter-"`
	Crewrift   crewrift.Settings   `embed:"" prefix:"crewrift-"`
	BotStrikes botstrikes.Settings `embed:"" prefix:"botstrikes-"`
}

func (s gameSettings) open() (catalog games.Catalog, err error) {
	for field, value := range reflect.ValueOf(s).Fields() {
		game, err := value.Interface().(games.Settings).Open()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", strings.ToLower(field.Name), err)
		}
		catalog = append(catalog, game)
	}
	return catalog, nil
}

// findGame opens one game by name.
func (s gameSettings) findGame(name string) (games.Game, error) {
	catalog, err := s.open()
	if err != nil {
		return nil, err
	}
	return catalog.Find(name)
}
