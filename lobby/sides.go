package lobby

import (
	"math"
	"math/bits"
)

// splitSides gives each player a side of a table with this many seats, or returns nil if the
// parties cannot be kept together. The first player gets side 0. Of the possible splits it takes the
// most even in numbers, and of those the most even in rating.
func splitSides(parties []string, ratings []int, seats int) []int {
	// A table has few seats, so every split can be tried. Bit i of a split is player i's side.
	best, bestCost := -1, math.MaxInt
	for split := 0; split < 1<<len(parties); split += 2 {
		second := bits.OnesCount(uint(split))
		first := len(parties) - second
		if max(first, second) > seats/2 || splitsParty(parties, split) {
			continue
		}
		lead := 0
		for i, rating := range ratings {
			lead += rating * (1 - 2*(split>>i&1))
		}
		if cost := max(first-second, second-first)<<20 + max(lead, -lead); cost < bestCost {
			best, bestCost = split, cost
		}
	}
	if best < 0 {
		return nil
	}
	sides := make([]int, len(parties))
	for i := range sides {
		sides[i] = best >> i & 1
	}
	return sides
}

func splitsParty(parties []string, split int) bool {
	for i, party := range parties {
		for j := range i {
			if party != "" && party == parties[j] && split>>i&1 != split>>j&1 {
				return true
			}
		}
	}
	return false
}
