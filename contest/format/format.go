// Package format decides who plays whom in a contest, and ranks the entries. It keeps no state: all follows from
// the rules and the fixtures so far. An entry is known by its index in the order of seeding.
package format

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/store"
)

// The formats.
const (
	RoundRobin = "round-robin"
	Swiss      = "swiss"
	Knockout   = "knockout"
)

// extraSets is how many more sets a knockout's meeting plays while it is level.
const extraSets = 2

// Rules describe a contest.
type Rules struct {
	Format  string
	Entries int
	Games   int // in each meeting
	Rounds  int // of a Swiss; 0 for enough to find a winner
	// Table is the entries that one game seats: 2, or more where the game deals the sides.
	Table int
	// Set is the games in which each entry of a meeting has the second side once.
	Set int
}

// Mixed reports whether more than two entries share a table.
func (r Rules) Mixed() bool { return r.Table > 2 }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// MeetingGames is Games, or at mixed tables the next whole number of sets, so that the roles are balanced.
func (r Rules) MeetingGames() int {
	if r.Mixed() {
		return ceilDiv(r.Games, r.Set) * r.Set
	}
	return r.Games
}

// RoundCount is how many rounds there are. A round robin has one, since nobody need wait for another's result.
func (r Rules) RoundCount() int {
	halvings := bits.Len(uint(max(2, r.Entries) - 1))
	switch {
	case r.Format == RoundRobin:
		return 1
	case r.Format == Swiss && r.Rounds > 0:
		return min(r.Rounds, max(1, r.Entries-1))
	case r.Format == Swiss || !r.Mixed():
		return halvings
	}
	rounds := 1
	for left := r.Entries; left > r.Table; left = r.survivorCount(left) {
		rounds++
	}
	return rounds
}

// tableSizes shares entries among the fewest tables, as evenly as can be.
func (r Rules) tableSizes(entries int) []int {
	sizes := make([]int, ceilDiv(entries, r.Table))
	for i := range entries {
		sizes[i%len(sizes)]++
	}
	return sizes
}

func (r Rules) survivorCount(entries int) (count int) {
	for _, size := range r.tableSizes(entries) {
		count += ceilDiv(size, 2)
	}
	return count
}

// Planned is how many games there are in all, but for those that break a knockout's ties.
func (r Rules) Planned() int {
	n := r.Entries
	tables := ceilDiv(n, r.Table)
	switch {
	case n < 2:
		return 0
	case r.Format == RoundRobin && r.Mixed():
		return r.dealCount() * tables * r.Set
	case r.Format == RoundRobin:
		return n * (n - 1) / 2 * r.Games
	case r.Format == Swiss && r.Mixed():
		return r.RoundCount() * tables * r.MeetingGames()
	case r.Format == Swiss:
		return r.RoundCount() * (n / 2) * r.Games
	case !r.Mixed():
		return (n - 1) * r.Games
	}
	for n > r.Table {
		n = r.survivorCount(n)
		tables += ceilDiv(n, r.Table)
	}
	return tables * r.MeetingGames()
}

// Next draws the games that follow some fixtures, none of which is owed. It returns none when the contest is over.
// They have no match ids yet.
func (r Rules) Next(past []store.Fixture, random *rand.Rand) []store.Fixture {
	meetings := Meetings(past)
	d := drawing{Rules: r, random: random, number: len(past)}
	if len(past) > 0 {
		d.round = past[len(past)-1].Round
	}
	latest := slices.DeleteFunc(slices.Clone(meetings), func(m Meeting) bool { return m.Round != d.round })
	if r.Format == Knockout {
		d.breakTies(latest)
	}
	if len(d.fixtures) > 0 || d.round >= r.RoundCount() {
		return d.fixtures
	}
	d.round++
	games := r.MeetingGames()
	var groups [][]int
	switch {
	case r.Format == RoundRobin && r.Mixed():
		groups, games = r.mixedTables(random), r.Set
	case r.Format == RoundRobin:
		groups = allPairs(r.Entries)
	case r.Format == Swiss:
		groups = r.swissGroups(past, meetings)
	default:
		groups = r.knockoutGroups(latest)
	}
	// Each meeting plays a set before any plays its next, so that the standings mean something early.
	for done := 0; done < games; done += r.Set {
		for i, group := range groups {
			if len(group) > 1 {
				d.addSet(len(meetings)+i+1, group, min(r.Set, games-done))
			} else if done == 0 {
				d.add(len(meetings)+i+1, store.Bye, 0, []store.FixtureSeat{{Entry: group[0]}})
			}
		}
	}
	return d.fixtures
}

// drawing is the fixtures that one call of Next makes.
type drawing struct {
	Rules
	random        *rand.Rand
	round, number int
	fixtures      []store.Fixture
}

func (d *drawing) add(meeting int, state store.FixtureState, seed int64, seats []store.FixtureSeat) {
	d.number++
	d.fixtures = append(d.fixtures,
		store.Fixture{Number: d.number, Round: d.round, Meeting: meeting, State: state, Seed: seed, Seats: seats})
}

// addSet adds up to a set of games. A pair's two share a seed, and so an opening.
func (d *drawing) addSet(meeting int, group []int, games int) {
	const seeds = 1 << 53 // they fit a JSON number
	seed := 1 + d.random.Int64N(seeds-1)
	turns := d.random.Perm(len(group))
	order := d.random.Perm(d.Set)
	if !d.Mixed() {
		// The sum gives everybody each side about as often in a lone game.
		turns, order = []int{0, 1}, []int{1, 0}
		if (group[0]+group[1]+d.round)%2 == 0 == (group[0] < group[1]) {
			order = []int{0, 1}
		}
	}
	for _, turn := range order[:games] {
		seats := make([]store.FixtureSeat, len(group))
		for i, entry := range group {
			seats[i].Entry = entry
			if turns[i]%d.Set == turn {
				seats[i].Side = 1
			}
		}
		if d.Mixed() {
			seed = 1 + d.random.Int64N(seeds-1)
		}
		d.add(meeting, store.Owed, seed, seats)
	}
}

func (d *drawing) breakTies(round []Meeting) {
	for _, m := range round {
		order, through := m.Order(), d.through(m)
		if through == len(order) || len(m.Games) >= d.MeetingGames()+extraSets*d.Set {
			continue
		}
		level := m.PointsOf(order[through-1]) == m.PointsOf(order[through])
		if level && slices.ContainsFunc(m.Games, func(f *store.Fixture) bool { return f.State == store.Played }) {
			d.addSet(m.Number, m.Entries, d.Set)
		}
	}
}

// through is how many of a knockout's meeting go on, or win it.
func (r Rules) through(m Meeting) int {
	if m.Round == r.RoundCount() {
		return 1
	}
	return ceilDiv(len(m.Entries), 2)
}

// Winners are those who go on from a knockout's meeting, as it stands.
func (r Rules) Winners(m Meeting) []int { return m.Order()[:r.through(m)] }
