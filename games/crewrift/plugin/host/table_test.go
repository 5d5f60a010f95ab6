package host

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/match"
)

// host is a table that its test ticks by hand.
type host struct {
	*Table
	t   *testing.T
	url string
}

func newHost(t *testing.T, options string, change func(*Config)) host {
	t.Helper()
	file := rules.NewFile()
	text := `{"startWaitTicks": 0, "roleRevealTicks": 0, "minPlayers": 2` + options + `}`
	if err := file.ReadStrict([]byte(text)); err != nil {
		t.Fatal(err)
	}
	packed, _ := crewrift.ReadMap("")
	config := Config{File: file, Map: packed, Record: true, Log: zap.NewNop()}
	if change != nil {
		change(&config)
	}
	table, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(table.Handler())
	t.Cleanup(server.Close)
	t.Cleanup(table.Close)
	return host{table, t, server.URL}
}

// try returns a socket that has its place in the match, or else the refusal as "status text".
func (h host) try(path string) (*websocket.Conn, string) {
	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(h.url, "http")+path, nil)
	if errors.Is(err, websocket.ErrBadHandshake) {
		return nil, describe(response)
	} else if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { socket.Close() })
	h.await(func() bool { return true }) // the handler holds the lock until it has finished seating
	return socket, ""
}

func describe(response *http.Response) string {
	body, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(body)
}

func (h host) dial(path string) *websocket.Conn {
	h.t.Helper()
	socket, refusal := h.try(path)
	if socket == nil {
		h.t.Fatalf("%s: %s", path, refusal)
	}
	return socket
}

func (h host) refuses(path, want string) {
	h.t.Helper()
	if _, got := h.try(path); got != want+"\n" {
		h.t.Errorf("%s: got %q, want %q", path, got, want)
	}
}

func (h host) await(holds func() bool) {
	for done := false; !done; time.Sleep(time.Millisecond) {
		h.mu.Lock()
		done = holds()
		h.mu.Unlock()
	}
}

func (h host) hangUp(socket *websocket.Conn, slot int) {
	socket.Close()
	h.await(func() bool { return h.seats[slot].socket == nil })
}

func (h host) names() (names string) {
	h.run.Inspect(func(games.Match, int) {
		for _, p := range h.game.Players {
			names += p.Name + " "
		}
	})
	return strings.TrimSpace(names)
}

func (h host) request(method, path string, change func(*http.Request)) string {
	r := httptest.NewRequest(method, path, nil)
	w := httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:1"
	if change != nil {
		change(r)
	}
	h.Handler().ServeHTTP(w, r)
	return describe(w.Result())
}

// closeText reads a socket to its end.
func closeText(socket *websocket.Conn) string {
	for {
		if _, _, err := socket.ReadMessage(); err != nil {
			return err.Error()
		}
	}
}

func TestAClosedRosterAdmitsOnlyItsTokens(t *testing.T) {
	h := newHost(t, `, "closedRoster": true, "tokens": ["a", "b", "c"], "players": [{"name": "Ann Lee"}]`, nil)
	for path, want := range map[string]string{
		"?slot=16&token=a":        "403 Player slot must be between 0 and 15.",
		"?slot=x":                 "403 Player slot must be between 0 and 15.",
		"?slot=3&token=a":         "403 Player slot is outside configured roster.",
		"?slot=1&token=a":         "403 Player token does not match configured slot 1.",
		"?slot=0":                 "403 Player token does not match configured slot 0.",
		"?token=z":                "403 Player credentials do not match configured roster.",
		"?name=Ann_Lee":           "403 Player credentials do not match configured roster.",
		"?token=a&name=Bob":       "403 Player credentials do not match configured roster.",
		"":                        "403 Player credentials do not match configured roster.",
		"?token=a&protocol=vt100": "400 protocol must be sprite or bitscreen",
	} {
		h.refuses("/player"+path, want)
	}
	bits := h.dial("/player?token=c&protocol=bitscreen") // not the lowest free slot
	h.dial("/player?slot=0&token=%20a&name=Ann+Lee")
	first := h.dial("/player?slot=1&token=b")
	h.run.Tick()
	if _, frame, _ := bits.ReadMessage(); len(frame) != 8192 || h.names() != "Ann_Lee Player2 Player3" {
		t.Errorf("a frame of %d bytes, with players %s", len(frame), h.names())
	}
	second := h.dial("/player?token=b")
	h.run.Tick()
	_, frame, _ := second.ReadMessage()
	if !bytes.Contains(frame, []byte("walkability map")) ||
		!strings.Contains(closeText(first), "taken over") {
		t.Error("the second connection did not replace the first")
	}
}

