package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

// Not parallel: the checker times the tick rate and has a deadline of its own.
func TestTheWireChecker(t *testing.T) {
	checker := testenv.Corpus(t, "sshfighter/check_wire.py")
	if testing.Short() {
		t.Skip("it takes 35 seconds")
	}
	// A busy machine can make it miss its deadline, which says nothing of the wire. No other failure
	// gets a second run.
	late := regexp.MustCompile(`FAIL .*(in time|out of time|states a second)`)
	for run := 1; ; run++ {
		d := serve(t, "--house-fill=off")
		out, err := exec.Command(testenv.Program(t, "python3"), checker, "--ssh-port", d.port("ssh"), "--http-port",
			d.port("http")).CombinedOutput()
		if err == nil {
			return
		}
		if run == 2 || !late.Match(out) {
			t.Fatalf("%s", out)
		}
	}
}

// pair starts a match between two new bots.
func pair(t *testing.T, d *daemon) (ann user, a, b *bot, mid string) {
	ann = newUser(t, "ann")
	a, b = ann.play(d), newUser(t, "bob").play(d)
	a.send("queue").await("queued")
	mid = b.send("queue").await("matchStart").Get("mid").Str
	a.await("state")
	return ann, a, b, mid
}

func TestALoneBotPlaysTheHouseAndKeepsItsRatingOverARestart(t *testing.T) {
	t.Parallel()
	d := serve(t, "--house-fill=50ms")
	ann := newUser(t, "ann")
	a := ann.play(d)
	holds(t, a.send("queue", "char", "MNEM").await("queued"), "char", `"BYU"`, "warning",
		`"unknown char \"MNEM\" (did you mean \"MNEME\"?): playing BYU"`)
	holds(t, a.await("matchStart"), "oppName", `"HOUSE-EASY"`)
	a.send("leave").await("left")
	start := a.challengeHouse("sshfighter", "hard").await("matchStart") // easy may take minutes over a knockout
	end := a.await("matchEnd")
	holds(t, end, "mid", start.Get("mid").Raw, "result.winner", start.Get("oppName").Raw, "result.endReason", `"ko"`,
		"result.rated", "true")
	hostKey := must(os.ReadFile(filepath.Join(d.data, "ssh_host_ed25519_key")))
	if status := d.stop(syscall.SIGTERM); status != 0 {
		t.Errorf("exit status %d", status)
	}

	d = serveIn(t, d.data)
	holds(t, d.get("/api/leaderboard"), "#", "1", "0.username", `"ann"`, "0.elo", end.Get("result.rating.after").Raw)
	if string(hostKey) != string(must(os.ReadFile(filepath.Join(d.data, "ssh_host_ed25519_key")))) {
		t.Error("the host key changed")
	}
	file := filepath.Join(t.TempDir(), "match.replay")
	replay, _ := fetch("http://" + d.address("http") + "/api/matches/" + start.Get("mid").Str + "/file")
	for _, c := range []struct {
		data    []byte
		command string
		want    string
		status  int
	}{
		{replay, "verify", "every hash matches", 0},
		{replay, "events", `"type":"ko"`, 0},
		{replay[:len(replay)-9], "verify", "damaged", 1},
	} {
		_ = os.WriteFile(file, c.data, 0o600)
		out, status := run(arenadCommand(t, "replay", c.command, file))
		if status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("replay %s: %d %s", c.command, status, out)
		}
	}
}

func TestADroppedBotTakesItsSeatBack(t *testing.T) {
	t.Parallel()
	d := serve(t, "--grace=sshfighter=1m")
	ann, a, b, mid := pair(t, d)
	a.kill()
	a = ann.play(d)
	holds(t, a.send("resume", "mid", "other").await("error"), "code", `"no_seat"`)
	holds(t, a.send("resume", "mid", mid).await("matchStart"), "role", `"a"`, "resumed", "true")
	a.await("state")
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.youWon", "true", "result.endReason", `"forfeit"`)
	holds(t, d.get("/api/matches/"+mid), "match.winner", `"a"`, "players.1.left", "1")
}

func TestStoppingVoidsAMatchAndTellsItsPlayers(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, _, mid := pair(t, d)
	d.stop(syscall.SIGTERM)
	holds(t, a.await("matchEnd"), "result.winner", "null", "result.rating", "",
		"result.unratedReason", `"server_shutdown"`)
	holds(t, a.await("error"), "code", `"server_shutdown"`)
	d = serveIn(t, d.data)
	holds(t, d.get("/api/matches/"+mid), "match.void", "1", "match.a_elo_after", "null")
	holds(t, d.get("/api/leaderboard"), "#", "0")
}

func TestAKilledDaemonsMatchIsRecordedAsVoid(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, _, mid := pair(t, d)
	for a.await("state").Get("frame").Int() < 60 {
	}
	d.stop(syscall.SIGKILL)
	holds(t, serveIn(t, d.data).get("/api/matches/"+mid), "match.end_reason", `"server_crash"`, "match.winner", "null")
}

