package daemon

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"go.uber.org/zap"

	"github.com/arenad/arenad/cluster"
	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/front/commands"
	"github.com/arenad/arenad/front/host"
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/front/signup"
	"github.com/arenad/arenad/front/web"
	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/hosted"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/plugin"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
)

// goodbyeLimit is how long clients have to hang up by themselves when the arena stops.
const goodbyeLimit = 2 * time.Second

// arena is the parts of serve, wired together.
type arena struct {
	settings    *Settings
	plugins     plugin.List
	log         *zap.Logger
	registry    *prometheus.Registry
	disconnects *disconnect.Counter
	store       *store.Store
	lobby       *lobby.Lobby
	hosted      *hosted.Service
	contests    *contest.Service
	node        *cluster.Node // nil outside a cluster
	gate        *gate.Gate
	shares      *share.Registry
	cpu         *share.CPU // for replays and uploads
	signup      *signup.Registrar

	play     *play.Server
	commands *commands.Router
	rest     *rest.API
	sockets  *wsseat.Server
	site     *web.Site
	web      *http.ServeMux // the HTTP port; what it does not route goes to rest

	services []service
	serving  sync.WaitGroup
}

// service is an open port.
type service struct {
	serve func() error          // returns nil after stop
	stop  func(context.Context) // may be called without serve
}

// build makes the parts, and opens no port.
func (a *arena) build(ctx context.Context, catalog games.Catalog) (err error) {
	settings := a.settings
	db := a.store
	log := a.log
	a.web = http.NewServeMux()
	a.buildMetrics()
	a.disconnects = disconnect.NewCounter(a.registry)
	a.cpu = a.shares.CPU("simulation_microseconds", "simulation", 0.5)
	if a.gate, err = gate.New(settings.Gate, a.shares, log); err != nil {
		return err
	}
	a.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "arenad_connections", Help: "Open TCP connections of players and visitors.",
	}, func() float64 { return float64(a.gate.Connections()) }))
	if a.signup, err = signup.New(settings.Signup, db, a.shares); err != nil {
		return err
	}
	if err := a.buildHosted(catalog); err != nil {
		return err
	}
	config := lobby.Config{Settings: settings.Lobby, Games: catalog, Store: db, Log: log, Registry: a.registry}
	config.Shares, config.Unreachable = a.shares, settings.unreachable
	config.Bots = a.hosted
	config.KernelTimers = true
	if err := a.connectCluster(&config); err != nil {
		return err
	}
	if a.lobby, err = lobby.New(ctx, config); err != nil {
		return err
	}
	if a.node != nil {
		a.node.Serve(a.lobby)
	}
	a.contests = contest.New(a.lobby, db, a.hosted, log)
	ladder := host.Ladder{Lobby: a.lobby, Store: db}
	a.play = &play.Server{Host: ladder, Joiners: map[games.Wire]play.Joiner{}, Log: log, Disconnects: a.disconnects}
	a.play.Backlogs = play.NewBacklogs(a.shares)
	a.commands = &commands.Router{Signup: a.signup, Gate: a.gate, Log: log, Commands: []commands.Command{
		commands.Play(a.play), commands.Token(db), commands.Rename(db), commands.Human(db, a.lobby),
		commands.Hosted(a.hosted, db), commands.Contest(a.contests),
	}}
	apis := map[string]rest.Game{}
	for i, p := range a.plugins {
		apis[p.Name] = p.REST
		if p.Serve.SSHCommands != nil {
			own := p.Serve.SSHCommands(plugin.Arena{Game: catalog[i], Lobby: a.lobby, Store: db, Hosted: a.hosted})
			a.commands.Commands = append(a.commands.Commands, own...)
		}
	}
	if settings.Signup.JoinCode != "" {
		a.commands.Commands = append(a.commands.Commands, commands.Join())
	}
	a.rest = rest.New(a.lobby, db, a.cpu, apis, log)
	a.rest.AddHosted(a.hosted)
	a.rest.AddContests(a.contests)
	a.sockets = &wsseat.Server{Host: ladder, Log: log, Disconnects: a.disconnects}
	a.site = web.New(web.Config{
		Lobby: a.lobby, Store: db, Signup: a.signup, Play: a.play, Shares: a.shares, CPU: a.cpu,
		Hosted: a.hosted, Contests: a.contests,
		Games: a.plugins.Sites(), Address: settings.address, Log: log, Disconnects: a.disconnects,
	})
	a.site.Register(a.web, a.rest)
	a.addProbes(a.web)
	return nil
}

func (a *arena) buildMetrics() {
	a.registry = prometheus.NewRegistry()
	a.registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	a.shares = share.NewRegistry(a.registry)
}

// unreachable reports whether the port on which a player would join a game is off. People join in a browser.
func (c *Settings) unreachable(game *games.Info, player store.Player) bool {
	if player.Bot && game.Wire == games.Datagrams {
		return c.UDPPort == toolkit.PortOff
	}
	return c.site() == ""
}

// open opens every port. None is served before run, so a failure here has let nobody in.
func (a *arena) open() error {
	for _, open := range []func() error{
		a.openSSH,
		a.openHTTP,
		a.openWebSockets,
		a.openTerminal,
		a.openUDP,
		a.openBotPort,
		a.openMetrics,
		a.openAdmin,
	} {
		if err := open(); err != nil {
			return err
		}
	}
	return nil
}

// openWebSockets follows openHTTP, whose ports it shares.
func (a *arena) openWebSockets() error {
	site := a.settings.site()
	if site == "" {
		return nil
	}
	a.web.Handle(wsseat.Path, a.sockets)
	a.commands.Commands = append(a.commands.Commands, commands.Login(a.store, a.settings.address().LoginLink))
	a.play.Joiners[games.WebSocket] = func(start lobby.MatchStart, _ store.Player) any {
		return map[string]string{"url": wsseat.JoinURL(site, start.Pass)}
	}
	return nil
}

// run serves until ctx ends or a port fails.
func (a *arena) run(ctx context.Context) error {
	if a.node != nil {
		a.node.Start()
	}
	a.hosted.Start(a.lobby)
	directing, stopDirecting := context.WithCancel(ctx)
	var director sync.WaitGroup
	director.Go(func() { a.contests.Run(directing) })
	defer director.Wait()
	defer stopDirecting()
	failed := make(chan error, len(a.services))
	for _, s := range a.services {
		a.serving.Go(func() { failed <- s.serve() })
	}
	select {
	case <-ctx.Done():
		a.log.Info("stopping", zap.Int("matches", a.lobby.Unfinished()), zap.Duration("drain", a.settings.DrainTimeout))
		ctx, cancel := context.WithTimeout(context.Background(), a.settings.DrainTimeout)
		defer cancel()
		_ = a.lobby.Drain(ctx) // what is still running is then voided
		return nil
	case err := <-failed:
		return err
	}
}

// close settles the matches first, so that players hear their results before the ports close.
func (a *arena) close() {
	a.lobby.Close()
	a.hosted.Close()
	a.closePorts()
	a.sockets.Wait()
	a.site.Wait()
	if a.node != nil {
		a.node.Close()
	}
}

func (a *arena) closePorts() {
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeLimit)
	defer cancel()
	for _, s := range a.services {
		a.serving.Go(func() { s.stop(ctx) })
	}
	a.serving.Wait()
}
