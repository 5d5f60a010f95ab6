package crewrift_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
	game "github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
	"github.com/arenad/arenad/sdk/crewrift"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The seats of a table, which are also their colours.
const (
	red = iota // the imposter
	blue
	green
	pink
	orange
)

// testMatch has a pilot in every seat, whose buttons arrive some ticks late.
type testMatch struct {
	*testing.T
	match  *game.Match
	pilots [orange + 1]crewrift.Pilot
	links  []games.Link
	onWire [][orange + 1]rules.Buttons
}

func newTestMatch(t *testing.T, lagTicks int) *testMatch {
	const options = `{"minPlayers":5,"imposterCount":1,"autoImposterCount":false,
	"slots":[{"role":"imposter"}],"tasksPerPlayer":3,
		"startWaitTicks":2,"gameInfoTicks":2,"roleRevealTicks":2,"killCooldownTicks":20,"messageCooldownTicks":1}`
	setup := must(game.New().Prepare(games.Request{Seed: 3, Options: []byte(options)}))
	tb := &testMatch{
		T:      t,
		match:  must(game.New().NewMatch(setup)).(*game.Match),
		onWire: make([][orange + 1]rules.Buttons, lagTicks),
	}
	for seat := range tb.pilots {
		tb.match.Seat(seat, games.Joined)
		tb.links = append(tb.links, must(tb.match.NewLink(seat, "", nil)))
	}
	tb.await(rules.RoleReveal)
	tb.wantText(red, "Your role: imposter.")
	tb.wantText(blue, "Your role: crew.")
	tb.await(rules.Playing)
	return tb
}

func (tb *testMatch) tick() {
	var buttons [orange + 1]rules.Buttons
	for seat := range tb.pilots {
		buttons[seat] = tb.pilots[seat].Buttons()
	}
	tb.onWire = append(tb.onWire, buttons)
	for seat, mask := range tb.onWire[0] {
		must(0, tb.match.Input(seat, []byte{byte(scene.Buttons), byte(mask)}))
	}
	tb.onWire = tb.onWire[1:]
	tb.match.Step()
	for seat, link := range tb.links {
		link.Observe(func(frame []byte) { must(0, tb.pilots[seat].Apply(frame)) })
	}
}

func (tb *testMatch) until(what string, reached func() bool) {
	tb.Helper()
	for ticks := 0; !reached(); ticks++ {
		tb.tick()
		if ticks > 3000 {
			tb.Fatalf("no end to %s:\n%s\n%s", what, tb.pilots[red].Report(), tb.pilots[blue].Report())
		}
	}
}

func (tb *testMatch) await(phase rules.Phase) {
	tb.Helper()
	tb.until("waiting for "+phase.String(), func() bool { return tb.pilots[red].View.Phase == phase })
}

func (tb *testMatch) achieve(seat int, goal string) {
	tb.Helper()
	must(0, tb.pilots[seat].Pursue(goal))
	tb.until(goal, func() bool { return tb.pilots[seat].Goal() == "" })
}

