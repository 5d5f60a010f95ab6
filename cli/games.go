package cli

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/plugin"
)

// gameSettings are one command's flags for every game.
type gameSettings struct {
	// Each points to a struct whose one field is a game's settings, tagged with the game's prefix.
	kong.Plugins
}

func newGameSettings(plugins plugin.List, group string) gameSettings {
	var s gameSettings
	for _, p := range plugins {
		tag := fmt.Sprintf(`embed:"" prefix:"%s-" group:%q`, p.Name, group)
		field := reflect.StructField{Name: "Settings", Type: reflect.TypeOf(p.Settings), Tag: reflect.StructTag(tag)}
		s.Plugins = append(s.Plugins, reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface())
	}
	return s
}

// of is the settings of the plug-in with this index, as the flags have set them.
func (s gameSettings) of(i int) games.Settings {
	return reflect.ValueOf(s.Plugins[i]).Elem().Field(0).Interface().(games.Settings)
}

// find opens one game by name.
func (s gameSettings) find(plugins plugin.List, name string) (games.Game, error) {
	catalog, err := plugins.Open(func(i int) (games.Game, error) { return s.of(i).Open() })
	if err != nil {
		return nil, err
	}
	return catalog.Find(name)
}
