package cluster

import (
	"database/sql"
	"path/filepath"
	"sync"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/store"
)

// split is a match with one player on its host, and one who hears of it through another node.
type split struct {
	host, home    *testNode
	local, remote *player
	match         *lobby.LiveMatch
}

func startSplit(t *testing.T) split {
	t.Parallel()
	nodes := startNodes(t, "east", "west")
	ann := nodes[0].queue("ann")
	bob := nodes[1].queue("bob")
	ann.awaitStart(t)
	bob.awaitStart(t)
	if m := ann.start.Load().Match; m.Run != nil {
		return split{nodes[0], nodes[1], ann, bob, m}
	}
	return split{nodes[1], nodes[0], bob, ann, bob.start.Load().Match}
}

// deafen has the home miss all that its host sends from now on.
func (s split) deafen() {
	s.home.intercept.Store(new(func(from string, _ byte, _ []byte) bool { return from == s.host.config.ID }))
}

func (s split) homeLosesHost() { s.remote.router.lose(s.host.config.ID) }

func (p *player) result(t *testing.T) *lobby.MatchEnd {
	t.Helper()
	testenv.Eventually(t, "a result", func() bool { return p.end.Load() != nil })
	return p.end.Load()
}

// checkTold checks that a player was told the outcome that is stored, and which that is.
func (s split) checkTold(t *testing.T, p *player, want store.Outcome) {
	t.Helper()
	told := p.result(t)
	stored := must(s.host.config.Store.Match(t.Context(), s.match.ID))
	gist := func(m store.Match) [4]any {
		seat := m.Seats[told.Seat]
		return [4]any{seat.Outcome, m.End, seat.Unrated, seat.EloAfter}
	}
	if gist(told.Match) != gist(stored) || gist(stored)[0] != want {
		t.Errorf("told %v, stored %v, want %s", gist(told.Match), gist(stored), want)
	}
}

func TestAResultThatWasLostOnItsWayIsToldFromTheDatabase(t *testing.T) {
	s := startSplit(t)
	s.deafen()
	s.local.Leave()
	testenv.Eventually(t, "the result to be stored", func() bool {
		_, err := s.host.config.Store.Match(t.Context(), s.match.ID)
		return err == nil
	})
	s.homeLosesHost()
	s.checkTold(t, s.remote, store.Win)
}

func TestAVoidThatWasToldStandsAgainstAHostThatHasNotNoticed(t *testing.T) {
	s := startSplit(t)
	s.homeLosesHost()
	s.remote.result(t)
	s.match.Run.Leave(s.remote.start.Load().Seat) // as the player's other connection would
	s.checkTold(t, s.local, store.Void)
	s.checkTold(t, s.remote, store.Void)
}

func TestAHostEndsAMatchThatALostHomeHasVoided(t *testing.T) {
	s := startSplit(t)
	s.homeLosesHost()
	s.host.watchForVoid(s.match)
	s.checkTold(t, s.local, store.Void)
	s.checkTold(t, s.remote, store.Void)
	if _, err := s.host.config.Store.Replay(t.Context(), s.match.ID); err != nil {
		t.Errorf("no replay: %v", err)
	}
}

// failHostsWrites has the database refuse a result, which has a replay, and take a home's void.
func (s split) failHostsWrites(t *testing.T) (mend func()) {
	db := must(sql.Open("sqlite", filepath.Join(s.host.dir, "arena.db")+"?_pragma=busy_timeout(10000)"))
	t.Cleanup(func() { _ = db.Close() })
	must(db.Exec(`CREATE TRIGGER broken BEFORE INSERT ON replays BEGIN SELECT RAISE(FAIL, 'away'); END`))
	return func() { must(db.Exec(`DROP TRIGGER broken`)) }
}

// awaitJournal returns once the host has only its journal for the result, and has told nobody of it.
func (s split) awaitJournal(t *testing.T) {
	t.Helper()
	testenv.Eventually(t, "a notice of the delay", func() bool { return s.local.notice.Load() != nil })
	if told := s.local.end.Load(); told != nil {
		t.Fatalf("told %+v", told)
	}
}

func TestAVoidThatWasToldStandsAgainstTheHostsJournal(t *testing.T) {
	endings := map[string]func(split){
		"a win":  func(s split) { s.match.Run.Leave(s.remote.start.Load().Seat) },
		"a void": func(s split) { s.match.Run.Abort(match.NodeLost) },
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			s := startSplit(t)
			mend := s.failHostsWrites(t)
			s.deafen()
			end(s)
			s.awaitJournal(t)
			s.homeLosesHost()
			s.remote.result(t)
			mend()
			testenv.Eventually(t, "the journal to be applied", func() bool {
				waiting, _ := store.Backlog(s.host.dir)
				return waiting == 0
			})
			s.checkTold(t, s.local, store.Void)
			s.checkTold(t, s.remote, store.Void)
		})
	}
}

func TestARelayedResultIsToldOnceTheDatabaseTakesIt(t *testing.T) {
	s := startSplit(t)
	mend := s.failHostsWrites(t)
	s.match.Run.Leave(s.remote.start.Load().Seat)
	s.awaitJournal(t)
	mend()
	s.checkTold(t, s.local, store.Win)
	s.checkTold(t, s.remote, store.Loss)
}

func TestASeatOnAnotherNodeIsListedAsKeptAndResumed(t *testing.T) {
	s := startSplit(t)
	back := s.home.connect(s.remote.Player.Handle)
	if kept := back.KeptSeats(); len(kept) != 0 {
		t.Errorf("a seat that has its connection is kept: %v", kept)
	}
	s.remote.Close(false)
	if kept := back.KeptSeats(); len(kept) != 1 || kept[0].ID != s.match.ID {
		t.Fatalf("kept: %v", kept)
	}
	if err := back.Resume(""); err != nil || !back.awaitStart(t).Resumed {
		t.Errorf("resuming: %v", err)
	}
}

func TestASeatThatItsPlayerMayNeverHaveHeardOfIsNoLoss(t *testing.T) {
	s := startSplit(t)
	s.host.proxy(s.remote.router.position().route).close(lobby.Strand)
	s.match.Run.Leave(s.remote.start.Load().Seat) // as the end of the grace does
	s.checkTold(t, s.local, store.Void)
}

func TestASilentNodeHoldsUpNoLookupThatAnotherAnswers(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, "host", "silent", "asker")
	host := nodes[0]
	silent := nodes[1]
	asker := nodes[2]
	ann := host.queue("ann")
	host.queue("bob")
	testenv.Eventually(t, "a match", func() bool { return ann.start.Load() != nil })
	asked := make(chan struct{}, 8)
	silent.intercept.Store(new(func(_ string, kind byte, _ []byte) bool {
		if kind == kindFind {
			asked <- struct{}{}
		}
		return kind == kindFind || kind == kindRedeem
	}))
	missed := make(chan *lobby.LiveMatch, 1)
	go func() { missed <- asker.Find("finished") }()
	<-asked

	start := ann.start.Load()
	var mirrors [2]*lobby.LiveMatch
	var finding sync.WaitGroup
	for i := range mirrors {
		finding.Go(func() { mirrors[i] = asker.Find(start.Match.ID) })
	}
	finding.Wait()
	_, _, err := asker.Redeem(start.Pass)
	if mirrors[0] == nil || mirrors[0] != mirrors[1] || err != nil || len(missed) > 0 {
		t.Errorf("found %v and %v, after %d lookups that had to time out", mirrors, err, len(missed))
	}
	asker.calls.fail("silent")
	if m := <-missed; m != nil {
		t.Errorf("found %v", m)
	}
}
