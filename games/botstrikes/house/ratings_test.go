package house_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/botstrikes/house"
	"github.com/arenad/arenad/games/botstrikes/treebot"
)

// field has the levels, weakest first, among stand-ins for what authors enter.
var field = []string{
	"low", "normal+hunt", "fair", "fair+stack", "normal", "normal+rush_b", "tough", "very_hard+hunt", "hard",
	"hard+rush_a", "very_hard", "very_hard+stack", "expert", "elite", "elite+perfect", "veteran", "ace+hunt", "ace",
	"master+late", "master", "contender", "champion+hunt", "champion",
}

// An outcome is the rounds that each side won. weights has each entrant's share of side 0, less that of side 1.
type outcome struct {
	weights []float64
	score   [2]int
}

// ladderMatch seats entrants of about one strength: a whole side each, as hosted bots play, or a seat each, as in
// the queue.
func ladderMatch(t *testing.T, players []player, seed int) outcome {
	const window, perSide = 5, 5
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	first := min(max(random.IntN(len(field)+2)-window/2-1, 0), len(field)-window)
	pair := random.Perm(window)
	o := outcome{weights: make([]float64, len(field))}
	o.score = newTestMatch(t, int64(seed), "", func(match *botstrikes.Match, seat int) (games.Bot, error) {
		which := first + pair[seat%2]
		if seed%2 == 0 {
			which = first + random.IntN(window)
		}
		o.weights[which] += float64(1-seat%2*2) / perSide
		return players[which](match, seat)
	}).finish()
	return o
}

// fit finds the ratings that make the rounds likeliest, where a side has the mean of its seats. Rounds carry nothing
// over and outnumber matches, so they are the steadier measure.
func fit(outcomes []outcome) []float64 {
	// Near even odds, the logit of winning eight rounds first is this many times that of winning one.
	const matchPerRound = 3.14
	logits := make([]float64, len(field))
	for range 2000 {
		for i := range logits {
			slope, curve := 0.0, 1.0
			for _, o := range outcomes {
				if o.weights[i] == 0 {
					continue
				}
				lead := 0.0
				for j, weight := range o.weights {
					lead += weight * logits[j]
				}
				chance, rounds := 1/(1+math.Exp(-lead)), float64(o.score[0]+o.score[1])
				slope += o.weights[i] * (float64(o.score[0]) - rounds*chance)
				curve += o.weights[i] * o.weights[i] * rounds / 4
			}
			logits[i] += slope / curve
		}
	}
	normal := house.Levels()[treebot.DefaultSkill]
	origin := logits[slices.Index(field, normal.Name)]
	for i := range logits {
		logits[i] = float64(normal.Rating) + (logits[i]-origin)*matchPerRound*400/math.Ln10
	}
	return logits
}

func TestTheRatingsAreTheMeasuredOnes(t *testing.T) {
	if *matches < 500 {
		t.Skip("it needs -matches 500 or more")
	}
	var players []player
	for _, name := range field {
		players = append(players, entrant(t, name))
	}
	var outcomes []outcome
	for seed := range *matches {
		outcomes = append(outcomes, ladderMatch(t, players, seed))
	}
	ratings := fit(outcomes)
	for i, name := range field {
		t.Logf("%-16s %5.0f", name, ratings[i])
	}
	levels := house.Levels()
	for i, above := range levels[1:] {
		below := levels[i]
		stated := float64(above.Rating - below.Rating)
		measured := ratings[slices.Index(field, above.Name)] - ratings[slices.Index(field, below.Name)]
		if math.Abs(measured-stated) > max(stated/10, 4500/math.Sqrt(float64(*matches))) {
			t.Errorf("%s is %.0f above %s, and the table has %.0f", above.Name, measured, below.Name, stated)
		}
	}
}
