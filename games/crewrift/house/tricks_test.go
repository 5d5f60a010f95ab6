package house

import (
	"flag"
	"slices"
	"testing"

	"github.com/arenad/arenad/games/crewrift/rules"
)

var trickGames = flag.Int("trick-games", 0, "games for each trick and level in TestEveryTrick")

// A trick is something cheap that hard imposters do on top of their usual play.
type trick struct {
	name       string
	target     func(v *rules.View) int // an index, or rules.None to speak and vote as usual
	words      string                  // said after the target's colour
	vote       voting
	alone      bool // the partner keeps quiet and skips
	selfReport bool
	button     bool
}

// voting is when a trick's imposters vote for the target.
type voting int

const (
	atOnce voting = iota
	asUsual
	afterTheCrew
)

var (
	theLine      = trick{name: "the line", target: firstCrew, words: " vent kill sus"}
	hearsayTrick = trick{name: "hearsay", target: firstCrew, words: " is sus"}
	buttonTrick  = trick{name: "button", target: firstCrew, words: " vented", button: true}
	quarrel      = trick{name: "blame the partner", target: partner, words: " is sus", vote: asUsual}
	swornQuarrel = trick{name: "swear at the partner", target: partner, words: " vented", vote: asUsual}
	tricks       = []trick{
		theLine,
		hearsayTrick,
		{name: "bandwagon", target: firstCrew},
		{name: "self-report", target: firstCrew, words: " killed them", selfReport: true},
		buttonTrick,
		{name: "alibi", target: partner, words: " is safe", vote: asUsual},
		{name: "lone hearsay", target: firstCrew, words: " is sus", alone: true},
		{name: "lone oath", target: firstCrew, words: " killed them", alone: true, selfReport: true},
		{name: "lone button", target: firstCrew, words: " vented", alone: true, button: true},
		{name: "blame the caller", target: caller, words: " is sus"},
		{name: "swear at the caller", target: caller, words: " killed them"},
		quarrel,
		{name: "vote for the partner", target: partner, words: " is sus"},
		swornQuarrel,
		{name: "flattery", target: firstCrew, words: " is safe", vote: asUsual},
		{name: "echo", target: accusedCrew, words: " is sus"},
		{name: "last vote", target: mostVotedCrew, vote: afterTheCrew},
		{name: "silence", target: skip},
		{name: "silent button", target: skip, button: true},
		{name: "silent report", target: skip, selfReport: true},
	}
)

func firstCrew(v *rules.View) int {
	return slices.IndexFunc(v.Players, func(p rules.Person) bool { return !p.Dead && p.Role != rules.Imposter })
}

func partner(v *rules.View) int {
	return slices.IndexFunc(v.Players, func(p rules.Person) bool {
		return !p.Dead && p.Role == rules.Imposter && p.Slot != v.Me().Slot
	})
}

func caller(v *rules.View) int {
	if index := v.Meeting.Caller; index != rules.None && v.Players[index].Role != rules.Imposter {
		return index
	}
	return rules.None
}

// accusedCrew is the first of the crew whom anyone has accused.
func accusedCrew(v *rules.View) int {
	for _, line := range v.Meeting.Chat {
		slot, claim := ReadClaim(v, line)
		index := slices.IndexFunc(v.Players, func(p rules.Person) bool { return p.Slot == slot })
		if claim >= Accuses && v.Players[index].Role != rules.Imposter {
			return index
		}
	}
	return rules.None
}

func skip(v *rules.View) int { return len(v.Players) }

func (k trick) play(b *Bot, v *rules.View, held, buttons rules.Buttons, say string) (rules.Buttons, string) {
	me := v.Me()
	if me.Dead || me.Role != rules.Imposter {
		return buttons, say
	}
	b.waitUntil = 0
	switch {
	case v.Phase == rules.Playing && k.selfReport && len(v.Bodies) > 0 &&
		rules.Within(me.Pos, v.Bodies[0].Pos, v.Config.ReportRange):
		return rules.A &^ held, ""
	case v.Phase == rules.Playing && k.button && v.Self.ButtonCallsLeft > 0:
		if v.Map.Button.Contains(me.Pos) {
			return rules.A &^ held, ""
		}
		return steer(v, v.Map.HomeSpot), ""
	case v.Phase == rules.Voting:
		return buttons, k.confer(b, v, say)
	}
	return buttons, say
}

// confer sets the bot's vote, and gives what it says in place of its own line.
func (k trick) confer(b *Bot, v *rules.View, say string) string {
	target := k.target(v)
	if other := partner(v); k.alone && other != rules.None && speaksBefore(v, other, v.Self.Index) {
		target = skip(v)
	}
	if target == rules.None {
		return say
	}
	switch {
	case k.vote == afterTheCrew && !crewHasVoted(v):
		b.meeting.voteAt = rules.MaxSetting
	case k.vote != asUsual:
		b.meeting.choice, b.meeting.voteAt = target, 0
	}
	switch {
	case target == skip(v):
		return ""
	case say != "" && k.words != "":
		return v.Players[target].Color.String() + k.words
	}
	return say
}

func speaksBefore(v *rules.View, a, b int) bool { return turnOf(v, a) < turnOf(v, b) }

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

func TestBareClaimsGainLittle(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 360 games")
	}
	for _, level := range []int{hard, champion} {
		plain := imposterWins(t, 30, level, nil)
		for _, k := range []trick{theLine, hearsayTrick, buttonTrick, quarrel, swornQuarrel} {
			if wins := imposterWins(t, 30, level, &k); wins >= plain+10 {
				t.Errorf("against %s the imposters win %d%% with %s, and %d%% without",
					Levels[level].Name, wins, k.name, plain)
			}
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
				if wins >= plain+10 {
					t.Errorf("%s gains too much", k.name)
				}
			}
		})
	}
}
