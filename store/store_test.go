package store

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
)

var rules = rating.Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}

type fixture struct {
	*Store
	t testing.TB
}

func open(t testing.TB, dir string) fixture {
	t.Helper()
	s, err := openEither(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return fixture{s, t}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) signIn(name string, bot bool) Player {
	return must(f.SignIn(f.t.Context(), "key of "+name, name, bot))
}

func win(id string, winner, loser Player) Record {
	return Record{
		Match: Match{ID: id, Game: "tug", Mode: Versus, End: "ko", Seats: []Seat{
			{PlayerID: winner.ID, Kind: Bot, Role: "strong", Outcome: Win, Stats: Stats{"hits": len(id)}},
			{PlayerID: loser.ID, Kind: Bot, Role: "weak", Outcome: Loss, Side: 1},
		}},
		Replay: []byte("tape"), MapHash: "hash", MapData: []byte("+map"),
	}
}

func (f fixture) settle(record Record, rules rating.Rules) Match {
	return must(f.Settle(f.t.Context(), record, rules))
}

func TestHandles(t *testing.T) {
	f := open(t, t.TempDir())
	for i, c := range []struct{ wanted, want string }{
		{"Ann", `^Ann$`},
		{"ANN", `^ANN\d\d$`},
		{"a-very-long-user-name", `^a-very-long-$`},
		{"a-very-long-other", `^a-very-lon\d\d$`},
		{"j", `^j\d\d$`},
		{"\x1b'; --", `^--\d\d$`},
		{"名前", `^player\d\d$`},
		{"house-easy", `^player\d+$`},
	} {
		got := must(f.SignIn(t.Context(), fmt.Sprint("key", i), c.wanted, false)).Handle
		if !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%q became %q", c.wanted, got)
		}
	}
	bob := f.signIn("bob", false)
	for _, c := range []struct {
		handle string
		want   error
	}{
		{"ann", ErrHandleTaken}, {"b b", ErrBadHandle}, {"Guest-1", ErrReservedHandle}, {"Bob", nil}, {"Bob", nil},
		{"rob", ErrAlreadyRenamed},
	} {
		if err := f.Rename(t.Context(), bob.ID, c.handle); !errors.Is(err, c.want) {
			t.Errorf("renaming to %q: %v, want %v", c.handle, err, c.want)
		}
	}
	if got := f.signIn("bob", false).Handle; got != "Bob" {
		t.Errorf("the key is now %q", got)
	}
}

func TestARatedHumanCannotBecomeABot(t *testing.T) {
	f := open(t, t.TempDir())
	f.settle(win("m", f.signIn("human", false), f.signIn("bot", true)), rules)
	f.signIn("fresh", false)
	if _, err := f.SignIn(t.Context(), "key of human", "", true); !errors.Is(err, ErrHuman) {
		t.Errorf("got %v", err)
	}
	if f.signIn("human", false).Bot || !f.signIn("fresh", true).Bot || !f.signIn("fresh", false).Bot {
		t.Error("wrong bot marks")
	}
}

func TestKeys(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", false)
	bob := f.signIn("bob", false)
	key, _, _ := f.MintKey(t.Context(), ann.ID)
	if p := must(f.BotByKey(t.Context(), key)); p.ID != ann.ID || !p.Bot {
		t.Errorf("%+v", p)
	}
	if must(exists(t.Context(), f.reader, `SELECT 1 FROM api_keys WHERE $1 IN (hash, label)`, key)) {
		t.Error("the key is stored in the clear")
	}
	for i := 1; i <= maxKeys; i++ {
		_, evicted, err := f.MintKey(t.Context(), ann.ID)
		if err != nil || (evicted != "") != (i == maxKeys) || evicted == key[:labelLength] {
			t.Fatalf("key %d evicted %q: %v", i, evicted, err)
		}
	}
	if err := f.RevokeKey(t.Context(), bob.ID, key); !errors.Is(err, ErrNotFound) {
		t.Errorf("revoking another's key: %v", err)
	}
	if err := f.RevokeKey(t.Context(), ann.ID, key[:labelLength]); err != nil {
		t.Fatal(err)
	}
	if _, err := f.PlayerByKey(t.Context(), key); !errors.Is(err, ErrNotFound) {
		t.Errorf("a revoked key: %v", err)
	}
}

func TestAKnownPlayerSignsInWhileWritesAreHeldUp(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	key, _, _ := f.MintKey(t.Context(), ann.ID)
	must(f.writer.ExecContext(t.Context(), `UPDATE players SET last_seen = 0`))
	defer must(f.writer.Conn(t.Context())).Close() // the only one
	bySSH := f.signIn("ann", true)
	byKey := must(f.BotByKey(t.Context(), key))
	if bySSH.ID != ann.ID || byKey.ID != ann.ID {
		t.Errorf("%+v, %+v", bySSH, byKey)
	}
}

