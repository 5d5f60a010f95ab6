// Package rating is the arithmetic of the ladder and of duels: how strong an entry is, how sure that
// is, and the rules that keep farming from paying.
//
// The scale and the expected score are Elo's. An entry's strength is known as a normal distribution,
// and a result replaces it with the normal that has the mean and variance of the exact posterior.
package rating

import "math"

// Start is a new entry's rating.
const Start = 1200

const (
	lowest = 100 // no rating falls below it
	// startVariance covers everything from a bot that stands still to one far above the house.
	startVariance = 650 * 650
	// changingVariance is the least variance of an entry that can change, so that its rating can follow.
	changingVariance = 52 * 52
	// slope turns Elo points into log odds.
	slope = math.Ln10 / 400
	z95   = 1.959964
)

// Expected is the mean score of a player who is rated lead points above the opponent.
func Expected(lead float64) float64 {
	return 1 / (1 + math.Exp(-slope*lead))
}

// Belief is what is known of an entry's strength. A house bot's has no variance.
type Belief struct {
	Mean     float64 // Elo points
	Variance float64
}

// Elo is the rating as it is shown.
func (b Belief) Elo() int { return int(math.Round(b.Mean)) }

// Margin is half the width of the 95% interval.
func (b Belief) Margin() float64 { return z95 * math.Sqrt(b.Variance) }

// Interval holds the true strength 95 times in 100. One that reaches the lowest rating starts at 0,
// because the rating would say the same of a weaker entry.
func (b Belief) Interval() (low, high int) {
	low = int(math.Round(b.Mean - b.Margin()))
	if low <= lowest {
		low = 0
	}
	return low, int(math.Round(b.Mean + b.Margin()))
}

// LeadOver is how much stronger b is than another entry, with the 95% interval of the difference.
func (b Belief) LeadOver(other Belief) Estimate {
	lead := Belief{Mean: b.Mean - other.Mean, Variance: b.Variance + other.Variance}
	return Estimate{Elo: lead.Mean, Low: lead.Mean - lead.Margin(), High: lead.Mean + lead.Margin()}
}

// Gain is the share of b's variance that one match against the opponent is expected to remove. It is
// greatest against an opponent who is near in rating and well known.
func (b Belief) Gain(opponent Belief) float64 {
	variance := b.Variance + opponent.Variance
	// Uncertainty flattens the curve of the expected score by about this factor.
	flattening := 1 / math.Sqrt(1+slope*slope*variance*math.Pi/8)
	chance := Expected(flattening * (b.Mean - opponent.Mean))
	information := slope * slope * flattening * flattening * chance * (1 - chance)
	return b.Variance * information * trust(b.Variance, opponent.Variance)
}

// Sought is the belief by which to choose an entry's opponents, who are stronger while it wins more than it loses.
// Wins against its supposed equals would narrow its interval faster than they raised it, and so strand a strong
// newcomer far below its strength.
func (b Belief) Sought(wins, losses int) Belief {
	const margins = 2 // with three, the losses to far stronger opponents end the climb early
	if wins > losses {
		b.Mean += margins * b.Margin()
	}
	return b
}

// trust is how much of a result's evidence holds, given the variance of the entry and of the others.
// The error in their ratings is the same in every match against them, so it never averages out.
func trust(own, others float64) float64 { return own / (own + others) }

// evidence is what one result says about the lead of one side over the other. An entry that makes up
// a share c of that lead, with variance v, moves by c*v*pull, and its variance falls by (c*v)²*narrowing.
type evidence struct{ pull, narrowing float64 }

// weigh integrates a score's likelihood over the belief about the lead. The two results are the first
// derivative of the log of that integral, and minus the second.
func weigh(lead Belief, score float64) evidence {
	const reach, step = 6.0, 0.25 // in standard deviations
	deviation := math.Sqrt(lead.Variance)
	var total, first, second float64 // the posterior's mass, and its moments of the chance to win
	for z := -reach; z <= reach; z += step {
		chance := Expected(max(-MaxLead/2, min(lead.Mean+z*deviation, MaxLead/2)))
		mass := math.Exp(-z*z/2) * math.Pow(chance, score) * math.Pow(1-chance, 1-score)
		total += mass
		first += mass * chance
		second += mass * chance * chance
	}
	first /= total
	second /= total
	information := first - second
	spread := second - first*first
	return evidence{pull: slope * (score - first), narrowing: slope * slope * max(0, information-spread)}
}
