package house

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

var searched = flag.Int("loops", 0,
	"search this many random loops, after all single actions, for one that beats the house")

// loopActions are those of a policy.
var loopActions = []action{
	{}, {stride: +1}, {stride: -1}, {buttons: rules.DownButton}, {stride: -1, buttons: rules.DownButton},
	{buttons: rules.JumpButton}, {stride: +1, buttons: rules.JumpButton}, {stride: -1, buttons: rules.JumpButton},
	{buttons: rules.PunchButton}, {buttons: rules.KickButton}, {buttons: rules.ThrowButton},
	{buttons: rules.DownButton | rules.PunchButton}, {buttons: rules.DownButton | rules.KickButton},
	{special: 1}, {special: 2}, {special: 3},
}

// loop is a fighter that reads nothing, and holds each of a few actions in turn.
type loop struct {
	cursor, ticks int
	actions       []int
	wins, matches int
}

func (l *loop) String() string {
	return fmt.Sprintf("%s on %v for %d ticks each wins %d of %d",
		rules.Roster[l.cursor].Name, l.actions, l.ticks, l.wins, l.matches)
}

func (l *loop) share() float64 { return float64(l.wins) / float64(l.matches) }

// play adds matches against a level, through the roster and from both sides.
func (l *loop) play(level *Level, matches int) {
	for range matches {
		seed := l.matches + 7*(l.cursor+l.actions[0])
		side := seed % 2
		config := rules.Config{MaxRounds: 3}
		config.Cursors[side], config.Cursors[1-side] = l.cursor, (seed/2*5)%len(rules.Roster)
		f := rules.NewFight(config)
		bot := New(level, 1-side, int64(seed))
		for f.Phase != rules.MatchOver {
			f.Pending[1-side] = bot.Act(f)
			f.Pending[side] = loopActions[l.actions[f.Frame/l.ticks%len(l.actions)]].input(&f.Fighters[side])
			f.Step()
		}
		l.matches++
		if f.Winner() == side {
			l.wins++
		}
	}
}

var mostForALoop = map[int]float64{2: 0.5, 3: 0.2} // by level

// These are the best that the search has found, now or against earlier house bots.
func TestNoKnownLoopBeatsTheUpperLevels(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 360 matches")
	}
	const mneme = 13
	xenon := slices.IndexFunc(rules.Roster[:], func(c rules.Character) bool { return c.Name == "XENON" })
	for level, most := range mostForALoop {
		for _, l := range []*loop{
			{cursor: xenon, ticks: 1, actions: []int{13}}, {cursor: xenon, ticks: 4, actions: []int{13, 4}},
			{cursor: mneme, ticks: 1, actions: []int{13}}, {cursor: mneme, ticks: 1, actions: []int{14}},
			{cursor: mneme, ticks: 16, actions: []int{8, 2, 13}},
		} {
			l.play(&Levels[level], 36)
			if l.share() > most {
				t.Errorf("against %s, %v", Levels[level].Name, l)
			}
		}
	}
}

func TestSearchForLoops(t *testing.T) {
	if *searched == 0 {
		t.Skip("needs -loops N")
	}
	for level, most := range mostForALoop {
		t.Run(Levels[level].Name, func(t *testing.T) {
			var loops []*loop
			for cursor := range rules.Roster {
				for first := 5; first < len(loopActions); first++ { // the others never attack
					loops = append(loops, &loop{cursor: cursor, ticks: 1, actions: []int{first}})
				}
			}
			random := rand.New(rand.NewPCG(1, uint64(*searched)))
			for range *searched {
				l := &loop{cursor: random.IntN(len(rules.Roster)), ticks: []int{1, 2, 4, 8, 16}[random.IntN(5)]}
				l.actions = []int{8 + random.IntN(8), random.IntN(16), random.IntN(16)}[:2+random.IntN(2)]
				loops = append(loops, l)
			}
			// The weaker half is dropped each time, as is any that has never won.
			for matches := 1; matches <= 32; matches *= 2 {
				for _, l := range loops {
					l.play(&Levels[level], matches)
				}
				loops = slices.DeleteFunc(loops, func(l *loop) bool { return l.wins == 0 })
				slices.SortStableFunc(loops, func(a, b *loop) int { return cmp.Compare(b.wins, a.wins) })
				loops = loops[:min(len(loops), 256/matches)]
			}
			for _, l := range loops {
				t.Log(l)
				if l.share() > most {
					t.Fail()
				}
			}
		})
	}
}
