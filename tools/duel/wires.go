package duel

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/system/launch"
	"github.com/arenad/arenad/store"
)

var loopback = netip.MustParseAddrPort("127.0.0.1:0")

// listen opens the game's wire on free loopback ports, and sets s.invite.
func (s *server) listen(played *games.Map, config launch.Wiring) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(loopback))
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = listener.Close() })
	address := listener.Addr().String()
	mux := http.NewServeMux()
	switch s.host.Game.Info().Wire {
	case games.Lines:
		s.serveLines(listener)
		return nil
	case games.WebSocket:
		s.serveWebSockets(address, mux, config)
	case games.Datagrams:
		err = s.serveDatagrams(address, mux, played, config)
	}
	web := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = web.Serve(listener) }() // until the listener is closed
	return err
}

func (s *server) serveLines(listener net.Listener) {
	lines := &play.Server{Host: s.host, Log: zap.NewNop()}
	go func() { _ = lines.ServeTCP(listener) }() // until it is closed
	self, _ := os.Executable()                   // without it, bots have the placeholders
	path := launch.InstallSSH(self, s.dir.Path)
	s.invite = func(key string, _ store.Player) (launch.Invitation, error) {
		return launch.ForLines(listener.Addr().String(), key, path), nil
	}
}

func (s *server) serveWebSockets(address string, mux *http.ServeMux, config launch.Wiring) {
	mux.Handle("GET "+wsseat.Path, &wsseat.Server{Host: s.host, Log: zap.NewNop()})
	s.invite = func(key string, _ store.Player) (launch.Invitation, error) {
		return launch.ForWebSocket(wsseat.JoinURL("http://"+address, key), address, key, config.URLVariables), nil
	}
}

func (s *server) serveDatagrams(address string, mux *http.ServeMux, played *games.Map, config launch.Wiring) error {
	mapFile := filepath.Join(s.dir.Path, filepath.Base(played.Name)+config.MapExtension)
	if err := os.WriteFile(mapFile, played.Data, 0o600); err != nil {
		return err
	}
	port, err := udp.Open(udp.Config{
		ProtocolID: config.ProtocolID, Listen: loopback, URL: "http://" + address,
		Maps: []*games.Map{played}, Lifetime: time.Hour,
	}, s.host, zap.NewNop())
	if err != nil {
		return err
	}
	s.closers = append(s.closers, port.Close)
	for pattern, route := range port.Routes() {
		mux.Handle(pattern, route.Handler(zap.NewNop()))
	}
	s.invite = func(key string, player store.Player) (launch.Invitation, error) {
		tokenFile := s.tokenFile(key)
		return launch.ForDatagrams(tokenFile, mapFile), os.WriteFile(tokenFile, port.Token(player), 0o600)
	}
	return nil
}

func (s *server) tokenFile(key string) string { return filepath.Join(s.dir.Path, key+".token") }
