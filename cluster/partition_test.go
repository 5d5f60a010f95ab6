package cluster

import (
	"sync"
	"testing"

	"github.com/arenad/arenad/internal/testenv"
	"github.com/arenad/arenad/lobby"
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
	ann, bob := nodes[0].queue("ann"), nodes[1].queue("bob")
	testenv.Eventually(t, "a match", func() bool { return ann.start.Load() != nil && bob.start.Load() != nil })
	if m := ann.start.Load().Match; m.Run != nil {
		return split{nodes[0], nodes[1], ann, bob, m}
	}
	return split{nodes[1], nodes[0], bob, ann, bob.start.Load().Match}
}

// deafen has the home miss all that its host sends from now on.
func (s split) deafen() {
	s.home.intercept.Store(new(func(from string, _ byte, _ []byte) bool { return from == s.host.config.ID }))
}

func (s split) homeLosesHost() { s.remote.traveller.lose(s.host.config.ID) }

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

func TestAJournaledResultIsToldWhenItsHostIsLost(t *testing.T) {
	s := startSplit(t)
	s.host.intercept.Store(new(func(_ string, kind byte, _ []byte) bool { return kind == kindAskSeat }))
	s.home.intercept.Store(new(func(_ string, kind byte, _ []byte) bool { return kind == kindEvent }))
	_ = s.host.config.Store.Close()
	s.local.Leave()
	testenv.Eventually(t, "the home to hear of the decision", func() bool {
		s.remote.traveller.mu.Lock()
		defer s.remote.traveller.mu.Unlock()
		return s.remote.traveller.relay.journaled != nil
	})
	s.homeLosesHost()
	if told := s.remote.result(t); !told.Pending || told.Match.Seats[told.Seat].Outcome != store.Win {
		t.Errorf("told %+v", told)
	}
}

func TestASeatThatItsPlayerMayNeverHaveHeardOfIsNoLoss(t *testing.T) {
	s := startSplit(t)
	s.host.envoy(s.remote.traveller.position().trip).close(lobby.Strand)
	s.match.Run.Leave(s.remote.start.Load().Seat) // as the end of the grace does
	s.checkTold(t, s.local, store.Void)
}

func TestASilentNodeHoldsUpNoLookupThatAnotherAnswers(t *testing.T) {
	t.Parallel()
	nodes := startNodes(t, "host", "silent", "asker")
	host, silent, asker := nodes[0], nodes[1], nodes[2]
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
