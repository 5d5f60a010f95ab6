package sshfighter

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/arenad/arenad/games"
)

const countdownTicks = 90

// beat has seat a walk up and kick until done.
func (tb *testMatch) beat(done func() bool) {
	for tick := 0; !done(); tick++ {
		if tick > 10000 {
			tb.t.Fatal("it never happened")
		}
		near := tb.state(0, "opp.x").Num-tb.state(0, "you.x").Num < 40
		tb.send(0, fmt.Sprintf(`{"t":"input","moveX":1,"kick":%t}`, near))
		tb.Step()
	}
}

func TestAKnockOutIsScoredReportedAndRewarded(t *testing.T) {
	tb := newTestMatch(t, "")
	counts, rewards := map[string]int{}, [2]float64{}
	tb.OnEvent(func(e games.Event) { counts[e.Type]++ })
	tb.beat(func() bool {
		rewards[0] += tb.Reward(0)
		rewards[1] += tb.Reward(1)
		return tb.Status() == games.Over
	})
	result := tb.Result()
	if result.End != EndKO || result.Winner != 0 || result.Seats[0].Score != 2 || result.Seats[1].Role != "MEN" {
		t.Errorf("%+v", result)
	}
	dealt, taken := result.Seats[0].Stats, result.Seats[1].Stats
	if dealt["damage_dealt"] != 200 || taken["damage_taken"] != 200 || dealt["hits"] != 16 {
		t.Errorf("dealt %v, taken %v", dealt, taken)
	}
	if want := map[string]int{"hit": 16, "ko": 2, "round": 2}; !reflect.DeepEqual(counts, want) {
		t.Errorf("events %v, want %v", counts, want)
	}
	if got := fmt.Sprintf("%.2f", rewards); got != "[3.00 -3.00]" {
		t.Errorf("rewards %s", got)
	}
}

// The public server reported these three events for this opening.
func TestEventsAreNumberedAsOnThePublicServer(t *testing.T) {
	tb := newTestMatch(t, `{"chars":["MNEME","AJAX"]}`)
	var events []string
	tb.OnEvent(func(e games.Event) { events = append(events, asJSON(t, e)) })
	tb.run(countdownTicks)
	tb.send(0, `{"t":"input","motion":"DL","punch":true}`)
	tb.run(60)
	want := `{"tick":90,"type":"special","data":{"by":"a","kind":"construct"}}
{"tick":127,"type":"hit","data":{"by":"a","dmg":5,"combo":1}}
{"tick":145,"type":"hit","data":{"by":"a","dmg":5,"combo":2}}`
	if got := strings.Join(events, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestADrawnRoundIsAnEvent(t *testing.T) {
	tb := newTestMatch(t, "")
	var events []string
	tb.OnEvent(func(e games.Event) { events = append(events, e.Type+asJSON(t, e.Data)) })
	tb.run(countdownTicks + 61*30)
	if got := strings.Join(events, " "); got != `round_drawn{"aWins":0,"bWins":0}` {
		t.Errorf("got %s", got)
	}
}

func TestBlocksAreCounted(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.send(1, `{"t":"input","moveX":1}`)
	tb.beat(func() bool { return tb.state(1, "you.hp").Int() <= 94 })
	if blocks := tb.Result().Seats[1].Stats["blocks"]; blocks != 2 {
		t.Errorf("%d blocks for 6 chip", blocks)
	}
}

func TestIdlePlayersDrawUnratedAtTheRoundLimit(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.run(20000)
	result := tb.Result()
	if tb.Status() != games.Over || tb.state(0, "round").Int() != 9 || result.Winner != games.Draw ||
		result.Unrated == "" {
		t.Errorf("round %s, %+v", tb.state(0, "round"), result)
	}
}

func TestLeavingForfeitsOnlyAnUndecidedMatch(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.beat(func() bool { return tb.state(0, "you.wins").Int() == 1 })
	early := tb.Clone()
	early.Seat(0, games.Left)
	early.Seat(1, games.Left)
	r := early.Result()
	if early.Status() != games.Over || r.End != games.Forfeit || r.Winner != 1 || r.Seats[1].Score != 2 {
		t.Errorf("%+v", r)
	}
	tb.beat(func() bool { return tb.Status() == games.Decided })
	tb.Seat(0, games.Left)
	if r := tb.Result(); tb.Status() != games.Decided || r.End != EndKO || r.Winner != 0 {
		t.Errorf("%+v", r)
	}
}

func TestADropLetsGoOfTheKeys(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.send(0, `{"t":"input","moveX":1,"down":true}`)
	tb.Seat(0, games.Dropped)
	tb.run(countdownTicks + 5)
	if got := tb.state(0, "you.[x,pose]").Raw; got != `[81.6,"idle"]` {
		t.Error(got)
	}
}

func TestInputsWithinOneTickMerge(t *testing.T) {
	tb := newTestMatch(t, "")
	tb.run(countdownTicks)
	tb.send(0, `{"t":"input","punch":true,"motion":"DR"}`)
	tb.send(0, `{"t":"input","motion":""}`)
	tb.send(1, `{"t":"input","punch":true,"motion":"DL"}`)
	tb.send(1, `{"t":"input"}`)
	tb.Step()
	if got := tb.state(0, "[you.attack,opp.attack,ack]").Raw; got != `["hadouken","punch",2]` {
		t.Error(got)
	}
}

func TestAckCountsPerConnectionButStartsEachMatchAtZero(t *testing.T) {
	first := newTestMatch(t, "")
	second := newTestMatch(t, "")
	for range 3 {
		first.send(0, `{"t":"input"}`)
	}
	second.links[0] = second.link(0, "", first.links[0])
	var acks []int64
	for range 2 {
		second.send(0, `{"t":"input"}`)
		acks = append(acks, second.state(0, "ack").Int()) // no tick has used it yet
		second.Step()
		acks = append(acks, second.state(0, "ack").Int())
	}
	if want := []int64{0, 4, 4, 5}; !reflect.DeepEqual(acks, want) {
		t.Errorf("acks %v, want %v", acks, want)
	}
}

func TestPracticeIsEndlessAndItsDummyStill(t *testing.T) {
	tb := newTestMatch(t, `{"practice":true}`)
	tb.send(1, `{"t":"input","moveX":1}`)
	tb.run(3000)
	if got := tb.state(0, "[opp.x,roundTime,round]").Raw; got != "[158.4,60,1]" {
		t.Error(got)
	}
	tb.beat(func() bool { return tb.state(0, "round").Int() == 12 })
	if tb.Status() != games.Running {
		t.Error("it ended")
	}
}

func TestOnlyAnInputWithAKeyDownPresses(t *testing.T) {
	link := newTestMatch(t, `{}`).links[0]
	for message, want := range map[string]bool{
		`{"t":"input"}`: false, `{"t":"input","puch":true,"motion":"DR"}`: false,
		`{"t":"input","moveX":-1}`: true, `{"t":"input","kick":true}`: true,
	} {
		input, _, _ := link.Receive(nil, []byte(message))
		if got := link.(games.Pressing).Presses(input); got != want {
			t.Errorf("%s presses: %v", message, got)
		}
	}
}
