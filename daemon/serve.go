// Package daemon wires the store, the lobby and the fronts together, and serves them.
package daemon

import (
	"context"
	"os"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/terminal"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/transport/gate"
)

// Settings are the operator's choices, apart from the games' own.
type Settings struct {
	Data       string  `default:"arenad-data" placeholder:"DIR" help:"The folder for the database and the host key (default: ${default})."`
	Listen     string  `default:"127.0.0.1" help:"The address to listen on. 0.0.0.0 opens the arena to the network."`
	PublicHost string  `placeholder:"NAME" help:"The name or address by which players reach this arena."`
	PublicURL  siteURL `name:"public-url" placeholder:"URL" help:"The site's address, if a proxy serves it under another than its own."`

	SSHPort       toolkit.Port `name:"ssh-port" default:"2223" help:"For bots and terminals. Any port may be 0 for a free one, or \"off\"."`
	HTTPPort      toolkit.Port `name:"http-port" default:"8080" help:"For REST, pages and WebSockets."`
	UDPPort       toolkit.Port `name:"udp-port" default:"27149" help:"For a game on UDP."`
	BotPort       toolkit.Port `default:"off" help:"The bot protocol on plain TCP, unencrypted."`
	MetricsPort   toolkit.Port `default:"9464" help:"For Prometheus."`
	MetricsListen string       `default:"127.0.0.1" help:"The address of the metrics port."`

	DrainTimeout  time.Duration `default:"5s" help:"How long running matches may go on after SIGTERM, SIGHUP or Ctrl-C, before they are voided."`
	TokenLifetime time.Duration `default:"10m" help:"How long an invitation to the UDP port can be used to connect."`

	MaxUDPConnections int `name:"max-udp-connections" default:"4096" group:"Limits and proxies" help:"UDP connections, apart from those to reserved seats."`

	TLS      tlsSettings       `embed:"" group:"HTTPS"`
	Gate     gate.Settings     `embed:"" group:"Limits and proxies"`
	Signup   signup.Settings   `embed:"" group:"Registration"`
	Terminal terminal.Settings `embed:"" group:"Registration"`
	Lobby    lobby.Settings    `embed:"" group:"Lobby and ladder"`
	Hosted   hosted.Settings   `embed:"" group:"Hosted bots"`
	Cluster  clusterSettings   `embed:"" group:"Cluster"`
	Log      toolkit.LogFlags  `embed:"" group:"Logging"`
}

// Run serves until ctx ends or a port fails. The catalog holds the plug-ins' games, in the same order.
func Run(ctx context.Context, settings *Settings, plugins plugin.List, catalog games.Catalog, log *zap.Logger) error {
	var data dataFolder
	defer data.close()
	err := data.openWhenThereIsRoom(ctx, settings, log)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		return err
	}
	a := &arena{settings: settings, plugins: plugins, store: data.db, log: log}
	if settings.Hosted.Only {
		return a.rateOnly(ctx, catalog)
	}
	if err := a.build(ctx, catalog); err != nil {
		return err
	}
	defer a.close()
	addStorageMetrics(a.registry, settings.Data, a.lobby.StorageError)
	if err := a.open(); err != nil {
		return err
	}
	a.printWelcome(os.Stdout)
	return a.run(ctx)
}
