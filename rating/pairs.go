package rating

import "math"

// MaxLead stands for an Elo difference without bound, which a run of nothing but wins cannot rule out.
const MaxLead = 9999

// Pairs counts pairs of games, played on one seed with the sides swapped, by the half points that
// the first player took from each: 0 to 4. A pair cancels the luck of its seed and sides, so pairs
// are independent samples where single games are not.
type Pairs [5]int

// Count is the number of pairs.
func (p Pairs) Count() (count int) {
	for _, n := range p {
		count += n
	}
	return count
}

// Reversed is the same games from the second player's side.
func (p Pairs) Reversed() Pairs { return Pairs{p[4], p[3], p[2], p[1], p[0]} }

// Score is the first player's mean score per game, or a half if there are none.
func (p Pairs) Score() float64 {
	if p.Count() == 0 {
		return 0.5
	}
	return float64(p[1]+2*p[2]+3*p[3]+4*p[4]) / float64(4*p.Count())
}

// Lead is the inverse of Expected, up to MaxLead either way.
func Lead(score float64) float64 {
	return max(-MaxLead, min(400*math.Log10(score/(1-score)), MaxLead))
}

// Estimate is an Elo difference with its 95% interval.
type Estimate struct {
	Elo  float64 `json:"elo"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Estimate is the first player's lead. The interval comes from the likelihood ratio rather than the
// variance, so that it does not shrink to nothing when every pair ends alike. A perfect score is
// taken to have dropped half a point.
func (p Pairs) Estimate() Estimate {
	const halfChiSquared95 = 3.841459 / 2
	score := p.Score()
	margin := 0.25 / float64(max(p.Count(), 1))
	plausible := func(mean float64) bool { return p.misfit(mean) <= halfChiSquared95 }
	return Estimate{
		Elo:  Lead(max(margin, min(score, 1-margin))),
		Low:  Lead(bisect(score, 0, plausible)),
		High: Lead(bisect(score, 1, plausible)),
	}
}

// misfit is the log likelihood that the pairs lose by being held to a mean score between 0 and 1.
// The best distribution with that mean is found through its Lagrange multiplier, whose range is
// just that in which outcomes that have never been seen keep a probability of 0 or more.
func (p Pairs) misfit(mean float64) float64 {
	sum := func(term func(gap float64) float64) (total float64) {
		for halves, n := range p {
			if n > 0 {
				total += float64(n) * term(float64(halves)/4-mean)
			}
		}
		return total
	}
	multiplier := bisect(-1/(1-mean), 1/mean, func(m float64) bool {
		return sum(func(gap float64) float64 { return gap / (1 + m*gap) }) > 0
	})
	return sum(func(gap float64) float64 { return math.Log1p(multiplier * gap) })
}

// bisect finds where holds stops holding, on the way from one end to the other, in a fixed number
// of steps. It gives the far end itself if holds never fails.
func bisect(from, to float64, holds func(float64) bool) float64 {
	for step := 0; step < 40 && from != to; step++ {
		if middle := (from + to) / 2; holds(middle) {
			from = middle
		} else {
			to = middle
		}
	}
	return to
}

// Fit rates the players of a round robin around a mean of 0, where table[i][j] is i's pairs against
// j. Each meeting is given one drawn game more, so that a player who won everything has a rating.
func Fit(table [][]Pairs) []float64 {
	elo := make([]float64, len(table))
	for range 1000 {
		for i, row := range table {
			var earned, expected float64
			for j, pairs := range row {
				if j != i {
					played := float64(2 * pairs.Count())
					earned += played*pairs.Score() + 0.5
					expected += (played + 1) * Expected(elo[i]-elo[j])
				}
			}
			elo[i] += 400 * math.Log10(earned/expected)
		}
	}
	var total float64
	for _, rating := range elo {
		total += rating
	}
	for i := range elo {
		elo[i] -= total / float64(len(elo))
	}
	return elo
}
