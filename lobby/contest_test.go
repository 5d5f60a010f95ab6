package lobby

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestARoundRobinPlaysEveryPairFromBothSidesAndGivesUpOnAbsentees(t *testing.T) {
	inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
		bots := []*client{a.bot("ann").lounge(), a.bot("bob").lounge(), a.bot("cat").lounge()}
		gone := a.bot("gone").lounge()
		fixtures := make(chan Fixture, 99)
		done := make(chan error)
		go func() { done <- a.RoundRobin(t.Context(), "tug", 2, func(f Fixture) { fixtures <- f }) }()
		wait(time.Second)
		gone.Close(true)
		outsider := a.bot("outsider").queue(Ticket{})
		for running := true; running; {
			for _, bot := range bots {
				if _, ended := take[MatchEnd](bot); ended {
					bot.queue(Ticket{})
				}
			}
			select {
			case err := <-done:
				running = false
				outsider.must(err)
			case <-time.After(time.Second):
			}
		}
		close(fixtures)
		var played []string
		reported := 0
		for f := range fixtures {
			reported++
			if f.Match != nil && f.First.Handle != "gone" && f.Second.Handle != "gone" {
				played = append(played, f.Match.Seats[0].Name+"-"+f.Match.Seats[1].Name)
			}
		}
		slices.Sort(played)
		if got := fmt.Sprint(played); got != "[ann-bob ann-cat bob-ann bob-cat cat-ann cat-bob]" || reported != 12 {
			t.Errorf("played %s, of %d reported", got, reported)
		}
		if table := outsider.table(); table != "[outsider HOUSE-EASY]" && table != "[HOUSE-EASY outsider]" {
			t.Errorf("the outsider sat at %s", table)
		}
	})
}
