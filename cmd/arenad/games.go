package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/internal/spell"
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

func findHouseLevel(info *games.Info, name string) (int, error) {
	var names []string
	for level, house := range info.House {
		if strings.EqualFold(house.Name, name) {
			return level, nil
		}
		names = append(names, house.Name)
	}
	return 0, fmt.Errorf("%s has no house level %.40q%s; its levels are %s", info.Name, name, spell.Hint(name, names), strings.Join(names, ", "))
}
