package admin_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/arenad/arenad/front/admin"
	"github.com/arenad/arenad/lobby/lobbytest"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/transport/gate"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve opens the socket of an arena in which ann has beaten bob twice, and returns its data folder.
func serve(t *testing.T) string {
	arena := lobbytest.New(t)
	arena.Win("m1", "ann", "bob")
	arena.Win("m2", "ann", "bob")
	settings := gate.Settings{MaxConnections: 10, MaxAddressConnections: 10, MaxAddressRequests: 10}
	limits, err := gate.New(settings, share.NewRegistry(nil), zap.NewNop())
	check(t, err)
	listener, err := admin.Listen(arena.Data)
	check(t, err)
	server := &http.Server{Handler: &admin.Arena{
		Data: arena.Data, Lobby: arena.Lobby, Store: arena.Store, Gate: limits, Log: zap.NewNop(),
	}}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return arena.Data
}

func TestCommandsChangeTheArenaAndReportFailure(t *testing.T) {
	data := serve(t)
	for _, step := range []struct{ command, want string }{
		{"standings", `(?m)^1,ann,true,\d+,2,2,0,.*\n2,bob,true,\d+,2,0,2,`},
		{"void m2", `^Voided m2\.`},
		{"void m9", `^failed: there is no finished match "m9"`},
		{"rename bob eve", `^bob is now`},
		{"standings", `(?m)^2,(?i:eve),true,\d+,1,0,1,`},
		{"audit", `^The database is sound`},
		{"ban SHA256:ann", `^Banned ann\.`},
		{"unban ann", `^ann is no longer banned`},
		{"ban 192.0.2.0/24", `^Banned 192\.0\.2\.0/24`},
		{"unban 192.0.2.0/24", `is no longer banned`},
		{"unban 192.0.2.0/24", `^failed: 192\.0\.2\.0/24 is not banned`},
		{"mute nobody", `^failed: there is no player "nobody"`},
		{"season start spring", `spring \(running\)`},
		{"standings", `^rank,handle,.*\n$`},
		{"standings --season winter", `^failed: there is no season "winter"`},
		{"restore file.zip", `^failed: that is not a command for a running daemon`},
		{"dance", `^failed: the daemon does not know this command`},
	} {
		var out strings.Builder
		if err := admin.Send(t.Context(), data, strings.Fields(step.command), &out); err != nil {
			out.WriteString("failed: " + err.Error())
		}
		if !regexp.MustCompile(step.want).MatchString(out.String()) {
			t.Errorf("%s printed %q, want %s", step.command, out.String(), step.want)
		}
	}
}

func TestABackupRestoresIntoAnotherFolder(t *testing.T) {
	data := serve(t)
	check(t, os.WriteFile(filepath.Join(data, admin.HostKeyFile), []byte("the host key"), 0o600))
	file := filepath.Join(t.TempDir(), "backup.zip")
	_, err := admin.BackupCommand{File: file}.Save(func(w io.Writer) error {
		return admin.Send(t.Context(), data, []string{"backup", file}, w)
	})
	check(t, err)

	restored := t.TempDir()
	_, err = admin.RestoreCommand{File: file}.Restore(t.Context(), restored)
	check(t, err)
	db, err := store.Open(t.Context(), restored)
	check(t, err)
	defer db.Close()
	match, err := db.Match(t.Context(), "m2")
	check(t, err)
	key, err := os.ReadFile(filepath.Join(restored, admin.HostKeyFile))
	check(t, err)
	if match.Seats[0].Name != "ann" || string(key) != "the host key" {
		t.Errorf("restored the match %+v and the key %q", match, key)
	}
}

func TestWithoutADaemonTheErrorNamesTheFolder(t *testing.T) {
	data := t.TempDir()
	err := admin.Send(t.Context(), data, []string{"status"}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "no arenad answers in the data folder "+data) {
		t.Errorf("got %v", err)
	}
}
