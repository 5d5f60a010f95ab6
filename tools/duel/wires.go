package duel

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/play"
	"github.com/arenad/arenad/front/udp"
	"github.com/arenad/arenad/front/wsseat"
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/transport/tcp"
)

// WireConfig is what a game's bots expect beyond what games.Info says.
type WireConfig struct {
	URLVariables []string // for WebSockets: the environment variables that hold the address
	ProtocolID   uint64   // for datagrams
	MapExtension string   // for datagrams: of the map's file
}

var loopback = netip.MustParseAddrPort("127.0.0.1:0")

// listen opens the game's wire on free loopback ports, and sets r.invite.
func (r *reception) listen(played *games.Map, config WireConfig) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(loopback))
	if err != nil {
		return err
	}
	r.closers = append(r.closers, func() { _ = listener.Close() })
	address, mux := listener.Addr().String(), http.NewServeMux()
	switch r.game.Info().Wire {
	case games.Lines:
		r.serveLines(listener)
		return nil
	case games.WebSocket:
		r.serveWebSockets(address, mux, config)
	case games.Datagrams:
		err = r.serveDatagrams(address, mux, played, config)
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // until the listener is closed
	return err
}

func (r *reception) serveLines(listener net.Listener) {
	go func() { _ = tcp.Serve(listener, func(conn *tcp.Conn) { play.ServePrivate(conn, r.game, r) }) }() // until it is closed
	address, path := listener.Addr().String(), installSSH(r.dir.Path)
	r.invite = func(key string) (invitation, error) {
		return invitation{
			words: map[string]string{"{tcp}": address, "{key}": key},
			env:   []string{"PATH=" + path, relayVariable + "=" + key + "@" + address},
		}, nil
	}
}

// SignIn implements play.Host.
func (r *reception) SignIn(key string) (name string, known bool) {
	if p := r.find(key); p != nil {
		return p.name, true
	}
	return "", false
}

// Queue implements play.Host.
func (r *reception) Queue(key string, guest *play.Guest, pick int) {
	r.arrive(key, arrival{guest, pick})
}

// Refused implements play.Host, and serves the other wires too.
func (r *reception) Refused(key string, why error) {
	if p := r.find(key); p != nil {
		p.refusal.Store(&why)
	}
}

func (r *reception) serveWebSockets(address string, mux *http.ServeMux, config WireConfig) {
	mux.HandleFunc("GET "+wsseat.Path, func(w http.ResponseWriter, request *http.Request) {
		key := strings.TrimSpace(request.URL.Query().Get("token"))
		if r.find(key) == nil {
			http.Error(w, "the token is not one of this duel's: use {url} or {token} in the bot's command", http.StatusForbidden)
			return
		}
		arrive := func(guest *wsseat.Guest) { r.arrive(key, arrival{client: guest}) }
		wsseat.ServePrivate(w, request, r.game.Info(), arrive, func(why error) { r.Refused(key, why) })
	})
	r.invite = func(key string) (invitation, error) {
		url := wsseat.JoinURL("http://"+address, key)
		i := invitation{words: map[string]string{"{url}": url, "{tcp}": address, "{key}": key, "{token}": key}}
		for _, variable := range config.URLVariables {
			i.env = append(i.env, variable+"="+url)
		}
		return i, nil
	}
}

func (r *reception) serveDatagrams(address string, mux *http.ServeMux, played *games.Map, config WireConfig) error {
	mapFile := filepath.Join(r.dir.Path, filepath.Base(played.Name)+config.MapExtension)
	if err := os.WriteFile(mapFile, played.Data, 0o600); err != nil {
		return err
	}
	foyer, err := udp.OpenFoyer(
		udp.Config{ProtocolID: config.ProtocolID, Listen: loopback, URL: "http://" + address, Maps: []*games.Map{played}, Lifetime: time.Hour},
		func(key string, visitor *udp.Visitor) { r.arrive(key, arrival{client: visitor}) }, r.Refused)
	if err != nil {
		return err
	}
	r.closers = append(r.closers, foyer.Close)
	for pattern, route := range foyer.Routes() {
		mux.Handle(pattern, route.Handler(zap.NewNop()))
	}
	r.invite = func(key string) (invitation, error) {
		tokenFile := r.tokenFile(key)
		return invitation{words: map[string]string{"{token}": tokenFile, "{map}": mapFile}}, os.WriteFile(tokenFile, foyer.Invite(key), 0o600)
	}
	return nil
}

func (r *reception) tokenFile(key string) string { return filepath.Join(r.dir.Path, key+".token") }
