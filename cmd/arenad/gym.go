package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arenad/arenad/front/gym"
)

type gymCommand struct {
	Game   string `arg:"" help:"The game to play."`
	Format string `help:"The observation format, for a game that has several."`
}

func (c gymCommand) Run() error {
	game, err := gameSettings{}.findGame(c.Game)
	if err != nil {
		return err
	}
	if formats := game.Info().Formats; c.Format != "" && !slices.Contains(formats, c.Format) {
		return fmt.Errorf("--format: %s has %s, not %q", game.Info().Name, strings.Join(formats, " and "), c.Format)
	}
	return gym.Serve(game, c.Format, os.Stdin, os.Stdout)
}
