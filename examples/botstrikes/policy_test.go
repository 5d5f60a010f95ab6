package main

import (
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/sdk/botstrikes"
)

// selfPlay has a copy of the policy in every seat, and counts the changes of attacking team.
func selfPlay(t *testing.T, seed int64, setup string) (result games.Result, totals map[string]int, swaps int) {
	gym, err := botstrikes.NewGym(seed, setup)
	if err != nil {
		t.Fatal(err)
	}
	policies := make([]*policy, gym.Seats())
	actions := make([]botstrikes.Action, gym.Seats())
	for seat := range policies {
		policies[seat] = newPolicy(gym.Map(), uint64(seed)<<8|uint64(seat))
	}
	for attackers := wire.Team1; !gym.Done(); {
		for seat, p := range policies {
			actions[seat] = p.act(gym.Observation(seat))
		}
		if err := gym.Step(actions); err != nil {
			t.Fatal(err)
		}
		if now := gym.Observation(0).Round.Attackers; now != attackers {
			attackers, swaps = now, swaps+1
		}
	}
	result = gym.Result()
	totals = map[string]int{}
	for _, seat := range result.Seats {
		for name, count := range seat.Stats {
			totals[name] += count
		}
	}
	return result, totals, swaps
}

func TestTenCopiesPlayAWholeMatch(t *testing.T) {
	if testing.Short() {
		t.Skip("a whole match")
	}
	result, totals, swaps := selfPlay(t, 1, "")
	if result.End != "rounds" || swaps != 1 || totals["plants"] == 0 || totals["defuses"] == 0 || totals["kills"] < 30 {
		t.Errorf("ended by %s after %d swaps, with %v", result.End, swaps, totals)
	}
}

func TestItHuntsInAFreeForAll(t *testing.T) {
	if _, totals, _ := selfPlay(t, 1, `{"mode":"ffa","players":4,"seconds":30}`); totals["kills"] < 8 {
		t.Errorf("only %v", totals)
	}
}
