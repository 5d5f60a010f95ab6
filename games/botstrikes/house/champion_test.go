package house_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/champion"
	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/rating"
)

func TestTheChampionBeatsCheapTricks(t *testing.T) {
	count := sample(t, 1)
	for _, rival := range []string{
		"elite+perfect", "elite+perfect+rush_a", "elite+perfect+rush_b", "elite+perfect+stack", "elite+perfect+camp",
		"elite+perfect+hunt", "champion+camp",
	} {
		r := series(t, entrant(t, "champion"), entrant(t, rival), count)
		t.Logf("against %s: %v", rival, r)
		if r.roundShare() < 0.8 {
			t.Errorf("%s is not beaten clearly", rival)
		}
	}
}

// These rivals aim as well as the champion, so it need only hold its own.
func TestNoTrickGainsMuchOnTheChampion(t *testing.T) {
	count := sample(t, 2)
	for _, rival := range []string{"champion+hunt", "champion+late", "champion+ninja", "champion+roam"} {
		r := series(t, entrant(t, "champion"), entrant(t, rival), count)
		t.Logf("against %s: %v", rival, r)
		if r.roundShare() < 0.4 {
			t.Errorf("%s does clearly better than the champion", rival)
		}
	}
}

func TestChampionsPlayTheObjective(t *testing.T) {
	sum := newTally()
	for seed := range sample(t, 3) {
		newTestMatch(t, int64(seed), "", entrant(t, "champion")).play(sum)
	}
	won, planted := sum.percent("attackers won", "round_end"), sum.percent("plant", "round_end")
	retaken, trades := sum.percent("defuse", "plant"), sum.percent("trade", "kill")
	t.Logf("attackers won %d%% and planted in %d%%; %d%% of plants were defused; %d%% of kills were trades; %v",
		won, planted, retaken, trades, sum.count)
	if won < 30 || won > 70 || planted < 50 || retaken < 15 || retaken > 50 || trades < 15 {
		t.Error("the game is out of balance")
	}
	sum.requireNobodyStuck(t)
}

// A level has to beat the one below, and to lose rounds to it too: a result that is certain rates nobody.
func TestTheChampionsLevelsLeadUpFromTheTrees(t *testing.T) {
	levels := house.Levels()[len(treebot.Skills)-1:]
	for i, above := range levels[1:] {
		r := series(t, entrant(t, above.Name), entrant(t, levels[i].Name), sample(t, 3))
		t.Logf("%s against %s: %v", above.Name, levels[i].Name, r)
		if r.roundShare() < 0.55 || r.roundShare() > 0.93 {
			t.Errorf("%s is not one step above %s", above.Name, levels[i].Name)
		}
	}
}

// The newcomer plays a whole side against the level that says most, as a hosted bot does.
func TestABotBetweenTwoLevelsIsRatedBetweenThem(t *testing.T) {
	levels := house.Levels()
	anchor := func(level games.HouseLevel) rating.Rating { return rating.Anchor(level.Rating) }
	below, above := champion.Levels[1], champion.Levels[2]
	between := marksmen(champion.Level{Hesitation: (below.Hesitation + above.Hesitation) / 2}, "")
	rules := rating.Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}
	own := rating.New(rules.Established)
	var wins, losses int
	var level games.HouseLevel
	for seed := range sample(t, 30) {
		if seed%2 == 0 { // it meets each opponent from both sides
			sought := own.Sought(wins, losses)
			level = slices.MaxFunc(levels, func(a, b games.HouseLevel) int {
				return cmp.Compare(sought.Gain(anchor(a).Belief), sought.Gain(anchor(b).Belief))
			})
		}
		won := seriesFrom(t, seed, between, entrant(t, level.Name), 1).matchesWon
		wins += won
		losses += 1 - won
		own = own.Apply(rules.Rate(rating.Match{Entries: []rating.Entry{
			{Rating: own, Kind: rating.Hosted, Score: float64(won)},
			{Rating: anchor(level), Kind: rating.House, Side: 1, Score: float64(1 - won)},
		}})[0])
	}
	t.Logf("it is rated %v", own)
	low, high := levels[len(treebot.Skills)+1], levels[len(treebot.Skills)+2]
	if own.Elo() <= low.Rating || own.Elo() >= high.Rating {
		t.Errorf("that is not between %v and %v", low, high)
	}
}

func TestTheChampionPlaysEveryMode(t *testing.T) {
	for _, options := range append(deathmatches, `{"rounds":0,"seconds":90}`, `{"map":"crucible","rounds":5}`) {
		requireAllHunt(t, options, entrant(t, "champion"))
	}
}
