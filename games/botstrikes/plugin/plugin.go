// Package plugin fits BotStrikes into the program: its viewer, UDP port, private table, the commands for behavior
// trees, and its load generator.
package plugin

import (
	"cmp"
	"context"
	"embed"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/commands"
	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/treefile"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/plugin"
)

//go:embed templates static
var siteFiles embed.FS

var site = web.Game{
	About:     "Five against five in first person. Plant the bomb, or stop it.",
	Endings:   map[string]string{"rounds": "Won on rounds"},
	Files:     siteFiles,
	MapViews:  map[string]func(*games.Map) (any, error){"scenery": sceneryOf},
	SeatViews: map[string]func(*replay.Player, int, int) any{"thoughts": thoughtsOf},
}

// New is the game, for arenad.Main.
func New() plugin.Plugin {
	flags := new(serveFlags)
	return plugin.Plugin{
		Name:     botstrikes.Name,
		Settings: botstrikes.Settings{},
		Site:     site,
		UDP:      &plugin.UDP{ProtocolID: wire.ProtocolID, MapExtension: ".bsm", Maps: offeredMaps},
		Serve:    plugin.Serve{Flags: flags, Open: flags.open, SSHCommands: sshCommands},
		Duel: plugin.Duel{
			Placeholders: "{token} and {map}, which are files",
			Example:      "mine.kv3 house:normal house:hard -n 20",
			Files: &plugin.BotFiles{
				What:       "behavior trees",
				Usage:      "FILE.kv3 or FILE.zip, with an optional @SKILL",
				Extensions: []string{".kv3", ".zip"},
				Read:       readDuelTree,
			},
		},
		Commands: []plugin.Command{
			{Name: "tree", Value: treeCommand{}, Help: "Check and trace behavior trees."},
			{
				Parent: plugin.Host, Name: botstrikes.Name, Value: hostCommand{},
				Help: "One BotStrikes match, with a token file for each seat.",
			},
			{Parent: plugin.Load, Name: botstrikes.Name, Value: Load{}, Help: "Play BotStrikes matches over UDP."},
		},
	}
}

type serveFlags struct {
	Trees treeFlags `embed:"" group:"BotStrikes house bots"`
}

func (f *serveFlags) open(ctx context.Context, chosen games.Settings, log *zap.Logger) (games.Game, error) {
	settings := chosen.(botstrikes.Settings)
	house, err := f.Trees.house(ctx, log, cmp.Or(settings.Map, maps.Default), true)
	if err != nil {
		return nil, err
	}
	settings.House = house
	return settings.Open()
}

func sshCommands(arena plugin.Arena) []commands.Command {
	return []commands.Command{commands.HostedAs("tree", arena.Game, arena.Hosted, arena.Store)}
}

func offeredMaps(game games.Game) ([]*games.Map, error) {
	return withBuiltInMaps(game.(*botstrikes.Game).Map())
}

func withBuiltInMaps(played *games.Map) ([]*games.Map, error) {
	all := []*games.Map{played}
	for _, name := range maps.Names() {
		file, err := maps.BuiltIn(name)
		if err != nil {
			return nil, err
		}
		all = append(all, file)
	}
	return all, nil
}

// readDuelTree loads a tree under the limits of the ladder.
func readDuelTree(file, skill string) (*games.BotSpec, error) {
	loaded := treefile.Load(file, "")
	program := botstrikes.Program{Tree: loaded.Tree, Skill: treebot.DefaultSkill}
	err := loaded.Err()
	if err == nil {
		err = loaded.Tree.CheckRated()
	}
	if err == nil && skill != "" {
		program.Skill, err = treebot.FindSkill(skill)
	}
	return &games.BotSpec{Program: program, Rated: true, Owner: file}, err
}
