package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

// These tests open what the first release stored. They use only the program and its documented interfaces, so that
// they hold whatever the schema has become.

func released(name string) string { return filepath.Join("testdata", "release-1", name) }

func releasedFact(path string) string {
	return gjson.GetBytes(must(os.ReadFile(released("facts.json"))), path).Str
}

func releasedFolder(t *testing.T) string {
	archive := must(zip.OpenReader(released("data.zip")))
	defer archive.Close()
	data := t.TempDir()
	if err := os.CopyFS(data, archive); err != nil {
		t.Fatal(err)
	}
	return data
}

func releasedUser(t *testing.T, name string) user {
	u := user{t, name, filepath.Join(t.TempDir(), "key")}
	if err := os.WriteFile(u.key, must(os.ReadFile(released(name+".key"))), 0o600); err != nil {
		t.Fatal(err)
	}
	return u
}

// lacks names the first part of want that is not in got, or is empty. Later releases may add fields and rows.
func lacks(got, want any) string {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			if missing := lacks(fields[name], value); missing != "" {
				return "." + name + missing
			}
		}
	case []any:
		rows, _ := got.([]any)
		for i, value := range want {
			if !slices.ContainsFunc(rows, func(row any) bool { return lacks(row, value) == "" }) {
				return fmt.Sprintf("[%d], %v, is not among %v", i, value, rows)
			}
		}
	default:
		if got != want {
			return fmt.Sprintf(" is %v, want %v", got, want)
		}
	}
	return ""
}

// serveReleased serves the released arena, and checks that it has all that was there at the time of the backup.
func serveReleased(t *testing.T, data string, args ...string) *daemon {
	d := serveIn(t, data, append(args, "--stored-cpu=0")...)
	var answers map[string]any
	if err := json.NewDecoder(testenv.Gunzip(t, released("answers.json.gz"))).Decode(&answers); err != nil {
		t.Fatal(err)
	}
	// A match's answer includes its events, which only its stored replay and map can give.
	for route, want := range answers {
		if missing := lacks(d.get(route).Value(), want); missing != "" {
			t.Errorf("%s: %.1000s", route, missing)
		}
	}
	d.admin("", "audit")
	d.admin("192.0.2.0/24", "status")

	holds(t, d.dial().send("hello", "key", releasedFact("apiKeys.bob")).await("welcome"), "name", `"robert"`)
	muted := d.dial().send("hello", "key", releasedFact("apiKeys.cat"))
	muted.send("joinLounge").await("joinedLounge")
	holds(t, muted.send("chat", "message", "hello").await("error"), "code", `"muted"`)
	says(t, releasedUser(t, "dan").ssh(d, "token"), false, "banned")
	says(t, releasedUser(t, "ivy").ssh(d, "tree", "list"), true, "tree.kv3")
	guess := d.get("/api/players/ivy?game=botstrikes").Get("player.elo").Raw
	holds(t, d.get("/api/players/ivy/bots?game=botstrikes"),
		"#.version", "[1]", "0.kind", `"tree"`, "0.active", "true", "0.provisional", "true", "0.elo", guess)
	says(t, releasedUser(t, "ivy").ssh(d, "hosted", "fetch", "botstrikes", "1"), true, "kv3")

	hostKey := must(ssh.ParsePrivateKey(must(os.ReadFile(filepath.Join(data, "ssh_host_ed25519_key")))))
	if got := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(hostKey.PublicKey()))); got != releasedFact("hostKey") {
		t.Errorf("the host key is now %s", got)
	}

	// The arena goes on from there: a new player, a new match, and an old rating to start from.
	ann := releasedUser(t, "ann").play(d)
	newcomer := newUser(t, "zoe").play(d)
	meet(ann, newcomer)
	newcomer.send("leave")
	holds(t, ann.await("matchEnd"), "result.winner", `"ann"`, "result.rating.before", "1216")
	d.admin("", "audit")
	return d
}

// checkRecovery checks the two matches that the released arena had not settled when it was killed.
func checkRecovery(t *testing.T, d *daemon) {
	holds(t, d.get("/api/matches/"+releasedFact("pending")),
		"match.a_name", `"eve"`, "match.winner", `"a"`, "match.a_elo_after", "1216", "events_error", "")
	holds(t, d.get("/api/matches/"+releasedFact("unfinished")), "match.void", "1", "match.end_reason", `"server_crash"`)
}

func TestAReleasedDataFolderOpensWhole(t *testing.T) {
	t.Parallel()
	checkRecovery(t, serveReleased(t, releasedFolder(t)))
}

func TestAReleasedBackupRestoresWhole(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	says(t, arenadCommand(t, "admin", "--data", data, "restore", released("backup.zip")), true, "")
	serveReleased(t, data)
}

func TestAReleasedDataFolderCopiesWholeToPostgres(t *testing.T) {
	t.Parallel()
	data := releasedFolder(t)
	database := pgtest.Database(t)
	says(t, arenadCommand(t, "copy", "--data", data, "--database", database), true, "11 players")
	checkRecovery(t, serveReleased(t, data, "--database", database))
}

func TestAReleasedPostgresDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	data := releasedFolder(t)
	database := pgtest.Database(t)
	conn := must(pgx.Connect(t.Context(), database))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), string(must(io.ReadAll(testenv.Gunzip(t, released("postgres.sql.gz")))))))
	// A node's folder has its journal and host key, and no database.
	for _, file := range must(filepath.Glob(filepath.Join(data, "arena.db*"))) {
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
	}
	checkRecovery(t, serveReleased(t, data, "--database", database))
}

func TestReleasedReplaysVerify(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"sshfighter", "crewrift", "botstrikes"} {
		says(t, arenadCommand(t, "replay", "verify", released(game+".replay")), true, game)
	}
}

func TestAReleasedMapIsPlayed(t *testing.T) {
	t.Parallel()
	d := serve(t, "--botstrikes-map", released("shed.bsm"), "--botstrikes-rounds=1", "--house-fill=0s")
	mid := newUser(t, "ann").play(d).send("queue", "game", "botstrikes").await("matchStart").Get("mid").Str
	served, _ := fetch("http://" + d.address("http") + "/matches/" + mid + "/map")
	if string(served) != string(must(os.ReadFile(released("shed.bsm")))) {
		t.Errorf("the match's map is %.200q", served)
	}
}
