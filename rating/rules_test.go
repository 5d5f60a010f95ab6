package rating

import (
	"math"
	"testing"
)

var defaults = Rules{K: 32, Established: 10, DailyCap: 50, HouseGap: 400}

func newcomer() Entry { return Entry{Rating: New(10)} }

func placed(mean float64) Entry {
	return Entry{Rating: Rating{Belief{mean, changingVariance}, 10, 10}}
}

func house(mean float64) Entry { return Entry{Kind: House, Rating: Anchor(int(mean))} }

func with(e Entry, change func(*Entry)) Entry {
	change(&e)
	return e
}

// versus is a match that the first entry wins.
func versus(winner, loser Entry) Match {
	winner.Score, loser.Side = 1, 1
	return Match{Entries: []Entry{winner, loser}, Forfeit: loser.Left}
}

func TestRules(t *testing.T) {
	left := func(e *Entry) { e.Left = true }
	type want struct {
		step    float64
		proves  bool
		unrated string
	}
	for name, c := range map[string]struct {
		winner, loser Entry
		first, second want
	}{
		"two newcomers play plain Elo": {newcomer(), newcomer(), want{step: 16}, want{step: -16}},
		"which stops at 1300": {
			with(newcomer(), func(e *Entry) { e.Mean = 1295 }), newcomer(), want{step: 5}, want{step: -12},
		},
		"a first win over the house": {newcomer(), house(1200), want{step: 469, proves: true}, want{}},
		"a newcomer moves no placed entry": {
			placed(1200), newcomer(), want{unrated: Newcomers}, want{step: -468, proves: true},
		},
		"two placed entries": {
			placed(1500), placed(1500), want{step: 7, proves: true}, want{step: -7, proves: true},
		},
		"a forfeit places nobody":         {newcomer(), with(placed(1200), left), want{step: 16}, want{step: -16}},
		"leaving costs against the house": {house(1200), with(newcomer(), left), want{}, want{step: -16}},
		"a guest": {
			placed(1200), Entry{Kind: Guest, Rating: New(10)}, want{unrated: GuestPlayed}, want{unrated: GuestPlayed},
		},
		"the daily cap": {
			with(placed(1200), func(e *Entry) { e.MetToday = 50 }), house(1200), want{unrated: DailyCap}, want{},
		},
		"a weak house level": {placed(1600), house(1200), want{unrated: WeakHouse}, want{}},
		"the top house level": {
			placed(1600), with(house(1200), func(e *Entry) { e.Strongest = true }), want{step: 1, proves: true}, want{},
		},
		"the floor": {house(400), placed(100), want{}, want{proves: true}},
	} {
		changes := defaults.Rate(versus(c.winner, c.loser))
		for i, wanted := range []want{c.first, c.second} {
			got := want{math.Round(changes[i].Mean), changes[i].Proves, changes[i].Unrated}
			if got != wanted {
				t.Errorf("%s, entry %d: got %+v, want %+v", name, i, got, wanted)
			}
		}
	}
}

func TestAStepMatchesThePosteriorOnAFineGrid(t *testing.T) {
	for _, opponent := range []float64{400, 1200, 2600} {
		var total, first, second float64
		for strength := -4000.0; strength < 6400; strength++ {
			mass := math.Exp(-(strength-Start)*(strength-Start)/(2*startVariance)) * Expected(strength-opponent)
			total += mass
			first += mass * strength
			second += mass * strength * strength
		}
		mean := first / total
		deviation := math.Sqrt(second/total - mean*mean)
		got := New(10).Apply(defaults.Rate(versus(newcomer(), house(opponent)))[0])
		if math.Abs(got.Mean-mean) > 0.1 || math.Abs(math.Sqrt(got.Variance)-deviation) > 0.1 {
			t.Errorf("after beating %v: got %+v, want %.1f with a deviation of %.1f", opponent, got, mean, deviation)
		}
	}
}

func TestWithoutTheHouseThreeOpponentsPlaceAnEntry(t *testing.T) {
	rules := defaults
	rules.NoHouse = true
	for opponents, want := range map[int]bool{2: false, 3: true} {
		entry := newcomer()
		entry.Proven, entry.Opponents = 9, opponents
		if got := rules.Rate(versus(entry, newcomer()))[0].Proves; got != want {
			t.Errorf("the tenth match with %d opponents: placed is %v", opponents, got)
		}
	}
}

func TestAnEntryWithEverySeatOfASideLearnsAsInADuel(t *testing.T) {
	team := versus(with(newcomer(), func(e *Entry) { e.Seats = 5 }), house(1400))
	for range 4 {
		team.Entries = append(team.Entries, team.Entries[1])
	}
	got := defaults.Rate(team)[0]
	want := defaults.Rate(versus(newcomer(), house(1400)))[0]
	if math.Abs(got.Mean-want.Mean) > 1e-6 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestANearAndWellKnownOpponentSaysMost(t *testing.T) {
	entry := Belief{1500, 200 * 200}
	best := entry.Gain(Belief{Mean: 1500})
	for _, other := range []Belief{{Mean: 1900}, {Mean: 1100}, {1500, startVariance}} {
		if gain := entry.Gain(other); gain >= best {
			t.Errorf("%+v gains %v, and the best only %v", other, gain, best)
		}
	}
}

func TestAnIntervalThatReachesTheLowestRatingIsOpenBelow(t *testing.T) {
	for mean, want := range map[float64][2]int{100: {0, 135}, 130: {0, 165}, 140: {105, 175}} {
		low, high := Belief{Mean: mean, Variance: 320}.Interval()
		if [2]int{low, high} != want {
			t.Errorf("%v has the interval %d to %d", mean, low, high)
		}
	}
}
