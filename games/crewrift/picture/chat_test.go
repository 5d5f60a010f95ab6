package picture

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

func (r *reader) chat() (lines []string) {
	for id := textObjects + 1; r.label(id) != ""; id++ {
		lines = append(lines, r.label(id))
	}
	return lines
}

// gameLabels collects the label of every sprite that seats are sent in whole games without chat.
func gameLabels(t *testing.T) map[string]bool {
	labels := map[string]bool{}
	for _, ending := range []rules.Role{rules.NoRole, rules.Crew, rules.Imposter} {
		g := newLobby(t, 8, 1)
		screens := []*Screen{
			NewScreen(g.Map, 0, Sprite), NewScreen(g.Map, 1, Sprite), NewScreen(g.Map, games.Public, Sprite),
		}
		collect := func() {
			for _, screen := range screens {
				for r, err := range scene.Records(screen.Frame(g)) {
					must(t, err)
					labels[string(r.Label)] = true
				}
			}
		}
		playTo := func(phase rules.Phase) {
			for collect(); g.Phase != phase; collect() {
				g.Step()
			}
		}
		g.Remove(7)
		collect()
		g.Admit(7, "late")
		playTo(rules.Playing)
		if ending == rules.Crew {
			g.Bodies = append(g.Bodies, rules.Body{Slot: 4, Color: 4, Pos: g.Map.Home})
		}
		callMeeting(g, 0)
		playTo(rules.Voting)
		for slot := range 8 * bit(ending == rules.Crew) {
			press(g, slot, rules.A)
		}
		g.Meeting.VoteTimer = 1
		playTo(rules.Playing)
		g.Phase, g.Winner = rules.GameOver, ending
		collect()
	}
	delete(labels, "")
	return labels
}

func TestNoChatLinePosesAsAGameLabel(t *testing.T) {
	labels := gameLabels(t)
	for _, label := range []string{
		"CREW WINS", "DRAW", "WAS KILLED", "NO ONE", "Red reported", "NEED MORE!", "imposter icon", "tick 9",
	} {
		if !labels[label] {
			t.Fatalf("the games never showed %q", label)
		}
	}
	g := newVote(t, 8)
	g.Config.MessageCooldownTicks = 0
	r := newReader(g, 1)
	shown := func(text string) string {
		g.Say(0, []byte(text))
		lines := r.look(t, g).chat()
		return lines[len(lines)-1]
	}
	for label := range labels {
		if got := shown("\x01 " + label); strings.TrimSpace(got) == label || shown(label) != `"`+label+`"` {
			t.Errorf("saying %q gives the label %q", label, got)
		}
	}
	for _, talk := range []string{
		"vote red", "skip", "body in Med Bay", "red reported it at once", "task done, blue saw me", "INNOCENT",
	} {
		if got := shown(talk); got != talk {
			t.Errorf("saying %q gives %q", talk, got)
		}
	}
}

func TestNoNamePosesAsAGameLabel(t *testing.T) {
	for name, want := range map[string]string{
		"CREW WINS":            "player label|CREW_WINS",
		"x Red reported":       "player label|x_Red_reported",
		"a\nb\x1b":             "player label|a_b_",
		"fifteen-letterséa":    "player label|fifteen-letters",
		"\xff":                 "player label|" + string(utf8.RuneError),
		"":                     "player label|",
		"a-name-that-runs-on-": "player label|a-name-that-runs",
	} {
		g := newGame(t, 8, 1)
		g.Players[0].Name = name
		if got := newReader(g, 1).look(t, g).label(nameObjects); got != want {
			t.Errorf("the name %q gives %q, want %q", name, got, want)
		}
	}
}

func TestAMessageTooTallForTheScreenHidesNothing(t *testing.T) {
	for _, players := range []int{8, 16} {
		g := newVote(t, players)
		wide := strings.Repeat("W", rules.MaxChatBytes)
		g.Say(0, []byte("red sus"))
		g.Say(1, []byte(wide))
		if got := newReader(g, 3).look(t, g).chat(); !slices.Equal(got, []string{"red sus", wide}) {
			t.Errorf("%d players see %q", players, got)
		}
	}
}

func TestEveryMessageIsShownInOrderHoweverFastTheyCome(t *testing.T) {
	for _, players := range []int{5, 8, 16} {
		g := newVote(t, players)
		random := rand.New(rand.NewPCG(1, 2))
		r := newReader(g, 0).look(t, g)
		var said, seen []string
		for tick := range 700 {
			for slot := range players * bit(tick < 500) {
				line := fmt.Sprint(len(said), strings.Repeat(" word", random.IntN(60)))
				if g.Say(slot, []byte(line)) {
					said = append(said, line)
				}
			}
			g.Step()
			if tick%7 == 0 {
				continue // a frame that the reader was too slow for
			}
			for _, line := range r.look(t, g).chat() {
				if !slices.Contains(seen, line) {
					seen = append(seen, line)
				}
			}
		}
		if !slices.Equal(seen, said) {
			t.Errorf("%d players said %d lines, and %d were shown", players, len(said), len(seen))
		}
		if got := newReader(g, 0).look(t, g).chat(); !slices.Equal(got, r.chat()) {
			t.Errorf("a newcomer sees %q, want the newest lines %q", got, r.chat())
		}
	}
}
