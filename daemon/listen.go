package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/pprof"
	"path/filepath"
	"strings"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/arenad/arenad/front/admin"
	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/plugin/toolkit"
	"github.com/arenad/arenad/transport/gate"
	"github.com/arenad/arenad/transport/poller"
	"github.com/arenad/arenad/transport/sshd"
)

// server serves a listener.
type server struct {
	serve func(net.Listener) error
	stop  func(context.Context) // nil if closing the listener is enough
}

func (a *arena) addListener(listener net.Listener, s server) {
	a.services = append(a.services, service{
		serve: func() error { return s.serve(listener) },
		stop: func(ctx context.Context) {
			if s.stop != nil {
				s.stop(ctx)
			}
			_ = listener.Close() // the server may have closed it
		},
	})
}

// addPublic opens one of the players' ports, unless it is off, behind the gate.
func (a *arena) addPublic(p *toolkit.Port, described gate.Port, s server) error {
	listener, err := p.Listen(a.settings.Listen, described.Name+"-port")
	if listener != nil {
		a.addListener(a.gate.Guard(poller.Listen(listener), described), s)
	}
	return err
}

func (a *arena) openSSH() error {
	key, err := sshd.HostKey(filepath.Join(a.settings.Data, admin.HostKeyFile))
	if err != nil {
		return err
	}
	banner := strings.ToUpper(a.lobby.Games()[0].Info().Title) + "\r\n"
	ssh := sshd.New(sshd.Config{
		HostKey: key, Banner: banner, Handle: a.commands.Handle, Log: a.log, Shares: a.shares,
		MaxSessions: a.settings.Gate.MaxConnections, MaxAddressSessions: a.settings.Gate.MaxAddressConnections,
	})
	refusal := func(why string) string { return "arenad: " + why + "\r\n" } // `ssh -v` shows it
	described := gate.Port{Name: "ssh", Refusal: refusal, BehindProxy: a.settings.onlyThroughProxy()}
	return a.addPublic(&a.settings.SSHPort, described, server{ssh.Serve, ssh.Close})
}

func (a *arena) openBotPort() error {
	described := gate.Port{Name: "bot", Refusal: play.Refusal, BehindProxy: a.settings.onlyThroughProxy()}
	return a.addPublic(&a.settings.BotPort, described, server{serve: a.play.ServeTCP})
}

func (a *arena) openHTTP() error {
	handler := a.gate.Handler(asPublicSite(a.settings.PublicURL, a.log, a.web), a.settings.siteBehindProxy())
	certificates, err := a.prepareTLS()
	if err != nil {
		return err
	}
	described := gate.Port{Name: "http", Refusal: gate.HTTPRefusal}
	unencrypted := handler
	if certificates != nil {
		unencrypted = a.browsersToHTTPS(handler)
	}
	if err := a.addPublic(&a.settings.HTTPPort, described, a.httpService(unencrypted)); err != nil {
		return err
	}
	plain := a.httpService(handler)
	secure := func(listener net.Listener) error { return plain.serve(tls.NewListener(listener, certificates)) }
	return a.addPublic(&a.settings.TLS.HTTPSPort, gate.Port{Name: "https"}, server{secure, plain.stop})
}

func (a *arena) openMetrics() error {
	mux := http.NewServeMux()
	mux.Handle("/metrics", promhttp.HandlerFor(a.registry, promhttp.HandlerOpts{}))
	a.addProbes(mux)
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	listener, err := a.settings.MetricsPort.Listen(a.settings.MetricsListen, "metrics-port")
	if listener != nil {
		a.addListener(listener, a.httpService(mux))
	}
	return err
}

func (a *arena) httpService(handler http.Handler) server {
	web := toolkit.NewHTTPServer(handler, a.log)
	return server{
		serve: func(listener net.Listener) error {
			if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
		stop: func(ctx context.Context) {
			if err := web.Shutdown(ctx); err != nil {
				_ = web.Close()
			}
		},
	}
}
