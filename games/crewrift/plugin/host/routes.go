package host

import (
	"cmp"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/internal/failure/disconnect"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/transport/ws"
)

// Handler serves the original's routes.
func (t *Table) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", answer(http.StatusOK, "healthy"))
	mux.HandleFunc("GET /{$}", answer(http.StatusOK, "Crewrift server"))
	mux.HandleFunc("GET /player", t.servePlayer)
	for _, path := range []string{"/global", "/admin", "/replay"} {
		mux.HandleFunc("GET "+path, t.operator(t.viewer("")))
	}
	mux.HandleFunc("GET /reward", t.operator(t.viewer(crewrift.Rewards)))
	for path, control := range map[string]http.HandlerFunc{"/control/restart": t.restart, "/control/kick": t.kick} {
		mux.HandleFunc("POST "+path, t.operator(t.live(control)))
		mux.HandleFunc("OPTIONS "+path, answer(http.StatusNoContent, ""))
	}
	return mux
}

func answer(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text) // a client that has gone needs no answer
	}
}

// operator guards a route that reveals the roles or steers the game.
func (t *Table) operator(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := cmp.Or(r.URL.Query().Get("key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		allowed := isLocal(r)
		if t.config.OperatorToken != "" {
			allowed = sameSecret(given, t.config.OperatorToken) // the bots may be on this machine too
		}
		if allowed {
			next(w, r)
			return
		}
		const why = "this route needs the --operator-token, as a Bearer token or as ?key="
		http.Error(w, why, http.StatusForbidden)
	}
}

// isLocal reports whether a program on this machine made a request for itself. A proxy relays
// other people's, and a browser makes them for whatever page it has open.
func isLocal(r *http.Request) bool {
	isLoopback := func(hostPort string) bool {
		host := (&url.URL{Host: hostPort}).Hostname()
		address, err := netip.ParseAddr(host)
		return host == "localhost" || err == nil && (address.IsLoopback() || address.IsUnspecified())
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if page, err := url.Parse(origin); err != nil || !isLoopback(page.Host) {
			return false
		}
	}
	proxied := r.Header.Get("Forwarded")+r.Header.Get("X-Forwarded-For")+r.Header.Get("X-Real-Ip") != ""
	return isLoopback(r.RemoteAddr) && !proxied
}

// viewer serves an all-seeing stream. What it receives moves nothing but its own picture.
func (t *Table) viewer(format string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Has("name") || query.Has("slot") || query.Has("token") {
			http.Error(w, "Viewers take no name, slot or token: players connect to /player.", http.StatusForbidden)
			return
		}
		t.mu.Lock()
		socket, conn := t.connect(w, r, games.AllSeeing, format, func() {})
		t.mu.Unlock()
		if socket != nil {
			t.serve(socket, conn, t.config.Log.With(zap.String("viewer", r.URL.Path)), func() {})
		}
	}
}

// connect upgrades a request, calls prepare and joins the socket to the match. It returns nil if it
// has answered in another way. With no format, the request may choose. It needs the table's lock.
func (t *Table) connect(
	w http.ResponseWriter, r *http.Request, slot int, format string, prepare func(),
) (*ws.Conn, *match.Conn) {
	kind := ws.Text
	if format == "" {
		kind, format = ws.Binary, cmp.Or(strings.ToLower(r.URL.Query().Get("protocol")), crewrift.Sprite)
	}
	switch {
	case t.closed:
		tableClosed.send(w)
		return nil, nil
	case kind == ws.Binary && format != crewrift.Sprite && format != crewrift.Bitscreen:
		http.Error(w, "protocol must be sprite or bitscreen", http.StatusBadRequest)
		return nil, nil
	case !ws.IsUpgrade(r):
		http.Error(w, "this route is a WebSocket", http.StatusUpgradeRequired)
		return nil, nil
	}
	socket, err := ws.Upgrade(w, r, kind)
	if err != nil {
		return nil, nil
	}
	prepare()
	conn, err := t.run.Connect(slot, match.Reader{Sink: socket, Format: format})
	if err != nil {
		socket.End(disconnect.Refused, err.Error())
		go socket.Serve(func([]byte) {}, func() {})
		return nil, nil
	}
	t.open(socket)
	return socket, conn
}

// live runs a control under the table's lock, unless a replay is playing.
func (t *Table) live(control http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if t.game == nil {
			showingReplay.send(w)
			return
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		control(w, r)
	}
}

func (t *Table) restart(w http.ResponseWriter, r *http.Request) {
	if err := t.run.Input(0, crewrift.RestartInput()); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	for slot, s := range t.seats {
		if s.house && t.kicked[s.name] {
			t.run.Tell(slot, games.Resumed)
		}
	}
	clear(t.kicked)
	t.config.Log.Info("restarted")
	answer(http.StatusAccepted, "restart queued\n")(w, r)
}

func (t *Table) kick(w http.ResponseWriter, r *http.Request) {
	name := crewrift.CleanName(r.URL.Query().Get("identity"))
	if name == "" {
		http.Error(w, "missing identity", http.StatusBadRequest)
		return
	}
	t.kicked[name] = true
	if slot := t.slotNamed(name); slot != rules.None {
		_ = t.run.Input(slot, crewrift.KickInput()) // fails only once the table has closed
		if socket := t.seats[slot].socket; socket != nil {
			socket.End(disconnect.Refused, wasKicked.text)
		}
		t.config.Log.Info("player kicked", zap.Int("slot", slot), zap.String("name", name))
	}
	answer(http.StatusAccepted, "kick queued\n")(w, r)
}
