package lobby

import (
	"errors"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/replay"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/store"
)

// storedTicks verifies a match's stored replay, and says how long it is.
func (a *arena) storedTicks(id string) int {
	a.t.Helper()
	file, err := a.config.Store.Replay(a.t.Context(), id)
	if err != nil {
		a.t.Fatal(err)
	}
	_, player, err := replay.Open(file, a.Games())
	if err == nil {
		err = player.Each(nil)
	}
	if err != nil {
		a.t.Fatal(err)
	}
	return player.Tick()
}

func TestAResultIsStoredBeforeItsClosingScreensAndTheyAreAddedLater(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, _, id := a.duel()
		for ann.frames.Load() < tug.TimeLimit {
			wait(100 * time.Millisecond)
		}
		expectNo[MatchEnd](ann)
		// This is what the next start would do if the process died now.
		err := a.config.Store.VoidOrphans(t.Context(), a.config.Rating, func(string) bool { return false })
		if err != nil {
			t.Fatal(err)
		}
		m, err := a.config.Store.Match(t.Context(), id)
		if err != nil || m.End != "time" || a.storedTicks(id) != tug.TimeLimit {
			t.Errorf("in the closing screens: %+v, %v", m, err)
		}
		wait(2 * time.Second)
		const whole = tug.TimeLimit + tug.ClosingTicks
		if m := expect[MatchEnd](ann).Match; m.Ticks != whole || a.storedTicks(id) != whole ||
			m.Seats[0].Outcome != store.Draw {
			t.Errorf("at the end: %+v", m)
		}
	})
}

func TestAVoidReachesTheRatingsOfThoseWhoAreHere(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, bob, id := a.duel()
		bob.Leave()
		ann.result()
		won := ann.Rating("tug").Elo()
		m, err := a.config.Store.VoidMatch(t.Context(), id)
		a.ReloadRatings(t.Context(), m)
		if err != nil || won != 1216 || ann.Rating("tug").Elo() != 1200 || bob.Rating("tug").Elo() != 1200 {
			t.Errorf("%d, and then %d and %d: %v", won, ann.Rating("tug").Elo(), bob.Rating("tug").Elo(), err)
		}
	})
}

type unprepared struct{ games.Game }

func (unprepared) Prepare(games.Request) (games.Setup, error) { panic("broken") }

func TestAPanicInPrepareTurnsOnlyItsPlayersAway(t *testing.T) {
	breakFirst := func(c *Config) {
		c.HouseFill = Never
		c.Games[0] = unprepared{c.Games[0]}
	}
	inArenaWith(t, breakFirst, func(t *testing.T, a *arena) {
		ann := a.bot("ann")
		if _, err := ann.Practice(Ticket{}); err == nil {
			t.Error("practice began")
		}
		ann.queue(Ticket{})
		a.bot("bob").queue(Ticket{})
		if why := expect[Unseated](ann).Reason; !errors.Is(why, ErrMatchFailed) {
			t.Error(why)
		}
	})
}
