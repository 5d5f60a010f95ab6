package main

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

func TestCopyTakesTheJournalAlong(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	d := serve(t)
	_, a, b, mid := pair(t, d)
	db := d.openDatabase()
	must(db.Exec(`CREATE TRIGGER broken BEFORE INSERT ON replays BEGIN SELECT RAISE(FAIL, 'away'); END`))
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.youWon", "true", "result.ratingPending", "true")
	d.stop(syscall.SIGKILL)
	must(db.Exec(`DROP TRIGGER broken`))
	_ = os.WriteFile(filepath.Join(d.data, "journal", "0-bad.json"), []byte("{}"), 0o600)

	says(t, arenadCommand(t, "copy", "--data", d.data, "--database", url, "--rating-k=10"), true, "0-bad.json.damaged")
	holds(t, serve(t, "--database", url).get("/api/matches/"+mid), "match.void", "0", "match.a_elo_after", "1205")
}

func TestAHangUpDrainsAndAnotherDoesNotKill(t *testing.T) {
	t.Parallel()
	d := serve(t, "--drain-timeout=1m")
	_, a, b, _ := pair(t, d)
	_ = d.cmd.Process.Signal(syscall.SIGHUP)
	d.awaitReadiness(503)
	_ = d.cmd.Process.Signal(syscall.SIGHUP)
	b.send("leave")
	holds(t, a.await("matchEnd"), "result.youWon", "true")
	<-d.exited
	if status := d.cmd.ProcessState.ExitCode(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestNoCommandDestroysAnEarlierOutput(t *testing.T) {
	t.Parallel()
	d := serve(t)
	dir := t.TempDir()
	backup := filepath.Join(dir, "backup.zip")
	d.admin("", "backup", backup)
	first := must(os.ReadFile(backup))
	d.admin("backup.zip.~1~", "backup", backup)
	d.admin("", "backup", "--overwrite", backup)
	says(t, arenadCommand(t, "admin", "--data", d.data, "backup", filepath.Join(d.data, "arena.db")),
		false, "is no backup")
	if !bytes.Equal(first, must(os.ReadFile(backup+".~1~"))) || len(must(os.ReadDir(dir))) != 2 {
		t.Errorf("the backups are %v", must(os.ReadDir(dir)))
	}

	replays := t.TempDir()
	duel := []string{"duel", "sshfighter", "house:easy", "house:hard", "--games=2", "--replays", replays}
	says(t, arenadCommand(t, duel...), true, "")
	says(t, arenadCommand(t, duel...), true, "2 earlier replays")
	if files := must(os.ReadDir(replays)); len(files) != 4 {
		t.Errorf("the replays are %v", files)
	}
}

func TestAStartDeletesTheCopyThatACrashedBackupLeft(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	left := filepath.Join(data, ".arenad-tmp-1")
	_ = os.Mkdir(left, 0o700)
	for _, name := range []string{".lock", "arena.db"} {
		must(os.Create(filepath.Join(left, name))).Close()
	}
	serveIn(t, data)
	if _, err := os.Stat(left); err == nil {
		t.Error("it is still there")
	}
}
