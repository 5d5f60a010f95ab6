package fireflies

import (
	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/scene"
)

// Plugin is the game, for arenad.Main.
func Plugin() plugin.Plugin {
	return plugin.Plugin{
		Name:     Name,
		Settings: Settings{},
		Site: web.Game{
			About: "Catch fireflies and bring them to your jar. A full net is slow, and a rival's dash empties it.",
			Buttons: []web.Button{
				{Label: "Dash", Mask: scene.ButtonA, Keys: []string{"Space", "KeyZ"}, Gamepad: []int{0}},
			},
		},
	}
}
