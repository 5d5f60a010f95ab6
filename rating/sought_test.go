package rating

import (
	"math/rand/v2"
	"testing"
)

// playPairs has a hosted version meet each opponent that it seeks twice.
func playPairs(random *rand.Rand, p *player, house []*player, pairs int) {
	var wonBy [2]int
	for range pairs {
		seeker := *p
		seeker.Belief = p.Sought(wonBy[0], wonBy[1])
		opponent := seeker.nearest(house)
		for range 2 {
			winner := 1
			if random.Float64() < Expected(p.truth-opponent.truth) {
				winner = 0
			}
			wonBy[winner]++
			settle([2][]*player{{p}, {opponent}}, winner, false)
		}
	}
}

func TestAHostedNewcomerIsFoundHoweverFarItIsFromTheStart(t *testing.T) {
	const runs, pairs = 300, 20
	house := anchors()[:11]
	for truth := 3200.0; truth <= 6200; truth += 750 { // as far apart as BotStrikes' highest levels
		house = append(house, newPlayer(House, truth))
	}
	random := seeded()
	for _, truths := range [][2]float64{{400, 2500}, {2500, 6000}} {
		var misses []float64
		covered := 0
		for range runs {
			p := newPlayer(Hosted, truths[0]+(truths[1]-truths[0])*random.Float64())
			playPairs(random, p, house, pairs)
			misses = append(misses, p.miss())
			if p.covered() {
				covered++
			}
		}
		t.Logf("%v: the median miss is %.0f, and %d intervals in 100 hold the truth",
			truths, median(misses), 100*covered/runs)
		if median(misses) > 110 || 100*covered/runs < 75 {
			t.Error("newcomers are stranded")
		}
	}
}
