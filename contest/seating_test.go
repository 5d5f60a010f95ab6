package contest

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
	"github.com/arenad/arenad/table"
)

func TestAnEntryIsWaitedForAfterAnotherMatchButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := entry{seenAt: time.Now()}
		for i, step := range []struct {
			after                 time.Duration
			excused, here, absent bool
		}{
			{after: 3 * time.Minute, here: true},
			{after: time.Second}, // between that match and the queue
			{after: time.Minute, absent: true},
			{after: time.Hour, excused: true, here: true},
			{after: otherMatchLimit + time.Second, here: true, absent: true},
		} {
			time.Sleep(step.after)
			e.observe(step.excused, step.here, time.Minute)
			if e.absent != step.absent {
				t.Errorf("step %d: absent is %v", i, e.absent)
			}
		}
	})
}

func TestCrewriftDealsEachEntryTheImposterOnceInASet(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	game, err := (&crewrift.Settings{}).Open()
	check(err)
	r := &run{info: game.Info(), rules: rulesOf(store.Contest{Format: format.RoundRobin, Games: 1}, game.Info(), 5)}
	for i, name := range []string{"ann", "bob", "cat", "dan", "eve"} {
		r.entries = append(r.entries, entry{Contestant: store.Contestant{PlayerID: int64(i + 1), Handle: name}})
	}
	imposters := map[int64]int{}
	for _, f := range drawNext(r.rules, nil) {
		entrants, _, err := r.entrants(t.Context(), f, nil)
		check(err)
		_, setup, err := lobby.Table{Entrants: entrants}.Prepare(game)
		check(err)
		played, err := table.New(table.Config{Game: game, Setup: setup})
		check(err)
		played.JoinAll()
		for range 30 * r.info.TickRate {
			played.Step()
		}
		for i, seat := range played.Match().Result().Seats {
			imposters[entrants[i].Player.ID] += seat.Side
			if name := setup.Seats[i].Name; name != lobby.SeatName(i) {
				t.Errorf("the game is told that seat %d is %s", i, name)
			}
		}
	}
	if want := map[int64]int{0: 3, 1: 1, 2: 1, 3: 1, 4: 1, 5: 1}; !maps.Equal(imposters, want) {
		t.Errorf("by player, with the house as 0: %v", imposters)
	}
}
