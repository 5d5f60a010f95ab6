package format

import (
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/store"
)

// searchSteps bounds the search for a Swiss round without a rematch.
const searchSteps = 100_000

// allPairs lists every pair by the circle method, in which nobody comes up twice before all have once.
func allPairs(entries int) (pairs [][]int) {
	circle := entries - 1 + entries%2
	for turn := range circle {
		if circle < entries {
			pairs = append(pairs, []int{turn, circle})
		}
		for step := 1; step <= circle/2; step++ {
			pairs = append(pairs, []int{(turn + step) % circle, (turn - step + circle) % circle})
		}
	}
	return pairs
}

// dealCount is how often a mixed round robin deals its tables, for two entries to share Games on average.
func (r Rules) dealCount() int {
	pairs := 0
	for _, size := range r.tableSizes(r.Entries) {
		pairs += size * (size - 1)
	}
	return ceilDiv(r.MeetingGames()/r.Set*r.Entries*(r.Entries-1), pairs)
}

// mixedTables seats everybody once in each deal, with those whom they have met least.
func (r Rules) mixedTables(random *rand.Rand) (tables [][]int) {
	n := r.Entries
	met := make([]int, n*n)
	for range r.dealCount() {
		unseated := random.Perm(n)
		for _, size := range r.tableSizes(n) {
			var table []int
			known := make([]int, n) // how well each entry knows the table so far
			for range size {
				next := slices.MinFunc(unseated, func(a, b int) int { return known[a] - known[b] })
				unseated = slices.DeleteFunc(unseated, func(e int) bool { return e == next })
				for _, other := range unseated {
					known[other] += met[next*n+other] * met[next*n+other]
				}
				for _, other := range table {
					met[next*n+other]++
					met[other*n+next]++
				}
				table = append(table, next)
			}
			tables = append(tables, table)
		}
	}
	return tables
}

// snake deals entries to tables back and forth, so that the tables are about as strong.
func (r Rules) snake(entries []int) [][]int {
	tables := make([][]int, ceilDiv(len(entries), r.Table))
	for i, entry := range entries {
		at := i % len(tables)
		if i/len(tables)%2 == 1 {
			at = len(tables) - 1 - at
		}
		tables[at] = append(tables[at], entry)
	}
	return tables
}

func (r Rules) swissGroups(past []store.Fixture, meetings []Meeting) (groups [][]int) {
	var order []int
	for _, s := range r.Standings(past, meetings) {
		order = append(order, s.Entry)
	}
	if r.Mixed() && len(past) == 0 {
		return r.snake(order)
	}
	if r.Mixed() {
		for _, size := range r.tableSizes(len(order)) {
			groups = append(groups, order[:size])
			order = order[size:]
		}
		return groups
	}
	search := swissSearch{met: map[[2]int]bool{}}
	for _, m := range meetings {
		// A bye is a meeting with oneself.
		a, b := m.Entries[0], m.Entries[len(m.Entries)-1]
		search.met[[2]int{a, b}], search.met[[2]int{b, a}] = true, true
	}
	if len(past) == 0 {
		half := len(order) / 2
		for i := range half {
			groups = append(groups, []int{i, half + i})
		}
		return slices.AppendSeq(groups, slices.Chunk(order[2*half:], 1))
	}
	for rematches := 0; groups == nil; rematches = max(1, 2*rematches) {
		search.steps = searchSteps
		groups = search.pair(order, rematches)
	}
	return groups
}

type swissSearch struct {
	met   map[[2]int]bool
	steps int
}

// pair gives the bye to the lowest entry that has had none, and each other the nearest below it that it has not
// met. It returns nil if it finds no way with so few rematches.
func (s *swissSearch) pair(order []int, rematches int) [][]int {
	if len(order) == 0 {
		return [][]int{}
	}
	for _, cost := range []int{0, 1} {
		for i := range order {
			group := []int{order[0], order[i]}
			if len(order)%2 == 1 {
				group = []int{order[len(order)-1-i]}
			} else if i == 0 {
				continue
			}
			if cost > rematches || s.steps == 0 {
				return nil
			}
			if s.met[[2]int{group[0], group[len(group)-1]}] != (cost == 1) {
				continue
			}
			s.steps--
			rest := slices.DeleteFunc(slices.Clone(order), func(e int) bool { return slices.Contains(group, e) })
			if others := s.pair(rest, rematches-cost); others != nil {
				return slices.Insert(others, 0, group)
			}
		}
	}
	return nil
}

func (r Rules) knockoutGroups(latest []Meeting) (groups [][]int) {
	var left []int
	for _, m := range latest {
		left = append(left, r.Winners(m)...)
	}
	switch {
	case r.Mixed() && len(latest) == 0:
		for entry := range r.Entries {
			left = append(left, entry)
		}
		return r.snake(left)
	case r.Mixed():
		slices.Sort(left)
		return r.snake(left)
	case len(latest) == 0:
		left = bracket(r.RoundCount())
	}
	for pair := range slices.Chunk(left, 2) {
		groups = append(groups, slices.DeleteFunc(pair, func(entry int) bool { return entry >= r.Entries }))
	}
	return groups
}

// bracket is the order of the first round, in which the best seeds meet last.
func bracket(rounds int) []int {
	order := []int{0}
	for range rounds {
		var doubled []int
		for _, entry := range order {
			doubled = append(doubled, entry, 2*len(order)-1-entry)
		}
		order = doubled
	}
	return order
}
