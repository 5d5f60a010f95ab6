package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// player is an entry whose true strength is known.
type player struct {
	Entry
	truth float64
	taken map[*player]float64
}

func newPlayer(kind Kind, truth float64) *player {
	p := &player{Entry: Entry{Kind: kind, Rating: New(10)}, truth: truth, taken: map[*player]float64{}}
	if kind == House {
		p.Rating = Anchor(int(truth))
		p.Strongest = true
	}
	return p
}

// anchors are house bots 200 points apart, over the range of the newcomers.
func anchors() (all []*player) {
	for truth := 400.0; truth <= 2800; truth += 200 {
		all = append(all, newPlayer(House, truth))
	}
	return all
}

func (p *player) miss() float64 { return math.Abs(p.Mean - p.truth) }

func (p *player) covered() bool { return p.miss() <= p.Margin() }

// nearest is the opponent who says most.
func (p *player) nearest(others []*player) (best *player) {
	for _, other := range others {
		if other != p && (best == nil || p.Gain(other.Belief) > p.Gain(best.Belief)) {
			best = other
		}
	}
	return best
}

// settle rates a result as the store does.
func settle(sides [2][]*player, winner int, forfeit bool) {
	m := Match{Forfeit: forfeit}
	for side, players := range sides {
		for _, p := range players {
			e := p.Entry
			e.Side = side
			e.Left = forfeit && side != winner
			e.Taken = math.Inf(-1)
			if side == winner {
				e.Score = 1
			}
			for _, rival := range sides[1-side] {
				e.Taken = max(e.Taken, p.taken[rival])
			}
			m.Entries = append(m.Entries, e)
		}
	}
	changes := defaults.Rate(m)
	for i, p := range slices.Concat(sides[0], sides[1]) {
		p.Rating = p.Apply(changes[i])
		rivals := slices.DeleteFunc(slices.Clone(sides[1-m.Entries[i].Side]), func(r *player) bool {
			return r.Kind == House
		})
		for _, rival := range rivals {
			p.taken[rival] += changes[i].PerRival(len(rivals))
		}
	}
}

func playTeams(random *rand.Rand, a, b []*player) {
	lead := 0.0
	for i := range a {
		lead += (a[i].truth - b[i].truth) / float64(len(a))
	}
	winner := 1
	if random.Float64() < Expected(lead) {
		winner = 0
	}
	settle([2][]*player{a, b}, winner, false)
}

func play(random *rand.Rand, a, b *player) { playTeams(random, []*player{a}, []*player{b}) }

