// Package rating is the arithmetic of the ladder: Elo, and the rules that keep farming from paying.
package rating

import "math"

const (
	// Start is a new player's rating.
	Start = 1200
	floor = 100
)

// Why a seat's rating stands still.
const (
	Guest     = "guest"      // a guest played
	DailyCap  = "daily_cap"  // these opponents have met too often today
	Newcomers = "newcomers"  // an established player met only newcomers
	WeakHouse = "weak_house" // a win over far weaker house bots
)

// Rules are the operator's settings for the ladder.
type Rules struct {
	K           int `name:"k" default:"32" help:"The most that one match can move a rating."`
	Established int `default:"10" help:"Rated matches, forfeits not counted, after which a rating no longer moves against newcomers."`
	DailyCap    int `default:"50" help:"Rated matches that two opponents may play in one UTC day."`
	HouseGap    int `default:"400" help:"Beating house bots rated this far below gives nothing."`
}

// Seat is what the rules need to know about one player of a match.
type Seat struct {
	Side    int
	Rating  int
	Score   float64 // 1 for a win, 0.5 for a draw, 0 for a loss
	House   bool
	Guest   bool
	Proven  int // rated matches so far, forfeits not counted
	MetMost int // the most rated matches today against any one of these opponents
}

// Change is what a match does to one rating.
type Change struct {
	Delta   int // as told to the player, even where the floor holds After up
	After   int
	Unrated string
}

// Expected is the mean score of a player who is rated lead points above the opponent.
func Expected(lead float64) float64 {
	return 1 / (1 + math.Pow(10, -lead/400))
}

// Rate gives the change for each seat that is not a house bot. Sides are compared by their means,
// and advantage is what playing side 0 is worth.
func (r Rules) Rate(seats []Seat, advantage float64) []Change {
	changes := make([]Change, len(seats))
	for i, seat := range seats {
		changes[i] = Change{After: seat.Rating}
		if !seat.House {
			changes[i] = r.rate(seat, seats, advantage)
		}
	}
	return changes
}

func (r Rules) rate(seat Seat, seats []Seat, advantage float64) Change {
	var ours, theirs mean
	guest, allHouse, allNew := false, true, true
	for _, other := range seats {
		guest = guest || other.Guest
		if other.Side == seat.Side {
			ours.add(other.Rating)
			continue
		}
		theirs.add(other.Rating)
		allHouse = allHouse && other.House
		allNew = allNew && !other.House && other.Proven < r.Established
	}
	unmoved := func(why string) Change { return Change{After: seat.Rating, Unrated: why} }
	switch {
	case guest:
		return unmoved(Guest)
	case seat.MetMost >= r.DailyCap:
		return unmoved(DailyCap)
	case allNew && seat.Proven >= r.Established:
		return unmoved(Newcomers)
	case allHouse && seat.Score == 1 && float64(seat.Rating)-theirs.value() >= float64(r.HouseGap):
		return unmoved(WeakHouse)
	}
	if seat.Side != 0 {
		advantage = -advantage
	}
	// Rounding away from zero gives the winner exactly what the loser pays.
	delta := int(math.Round(float64(r.K) * (seat.Score - Expected(ours.value()-theirs.value()+advantage))))
	switch seat.Score {
	case 1:
		delta = max(1, delta)
	case 0:
		delta = min(-1, delta)
	}
	return Change{Delta: delta, After: max(floor, seat.Rating+delta)}
}

type mean struct{ sum, count int }

func (m *mean) add(rating int) { m.sum, m.count = m.sum+rating, m.count+1 }

func (m mean) value() float64 {
	if m.count == 0 {
		return Start
	}
	return float64(m.sum) / float64(m.count)
}
