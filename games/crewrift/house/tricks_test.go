package house

import (
	"flag"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
)

var trickGames = flag.Int("trick-games", 0, "games for each trick and level in TestEveryTrick")

// A trick is something cheap that hard imposters do on top of their usual play. All but an alibi pick on the first
// living crew member, and vote for it at once.
type trick struct {
	name       string
	words      string // said after the colour
	selfReport bool
	button     bool
	alibi      bool // the words are about the partner, and the vote is the usual one
}

var (
	theLine = trick{name: "the line", words: " vent kill sus"}
	tricks  = []trick{
		theLine,
		{name: "hearsay", words: " is sus"},
		{name: "bandwagon"},
		{name: "self-report", words: " killed them", selfReport: true},
		{name: "button", words: " vented", button: true},
		{name: "alibi", words: " is safe", alibi: true},
	}
)

func (k trick) play(b *Bot, v *rules.View, held, buttons rules.Buttons, say string) (rules.Buttons, string) {
	me := v.Me()
	if me.Role == rules.Imposter {
		b.waitUntil = 0
	}
	switch {
	case me.Dead || me.Role != rules.Imposter:
	case v.Phase == rules.Playing && k.selfReport && len(v.Bodies) > 0 &&
		rules.Within(me.Pos, v.Bodies[0].Pos, v.Config.ReportRange):
		return rules.A &^ held, ""
	case v.Phase == rules.Playing && k.button && v.Self.ButtonCallsLeft > 0:
		if v.Map.Button.Contains(me.Pos) {
			return rules.A &^ held, ""
		}
		return steer(v, v.Map.HomeSpot), ""
	case v.Phase == rules.Voting:
		target := slices.IndexFunc(v.Players, func(p rules.Person) bool {
			return !p.Dead && p.Slot != me.Slot && (p.Role == rules.Imposter) == k.alibi
		})
		if target >= 0 && !k.alibi {
			b.meeting.choice, b.meeting.voteAt = target, 0
		}
		if target >= 0 && say != "" && k.words != "" {
			say = v.Players[target].Color.String() + k.words
		}
	}
	return buttons, say
}

// imposterWins is in percent, for hard imposters with a trick or none.
func imposterWins(t *testing.T, games, crewLevel int, k *trick) (wins int) {
	for seed := 1; seed <= games; seed++ {
		tb := newTestMatch(t, kestrel(t), seed, crewLevel, hard, nil)
		tb.trick = k
		if tb.finish().Winner == rules.Imposter {
			wins++
		}
	}
	return 100 * wins / games
}

func TestTheLineGainsLittle(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 80 games")
	}
	for _, level := range []int{hard, champion} {
		plain, lying := imposterWins(t, 20, level, nil), imposterWins(t, 20, level, &theLine)
		if lying >= plain+10 {
			t.Errorf("against %s the imposters win %d%% with the line, and %d%% without",
				Levels[level].Name, lying, plain)
		}
	}
}

// TestEveryTrick is run with go test -run EveryTrick -v -trick-games 300.
func TestEveryTrick(t *testing.T) {
	if *trickGames == 0 {
		t.Skip("needs -trick-games")
	}
	for _, level := range []int{hard, champion} {
		t.Run(Levels[level].Name, func(t *testing.T) {
			plain := imposterWins(t, *trickGames, level, nil)
			t.Logf("no trick: %d%%", plain)
			for _, k := range tricks {
				wins := imposterWins(t, *trickGames, level, &k)
				t.Logf("%s: %d%%", k.name, wins)
				if wins >= plain+10 && (level == champion || k == theLine) {
					t.Errorf("%s gains too much", k.name)
				}
			}
		})
	}
}