func playHouse(random *rand.Rand, p *player, matches int) {
	house := anchors()
	for range matches {
		play(random, p, p.nearest(house))
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func checkCoverage(t *testing.T, players []*player) {
	t.Helper()
	covered := 0
	for _, p := range players {
		if p.covered() {
			covered++
		}
	}
	share := 100 * float64(covered) / float64(len(players))
	t.Logf("%.1f intervals in 100 hold the truth", share)
	if share < 90 || share > 98 {
		t.Error("want 90 to 98")
	}
}

func TestANewcomerIsWithin100After15Matches(t *testing.T) {
	random := seeded()
	for truth := 400.0; truth <= 2600; truth += 275 {
		var misses []float64
		for range 200 {
			p := newPlayer(Connected, truth)
			playHouse(random, p, 15)
			misses = append(misses, p.miss())
		}
		t.Logf("a newcomer of %v is typically %.0f off", truth, median(misses))
		if median(misses) > 100 {
			t.Error("want 100 at most")
		}
	}
}

func TestIntervalsHoldTheTruthOfFixedBots(t *testing.T) {
	for _, matches := range []int{15, 200} {
		random := seeded()
		var players []*player
		for range 300 {
			p := newPlayer(Hosted, 400+2200*random.Float64())
			playHouse(random, p, matches)
			players = append(players, p)
		}
		checkCoverage(t, players)
	}
}

// Bots that mostly meet each other could drift from the anchors together.
func TestIntervalsHoldTheTruthOfFixedBotsAmongEachOther(t *testing.T) {
	random := seeded()
	var all []*player
	for range 12 {
		pool := []*player{newPlayer(House, 900), newPlayer(House, 1200), newPlayer(House, 1500)}
		for range 20 {
			p := newPlayer(Hosted, 700+1200*random.Float64())
			for range 200 {
				few := []*player{
					pool[random.IntN(len(pool))], pool[random.IntN(len(pool))], pool[random.IntN(len(pool))],
				}
				play(random, p, p.nearest(few))
			}
			pool = append(pool, p)
			all = append(all, p)
		}
	}
	checkCoverage(t, all)
}

func TestIntervalsHoldTheTruthInMixedTeams(t *testing.T) {
	random := seeded()
	var all []*player
	for range 10 {
		pool := anchors()[2:8]
		for range 24 {
			p := newPlayer(Connected, Start+450*random.NormFloat64())
			p.truth = max(p.truth, 300)
			for range 10 {
				level := p.nearest(anchors())
				playTeams(random, []*player{p, level, level, level, level}, slices.Repeat([]*player{level}, 5))
			}
			pool = append(pool, p)
			all = append(all, p)
		}
		for range 400 {
			random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
			playTeams(random, pool[:5], pool[5:10])
		}
	}
	checkCoverage(t, all)
}

func TestAFixedBotGetsEverSurer(t *testing.T) {
	random := seeded()
	p := newPlayer(Hosted, 1500)
	even := newPlayer(House, 1500)
	for range 500 {
		play(random, p, even)
	}
	t.Logf("after 500 even matches: %.0f ± %.1f", p.Mean, p.Margin())
	if p.Margin() > 35 {
		t.Error("want ±35 at most")
	}
	for range 500 {
		play(random, p, even)
	}
	before := p.Mean
	play(random, p, even)
	if step := math.Abs(p.Mean - before); step > 1 {
		t.Errorf("after a thousand matches a step is %.2f", step)
	}
}

func TestASilentGainOf300IsFollowed(t *testing.T) {
	const runs = 100
	random := seeded()
	followed := 0
	for range runs {
		p := newPlayer(Connected, 1400)
		playHouse(random, p, 150)
		p.truth += 300
		playHouse(random, p, 100)
		if p.miss() <= 100 {
			followed++
		}
	}
	t.Logf("%d of %d are within 100 after 100 matches", followed, runs)
	if followed < 90 {
		t.Error("want 90 at least")
	}
}

func TestHonestRivalsKeepTheirRatings(t *testing.T) {
	random := seeded()
	a := newPlayer(Connected, 1500)
	b := newPlayer(Connected, 1500)
	a.Entry, b.Entry = placed(1500), placed(1500)
	for range 2000 {
		play(random, a, b)
	}
	if mean := (a.Mean + b.Mean) / 2; math.Abs(mean-1500) > 5 || !a.covered() {
		t.Errorf("they ended at %.0f and %.0f", a.Mean, b.Mean)
	}
}

func TestThrowawayKeysLiftNobody(t *testing.T) {
	for _, forfeit := range []bool{true, false} {
		for _, teammates := range [][]*player{nil, anchors()[4:5]} {
			friend := newPlayer(Connected, Start)
			for range 200 {
				key := newPlayer(Connected, 0)
				for range 10 {
					settle([2][]*player{append([]*player{friend}, teammates...), append([]*player{key}, teammates...)},
						0, forfeit)
				}
			}
			if friend.Mean > 1300 || !friend.Provisional() {
				t.Errorf("with forfeit %v, the friend reached %+v", forfeit, friend.Rating)
			}
		}
	}
}

func TestAnAccompliceGainsItsFriendUnder150(t *testing.T) {
	for _, forfeit := range []bool{true, false} {
		for _, friendsMatches := range []int{0, 10, 100} {
			random := seeded()
			friend := newPlayer(Connected, 1200)
			accomplice := newPlayer(Connected, 1900)
			playHouse(random, friend, friendsMatches)
			playHouse(random, accomplice, 30)
			before := friend.Mean
			lastStep := math.Inf(1)
			for range 500 {
				was := friend.Mean
				settle([2][]*player{{friend}, {accomplice}}, 0, forfeit)
				if step := friend.Mean - was; step > lastStep {
					t.Fatalf("a win earned %v, after one that earned %v", step, lastStep)
				}
				lastStep = friend.Mean - was
			}
			if gain := friend.Mean - before; gain <= 0 || gain >= 150 {
				t.Errorf("with forfeit %v, a friend of %d matches gained %.0f", forfeit, friendsMatches, gain)
			}
		}
	}
}