func TestConcurrentAndRepeatedResultsCountOnce(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	var wg sync.WaitGroup
	for i := range 24 {
		wg.Go(func() { f.settle(win(strings.Repeat("m", 1+i%8), ann, bob), rules) })
	}
	wg.Wait()
	elo := rating.Start
	matches := must(f.Matches(t.Context(), MatchQuery{Game: "tug", Player: ann.Handle, Limit: 99}))
	for i := range matches {
		seat := matches[len(matches)-1-i].Seats[0]
		if seat.EloBefore != elo {
			t.Errorf("the ledger jumps from %d to %d", elo, seat.EloBefore)
		}
		elo = seat.EloAfter
	}
	want := Profile{
		Standing: Standing{Rating: rating.New(10), PeakElo: elo, Matches: 8, Wins: 8},
		Roles:    []RoleRecord{{Role: "strong", Games: 8, Wins: 8}}, Totals: Stats{"hits": 36}, Bests: Stats{"hits": 8},
	}
	want.Mean = float64(elo)
	if got := must(f.Profile(t.Context(), f.season(""), ann.ID, "tug")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := string(must(f.Replay(t.Context(), "mm"))); got != "tape+map" {
		t.Errorf("replay %q", got)
	}
}

func TestTheDailyCapEndsWithTheDay(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	capped := rules
	capped.DailyCap = 2
	for i, want := range []string{"", "", rating.DailyCap, rating.DailyCap, ""} {
		record := win(fmt.Sprint(i), ann, bob)
		record.EndedAt = int64(i) * 6 * 3600_000
		if got := f.settle(record, capped).Seats[1].Unrated; got != want {
			t.Errorf("match %d: unrated %q, want %q", i, got, want)
		}
		ann, bob = bob, ann
	}
}

func TestForfeitsEstablishNobody(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	record := win("m", ann, f.signIn("bob", true))
	record.End = games.Forfeit
	f.settle(record, rules)
	if got := must(f.Profile(t.Context(), f.season(""), ann.ID, "tug")); got.Proven != 0 || got.Elo() != 1216 {
		t.Errorf("%+v", got)
	}
}

func TestRecoverySettlesTheJournalAndVoidsTheRest(t *testing.T) {
	dir := t.TempDir()
	f := open(t, dir)
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	for _, id := range []string{"told", "lost"} {
		void := win(id, ann, bob).Match
		void.Void, void.Unrated = true, "crash"
		if err := f.Begin(t.Context(), "", void); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(f.Postpone(win("told", ann, bob)), f.Close()); err != nil {
		t.Fatal(err)
	}
	f = open(t, dir)
	must(f.Recover(t.Context(), rules))
	must(f.Recover(t.Context(), rules))
	told := must(f.Match(t.Context(), "told"))
	lost := must(f.Match(t.Context(), "lost"))
	profile := must(f.Profile(t.Context(), f.season(""), ann.ID, "tug"))
	if told.Void || !lost.Void || profile.Matches != 1 || profile.Elo() != 1216 {
		t.Errorf("told %+v, lost %+v, profile %+v", told, lost, profile)
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(open(t, dir).writer.Exec(`INSERT INTO migrations VALUES (999)`))
	if _, err := openEither(t, dir); err == nil || !strings.Contains(err.Error(), "newer arenad") {
		t.Errorf("got %v", err)
	}
}

func TestPruningKeepsResultsAndWhatIsNewer(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	for i := range 3 {
		record := win(fmt.Sprint(i), ann, bob)
		record.EndedAt = int64(i)
		f.settle(record, rules)
	}
	must(f.AddChat(t.Context(), ann, "hello"))
	replays := must(f.PruneReplays(t.Context(), time.UnixMilli(2)))
	kept := must(f.PruneChat(t.Context(), time.UnixMilli(2)))
	lines := must(f.PruneChat(t.Context(), time.Now().Add(time.Second)))
	counts := must(f.Counts(t.Context(), "tug"))
	_, err := f.Replay(t.Context(), "2")
	if err != nil || replays != 2 || kept != 0 || lines != 1 || counts.Matches != 3 || counts.Replays != 1 {
		t.Errorf("pruned %d replays, %d and %d lines, leaving %+v: %v", replays, kept, lines, counts, err)
	}
}

func TestATrueResultReplacesTheVoidOfANodeTakenForDead(t *testing.T) {
	f := open(t, t.TempDir())
	record := win("m", f.signIn("ann", true), f.signIn("bob", true))
	void := record.Match
	void.Void = true
	void.End = Crashed
	void.Unrated = Crashed
	if err := f.Begin(t.Context(), "node", void); err != nil {
		t.Fatal(err)
	}
	must(f.Recover(t.Context(), rules))
	_, err := f.Match(t.Context(), "m\x00\xff")
	if !errors.Is(err, ErrNotFound) || must(f.Counts(t.Context(), "tug")).Matches != 0 {
		t.Fatalf("another node's match was settled, or %v", err)
	}
	if err := f.VoidOrphans(t.Context(), rules, func(string) bool {
		return false
	}); err != nil || !must(f.Match(t.Context(), "m")).Void {
		t.Fatalf("not voided: %v", err)
	}
	f.settle(record, rules)
	m := f.settle(Record{Match: void}, rules)
	if m.Seats[0].EloAfter != 1216 || must(f.Counts(t.Context(), "tug")).Matches != 1 {
		t.Errorf("%+v", m)
	}
}

func TestSeasonsAndVoidingKeepTheLedgerTrue(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", true)
	f.settle(win("m1", ann, bob), rules)
	f.settle(win("m2", ann, bob), rules)
	err := errors.Join(f.StartSeason(t.Context(), "Cup"), f.ForceRename(t.Context(), ann.ID, "Anna"),
		f.Probe(t.Context(), true))
	if err != nil {
		t.Fatal(err)
	}
	must(f.VoidMatch(t.Context(), "m1"))
	spanning := f.settle(win("m3", ann, bob), rules)
	first := must(f.SeasonLeaderboard(t.Context(), "first", "tug", Bots, 0, 9))
	if spanning.Unrated != OffSeason || first[0].Handle != "Anna" || first[0].Elo() != 1215 ||
		len(must(f.Audit(t.Context()))) > 0 {
		t.Errorf("%+v, %+v", spanning, first)
	}
	roles := must(f.Roles(t.Context(), "tug"))
	pairs := must(f.Matchups(t.Context(), "tug"))
	if roles[0].Games != 2 || pairs[0].Rival != "weak" {
		t.Errorf("%+v, %+v", roles, pairs)
	}
}

func TestTheLastDaysMatchesAreCountedToTheMinute(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	bob := f.signIn("bob", false)
	for _, minutesAgo := range []time.Duration{0, 90, 23 * 60, 24*60 - 2, 24*60 + 2, 26 * 60} {
		record := win(fmt.Sprint(minutesAgo), ann, bob)
		record.EndedAt = time.Now().Add(-minutesAgo * time.Minute).UnixMilli()
		f.settle(record, rules)
	}
	got := must(f.Counts(t.Context(), "tug"))
	want := (Counts{Players: 2, Bots: 1, Matches: 6, VersusMatches: 6, Replays: 6, Matches24h: 4})
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	err := f.SetMark(t.Context(), ann.ID, IsBot, false)
	if err != nil || len(must(f.Leaderboard(t.Context(), "tug", Humans, 9))) != 2 {
		t.Errorf("a cleared bot is not among the humans: %v", err)
	}
}

func TestARefusedWriteHarmsNoneThatSharesItsTransaction(t *testing.T) {
	f := open(t, t.TempDir())
	ann := f.signIn("ann", true)
	var wg sync.WaitGroup
	for i := range 40 {
		wg.Go(func() {
			if i%10 > 0 {
				f.signIn(fmt.Sprint("bot", i), true)
			} else if err := f.Rename(t.Context(), ann.ID, "!"); !errors.Is(err, ErrBadHandle) {
				t.Errorf("got %v", err)
			}
		})
	}
	wg.Wait()
	if players := must(f.Counts(t.Context(), "tug")).Players; players != 37 {
		t.Errorf("%d players", players)
	}
}

func TestAnUpgradeVoidsTheHouseBotsDrawsInAbandonedMatches(t *testing.T) {
	f := open(t, t.TempDir())
	for _, end := range []string{games.Abandoned, "time"} {
		record := Record{Match: Match{ID: end, Game: "tug", Mode: Versus, End: end, Winner: games.Draw}}
		record.Seats = []Seat{{Kind: Guest, Outcome: Loss, Left: true}, {Kind: House, Side: 1, Outcome: Draw}}
		f.settle(record, rules)
	}
	must(f.writer.Exec(string(must(migrations.ReadFile("migrations/0005_abandoned.sql")))))
	for id, want := range map[string]Outcome{games.Abandoned: Void, "time": Draw} {
		if seats := must(f.Match(t.Context(), id)).Seats; seats[0].Outcome != Loss || seats[1].Outcome != want {
			t.Errorf("%s: %+v", id, seats)
		}
	}
}
