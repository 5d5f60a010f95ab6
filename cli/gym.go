package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/tools/gym"
)

type gymCommand struct {
	Game   string `arg:"" help:"The game to play."`
	Format string `placeholder:"NAME" help:"The observation format, for a game that has several."`
}

func (c gymCommand) Run(plugins plugin.List) error {
	catalog, err := plugins.Defaults()
	if err != nil {
		return err
	}
	game, err := catalog.Find(c.Game)
	if err != nil {
		return err
	}
	if err := checkFormat(game.Info(), c.Format); err != nil {
		return err
	}
	return gym.Serve(game, c.Format, os.Stdin, os.Stdout)
}

func checkFormat(game *games.Info, format string) error {
	if format != "" && !slices.Contains(game.Formats, format) {
		return fmt.Errorf("--format: %s has %s, not %q", game.Name, strings.Join(game.Formats, " and "), format)
	}
	return nil
}
