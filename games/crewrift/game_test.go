package crewrift_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/gametest"
	"github.com/arenad/arenad/scene"
)

const quickStart = `"startWaitTicks": 0, "roleRevealTicks": 0`

func TestContract(t *testing.T) {
	gametest.Run(t, crewrift.New(), gametest.Options{
		Request: games.Request{Options: []byte(`{` + quickStart +
			`, "killCooldownTicks": 300, "maxTicks": 700, "gameOverTicks": 24}`)},
		MaxTicks: 5000, SteadyTick: 80,
		Messages: [][]byte{
			{0x84, 0x08, 0x85}, {0x00, 0x21}, []byte("\x01red sus"), []byte("\x81\x02\x00hi"), debugPacket(40),
		},
	})
}

// debugPacket places so many objects.
func debugPacket(objects int) []byte {
	var records []byte
	for id := range objects {
		records = (&scene.Record{Type: scene.PlaceObject, ID: uint16(id)}).Append(records)
	}
	return (&scene.Packet{Type: scene.DebugSprites, Data: records}).Append(nil)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// seated is a match that every seat has joined.
func seated(request games.Request) *crewrift.Match {
	game := crewrift.New()
	setup := must(game.Prepare(request))
	m := must(game.NewMatch(setup)).(*crewrift.Match)
	for seat := range setup.Seats {
		m.Seat(seat, games.Joined)
	}
	return m
}

// playing is a private match on its first tick of play.
func playing(options string) *crewrift.Match {
	m := seated(games.Request{Seed: 1, Options: []byte(`{` + quickStart + options + `}`)})
	m.Step()
	return m
}

func stepUntil(m *crewrift.Match, phase rules.Phase) {
	for m.Game().Phase != phase {
		m.Step()
	}
}

func frame(link games.Link) (message []byte) {
	link.Observe(func(sent []byte) { message = slices.Clone(sent) })
	return message
}

func TestPurposesHaveTheirOwnDefaults(t *testing.T) {
	ladder := seated(games.Request{Purpose: games.Ladder}).Game().Config
	private := seated(games.Request{}).Game().Config
	if ladder.KillCooldownTicks != 500 || !ladder.TimeLimitDraws || ladder.VoteTimerTicks != 7200 || ladder.FastMode ||
		ladder.ShowPlayerLabels {
		t.Errorf("ladder: %+v", ladder)
	}
	want := rules.DefaultConfig()
	want.MaxGames = 1
	if !reflect.DeepEqual(*private, want) {
		t.Errorf("private: %+v", private)
	}
	waiting := seated(games.Request{Purpose: games.Waiting, Seats: []games.Seat{{Name: "alone"}}})
	for range 5000 {
		waiting.Step()
	}
	if g := waiting.Game(); g.Phase != rules.Lobby || len(g.Players) != 1 || waiting.Status() != games.Running {
		t.Errorf("the waiting room is in %v with %d players", g.Phase, len(g.Players))
	}
}

func TestSettings(t *testing.T) {
	file := filepath.Join(t.TempDir(), "rules.json")
	if err := os.WriteFile(file, []byte(`{"voteTimerTicks": 600, "maxGames": 9}`), 0o600); err != nil {
		t.Fatal(err)
	}
	game := must(crewrift.Settings{Length: time.Minute, Rules: file}.Open())
	c := must(game.NewMatch(must(game.Prepare(games.Request{Purpose: games.Ladder})))).(*crewrift.Match).Game().Config
	if c.MaxTicks != 1440 || c.VoteTimerTicks != 600 || c.MaxGames != 1 {
		t.Errorf("got %+v", c)
	}
	for _, bad := range []crewrift.Settings{
		{Length: -time.Second}, {Map: "no/such.resources"}, {Rules: "no/such.json"},
	} {
		if _, err := bad.Open(); err == nil {
			t.Errorf("%+v opens", bad)
		}
	}
}

func TestSetupHoldsNoTokens(t *testing.T) {
	setup := must(crewrift.New().Prepare(games.Request{
		Options: []byte(
			`{"minPlayers": 2, "closedRoster": true, "tokens": ["secret-a"], "slots": [{}, {"token": "secret-b"}]}`),
	}))
	if text := must(json.Marshal(setup)); bytes.Contains(text, []byte("secret")) || len(setup.Seats) != 2 {
		t.Errorf("setup %s", text)
	}
}

func TestPrepareNamesWhatIsWrong(t *testing.T) {
	for options, want := range map[string]string{
		`{"killCooldown": 1}`:    `did you mean "killCooldownTicks"`,
		`{"tasksPerPlayer": 42}`: "only 41 task stations",
		`{"mapPath": "nowhere"}`: "nowhere.resources",
	} {
		_, err := crewrift.New().Prepare(games.Request{Options: []byte(options)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
}

func TestLeavingCannotVoidALadderGame(t *testing.T) {
	m := seated(games.Request{Purpose: games.Ladder, Seed: 3})
	stepUntil(m, rules.Playing)
	for seat := range 8 {
		m.Seat(seat, games.Dropped)
	}
	for range 2000 {
		m.Step()
	}
	var bots []games.Bot
	for seat := range 8 {
		m.Seat(seat, []games.SeatEvent{games.Replaced, games.Resumed}[seat%2])
		bots = append(bots, must(m.NewBot(seat, games.BotSpec{Level: 1})))
	}
	for m.Status() != games.Over {
		for seat, bot := range bots {
			if err := m.Input(seat, bot.Act(nil)); err != nil {
				t.Fatal(err)
			}
		}
		m.Step()
	}
	result := m.Result()
	if result.Winner == games.Draw || result.Unrated != "" {
		t.Fatalf("got %+v", result)
	}
	for seat, s := range result.Seats {
		if scored := s.Score > 0; scored != (s.Side == result.Winner && seat%2 == 1) {
			t.Errorf("seat %d on side %d scored %d when side %d won", seat, s.Side, s.Score, result.Winner)
		}
	}
}

func TestLinksTakeBothKindsOfPacket(t *testing.T) {
	for _, format := range []string{crewrift.Sprite, crewrift.Bitscreen} {
		link := must(playing("").NewLink(0, format, nil))
		for _, c := range []struct {
			message, input string
			answered, bad  bool
		}{
			{message: "\x84\x28", input: "\x84\x28"},
			{message: "\x00\xff", input: "\x84\x7f"},
			{message: "\x01hi", input: "\x81\x02\x00hi"},
			{message: "\x85", answered: true},
			{message: "\x83\x01\x01"},
			{message: "\x84\x01\x99\x84\x02", input: "\x84\x01", bad: true},
			{message: "\x86\x01\x00\x00\x00\x09", bad: true},
			{message: string(crewrift.RestartInput()), bad: true},
		} {
			input, answered, err := link.Receive(nil, []byte(c.message))
			if string(input) != c.input || answered != c.answered || (err != nil) != c.bad {
				t.Errorf("%s %x: got %x, %v, %v", format, c.message, input, answered, err)
			}
		}
	}
}

func TestALateBotCatchesUpBeforeItCountsAsReady(t *testing.T) {
	link := must(playing("").NewLink(0, "", nil))
	var answers []bool
	for _, event := range "fffrrr" + "ffr" + "fr" { // f is a frame and r a ready packet
		if event == 'f' {
			frame(link)
		} else {
			_, answered, _ := link.Receive(nil, []byte{0x85})
			answers = append(answers, answered)
		}
	}
	if want := []bool{false, false, true, false, true}; !slices.Equal(answers, want) {
		t.Errorf("got %v, want %v", answers, want)
	}
}

func TestDebugSpritesAreRecordedUpToTheLimitAndAlwaysEchoed(t *testing.T) {
	m := playing("")
	link := must(m.NewLink(0, "", nil))
	watcher := must(m.NewLink(0, "", nil))
	echoed := func(link games.Link) (found bool) {
		for r, err := range scene.Records(frame(link)) {
			found = found || err == nil && r.Type == scene.PlaceObject && r.ID == 55000
		}
		return found
	}
	message := append(debugPacket(5000), 0x84, 0x01)
	recorded := 0
	for range 20 {
		input, _, err := link.Receive(nil, message)
		if err != nil || !bytes.HasSuffix(input, []byte{0x84, 0x01}) {
			t.Fatalf("the buttons were lost: %v", err)
		}
		if err := m.Input(0, input); err != nil {
			t.Fatal(err)
		}
		recorded += len(input)
		m.Step()
		if !echoed(link) || echoed(watcher) != (len(input) > 2) {
			t.Fatalf("wrong echo after %d bytes", recorded)
		}
	}
	if recorded > crewrift.MaxDebugBytes || recorded < crewrift.MaxDebugBytes-len(message) {
		t.Errorf("%d bytes were recorded", recorded)
	}
}

func TestChatPacketsAreJoinedAndTheLastMessageCounts(t *testing.T) {
	m := playing("")
	m.Game().Players[0].Pos = m.Game().Map.HomeSpot
	_ = m.Input(0, []byte{0x84, 0x20})
	stepUntil(m, rules.Voting)
	m.Seat(2, games.Muted)
	_ = m.Input(1, []byte("\x81\x05\x00first"))
	_ = m.Input(1, []byte("\x81\x04\x00red \x81\x03\x00sus"))
	_ = m.Input(2, []byte("\x81\x05\x00muted"))
	m.Step()
	if len(m.Game().Meeting.Chat) != 1 || m.Game().Meeting.Chat[0].Text != "red sus" {
		t.Errorf("got %+v", m.Game().Meeting.Chat)
	}
}

func TestSeatsAreAdmittedAgainAfterARestartAndBetweenGames(t *testing.T) {
	m := playing(`, "maxGames": 2, "maxTicks": 5, "gameOverTicks": 3`)
	if err := m.Input(0, crewrift.RestartInput()); err != nil {
		t.Fatal(err)
	}
	for m.Status() != games.Over {
		m.Step()
	}
	totals := string(frame(must(m.NewLink(games.AllSeeing, crewrift.Rewards, nil))))
	a := m.Game().Standing(0)
	if a.CrewGames+a.ImposterGames != 3 || strings.Count(totals, "\n") != 8*12 ||
		!strings.HasPrefix(totals, "reward Player1 ") {
		t.Errorf("account %+v, totals\n%s", a, totals)
	}
	if _, err := m.NewLink(games.Public, crewrift.Rewards, nil); err == nil {
		t.Error("the public may read the totals, which name the imposters")
	}
}

func TestSpeedRunsSeveralTicksAFrame(t *testing.T) {
	m := playing(`, "speed": 4`)
	m.Step()
	if m.Game().Tick != 8 {
		t.Errorf("tick %d after two frames", m.Game().Tick)
	}
}

func TestSummaryHidesUnreportedKills(t *testing.T) {
	m := playing("")
	before := m.Summary()
	m.Game().Players[0].Alive = false
	if m.Summary() != before {
		t.Errorf("the summary went from %+v to %+v", before, m.Summary())
	}
}

// BenchmarkFurtherGame reports the memory that a match holds, with eight Sprite v1 readers, once
// another has loaded the map.
func BenchmarkFurtherGame(b *testing.B) {
	var held [][]games.Link
	play := func() {
		m := playing("")
		links := make([]games.Link, 8)
		for seat := range links {
			links[seat] = must(m.NewLink(seat, "", nil))
		}
		for tick := range 200 {
			m.Step()
			for seat, link := range links {
				_ = m.Input(seat, []byte{0x84, 1 << ((tick/20 + seat) % 4)})
				link.Observe(func([]byte) {})
			}
		}
		held = append(held, links)
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	play()
	before := heap()
	for b.Loop() {
		play()
	}
	b.ReportMetric((heap()-before)/float64(len(held)-1), "B/game")
	runtime.KeepAlive(held)
}
