package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// says runs a command, and checks its exit status and that its output has some text.
func says(t testing.TB, cmd interface{ CombinedOutput() ([]byte, error) }, succeeds bool, want string) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(out), want) {
		t.Errorf("%v: %v, want %q in:\n%s", cmd, err, want, out)
	}
}

// admin runs an operator's command that must succeed and print some text.
func (d *daemon) admin(want string, args ...string) {
	d.t.Helper()
	says(d.t, arenadCommand(d.t, append([]string{"admin", "--data", d.data}, args...)...), true, want)
}

func (d *daemon) openDatabase() *sql.DB {
	db := must(sql.Open("sqlite",
		"file:"+filepath.Join(d.data, "arena.db")+"?_pragma=busy_timeout(30000)&_txlock=immediate"))
	d.t.Cleanup(func() { db.Close() })
	return db
}

func TestModeration(t *testing.T) {
	t.Parallel()
	d := serveIn(t, filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	ann, a, b, mid := pair(t, d)
	key := ann.apiKey(d)
	d.admin("in match "+mid, "status")
	d.admin("Banned ann", "ban", "ANN")
	holds(t, a.await("error"), "code", `"access_blocked"`)
	holds(t, b.await("matchEnd"), "result.youWon", "true")
	says(t, ann.ssh(d, "play"), false, "banned")
	holds(t, d.dial().send("hello", "key", key).await("error"), "code", `"access_blocked"`)
	holds(t, d.get("/api/leaderboard"), "#.username", `["bob"]`)
	d.admin("no longer", "unban", "ann")

	a = ann.play(d)
	a.send("joinLounge").send("chat", "message", "hello").send("ping").await("pong")
	d.admin("Muted", "mute", "ann")
	holds(t, a.send("chat", "message", "again").await("error"), "code", `"muted"`)
	d.admin("", "announce", "back", "soon")
	holds(t, b.await("notice"), "message", `"back soon"`)
	d.admin("is now -A1", "rename", "--", "ann", "-A1")
	holds(t, d.get("/api/chat"), "messages.#.username", `["-A1","[arena]"]`)
	d.admin("2,'-A1,true,1184,1,0,1,0", "standings")
	d.admin("Revoked 1 keys", "revoke-keys", "--", "-A1")
	holds(t, a.await("error"), "code", `"kicked"`)
	holds(t, d.dial().send("hello", "key", key).await("error"), "code", `"invalid_api_key"`)
	d.admin("human", "clear-bot", "bob")
	holds(t, d.get("/api/players/bob"), "player.is_bot", "0")

	d.admin("Banned 127.0.0.0/8", "ban", "127.0.0.1/8")
	holds(t, d.dial().await("error"), "msg", `"your address is banned"`)
	d.admin("no longer", "unban", "127.0.0.0/8")
	says(t, arenadCommand(t, "admin", "--data", d.data, "kick", "nobody"), false, `no player "nobody"`)
	says(t, arenadCommand(t, "admin", "--data", t.TempDir(), "status"), false, "no arenad answers")
}

func TestSeasonsVoidingAndTheAudit(t *testing.T) {
	t.Parallel()
	// Provisional players would wait for an established opponent between matches.
	d := serve(t, "--house-fill=off", "--rating-established=0")
	_, a, b, first := pair(t, d)
	forfeit := func() string {
		b.send("leave")
		return a.await("matchEnd").Get("result.unratedReason").Str
	}
	again := func() string {
		a.send("queue").await("queued")
		return b.send("queue").await("matchStart").Get("mid").Str
	}
	forfeit()
	again()
	forfeit()
	d.admin("ann -16", "void", first)
	holds(t, d.get("/api/players/ann"), "player.elo", "1213", "player.matches", "1", "totals.games", "1")
	d.admin("Stopped and voided", "void", again())
	holds(t, a.await("matchEnd"), "result.unratedReason", `"voided"`)
	b.await("matchEnd")

	again()
	d.admin("first (frozen", "season", "freeze")
	if reason := forfeit(); reason != "off_season" {
		t.Errorf("in a frozen season: %q", reason)
	}
	d.admin("cup (running)", "season", "start", "Cup")
	again()
	forfeit()
	holds(t, d.get("/api/leaderboard"), "#.elo", "[1216,1184]")
	holds(t, d.get("/api/leaderboard?season=first"), "#.elo", "[1213,1185]")
	d.admin("sum of its matches", "audit")
	must(d.openDatabase().Exec(`UPDATE entries SET elo = elo + 1, mean = mean + 1 WHERE season = 1 AND elo > 1200`))
	says(t, arenadCommand(t, "admin", "--data", d.data, "audit"), false, "ann in sshfighter, season first")
}

func TestABackupRestoresElsewhere(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, b, mid := pair(t, d)
	b.send("leave")
	a.await("matchEnd")
	backup := filepath.Join(t.TempDir(), "backup.zip")
	elsewhere := t.TempDir()
	d.admin("", "backup", backup)
	says(t, arenadCommand(t, "admin", "--data", d.data, "restore", backup), false, "another arenad")
	says(t, arenadCommand(t, "admin", "--data", elsewhere, "restore", "admin.go"), false, "not a backup")
	says(t, arenadCommand(t, "admin", "--data", elsewhere, "restore", backup), true, "Restored")
	holds(t, serveIn(t, elsewhere).get("/api/matches/"+mid), "match.a_elo_after", "1216", "events_error", "")
	hostKey := func(dir string) string { return string(must(os.ReadFile(filepath.Join(dir, "ssh_host_ed25519_key")))) }
	if hostKey(d.data) != hostKey(elsewhere) {
		t.Error("the host key was not restored")
	}
}

func TestClosedRegistration(t *testing.T) {
	t.Parallel()
	listed := newUser(t, "listed")
	invited := newUser(t, "invited")
	keys := filepath.Join(t.TempDir(), "keys")
	_ = os.WriteFile(keys, []byte("\ufeff# contest\r\n\r\n"+
		strings.TrimSpace(string(must(os.ReadFile(listed.key+".pub"))))+"\r\n"), 0o600)
	d := serve(t, "--authorized-keys", keys, "--join-code", "sesame")
	says(t, listed.ssh(d, "play"), true, "welcome")
	says(t, invited.ssh(d, "play"), false, "join CODE")
	says(t, invited.ssh(d, "join", "guess"), false, "not the join code")
	holds(t, d.get("/api/stats"), "players", "1")
	says(t, invited.ssh(d, "join", "sesame"), true, "registered as invited")
	says(t, invited.ssh(d, "play"), true, "welcome")
}

func TestAFullOrDrainingArenaSaysSo(t *testing.T) {
	t.Parallel()
	d := serve(t, "--max-matches=1", "--max-player-sessions=1", "--drain-timeout=1m")
	ann, a, b, _ := pair(t, d)
	says(t, ann.ssh(d, "play"), false, "too_many_connections")
	late := newUser(t, "cat").play(d)
	holds(t, late.send("queue").await("error"), "code", `"server_full"`)
	_ = d.cmd.Process.Signal(syscall.SIGTERM)
	d.awaitReadiness(503)
	holds(t, late.send("queue").await("error"), "code", `"server_draining"`)
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.rated", "true")
	<-d.exited
}

func TestALockedDatabaseStopsNewPlayAndLosesNothing(t *testing.T) {
	t.Parallel()
	d := serve(t)
	_, a, b, mid := pair(t, d)
	lock := must(d.openDatabase().Begin())
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.ratingPending", "true")
	d.awaitReadiness(503)
	holds(t, a.send("queue").await("error"), "code", `"storage_unavailable"`)
	_ = lock.Rollback()
	d.awaitReadiness(200)
	eventually(t, "the result", func() bool { return d.get("/api/stats").Get("matches").Int() == 1 })
	holds(t, d.get("/api/matches/"+mid), "match.a_elo_after", "1216")
	a.send("queue").await("queued")
}
