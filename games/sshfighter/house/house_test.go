package house

import (
	"math"
	"testing"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

type player func(*rules.Fight) rules.Input

type entrant func(side int, seed int64) player

func houseLevel(level int) entrant {
	return func(side int, seed int64) player { return New(&Levels[level], side, seed).Act }
}

// kicker is the first bot that anyone writes: it walks up and kicks.
func kicker(side int, _ int64) player {
	return func(f *rules.Fight) rules.Input {
		own := &f.Fighters[side]
		in := walk(own, +1)
		if math.Abs(own.X-f.Fighters[1-side].X) <= 40 {
			in.Buttons = rules.KickButton
		}
		return in
	}
}

// series plays seeded matches through the roster, changing sides, and gives first's share of the wins.
func series(first, second entrant, matches int, watch func(f *rules.Fight, firstSide int)) float64 {
	wins := 0
	for seed := range matches {
		side, pair := seed%2, seed/2
		f := rules.NewFight(rules.Config{MaxRounds: 9, Cursors: [2]int{pair % 18, (7*pair + pair/18) % 18}})
		var players [2]player
		players[side], players[1-side] = first(side, int64(seed)), second(1-side, int64(seed))
		for f.Phase != rules.MatchOver {
			f.Pending = [2]rules.Input{players[0](f), players[1](f)}
			f.Step()
			if watch != nil {
				watch(f, side)
			}
		}
		if f.Winner() == side {
			wins++
		}
	}
	return float64(wins) / float64(matches)
}

func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	for level := 1; level < len(Levels); level++ {
		if share := series(houseLevel(level), houseLevel(level-1), 36, nil); share < 0.7 {
			t.Errorf("%s wins %.0f%%", Levels[level].Name, 100*share)
		}
	}
}

func TestASimpleBotBeatsEasyButNotHard(t *testing.T) {
	var shares [len(Levels)]float64
	for level := range Levels {
		shares[level] = series(kicker, houseLevel(level), 36, nil)
	}
	t.Logf("walking up and kicking wins %.2f", shares)
	if shares[0] < 0.6 || shares[2] > 0.4 || shares[3] > 0.1 {
		t.Error("the levels do not span it")
	}
}

func TestEveryLevelBlocksAndUsesTheSpecials(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 432 matches")
	}
	for level := range Levels[:3] {
		used, blocked := map[rules.MoveID]bool{}, false
		series(houseLevel(level), houseLevel(level), 144, func(f *rules.Fight, side int) {
			used[f.Fighters[0].Move], used[f.Fighters[1].Move] = true, true
			blocked = blocked || f.Tallies[side].Blocks > 0
		})
		// A strong bot may find no good moment for the weakest moves.
		if unused := int(rules.MoveCount) - len(used); unused > 2*level {
			t.Errorf("%s never uses %d of the moves", Levels[level].Name, unused)
		}
		if !blocked {
			t.Errorf("%s never blocks", Levels[level].Name)
		}
	}
}

func TestABotCannotReadKeysOrReactAtOnce(t *testing.T) {
	for seed := range int64(20) {
		level := &Levels[2+seed%2]
		quiet := rules.NewFight(rules.Config{})
		attacked := rules.NewFight(rules.Config{})
		one := New(level, 0, seed)
		other := New(level, 0, seed)
		const attackFrame = 92
		for quiet.Frame <= attackFrame+level.delay {
			if quiet.Frame == attackFrame {
				attacked.Pending[1] = rules.Roster[0].Specials[1].Input(-1)
			}
			quiet.Pending[0], attacked.Pending[0] = one.Act(quiet), other.Act(attacked)
			if quiet.Pending[0] != attacked.Pending[0] {
				t.Fatalf("seed %d: it reacted after %d ticks", seed, quiet.Frame-attackFrame)
			}
			quiet.Step()
			attacked.Step()
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for level := range Levels {
		b.Run(Levels[level].Name, func(b *testing.B) {
			ticks := 0
			series(houseLevel(level), houseLevel(level), b.N, func(*rules.Fight, int) { ticks++ })
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(2*ticks), "ns/bot-tick")
			b.ReportMetric(float64(ticks)/float64(b.N), "ticks/match")
		})
	}
}
