// Package plugin fits Crewrift into the program: its viewer, private table, .bitreplay files and load generator.
package plugin

import (
	"embed"

	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/bitreplay"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/plugin"
)

//go:embed templates static
var siteFiles embed.FS

var site = web.Game{
	About: "Eight aboard, and two are imposters. Finish the tasks or find the killers.",
	Endings: map[string]string{
		"tasks":       "All tasks done",
		"ejection":    "Imposters ejected",
		"outnumbered": "Crew outnumbered",
	},
	Files: siteFiles,
}

// New is the game, for arenad.Main.
func New() plugin.Plugin {
	return plugin.Plugin{
		Name:     crewrift.Name,
		Settings: crewrift.Settings{},
		Site:     site,
		Duel: plugin.Duel{
			Placeholders: "{url}; or none, if it reads COWORLD_PLAYER_WS_URL or COGAMES_ENGINE_WS_URL",
			Example:      "./new ./old --sprt 0,30",
			URLVariables: []string{"COWORLD_PLAYER_WS_URL", "COGAMES_ENGINE_WS_URL"},
		},
		Commands: []plugin.Command{
			{
				Parent: plugin.Host, Name: crewrift.Name, Value: hostCommand{},
				Help: "One Crewrift table, with the original server's options, variables and config.",
			},
			{Parent: plugin.Load, Name: crewrift.Name, Value: Load{}, Help: "Play Crewrift games over WebSockets."},
		},
		RewriteArgs:   acceptColons,
		ConvertReplay: convertReplay,
	}
}

func convertReplay(data []byte, mapPath string) (*replay.Replay, error) {
	if !bitreplay.Is(data) {
		return nil, replay.ErrNotReplay
	}
	return bitreplay.Convert(data, mapPath)
}
