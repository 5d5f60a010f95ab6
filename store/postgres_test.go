package store

import (
	"os"
	"os/exec"
	"reflect"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

// onPostgres is set in the second run of this package's tests.
var onPostgres = os.Getenv("STORE_TESTS_ON_POSTGRES") != ""

// databases has the PostgreSQL database that stands in for each data folder's.
var databases = map[string]string{}

func openEither(t testing.TB, dir string) (*Store, error) {
	if !onPostgres {
		return Open(t.Context(), dir)
	}
	if databases[dir] == "" {
		databases[dir] = pgtest.Database(t)
	}
	return OpenPostgres(t.Context(), dir, databases[dir])
}

func openPostgres(t *testing.T, url string) fixture {
	s := must(OpenPostgres(t.Context(), t.TempDir(), url))
	t.Cleanup(func() { _ = s.Close() })
	return fixture{s, t}
}

func TestPostgresPassesTheSameTests(t *testing.T) {
	pgtest.Database(t)
	again := exec.Command(must(os.Executable()), "-test.skip=^TestPostgres")
	again.Env = append(os.Environ(), "STORE_TESTS_ON_POSTGRES=1")
	if out, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestPostgresTakesACopyAndGoesOnFromIt(t *testing.T) {
	source := open(t, t.TempDir())
	target := openPostgres(t, pgtest.Database(t))
	ann := source.signIn("ann", true)
	bob := source.signIn("bob", false)
	source.settle(win("m1", ann, bob), rules)
	must(source.AddChat(t.Context(), ann, "hello"))
	copyAll := func() error { return source.CopyTo(t.Context(), target.Store, func(string, int64) {}) }
	if err := copyAll(); err != nil {
		t.Fatal(err)
	}
	if copyAll() == nil {
		t.Error("a second copy was accepted")
	}
	view := func(f fixture) []any {
		cat := f.signIn("cat", true)
		next := f.settle(win("m2", cat, ann), rules)
		return []any{
			cat.ID, next, must(f.Match(t.Context(), "m1")), must(f.Replay(t.Context(), "m1")),
			must(f.Chat(t.Context(), 9)),
			must(f.Leaderboard(t.Context(), "tug", Everyone, 9)), must(f.Audit(t.Context())),
		}
	}
	if got, want := view(target), view(source); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestPostgresElectsOneLeaderAtATime(t *testing.T) {
	f := openPostgres(t, pgtest.Database(t))
	first := f.Election()
	second := f.Election()
	defer second.Resign()
	term := must(first.Stand(t.Context()))
	if term == 0 || must(second.Stand(t.Context())) != 0 || must(first.Stand(t.Context())) != term {
		t.Fatal("the first to stand does not keep the lead")
	}
	first.Resign()
	var next int64
	for next == 0 {
		next = must(second.Stand(t.Context()))
	}
	if next <= term {
		t.Errorf("term %d follows %d", next, term)
	}
}