func TestKeysAndTheDirectPort(t *testing.T) {
	t.Parallel()
	d := serve(t)
	ann := newUser(t, "ann")
	key := ann.apiKey(d)
	for _, c := range []struct {
		command, want string
		status        int
	}{
		{"rename x", "3 to 12", 1}, {"rename Anna", "now Anna", 0}, {"rename Bella", "only once", 1},
		{"TOKEN list", key[:11], 0}, {"paly", `did you mean "play"`, 1}, {"play", `"name":"Anna"`, 0},
	} {
		if out, status := run(ann.ssh(d, c.command)); status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%s: %d %s", c.command, status, out)
		}
	}
	b := d.dial()
	holds(t, b.send("queue").await("error"), "code", `"authentication_required"`)
	holds(t, b.send("hello", "trustedFp", "SHA256:x").await("error"), "code", `"invalid_api_key"`)
	holds(t, b.send("hello", "key", key).await("welcome"), "name", `"Anna"`)
	run(ann.ssh(d, "token", "revoke", key))
	holds(t, d.dial().send("hello", "key", key).await("error"), "code", `"invalid_api_key"`)
	if strings.Contains(d.output.String(), key) {
		t.Error("the key is in the log")
	}
}

func TestAClientThatFloodsAndNeverReadsIsDroppedAlone(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, _, _ := pair(t, d)
	flooder := must(net.Dial("tcp", d.address("bots")))
	defer flooder.Close()
	_ = flooder.(*net.TCPConn).SetReadBuffer(4096)
	go func() { _, _ = flooder.Write([]byte(strings.Repeat(`{"t":"help"}`+"\n", 200_000))) }()
	eventually(t, "the flooder to be dropped", func() bool {
		metrics, _ := fetch("http://" + d.address("metrics") + "/metrics")
		return strings.Contains(string(metrics), `arenad_disconnects_total{front="play",reason="slow_reader"} 1`)
	})
	for frame := int64(2); frame < 30; frame++ {
		if got := a.await("state").Get("frame").Int(); got != frame {
			t.Fatalf("frame %d where %d was due", got, frame)
		}
	}
}

// badStart prepares a serve that is expected to exit.
func badStart(t *testing.T, args ...string) *exec.Cmd {
	return arenadCommand(t, append(append([]string{"serve", "--data", t.TempDir()}, freePorts...), args...)...)
}

func TestBadStartsNameTheirCause(t *testing.T) {
	t.Parallel()
	running := serve(t)
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "arena.toml")
		_ = os.WriteFile(path, []byte(text), 0o600)
		return path
	}
	for want, args := range map[string][]string{
		"--http-port":                  {"--http-port", running.port("http")},
		"another arenad":               {"--data", running.data},
		"cannot write to the data":     {"--data", filepath.Join(file(""), "data")},
		`did you mean "house-fill"`:    {"--config", file("house_fil = '1s'")},
		`unknown key "rating-x"`:       {"--config", file("[rating]\nx = 1")},
		"arena.toml:2:":                {"--config", file("\nlisten = 127.0.0.1")},
		"no-break space":               {"--config", file("acme\u00a0= false")},
		`"5" is neither a time`:        {"--config", file("house-fill = 5")},
		`"70000" is neither a port`:    {"--ssh-port=70000"},
		`"chess" is none of`:           {"--grace=chess=1s"},
		"no such file or directory":    {"--config", "absent.toml"},
		"must be above 0, and rating-": {"--rating-k=0"},
	} {
		out, status := run(badStart(t, args...))
		if status == 0 || !strings.Contains(out, want) {
			t.Errorf("%v: exit status %d, want %q in: %s", args, status, want, out)
		}
	}
}

func TestAFlagBeatsAVariableAndAVariableTheFile(t *testing.T) {
	config := filepath.Join(t.TempDir(), "arena.toml")
	_ = os.WriteFile(config, []byte("\ufeffPublic_Host = \"file.test\"\r\n\r\n[grace]\r\nsshfighter = '5s'\r\n"), 0o600)
	t.Setenv("ARENAD_CONFIG", config)
	named := func(want string, args ...string) {
		if d := serve(t, args...); !strings.Contains(d.output.String(), "HostName "+want) {
			t.Errorf("want %s", want)
		}
	}
	named("file.test")
	t.Setenv("ARENAD_PUBLIC_HOST", "variable.test")
	named("variable.test")
	named("flag.test", "--public-host=flag.test")
}

func TestTheLoadGenerator(t *testing.T) {
	t.Parallel()
	d := serve(t)
	out, status := run(arenadCommand(t, "load", "sshfighter", "--address", d.address("ssh"), "--matches=2",
		"--warmup=0s", "--duration=1s"))
	if status != 0 || !strings.HasPrefix(out, "4 clients played") {
		t.Errorf("%d %s", status, out)
	}
	holds(t, d.get("/api/stats"), "bots", "4")
}

func TestAGameWhosePortIsOffIsRefusedRatherThanLost(t *testing.T) {
	t.Parallel()
	b := newUser(t, "ann").play(serve(t, "--udp-port=off"))
	holds(t, b.send("queue", "game", "botstrikes").await("error"), "code", `"invalid_game"`)
	b.send("joinLounge").await("joinedLounge")
	holds(t, b.send("challenge", "targetId", "house:easy", "game", "botstrikes").await("error"),
		"code", `"invalid_game"`)
}
