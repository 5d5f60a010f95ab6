package main

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
)

func (d *daemon) url(path string) string { return "http://" + d.address("http") + path }

// visitor is a browser without JavaScript: a cookie jar.
type visitor struct {
	t      *testing.T
	d      *daemon
	client *http.Client
	origin string // of the page that it acts for
}

func (d *daemon) visit(t *testing.T) *visitor {
	return &visitor{t, d, &http.Client{Jar: must(cookiejar.New(nil))}, d.url("")}
}

// sees gets a page, or posts a form to it, and checks the status and some text.
func (v *visitor) sees(path string, form url.Values, status int, texts ...string) string {
	v.t.Helper()
	request := must(http.NewRequest(http.MethodGet, v.d.url(path), nil))
	if form != nil {
		request = must(http.NewRequest(http.MethodPost, v.d.url(path), strings.NewReader(form.Encode())))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Origin", v.origin)
	}
	request.Header.Set("Accept", "text/html")
	response := must(v.client.Do(request))
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	if strings.HasPrefix(page, "<!doctype") &&
		!strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		v.t.Errorf("%s has no content security policy", path)
	}
	for _, text := range append(texts, "") {
		if response.StatusCode != status || !strings.Contains(html.UnescapeString(page), text) {
			v.t.Fatalf("%s: want %d with %q, got %d:\n%s", path, status, text, response.StatusCode, page)
		}
	}
	return page
}

func (v *visitor) dial(path string) (*websocket.Conn, int) {
	dialer := websocket.Dialer{Jar: v.client.Jar}
	socket, response, _ := dialer.Dial("ws://"+v.d.address("http")+path, http.Header{"Origin": {v.origin}})
	if socket != nil {
		v.t.Cleanup(func() { socket.Close() })
	}
	return socket, response.StatusCode
}

// socketWriter sends each write as one message.
type socketWriter struct{ *websocket.Conn }

func (s socketWriter) Write(p []byte) (int, error) {
	return len(p), s.WriteMessage(websocket.BinaryMessage, p)
}

// play opens a play socket, and passes its JSON on as a bot's lines.
func (v *visitor) play(query string) *bot {
	v.t.Helper()
	socket, status := v.dial("/ws/play" + query)
	if socket == nil {
		v.t.Fatalf("no play socket: %d", status)
	}
	out, lines := io.Pipe()
	go func() {
		defer lines.Close()
		for {
			_, message, err := socket.ReadMessage()
			if err != nil {
				return
			}
			if gjson.ValidBytes(message) {
				_, _ = lines.Write(append(message, '\n'))
			}
		}
	}()
	return newBot(v.t, socketWriter{socket}, out, func() { socket.Close() })
}

func loginCode(t *testing.T, text string) url.Values {
	t.Helper()
	found := regexp.MustCompile(`/login\?code=(\w+)`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no login link in %s", text)
	}
	return url.Values{"code": {found[1]}}
}