func TestAnOpenSeatIsKeptForItsOwnPlayer(t *testing.T) {
	h := newHost(t, `, "minPlayers": 3`, nil)
	ann := h.dial("/player?name=ann&token=mine")
	nameless := h.dial("/player")
	h.dial("/player")
	h.refuses("/player?slot=1", "409 Player slot is taken.")
	h.refuses("/player?slot=5&name=ann", "409 Player name is in use.")
	h.run.Tick()
	h.hangUp(ann, 0)
	h.hangUp(nameless, 1)
	h.refuses("/player?slot=0&name=thief", "409 Player slot is taken.")
	h.refuses("/player?name=ann&token=guess", "409 Player slot is taken.")
	h.dial("/player?name=ann&token=mine")
	h.dial("/player")
	h.dial("/player?name=late")
	h.run.Tick()
	if h.names() != "ann Player1 Player2" || h.game.Expecting() {
		t.Errorf("players %s", h.names())
	}
	h.request("POST", "/control/restart", nil)
	h.run.Tick()
	if h.names() != "ann Player1 Player2 late" {
		t.Errorf("after a restart, players %s", h.names())
	}
}

func TestKickAndRestartAreInTheReplay(t *testing.T) {
	h := newHost(t, `, "minPlayers": 6, "tokens": ["secret"]`, func(c *Config) { c.House = 5 })
	ann := h.dial("/player?name=ann&token=secret")
	h.refuses("/player?slot=5", "409 Player slot is taken.")
	h.run.Tick()
	for _, name := range []string{"ann", "House6"} {
		if got := h.request("POST", "/control/kick?identity="+name, nil); got != "202 kick queued\n" {
			t.Fatal(got)
		}
	}
	if got := closeText(ann); !strings.Contains(got, "kicked") || h.names() != "House2 House3 House4 House5" {
		t.Errorf("closed with %s, leaving %s", got, h.names())
	}
	h.hangUp(ann, 0)
	h.refuses("/player?name=ann&token=secret", "409 player was kicked")
	if got := h.request("POST", "/control/restart", nil); got != "202 restart queued\n" {
		t.Fatal(got)
	}
	h.dial("/player?name=ann&token=secret")
	for range 30 {
		h.run.Tick()
	}
	if h.game.Phase != rules.Playing {
		t.Errorf("%v with %s", h.game.Phase, h.names())
	}
	h.run.Abort(match.ServerStopped)
	recording := h.run.Outcome().Replay
	player, err := recording.Play(games.Catalog{crewrift.New()})
	if err != nil || player.Each(nil) != nil || bytes.Contains(recording.Setup.Options, []byte("secret")) {
		t.Fatalf("the replay fails or holds a token: %v", err)
	}

	looped := newHost(t, "", func(c *Config) { c.Playback = recording })
	looped.refuses("/player", "409 a replay is playing")
	viewer := looped.dial("/replay")
	firstFrames := 0
	for range recording.Ticks() + 2 {
		looped.run.Tick()
		if _, frame, _ := viewer.ReadMessage(); frame[0] == 0x04 {
			firstFrames++
		}
	}
	if got := looped.request("POST", "/control/restart", nil); firstFrames != 3 || got != "409 a replay is playing\n" {
		t.Errorf("%d first frames (want the start, the restart and the loop); restart gives %q", firstFrames, got)
	}
}

