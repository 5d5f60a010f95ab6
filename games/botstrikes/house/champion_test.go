package house_test

import "testing"

func TestTheChampionBeatsCheapTricks(t *testing.T) {
	count := sample(t, 1)
	for _, rival := range []string{
		"elite+perfect", "elite+perfect+rush_a", "elite+perfect+rush_b", "elite+perfect+stack", "elite+perfect+camp",
		"champion+camp", "champion+hunt",
	} {
		least := 0.85
		if rival == "champion+hunt" { // it aims as well, so one match says little
			if *matches == 0 {
				continue
			}
			least = 0.5
		}
		r := series(t, entrant(t, "champion"), entrant(t, rival), count)
		t.Logf("against %s: %v", rival, r)
		if r.roundShare() < least {
			t.Errorf("%s is not beaten clearly", rival)
		}
	}
}

func TestChampionsPlayTheObjective(t *testing.T) {
	sum := newTally()
	for seed := range sample(t, 3) {
		newTestMatch(t, int64(seed), "", entrant(t, "champion")).play(sum)
	}
	won, exploded := sum.percent("attackers won", "round_end"), sum.percent("exploded", "round_end")
	t.Logf("attackers won %d%% of rounds, and the bomb exploded in %d%%; %v", won, exploded, sum.count)
	if won < 30 || won > 70 || exploded < 10 || sum.count["defuse"] == 0 || sum.percent("trade", "kill") < 15 {
		t.Error("the game is out of balance")
	}
	sum.requireNobodyStuck(t)
}

func TestTheChampionPlaysEveryMode(t *testing.T) {
	for _, options := range append(deathmatches, `{"rounds":0,"seconds":90}`, `{"map":"crucible","rounds":5}`) {
		requireAllHunt(t, options, entrant(t, "champion"))
	}
}