func TestEveryPageShowsAnEmptyArenaAndABusyOne(t *testing.T) {
	t.Parallel()
	d := serve(t)
	v := d.visit(t)
	holds(t, d.get("/"), "service", `"ringside"`)
	v.sees("/", nil, 200, "Nobody is playing", "ssh -p "+d.port("ssh"))
	for _, game := range d.get("/api/games").Array() {
		name := game.Get("name").Str
		v.sees("/ladder?game="+name, nil, 200, "Nobody is on this ladder",
			"HOUSE-"+strings.ToUpper(game.Get("house.0.level").Str))
		v.sees("/matches?game="+name, nil, 200, "No matches yet")
		v.sees("/lounge", nil, 200, `data-challenge="house:`+game.Get("house.0.level").Str, game.Get("title").Str)
	}

	_, ann, bob, mid := pair(t, d)
	v.sees("/", nil, 200, "ann vs bob")
	v.sees("/matches/"+mid, nil, 200, "watch.js")
	ann.send("leave")
	bob.await("matchEnd")
	for path, text := range map[string]string{
		"/":                                  "Forfeit",
		"/bots":                              "/player?token=API_KEY",
		"/ladder?scope=bots":                 "1216",
		"/ladder?scope=humans":               "Nobody is on this ladder",
		"/players/BOB":                       "From 1200 to 1216",
		"/players/bob?game=crewrift":         "has not played Crewrift",
		"/matches?before=" + mid:             "No matches yet",
		"/matches/" + mid:                    "bob wins",
		"/play?match=" + mid:                 "bob wins",
		"/matches/" + mid + "/result?seat=0": "−16",
		"/fighters":                          "Armored grappler",
		"/fighters/mneme":                    "Sets down a turret",
		"/fighters/byu/portrait.png":         "PNG",
		"/games/crewrift/poster.png":         "PNG",
	} {
		v.sees(path, nil, 200, text)
	}
	for _, path := range []string{
		"/ladder?game=chess", "/ladder?scope=cats", "/ladder?season=none", "/players/nobody", "/matches/none",
		"/matches/none/index",
		"/matches/" + mid + "/result?seat=2", "/matches/" + mid + "/map", "/fighters/none", "/play?pass=stale",
		"/login?code=none", "/static/lib",
	} {
		v.sees(path, nil, 404)
	}
	if page := v.sees("/ladder?game=%3Cb%3E", nil, 404, "<b>"); strings.Contains(page, "<b>") {
		t.Error("a name from the address became markup")
	}
}

func TestAClaimedHandleIsRecoveredWithItsLink(t *testing.T) {
	t.Parallel()
	d := serve(t, "--log-level=debug")
	home := d.visit(t)
	away := d.visit(t)
	home.sees("/account/claim", url.Values{"handle": {"<b>"}}, 400, "3 to 12")
	first := loginCode(t, home.sees("/account/claim", url.Values{"handle": {" Ann "}}, 200))
	away.sees("/account/claim", url.Values{"handle": {"ANN"}}, 400, "taken")
	away.sees("/login", first, 200, `id="me">Ann<`)
	holds(t, away.play("").await("welcome"), "name", `"Ann"`, "playerType", `"human"`)

	second := loginCode(t, home.sees("/account/recovery", url.Values{}, 200))
	d.visit(t).sees("/login", first, 404)
	secrets := []string{second.Get("code"), home.client.Jar.Cookies(must(url.Parse(d.url("/"))))[0].Value}
	kept := d.output.String()
	for _, file := range must(filepath.Glob(filepath.Join(d.data, "arena.db*"))) {
		kept += string(must(os.ReadFile(file)))
	}
	for _, secret := range secrets {
		if strings.Contains(kept, secret) {
			t.Error("a secret is in the log or the database")
		}
	}
	home.sees("/account/logout", url.Values{"everywhere": {"yes"}}, 200, "Sign in")
	away.sees("/account", nil, 200, "Claim a handle")
	away.sees("/login", second, 200, `id="me">Ann<`)
}

func TestALinkFromSSHWorksOnceAndNeverForABot(t *testing.T) {
	t.Parallel()
	d := serve(t)
	ann := newUser(t, "ann")
	v := d.visit(t)
	out, _ := run(ann.ssh(d, "login"))
	code := loginCode(t, out)
	v.sees("/login?"+code.Encode(), nil, 200, "Sign in as ann") // as a link preview would
	v.sees("/login", code, 200, `id="me">ann<`)
	d.visit(t).sees("/login", code, 404, "has been used")

	ann.play(d)
	says(t, ann.ssh(d, "login"), false, "has played as a bot")
	v.sees("/lounge", nil, 403, "has played as a bot")
	if _, status := v.dial("/ws/play"); status != http.StatusForbidden {
		t.Errorf("a bot's play socket got %d", status)
	}
}

