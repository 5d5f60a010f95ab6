package main

import (
	"fmt"

	"github.com/arenad/arenad/internal/buildinfo"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	catalog, err := gameSettings{}.open()
	if err != nil {
		return err
	}
	fmt.Println(buildinfo.Get().Label("arenad"))
	for _, game := range catalog {
		fmt.Println(game.Info().Name, game.Info().Engine)
	}
	return nil
}
