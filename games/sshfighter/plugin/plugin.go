// Package plugin fits SSH Fighter into the program: its REST routes, pages, terminal screens and load generator.
package plugin

import (
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/games/sshfighter/plugin/screens"
	"github.com/arenad/arenad/plugin"
)

// New is the game, for arenad.Main.
func New() plugin.Plugin {
	return plugin.Plugin{
		Name:     sshfighter.Name,
		Settings: sshfighter.Settings{},
		Site:     site,
		REST:     api,
		Terminal: screens.New(),
		Duel: plugin.Duel{
			Placeholders: `{tcp} and {key}; or none, if it runs "ssh HOST play"`,
			Example:      `'node bot.mjs --tcp {tcp} --key {key}' house:medium`,
		},
		Commands: []plugin.Command{
			{Parent: plugin.Load, Name: sshfighter.Name, Value: Load{}, Help: "Play SSH Fighter matches over SSH."},
		},
	}
}