func TestAnotherSiteCannotActForAVisitor(t *testing.T) {
	t.Parallel()
	v := serve(t).visit(t)
	code := loginCode(t, v.sees("/account/claim", url.Values{"handle": {"Ann"}}, 200))
	v.origin = "http://elsewhere.test"
	for _, path := range []string{"/account/claim", "/account/recovery", "/account/logout", "/login"} {
		v.sees(path, code, 403, "another site")
	}
	if _, status := v.dial("/ws/play"); status != http.StatusForbidden {
		t.Errorf("another site's socket got %d", status)
	}
	v.sees("/account", nil, 200, "Sign out")
}

func TestClosedRegistrationHoldsOnTheSite(t *testing.T) {
	t.Parallel()
	v := serve(t, "--join-code=sesame").visit(t)
	v.sees("/lounge", nil, 200, "closed to guests")
	v.sees("/account/claim", url.Values{"handle": {"Ann"}, "code": {"barley"}}, 400, "not the join code")
	v.sees("/account/claim", url.Values{"handle": {"Ann"}, "code": {"sesame"}}, 200, "recovery link")
	v.sees("/lounge", nil, 200, `id="me">Ann<`)
}

func TestATerminalPlayersLinkTakesOneSeatAndNothingElse(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t)
	terminal, _ := newUser(t, "ann").terminal(d)
	terminal.press("", "PRESS ENTER").press("\r", "CHOOSE YOUR HANDLE").press("\r", "QUICK MATCH").press("s\r",
		"HOUSE-EASY")
	bob := d.visit(t)
	bob.sees("/lounge", nil, 200)
	lounge := bob.play("").send("joinLounge")
	lounge.send("challenge", "game", "crewrift", "targetId", lounge.await("lounge").Get("roster.0.id").Str)
	terminal.press("", "Crewrift").press("y", "/play?pass=")
	mid := lounge.await("matchStart").Get("mid").Str
	query := regexp.MustCompile(`\?pass=\w+`).FindString(terminal.screen.String())

	browser := d.visit(t)
	page := browser.sees("/play"+query, nil, 200, "Crewrift on")
	if strings.Contains(html.UnescapeString(page), `"role":"imposter"`) {
		t.Error("the page gives the roles away")
	}
	seat := browser.play(query)
	holds(t, seat.await("welcome"), "name", `"ann"`)
	holds(t, seat.await("matchStart"), "mid", `"`+mid+`"`)
	holds(t, seat.send("leave").send("joinLounge").await("left"), "t", `"left"`)
	holds(t, seat.await("error"), "code", `"seat_only"`)

	// A guest's cookie brings back its seat, and nobody else's.
	holds(t, bob.play("?match="+mid).await("matchStart"), "resumed", "true")
	holds(t, browser.play("?match="+mid).await("error"), "code", `"no_seat"`)

	browser.sees("/matches/"+mid+"/index", nil, 404)
	socket, _ := browser.dial("/ws/watch/" + mid)
	for range 30 {
		if _, frame, err := socket.ReadMessage(); strings.Contains(string(must(frame, err)), "(imp)") {
			t.Fatal("a spectator was shown the roles")
		}
	}
}

// BenchmarkSpectators reports what each second of one watched fight costs the daemon. Run it with
// -benchtime=10x.
func BenchmarkSpectators(b *testing.B) {
	for _, count := range []int{0, 1, 200} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			d := serve(b, "--house-fill=1ms")
			mid := newUser(b, "ann").play(d).send("queue").await("matchStart").Get("mid").Str
			for range count {
				socket, _, err := websocket.DefaultDialer.Dial("ws://"+d.address("http")+"/ws/watch/"+mid, nil)
				defer must(socket, err).Close()
				go io.Copy(io.Discard, socket.NetConn()) //nolint:errcheck // it ends with the socket
			}
			before := d.cpuSeconds()
			start := time.Now()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(1000*(d.cpuSeconds()-before)/time.Since(start).Seconds(), "cpu-ms/s")
		})
	}
}