func TestRolesAndControlsNeedTheOperator(t *testing.T) {
	h := newHost(t, "", func(c *Config) { c.OperatorToken = "key" })
	tokenless := newHost(t, "", nil)
	remote := func(r *http.Request) { r.RemoteAddr = "192.0.2.1:1" }
	for _, route := range []string{
		"GET /global", "GET /admin", "GET /replay", "GET /reward", "POST /control/restart", "POST /control/kick",
	} {
		method, path, _ := strings.Cut(route, " ")
		for name, c := range map[string]struct {
			query                   string
			change                  func(*http.Request)
			withToken, withoutToken bool // whether such a table allows it
		}{
			"loopback":  {withoutToken: true},
			"remote":    {change: remote},
			"empty key": {query: "?key=", change: remote},
			"wrong key": {query: "?key=kex", change: remote},
			"key":       {query: "?key=key", change: remote, withToken: true},
			"bearer": {
				change:    func(r *http.Request) { remote(r); r.Header.Set("Authorization", "Bearer key") },
				withToken: true,
			},
			"proxied":        {change: func(r *http.Request) { r.Header.Set("X-Forwarded-For", "192.0.2.1") }},
			"a foreign page": {change: func(r *http.Request) { r.Header.Set("Origin", "https://example.com") }},
		} {
			if got := h.request(method, path+c.query, c.change); strings.HasPrefix(got, "403") == c.withToken {
				t.Errorf("%s, %s: %s", route, name, got)
			}
			got := tokenless.request(method, path+c.query, c.change)
			if strings.HasPrefix(got, "403") == c.withoutToken {
				t.Errorf("%s, %s, with no operator token: %s", route, name, got)
			}
		}
	}
	for path, want := range map[string]string{
		"/healthz": "200 healthy", "/nothing": "404", "/player": "426", "/global?token=key": "403",
	} {
		if got := h.request("GET", path, nil); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestViewersCannotSteerAndGarbageEndsNothing(t *testing.T) {
	h := newHost(t, `, "maxGames": 1, "maxTicks": 20, "gameOverTicks": 2`, func(c *Config) { c.House = 1 })
	player := h.dial("/player?name=ann")
	viewer := h.dial("/global")
	rewards := h.dial("/reward")
	_ = viewer.WriteMessage(websocket.BinaryMessage, []byte("\x81\x01\x006"))
	ended := make(chan Outcome)
	go func() { ended <- h.Run(t.Context(), match.Pace{Lockstep: true, Period: time.Hour}) }()
	kind, totals, _ := rewards.ReadMessage()
	if kind != websocket.TextMessage || !strings.HasPrefix(string(totals), "reward ann 0\nwins_imposter ann 0\n") {
		t.Errorf("totals %q", totals)
	}
	for range 22 {
		if _, _, err := player.ReadMessage(); err != nil {
			t.Fatal(err)
		}
		for _, message := range []string{"\x86\x01\x00\x00\x00\x09", "\x84", "\xf2", "\x00\xff", "\x85"} {
			_ = player.WriteMessage(websocket.BinaryMessage, []byte(message))
		}
	}
	if outcome := <-ended; outcome.Fault || outcome.Replay.Ticks() != 22 || !outcome.Results.Win[0] {
		t.Errorf("%d ticks with %+v", outcome.Replay.Ticks(), outcome.Results)
	}
}

func TestAQuickBotDoesNotRunDownTheClockOfALateOne(t *testing.T) {
	h := newHost(t, "", nil)
	player := h.dial("/player")
	started := time.Now()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go h.Run(ctx, match.Pace{Lockstep: true})
	for range 5 {
		_, _, _ = player.ReadMessage()
		_ = player.WriteMessage(websocket.BinaryMessage, []byte{0x85})
	}
	if took := time.Since(started); took < 3*time.Second/rules.TickRate {
		t.Errorf("five lobby ticks took %v", took)
	}
}
