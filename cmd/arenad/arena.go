package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"path/filepath"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/arenad/arenad/front/commands"
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/rest"
	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/disconnect"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/sshd"
)

// goodbyeLimit is how long clients have to hang up by themselves when the arena stops.
const goodbyeLimit = 2 * time.Second

// arena is the parts of serve, wired together.
type arena struct {
	settings    *serveCommand
	log         *zap.Logger
	registry    *prometheus.Registry
	disconnects *disconnect.Counter
	store       *store.Store
	lobby       *lobby.Lobby

	play     *play.Server
	commands *commands.Router
	rest     *rest.API
	sockets  *wsseat.Server
	web      *http.ServeMux // the HTTP port; what it does not route goes to rest

	services []service
	serving  sync.WaitGroup
}

// service is an open port.
type service struct {
	serve func() error          // returns nil after stop
	stop  func(context.Context) // may be called without serve
}

func newArena(ctx context.Context, settings *serveCommand, catalog games.Catalog, db *store.Store, log *zap.Logger) (a *arena, err error) {
	a = &arena{settings: settings, log: log, registry: prometheus.NewRegistry(), store: db, web: http.NewServeMux()}
	a.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	a.disconnects = disconnect.NewCounter(a.registry)
	a.lobby, err = lobby.New(ctx, lobby.Config{Settings: settings.Lobby, Games: catalog, Store: db, Log: log, Registry: a.registry})
	if err != nil {
		return nil, err
	}
	a.play = &play.Server{Lobby: a.lobby, Store: db, Joiners: map[games.Wire]play.Joiner{}, Log: log, Disconnects: a.disconnects}
	a.commands = &commands.Router{Store: db, Log: log, Commands: []commands.Command{
		commands.Play(a.play), commands.Token(db), commands.Rename(db),
	}}
	a.rest = rest.New(a.lobby, db, log)
	a.sockets = &wsseat.Server{Lobby: a.lobby, Store: db, Log: log, Disconnects: a.disconnects}
	a.web.Handle("/", a.rest)
	a.web.HandleFunc("/healthz", a.healthz)
	return a, nil
}

// open opens every port. None is served before run, so a failure here has let nobody in.
func (a *arena) open() error {
	for _, open := range []func() error{
		a.openSSH,
		a.openHTTP,
		a.openWebSockets,
		a.openUDP,
		a.openBotPort,
		a.openMetrics,
	} {
		if err := open(); err != nil {
			return err
		}
	}
	return nil
}

// addTCP opens a port, unless it is off, for a server. stop may be nil.
func (a *arena) addTCP(host string, p *port, flag string, serve func(net.Listener) error, stop func(context.Context)) error {
	listener, err := p.listen(host, flag)
	if listener == nil {
		return err
	}
	a.services = append(a.services, service{
		serve: func() error { return serve(listener) },
		stop: func(ctx context.Context) {
			if stop != nil {
				stop(ctx)
			}
			_ = listener.Close() // the server may have closed it
		},
	})
	return nil
}

func (a *arena) openSSH() error {
	key, err := sshd.HostKey(filepath.Join(a.settings.Data, "ssh_host_ed25519_key"))
	if err != nil {
		return err
	}
	server := sshd.New(sshd.Config{HostKey: key, Banner: "SSH FIGHTER\r\n", Handle: a.commands.Handle, Log: a.log})
	return a.addTCP(a.settings.Listen, &a.settings.SSHPort, "ssh-port", server.Serve, server.Close)
}

func (a *arena) openBotPort() error {
	return a.addTCP(a.settings.Listen, &a.settings.BotPort, "bot-port", a.play.ServeTCP, nil)
}

func (a *arena) openHTTP() error {
	return a.addHTTP(a.settings.Listen, &a.settings.HTTPPort, "http-port", a.web)
}

// openWebSockets follows openHTTP, whose port it shares.
func (a *arena) openWebSockets() error {
	if a.settings.HTTPPort == portOff {
		return nil
	}
	address := a.settings.HTTPPort.on(a.settings.host())
	a.web.Handle(wsseat.Path, a.sockets)
	a.play.Joiners[games.WebSocket] = func(start lobby.MatchStart, _ store.Player) any {
		return map[string]string{"url": wsseat.JoinURL(address, start.Pass)}
	}
	return nil
}

func (a *arena) openMetrics() error {
	mux := http.NewServeMux()
	mux.Handle("/metrics", promhttp.HandlerFor(a.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("/healthz", a.healthz)
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return a.addHTTP(a.settings.MetricsListen, &a.settings.MetricsPort, "metrics-port", mux)
}

func (a *arena) addHTTP(host string, p *port, flag string, handler http.Handler) error {
	server := newHTTPServer(handler, a.log)
	serve := func(listener net.Listener) error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
	return a.addTCP(host, p, flag, serve, func(ctx context.Context) {
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	})
}

func newHTTPServer(handler http.Handler, log *zap.Logger) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: zap.NewStdLog(log), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
}

func (a *arena) healthz(w http.ResponseWriter, _ *http.Request) {
	select {
	case <-a.lobby.Closed():
		http.Error(w, "stopping", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// run serves until ctx ends or a port fails.
func (a *arena) run(ctx context.Context) error {
	failed := make(chan error, len(a.services))
	for _, s := range a.services {
		a.serving.Go(func() { failed <- s.serve() })
	}
	select {
	case <-ctx.Done():
		a.log.Info("stopping")
		return nil
	case err := <-failed:
		return err
	}
}

// close settles the matches first, so that players hear their results before the ports close.
func (a *arena) close() {
	a.lobby.Close()
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeLimit)
	defer cancel()
	for _, s := range a.services {
		a.serving.Go(func() { s.stop(ctx) })
	}
	a.serving.Wait()
	a.sockets.Wait()
}
