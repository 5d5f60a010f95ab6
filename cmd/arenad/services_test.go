package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/jackc/pgx/v5"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
	"github.com/arenad/arenad/internal/testkit/testnats"
)

// awaitTrouble waits until /readyz and the log both name a cause.
func (d *daemon) awaitTrouble(cause string) {
	d.t.Helper()
	eventually(d.t, "/readyz and the log to say "+cause, func() bool {
		body, status := fetch("http://" + d.address("http") + "/readyz")
		return status == 503 && strings.Contains(string(body), cause) && strings.Contains(d.output.String(), cause)
	})
}

// startPgBouncer returns the URL of a database through a pooler with default settings.
func startPgBouncer(t *testing.T, database, mode string) string {
	program, target := testenv.Program(t, "pgbouncer"), must(pgx.ParseConfig(database))
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	config := fmt.Sprintf("[databases]\narena = host=%s port=%d dbname=%s user=%s\n",
		target.Host, target.Port, target.Database, target.User)
	if target.Password != "" {
		config = strings.TrimSpace(config) + " password=" + target.Password + "\n"
	}
	config += fmt.Sprintf("[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\n", address.Port)
	config += "auth_type = any\npool_mode = " + mode + "\n"
	if os.Getuid() == 0 {
		config += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, file)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	eventually(t, "PgBouncer to listen", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return "postgres://arena@" + address.String() + "/arena"
}

func TestAClusterWorksThroughPgBouncer(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"session", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			data, database := releasedFolder(t), startPgBouncer(t, pgtest.Database(t), mode)
			says(t, arenadCommand(t, "copy", "--data", data, "--database", database), true, "11 players")
			f := &farm{t: t, args: []string{"--database", database, "--nats", testnats.Start(t), "--stored-cpu=0"}}
			first, second := f.add(), f.add()
			a, b := newUser(t, "yan").play(first), newUser(t, "zoe").play(second)
			meet(a, b)
			b.send("leave")
			holds(t, a.await("matchEnd"), "result.rating.after", "1216")
			const leading = "leading the cluster"
			if strings.Contains(second.output.String(), leading) {
				t.Error("both nodes lead")
			}
			first.stop(syscall.SIGKILL)
			eventually(t, "the other node to lead", func() bool {
				return strings.Contains(second.output.String(), leading)
			})
			second.admin("", "audit")
		})
	}
}

// alterDatabase runs ALTER DATABASE from outside it, and ends its sessions as a failover would.
func alterDatabase(t *testing.T, database, change string) {
	name := must(pgx.ParseConfig(database)).Database
	conn := must(pgx.Connect(t.Context(), os.Getenv("ARENAD_TEST_POSTGRES")))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), "ALTER DATABASE "+name+" "+change))
	if !strings.HasPrefix(change, "RESET") {
		must(conn.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1`, name))
	}
}

func TestAReadOnlyPostgresIsNotReady(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	d := serve(t, "--database", database)
	alterDatabase(t, database, "SET default_transaction_read_only = on")
	d.awaitTrouble("read-only")
	alterDatabase(t, database, "RESET default_transaction_read_only") // which only new sessions see
	d.awaitReadiness(200)
}

func TestANodeSaysWhyItHasNoLeader(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	nats := newCable(t, testnats.Start(t))
	f := &farm{t: t, args: []string{"--database", database, "--nats", nats.address}}
	d := f.add()
	gauges := func() [2]float64 { return [2]float64{d.total("arenad_nats_up"), d.total("arenad_leader_up")} }
	if got := gauges(); got != [2]float64{1, 1} {
		t.Errorf("while all is well, the gauges are %v", got)
	}
	nats.plug(false)
	d.awaitTrouble("NATS is away")
	// Another node may well be keeping that seat.
	back := newUser(t, "ann").play(d).send("resume", "mid", "elsewhere")
	holds(t, back.await("error"), "code", `"bot_server_unavailable"`)
	if got := gauges(); got != [2]float64{0, 0} {
		t.Errorf("without NATS, the gauges are %v", got)
	}
	alterDatabase(t, database, "ALLOW_CONNECTIONS false")
	nats.plug(true)
	eventually(t, "the election's failure to be told", func() bool {
		body, _ := fetch("http://" + d.address("http") + "/readyz")
		return strings.Contains(string(body), "no leader: FATAL: database") &&
			strings.Contains(d.output.String(), "the election of a leader fails")
	})
	eventually(t, "NATS alone to be back", func() bool { return gauges() == [2]float64{1, 0} })
	alterDatabase(t, database, "ALLOW_CONNECTIONS true")
	d.awaitReadiness(200)

	stray := serve(t, append(f.args, "--cluster-name=misspelt")...)
	stray.awaitTrouble("the same nats and cluster-name")
}

func TestPagesAtThePublicURLWorkBehindAProxyThatReplacesHost(t *testing.T) {
	t.Parallel()
	d := serve(t, "--public-url=https://Arena.example.org:443")
	target := &url.URL{Scheme: "http", Host: d.address("http")}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }})
	defer proxy.Close()
	seat := "ws://" + proxy.Listener.Addr().String() + "/player?token=" + newUser(t, "ann").apiKey(d)
	for origin, allowed := range map[string]bool{
		"https://arena.example.org": true, "http://arena.example.org": false, "https://arena.example.org.test": false,
	} {
		header := http.Header{"Origin": {origin}}
		socket, _, err := websocket.DefaultDialer.Dial(seat, header)
		if err == nil {
			socket.Close()
		}
		form := must(http.NewRequest(http.MethodPost, proxy.URL+"/account/logout", nil))
		form.Header = header
		if _, status := fetchRequest(form); (err == nil) != allowed || (status != http.StatusForbidden) != allowed {
			t.Errorf("from %s: the socket got %v, and the form %d", origin, err, status)
		}
	}
	eventually(t, "a hint in the log", func() bool { return strings.Contains(d.output.String(), "set public-url") })
}
