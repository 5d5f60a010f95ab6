package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"modernc.org/sqlite"
)

func TestFailedWritesCostTheirGroupOneMoreTransaction(t *testing.T) {
	f := open(t, t.TempDir())
	transactions := map[*sql.Tx]bool{}
	var jobs []*job
	for i := range maxGroup {
		jobs = append(jobs, &job{done: make(chan error, 1), work: func(tx *sql.Tx) error {
			transactions[tx] = true
			b := batch{ctx: t.Context(), tx: tx}
			b.exec(`INSERT INTO banned_networks VALUES ($1)`, fmt.Sprint(i))
			if i%4 == 1 {
				b.exec(`INSERT INTO banned_networks VALUES ('0')`)
			}
			return b.err
		}})
	}
	f.writes.waiting = append(f.writes.waiting, jobs...)
	f.commitAll()
	for i, j := range jobs {
		err := <-j.done
		stored := must(exists(t.Context(), f.reader, `SELECT 1 FROM banned_networks WHERE network = $1`, fmt.Sprint(i)))
		if fails := i%4 == 1; (err != nil) != fails || stored == fails {
			t.Errorf("job %d: stored %v, %v", i, stored, err)
		}
	}
	if len(transactions) != 2 {
		t.Errorf("%d transactions", len(transactions))
	}
}

var registerSlow = sync.OnceFunc(func() {
	sqlite.MustRegisterScalarFunction("slow", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		time.Sleep(2 * groupLimit)
		return 0.0, nil
	})
})

func TestAMigrationMayTakeLongerThanAnyOtherWrite(t *testing.T) {
	registerSlow()
	scripts := fstest.MapFS{"migrations/9999.sql": {Data: []byte("SELECT slow()")}}
	for _, name := range must(fs.Glob(migrations, "migrations/*.sql")) {
		scripts[name] = &fstest.MapFile{}
	}
	synctest.Test(t, func(t *testing.T) {
		s := must(Open(t.Context(), t.TempDir()))
		defer s.Close()
		err := s.migrateTo(t.Context(), scripts)
		version := must(one(t.Context(), s.reader, value[int], selectVersion))
		if err != nil || version != len(scripts) {
			t.Errorf("version %d: %v", version, err)
		}
	})
}

func TestTextThatPostgresRefusesIsStoredReadably(t *testing.T) {
	const hostile, want = "a\x00b\xffc", "a\ufffdb\ufffdc"
	f := open(t, t.TempDir())
	ctx := t.Context()
	ann := f.signIn("ann", true)
	record := win("m", ann, f.signIn("bob", true))
	record.Region = hostile
	record.Seats[0].Role = hostile
	record.Seats[0].Stats = Stats{hostile: 1}
	f.settle(record, rules)
	must(f.AddChat(ctx, ann, hostile))
	entry := must(f.AddVersion(ctx, Submission{
		Upload: Upload{Title: hostile}, PlayerID: ann.ID, Game: "tug", File: []byte(hostile), MaxActive: 9,
	}))
	err := errors.Join(f.NoteFault(ctx, entry, hostile), f.SavePreferences(ctx, ann.ID, hostile))
	m := must(f.Match(ctx, "m"))
	version := must(f.Version(ctx, entry))
	if err != nil || m.Region != want || m.Seats[0].Role != want || version.Title != want {
		t.Errorf("%+v, %+v, %v", m, version, err)
	}
}
