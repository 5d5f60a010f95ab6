package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/daemon"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/plugin"
)

type serveCommand struct {
	Config    configFile      `placeholder:"FILE" help:"A TOML file with any of these flags as keys."`
	Arena     daemon.Settings `embed:""`
	Games     gameSettings    `embed:""`
	GameFlags kong.Plugins    `embed:""`
}

func newServeCommand(plugins plugin.List) serveCommand {
	c := serveCommand{Games: newGameSettings(plugins, "Games")}
	for _, p := range plugins {
		if p.Serve.Flags != nil {
			c.GameFlags = append(c.GameFlags, p.Serve.Flags)
		}
	}
	return c
}

// BeforeResolve runs after variables have been read and before flags are applied.
func (c *serveCommand) BeforeResolve(ctx *kong.Context) error {
	for _, flag := range ctx.Selected().Flags {
		if path, ok := ctx.FlagValue(flag).(configFile); ok {
			return path.load(ctx)
		}
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context, plugins plugin.List) error {
	log := c.Arena.Log.Logger()
	catalog, err := plugins.Open(func(i int) (games.Game, error) {
		if open := plugins[i].Serve.Open; open != nil {
			return open(ctx, c.Games.of(i), log)
		}
		return c.Games.of(i).Open()
	})
	if err != nil {
		return err
	}
	return daemon.Run(ctx, &c.Arena, plugins, catalog, log)
}
