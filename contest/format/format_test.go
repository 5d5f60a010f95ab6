package format

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/store"
)

func pairs(format string, entries, games int) Rules {
	return Rules{Format: format, Entries: entries, Games: games, Table: 2, Set: 2}
}

func tables(format string, entries, games int) Rules {
	return Rules{Format: format, Entries: entries, Games: games, Table: 8, Set: 4}
}

// playOut runs a contest in which winner names the side that wins a game.
func playOut(r Rules, winner func(store.Fixture) int) (all []store.Fixture) {
	random := rand.New(rand.NewPCG(uint64(r.Entries), uint64(r.Games)))
	for next := r.Next(nil, random); len(next) > 0; next = r.Next(all, random) {
		for _, f := range next {
			if f.State == store.Owed {
				f.State = store.Played
				side := winner(f)
				for i, seat := range f.Seats {
					f.Seats[i].Outcome = map[bool]store.Outcome{true: store.Win, false: store.Loss}[seat.Side == side]
				}
			}
			all = append(all, f)
		}
	}
	return all
}

func betterSeed(f store.Fixture) int {
	return slices.MinFunc(f.Seats, func(a, b store.FixtureSeat) int { return a.Entry - b.Entry }).Side
}

func firstSide(store.Fixture) int { return 0 }

func order(r Rules, all []store.Fixture) (entries []int) {
	for _, s := range r.Standings(all, Meetings(all)) {
		entries = append(entries, s.Entry)
	}
	return entries
}

func TestEveryContestEndsAsPlannedWithBalancedSides(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{RoundRobin, Swiss, Knockout} {
		for entries := 2; entries <= 34; entries++ {
			for _, r := range []Rules{pairs(format, entries, 4), tables(format, entries, 3)} {
				all := playOut(r, func(store.Fixture) int { return random.IntN(2) })
				checkContest(t, r, all)
			}
		}
	}
}

func checkContest(t *testing.T, r Rules, all []store.Fixture) {
	t.Helper()
	planned, met, games := 0, map[string]bool{}, map[int]int{}
	for _, m := range Meetings(all) {
		who := fmt.Sprint(slices.Sorted(slices.Values(m.Entries)))
		if met[who] && !r.Mixed() && r.Format != Knockout {
			t.Errorf("%+v: %s meet twice", r, who)
		}
		met[who] = true
		if len(m.Entries) == 1 {
			continue
		}
		planned += min(len(m.Games), r.MeetingGames())
		for at, entry := range m.Entries {
			second := 0
			for _, f := range m.Games {
				second += f.Seats[at].Side
			}
			games[entry] += len(m.Games)
			if second*r.Set != len(m.Games) || len(m.Entries) > r.Table {
				t.Errorf("%+v: %d of %v has the second side %d times in %d", r, entry, who, second, len(m.Games))
			}
		}
		if !r.Mixed() && m.Games[0].Seed != m.Games[1].Seed {
			t.Errorf("%+v: a pair of games has two openings", r)
		}
	}
	if planned != r.Planned() || all[len(all)-1].Round != r.RoundCount() {
		t.Errorf("%+v: %d games of %d, in %d rounds", r, planned, r.Planned(), all[len(all)-1].Round)
	}
	for entry := range r.Entries {
		if r.Format == RoundRobin && games[entry] != games[0] {
			t.Errorf("%+v: entries play %d and %d games", r, games[0], games[entry])
		}
	}
}

func TestTheStrongestWins(t *testing.T) {
	for entries := 2; entries <= 20; entries++ {
		for _, format := range []string{RoundRobin, Swiss, Knockout} {
			r := pairs(format, entries, 1)
			got := order(r, playOut(r, betterSeed))
			if got[0] != 0 || format != Swiss && !slices.IsSorted(got) {
				t.Errorf("%+v: %v", r, got)
			}
		}
	}
}

func TestLoneGamesShareTheSidesOut(t *testing.T) {
	second := make([]int, 9)
	for _, f := range playOut(pairs(RoundRobin, 9, 1), firstSide) {
		for _, seat := range f.Seats {
			second[seat.Entry] += seat.Side
		}
	}
	if slices.Min(second) != 4 || slices.Max(second) != 4 {
		t.Errorf("of 8 games, the second side in %v", second)
	}
}

func TestALevelKnockoutPlaysOnAndThenGoesToTheBetterSeed(t *testing.T) {
	r := pairs(Knockout, 2, 2)
	all := playOut(r, firstSide)
	if top := r.Standings(all, Meetings(all))[0]; len(all) != 6 || top.Entry != 0 || !top.TooClose {
		t.Errorf("%d games, and %+v", len(all), top)
	}
}

func TestLevelPointsGoToWhoWonTheirMeeting(t *testing.T) {
	// 1 beats 0 and 3 beats 2, which leaves each two level.
	winners := map[int]int{0b0011: 1, 0b0101: 0, 0b1001: 0, 0b0110: 2, 0b1010: 1, 0b1100: 3} // by the two who meet
	r := pairs(RoundRobin, 4, 1)
	all := playOut(r, func(f store.Fixture) int {
		if f.Seats[0].Entry == winners[1<<f.Seats[0].Entry|1<<f.Seats[1].Entry] {
			return f.Seats[0].Side
		}
		return f.Seats[1].Side
	})
	if got := order(r, all); !slices.Equal(got, []int{1, 0, 3, 2}) {
		t.Error(got)
	}
}

func TestEqualsAreSeldomToldApartAndASweepIs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	r := pairs(RoundRobin, 2, 20)
	isClose := func(all []store.Fixture) bool { return r.Standings(all, Meetings(all))[0].TooClose }
	called := 0
	for range 1000 {
		if !isClose(playOut(r, func(store.Fixture) int { return random.IntN(2) })) {
			called++
		}
	}
	if called > 60 || isClose(playOut(r, betterSeed)) {
		t.Errorf("%d of 1000 even contests were called, or 20-0 was not", called)
	}
}

func TestASwissOfAsManyRoundsAsCanBeEnds(t *testing.T) {
	r := pairs(Swiss, 13, 1)
	r.Rounds = 99
	if all := playOut(r, betterSeed); len(all) != 12*7 {
		t.Errorf("%d fixtures", len(all))
	}
}

func BenchmarkTwoHundredEntries(b *testing.B) {
	for _, format := range []string{RoundRobin, Swiss, Knockout} {
		for _, r := range []Rules{pairs(format, 200, 2), tables(format, 200, 4)} {
			b.Run(fmt.Sprint(format, "-of-", r.Table), func(b *testing.B) {
				for b.Loop() {
					order(r, playOut(r, betterSeed))
				}
			})
		}
	}
}
