package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/alecthomas/kong"

	"github.com/arenad/arenad/front/door"
	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/transport/gate"
)

type serveCommand struct {
	Config     configFile `placeholder:"FILE" help:"A TOML file with any of these flags as keys."`
	Data       string     `default:"arenad-data" placeholder:"DIR" help:"The folder for the database and the host key (default: ${default})."`
	Listen     string     `default:"127.0.0.1" help:"The address to listen on. 0.0.0.0 opens the arena to the network."`
	PublicHost string     `placeholder:"NAME" help:"The name or address by which players reach this arena."`
	PublicURL  siteURL    `name:"public-url" placeholder:"URL" help:"The site's address, if a proxy serves it under another than its own."`

	SSHPort       port   `name:"ssh-port" default:"2223" help:"For bots and terminals. Any port may be 0 for a free one, or \"off\"."`
	HTTPPort      port   `name:"http-port" default:"8080" help:"For REST, pages and WebSockets."`
	UDPPort       port   `name:"udp-port" default:"27149" help:"For BotStrikes."`
	BotPort       port   `default:"off" help:"The bot protocol on plain TCP, unencrypted."`
	MetricsPort   port   `default:"9464" help:"For Prometheus."`
	MetricsListen string `default:"127.0.0.1" help:"The address of the metrics port."`

	DrainTimeout  time.Duration `default:"5s" help:"How long running matches may go on after SIGTERM, SIGHUP or Ctrl-C, before they are voided."`
	TokenLifetime time.Duration `default:"10m" help:"How long a BotStrikes invitation can be used to connect."`

	MaxUDPConnections int `name:"max-udp-connections" default:"4096" group:"Limits and proxies" help:"BotStrikes connections, apart from those to reserved seats."`

	TLS      tlsSettings       `embed:"" group:"HTTPS"`
	Gate     gate.Settings     `embed:"" group:"Limits and proxies"`
	Door     door.Settings     `embed:"" group:"Registration"`
	Terminal terminal.Settings `embed:"" group:"Registration"`
	Lobby    lobby.Settings    `embed:"" group:"Lobby and ladder"`
	Games    gameSettings      `embed:"" group:"Games"`
	Trees    treeFlags         `embed:"" group:"BotStrikes house bots"`
	Cluster  clusterSettings   `embed:"" group:"Cluster"`
	Log      logSettings       `embed:"" group:"Logging"`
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

func (c *serveCommand) Run(ctx context.Context) error {
	log := c.Log.logger()
	var err error
	if c.Games.BotStrikes.House, err = c.Trees.house(ctx, log, cmp.Or(c.Games.BotStrikes.Map, maps.Default), true); err != nil {
		return err
	}
	catalog, err := c.Games.open()
	if err != nil {
		return err
	}
	var data dataFolder
	defer data.close()
	if err := data.openWhenThereIsRoom(ctx, c, log); ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}

	a, err := newArena(ctx, c, catalog, data.db, log)
	if err != nil {
		return err
	}
	defer a.close()
	addStorageMetrics(a.registry, c.Data, a.lobby.StorageError)
	if err := a.open(); err != nil {
		return err
	}
	a.printWelcome(os.Stdout)
	return a.run(ctx)
}
