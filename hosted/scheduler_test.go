package hosted

import (
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// version is an owner's active fighter, with a rating and its margin after some matches.
func version(owner int64, elo, margin float64, matches int) store.Version {
	v := store.Version{Entry: store.Entry{PlayerID: owner, Game: "sshfighter", Version: 1}, Active: true}
	v.Owner = store.Player{ID: owner, Handle: "owner"}
	v.Rating = rating.Rating{
		Belief: rating.Belief{Mean: elo, Variance: margin * margin / 3.85}, Proven: matches, Needed: 10,
	}
	v.Matches = matches
	return v
}

func schedulerOf(t testing.TB, playing ...store.Version) *scheduler {
	game, err := sshfighter.Settings{}.Open()
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(Config{Settings: Settings{CPU: 1}, Games: games.Catalog{game}, Log: zap.NewNop()})
	if err != nil {
		t.Fatal(err)
	}
	s.roster.replace(playing, false)
	return s.scheduler
}

func TestAVersionRestsWhenMoreMatchesWouldSayLittle(t *testing.T) {
	far := version(1, 100, 200, 200)
	s := schedulerOf(t, far)
	for want, v := range map[State]store.Version{
		Settled: version(1, 1300, 35, 400), Measuring: version(1, 1300, 37, 400), Distant: far,
	} {
		if got := s.StateOf(v); got != want {
			t.Errorf("%v is %s, want %s", v.Rating, got, want)
		}
	}
	if got := schedulerOf(t, far, version(2, 600, 35, 900)).StateOf(far); got != Measuring {
		t.Errorf("with a nearer opponent it is %s", got)
	}
}

func TestNewVersionsGoFirstAndOwnersGetEqualCPU(t *testing.T) {
	slow := version(1, 1300, 90, 50)
	fast := version(2, 1300, 90, 50)
	fresh := version(3, 1200, 900, 0)
	s := schedulerOf(t, slow, fast, fresh)
	s.usage[3] = 100
	if next, _ := s.next(s.measuring()); next.PlayerID != 3 {
		t.Errorf("owner %d goes before the new version", next.PlayerID)
	}
	cost := map[int64]time.Duration{1: 90 * time.Millisecond, 2: 10 * time.Millisecond}
	turns := map[int64]int{}
	for range 100 {
		next, _ := s.next([]store.Version{slow, fast})
		s.account(&round{subject: next}, cost[next.PlayerID], nil)
		turns[next.PlayerID]++
	}
	if turns[1] < 9 || turns[1] > 11 {
		t.Errorf("the turns are %v, want about 10 and 90", turns)
	}
}

func TestASlowMatchDoesNotKeepOthersWaiting(t *testing.T) {
	slow := version(1, 1300, 90, 50)
	other := version(2, 1300, 90, 50)
	s := schedulerOf(t, slow, other)
	s.running = []*round{{subject: slow, since: time.Now().Add(time.Hour)}}
	if _, found := s.next(s.measuring()); found {
		t.Error("a second worker starts on one core")
	}
	s.running[0].since = time.Now().Add(-time.Minute)
	if next, found := s.next(s.measuring()); !found || next.PlayerID != 2 {
		t.Errorf("owner %d is next", next.PlayerID)
	}
}

func TestOpponentsAreEstablishedStrangersAndTheHouseInBothSeats(t *testing.T) {
	subject := version(1, 1500, 200, 20)
	s := schedulerOf(t, subject, version(2, 1500, 30, 500), version(3, 1500, 300, 4), version(4, 200, 30, 500))
	met := map[int64]int{}
	for range 300 {
		tables := s.arrange(subject).tables()
		a, b := tables[0].Entrants, tables[1].Entrants
		if a[0].Player.ID != 1 || b[1].Player.ID != 1 || b[1].Side != 1 || a[0].Pick != b[1].Pick ||
			a[1].Pick != b[0].Pick {
			t.Fatalf("the pair is %+v", tables)
		}
		met[a[1].Player.ID]++
	}
	if met[0] < 10 || met[2] < 10 || met[1]+met[3] > 0 || met[4] > 5 {
		t.Errorf("it met %v", met)
	}
}

func TestAVersionThatKeepsWinningMeetsStrongerOpponents(t *testing.T) {
	subject := version(1, 1500, 200, 20)
	subject.Wins = 20
	s := schedulerOf(t, subject, version(2, 1500, 30, 500), version(3, 1900, 30, 500))
	met := map[int64]int{}
	for range 300 {
		met[s.arrange(subject).tables()[0].Entrants[1].Player.ID]++
	}
	if met[3] <= 2*met[2] {
		t.Errorf("it met %v", met)
	}
}
