package cli

import (
	"fmt"

	"github.com/arenad/arenad/internal/system/buildinfo"
	"github.com/arenad/arenad/plugin"
)

type versionCommand struct{}

func (versionCommand) Run(plugins plugin.List) error {
	catalog, err := plugins.Defaults()
	if err != nil {
		return err
	}
	fmt.Println(buildinfo.Get().Label("arenad"))
	for _, game := range catalog {
		fmt.Println(game.Info().Name, game.Info().Engine)
	}
	return nil
}