func (tb *testMatch) wantText(seat int, parts ...string) {
	tb.Helper()
	text := tb.pilots[seat].Report().String()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func eachLag(t *testing.T, play func(*testMatch)) {
	for _, lag := range []int{0, 2} {
		t.Run(fmt.Sprint("lag", lag), func(t *testing.T) { play(newTestMatch(t, lag)) })
	}
}

func TestTasksGetDoneWithAFollower(t *testing.T) {
	eachLag(t, func(tb *testMatch) {
		task := tb.pilots[blue].Report().Tasks[1].ID
		tb.wantText(blue, "You are blue, crew, in Bridge.", fmt.Sprintf("Your task %d: in ", task),
			"Player red, in sight")
		must(0, tb.pilots[green].Pursue("Follow Blue."))
		tb.achieve(blue, fmt.Sprint("do task ", task))
		if g := tb.match.Game(); !g.TaskDone(blue, task) || !rules.Within(g.Player(blue).Pos, g.Player(green).Pos, 30) {
			tb.Errorf("the task is not done, or green is not there:\n%s", tb.pilots[green].Report())
		}
		tb.wantText(green, "blue seemed to finish a task in ", " and saw blue.")
		tb.achieve(blue, "do tasks")
		tb.wantText(blue, "The crew has 9 tasks left.", "Your last goal: do tasks (done).",
			"Player pink, not seen since", "You finished a task in ")
	})
}

func TestAKillIsReportedAndVotedOn(t *testing.T) {
	eachLag(t, func(tb *testMatch) {
		tb.achieve(red, "kill pink")
		tb.wantText(blue, "Body of pink: in Bridge")
		tb.wantText(pink, "You are pink, crew, dead")
		tb.wantText(red, "You killed pink in Bridge.")
		tb.wantText(pink, "You were killed in Bridge. Within reach: ")
		tb.achieve(blue, "report")
		tb.await(rules.Voting)
		tb.wantText(blue, "You saw pink killed in Bridge. Within reach: red", "pink's body, which you saw in Bridge",
			"Body of pink: in Bridge", "The vote has 297 s left.",
			"choose now: stop, vote red, vote green, vote orange, vote skip.")
		var lines []string
		for i := range 6 { // more than the panel holds
			lines = append(lines, fmt.Sprint("red did it ", i))
			must(0, tb.match.Input(blue+i%2, (&scene.Packet{Type: scene.Chat, Data: []byte(lines[i])}).Append(nil)))
			tb.tick()
		}
		chat := tb.pilots[orange].Report().Chat
		if !slices.EqualFunc(chat, lines, func(l crewrift.Line, text string) bool { return l.Text == text }) {
			tb.Errorf("orange heard %v", chat)
		}
		tb.achieve(red, "vote skip")
		tb.achieve(green, "vote red")
		tb.wantText(orange, "reported pink's body", `green said "red did it 5"`, "voted skip",
			"voted red", "Player pink, dead")
		tb.achieve(blue, "vote for red")
		tb.achieve(orange, "vote red")
		tb.await(rules.GameOver)
		tb.wantText(orange, "Ejected: red.", "Winner: crew.", "Player red, imposter", "red was ejected.",
			`green said "red did it 5"`, "Votes: red voted skip, blue voted red, green voted red, orange voted red.")
	})
}

func TestRoomsVentsAndTheButtonAreReached(t *testing.T) {
	eachLag(t, func(tb *testMatch) {
		vented := false
		tb.match.OnEvent(func(e games.Event) { vented = vented || e.Type == "vent" })
		tb.achieve(red, "vent")
		room := tb.pilots[blue].Rooms()[2]
		tb.achieve(blue, "go to "+room)
		if got := tb.pilots[blue].Report().Me.At.Room; got != room || !vented {
			tb.Errorf("blue is in %s, not %s, or red has not vented", got, room)
		}
		tb.achieve(blue, "press button")
		tb.await(rules.Voting)
		tb.wantText(green, "Meeting: blue pressed the button.")
	})
}

func TestTheAccountOutlastsAMeeting(t *testing.T) {
	tb := newTestMatch(t, 0)
	tb.wantText(blue, "You are blue, crew")
	vent := tb.match.Game().Map.Vents[5].Centre()
	room := tb.match.Game().Map.RoomAt(vent)
	tb.match.Game().Player(red).Pos = vent
	tb.match.Game().Player(blue).Pos = vent.Add(image.Pt(12, -12))
	tb.tick()
	tb.achieve(red, "vent")
	tb.achieve(green, "press button")
	tb.await(rules.Voting)
	for i := range 9 {
		must(0, tb.match.Input(red, (&scene.Packet{Type: scene.Chat, Data: fmt.Append(nil, "line ", i)}).Append(nil)))
		tb.tick()
	}
	for seat := range tb.pilots {
		tb.achieve(seat, "vote skip")
	}
	tb.await(rules.Playing)
	tb.wantText(blue, "  0:00 You saw red vanish into a vent in "+room, "red was last seen at 0:00 in "+room,
		"Meeting: green pressed the button.", `red said "line 5"`, "Nobody was ejected.")
	if text := tb.pilots[blue].Report().String(); strings.Contains(text, "line 4") {
		t.Errorf("a flood of chat was kept:\n%s", text)
	}
}

func TestAnImpossibleGoalSaysWhy(t *testing.T) {
	p := &newTestMatch(t, 0).pilots[blue]
	must(0, p.Pursue("do tasks"))
	for goal, words := range map[string]string{
		"dance": "the goals are", "reported": "is no goal", "do task 999": "not among your tasks",
		"go to brige": "Bridge",
		"follow gray": "no living player", "follow blue": "you are blue", "follow rde": "unknown color",
		"kill red":  "imposter",
		"vote skip": "for the phase Voting", "report": "no body",
	} {
		if err := p.Pursue(goal); err == nil || !strings.Contains(err.Error(), words) || p.Goal() != "do tasks" {
			t.Errorf("%s: %v", goal, err)
		}
	}
	if new(crewrift.Pilot).Pursue("report") == nil || new(crewrift.Pilot).Apply(nil) == nil {
		t.Error("a pilot without a game took a goal, or an empty stream")
	}
}
