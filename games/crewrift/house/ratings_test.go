package house

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
)

var ratingGames = flag.Int("rating-games", 0, "games for each level of the house in TestRatings")

// An outcome is one game: each level's share of the crew less its share of the imposters, and the crew's score.
type outcome struct {
	shares []float64
	score  float64
}

// ladderGame has the house at one level, and up to four visitors of any.
func ladderGame(t *testing.T, seed, house, visitors int) outcome {
	tb := newTestMatch(t, kestrel(t), seed, house, house, nil)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	o := outcome{shares: make([]float64, len(Levels))}
	imposters := tb.Config.Imposters(len(tb.Players))
	for slot, p := range tb.Players { // the deal is random, so it does not matter which seats they take
		level := house
		if slot < visitors {
			level = random.IntN(len(Levels))
		}
		tb.bots[slot] = New(level, int64(seed), slot)
		if p.Role == rules.Crew {
			o.shares[level] += 1 / float64(len(tb.Players)-imposters)
		} else {
			o.shares[level] -= 1 / float64(imposters)
		}
	}
	o.score = [...]float64{rules.NoRole: 0.5, rules.Crew: 1, rules.Imposter: 0}[tb.finish().Winner]
	return o
}

// fit finds the likeliest ratings, relative to medium, for the ladder's model: sides are compared by their means.
func fit(outcomes []outcome) (ratings []float64, advantage float64) {
	ratings = make([]float64, len(Levels))
	for range 3000 {
		step := 1000 / float64(len(outcomes))
		slopes, sideSlope := make([]float64, len(Levels)), 0.0
		for _, o := range outcomes {
			lead := advantage
			for level, share := range o.shares {
				lead += share * ratings[level]
			}
			surprise := o.score - 1/(1+math.Exp(-lead*math.Ln10/400))
			sideSlope += surprise
			for level, share := range o.shares {
				slopes[level] += surprise * share
			}
		}
		advantage += step * sideSlope / 2
		for level := range ratings {
			ratings[level] += step * slopes[level]
		}
	}
	anchor := ratings[medium]
	for level := range ratings {
		ratings[level] -= anchor
	}
	return ratings, advantage
}

// TestRatings fits the levels' ratings and the crew's advantage to tables like the ladder's. Run it with
// go test -run Ratings -v -rating-games 2000.
func TestRatings(t *testing.T) {
	if *ratingGames == 0 {
		t.Skip("needs -rating-games")
	}
	const mostVisitors, tolerance = 4, 60
	var outcomes []outcome
	for house, level := range Levels {
		var amongEquals, games float64
		for game := range *ratingGames {
			visitors := game % (mostVisitors + 1)
			o := ladderGame(t, len(outcomes)+1, house, visitors)
			outcomes = append(outcomes, o)
			if visitors == 0 {
				amongEquals, games = amongEquals+o.score, games+1
			}
		}
		t.Logf("among %s bots the crew scores %.1f%%", level.Name, 100*amongEquals/games)
	}
	ratings, advantage := fit(outcomes)
	t.Logf("ratings from medium %.0f, crew advantage %.0f", ratings, advantage)
	for level, want := range Levels {
		if got := float64(Levels[medium].Rating) + ratings[level]; math.Abs(got-float64(want.Rating)) > tolerance {
			t.Errorf("%s measures %.0f, not %d", want.Name, got, want.Rating)
		}
	}
	if math.Abs(advantage-CrewAdvantage) > tolerance/2 {
		t.Errorf("the crew's advantage is not %d", CrewAdvantage)
	}
}
