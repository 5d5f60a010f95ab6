package rating

import (
	"math"
	"math/rand/v2"
	"testing"
)

// model plays pairs between players a lead apart, with a share of draws, on sides that differ by tilt.
type model struct{ lead, draws, tilt float64 }

func (m model) pair(random *rand.Rand) (halves int) {
	for _, tilt := range []float64{m.tilt, -m.tilt} {
		win := Expected(m.lead) + tilt - m.draws/2
		if luck := random.Float64(); luck < win {
			halves += 2
		} else if luck < win+m.draws {
			halves++
		}
	}
	return halves
}

var models = map[string]model{"no draws": {}, "mostly draws": {draws: 0.7}, "one side favoured": {tilt: 0.35}}

func runTest(test SPRT, limit int, next func() int) (Verdict, int) {
	var pairs Pairs
	for pairs.Count() < limit && test.Verdict(pairs) == Undecided {
		pairs[next()]++
	}
	return test.Verdict(pairs), pairs.Count()
}

func TestSPRTOnRunsWhereEveryPairEndsAlike(t *testing.T) {
	for _, c := range []struct {
		name       string
		elo0, elo1 float64
		halves     int
		verdict    Verdict
		pairs      int
	}{
		// With all wins the LLR is n log(Expected(elo1) / Expected(elo0)), and log 19 passes.
		{"all wins", 0, 20, 4, Passed, 53},
		{"all losses", 0, 20, 0, Failed, 50},
		{"all draws", 0, 20, 2, Failed, 50},
		{"all draws, asked to be no worse", -20, 0, 2, Passed, 50},
		{"all draws, midway between the bounds", -20, 20, 2, Undecided, 500},
		{"all losses, extreme bounds", -2000, 2000, 0, Failed, 1},
		{"all wins, extreme bounds", -2000, 2000, 4, Passed, 1},
	} {
		verdict, pairs := runTest(SPRT{c.elo0, c.elo1, 0.05, 0.05}, 500, func() int { return c.halves })
		if verdict != c.verdict || pairs != c.pairs {
			t.Errorf("%s: %s after %d pairs, want %s after %d", c.name, verdict, pairs, c.verdict, c.pairs)
		}
	}
}

func TestSPRTKeepsItsErrorRates(t *testing.T) {
	runs := 1000
	if testing.Short() {
		runs = 100
	}
	test := SPRT{0, 50, 0.05, 0.05}
	for name, m := range models {
		for wrong, lead := range map[Verdict]float64{Passed: test.Elo0, Failed: test.Elo1} {
			random := rand.New(rand.NewPCG(1, 2))
			errors := 0
			m.lead = lead
			for range runs {
				if verdict, _ := runTest(test, math.MaxInt, func() int { return m.pair(random) }); verdict == wrong {
					errors++
				}
			}
			rate := float64(errors) / float64(runs)
			t.Logf("%s, lead %v: %s in %.1f%%", name, lead, wrong, 100*rate)
			if rate > 0.05+2.5*math.Sqrt(0.05*0.95/float64(runs)) {
				t.Errorf("%s: too often wrong", name)
			}
		}
	}
}

func TestTheIntervalCoversTheTrueLead(t *testing.T) {
	const runs = 400
	for name, m := range models {
		random := rand.New(rand.NewPCG(3, 4))
		covered := 0
		m.lead = 60
		for range runs {
			var pairs Pairs
			for range 50 {
				pairs[m.pair(random)]++
			}
			if e := pairs.Estimate(); e.Low <= m.lead && m.lead <= e.High {
				covered++
			}
		}
		if share := float64(covered) / runs; share < 0.92 || share > 0.99 {
			t.Errorf("%s: covered in %.1f%%", name, 100*share)
		}
	}
}

func TestEstimates(t *testing.T) {
	for pairs, want := range map[Pairs]Estimate{
		{}:                    {0, -MaxLead, MaxLead},
		{4: 50}:               {920, 563, MaxLead},
		{0: 50}:               {-920, -MaxLead, -563},
		{2: 50}:               {0, -13, 13},
		{0: 2500, 4: 7500}:    {191, 183, 199}, // a binomial, whose interval is ±1.96 sqrt(pq/n)
		{2500, 0, 0, 0, 2500}: {0, -10, 10},
	} {
		if e := pairs.Estimate(); (Estimate{math.Round(e.Elo), math.Round(e.Low), math.Round(e.High)}) != want {
			t.Errorf("%v: %+v, want %+v", pairs, e, want)
		}
	}
}

func TestFitRecoversTheRatings(t *testing.T) {
	truth := []float64{200, -50, -150}
	table := make([][]Pairs, len(truth))
	for i := range truth {
		for j := range truth {
			won := int(math.Round(1e4 * Expected(truth[i]-truth[j])))
			table[i] = append(table[i], Pairs{0: 1e4 - won, 4: won})
		}
	}
	for i, elo := range Fit(table) {
		if math.Abs(elo-truth[i]) > 1 {
			t.Errorf("player %d is rated %.1f, want %v", i, elo, truth[i])
		}
	}
	if elo := Fit([][]Pairs{{{}, {4: 10}}, {{0: 10}, {}}}); math.Round(elo[0]-elo[1]) != 645 {
		t.Errorf("20 wins and the one draw that is added gave %v", elo)
	}
}

func TestSPRTRefusesWhatCannotBeRun(t *testing.T) {
	for _, test := range []SPRT{
		{5, 5, 0.05, 0.05}, {math.NaN(), 5, 0.05, 0.05}, {0, math.Inf(1), 0.05, 0.05}, {0, 5, 0,
			0.05}, {0, 5, 0.05, 0.5},
	} {
		if test.Check() == nil {
			t.Errorf("%+v was accepted", test)
		}
	}
}
