package table

import (
	"errors"
	"io"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/sshfighter"
	"github.com/arenad/arenad/internal/testkit/racecheck"
	"github.com/arenad/arenad/internal/testkit/tug"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newTable(settings games.Settings, seed int64, config Config) *Table {
	config.Game = must(settings.Open())
	config.Setup = must(config.Game.Prepare(games.Request{Seed: seed}))
	t := must(New(config))
	t.JoinAll()
	return t
}

type scripted struct {
	act    func()
	err    error
	closed int
}

func (s *scripted) Act(dst []byte) []byte { s.act(); return dst }
func (s *scripted) Err() error            { return s.err }
func (s *scripted) Close() error          { s.closed++; return nil }

func TestABotFailsAtItsOwnCost(t *testing.T) {
	var now time.Duration
	limit := TimeLimit{PerTick: time.Millisecond, Bank: 10 * time.Millisecond, Now: func() time.Duration { return now }}
	for cause, bot := range map[Cause]*scripted{
		Panicked:  {act: func() { panic("broken") }},
		Failed:    {act: func() {}, err: io.EOF},
		OutOfTime: {act: func() { now += 5 * time.Millisecond }},
	} {
		tb := newTable(tug.Settings{}, 1, Config{Limit: limit})
		tb.Sit(0, bot)
		for !tb.Decided() {
			tb.Step()
		}
		tb.Close()
		fault := tb.Seat(0).Fault
		if fault == nil || fault.Cause != cause || tb.Match().Result().Winner != 1 || bot.closed != 1 {
			t.Fatalf("%s: fault %v, result %+v, closed %d times", cause, fault, tb.Match().Result(), bot.closed)
		}
		if cause == OutOfTime && fault.Tick != 2 {
			t.Errorf("the bank should pay for two ticks, not %d", fault.Tick)
		}
	}
}

func TestASubstitutePlaysOnForABotThatFails(t *testing.T) {
	tb := newTable(tug.Settings{TeamSize: 2}, 1, Config{})
	bad := &scripted{act: func() {}, err: io.EOF}
	tb.Sit(1, bad)
	for !tb.Decided() {
		tb.Step()
	}
	if result := tb.Match().Result(); result.End != "pulled" || result.Winner != 1 {
		t.Errorf("the substitute did not win: %+v", result)
	}
	if !errors.Is(tb.Err(), io.EOF) || bad.closed != 1 || !tb.HasBot(1) {
		t.Errorf("fault %v, closed %d times", tb.Err(), bad.closed)
	}
}

func TestOpeningsDependOnTheSeedAloneAndAreRecorded(t *testing.T) {
	for _, game := range []struct {
		settings games.Settings
		ticks    int
	}{{tug.Settings{}, 10}, {sshfighter.Settings{}, 140}} {
		distinct := map[uint64]bool{}
		for seed := range int64(20) {
			idle := newTable(game.settings, seed, Config{Opening: true})
			busy := newTable(game.settings, seed, Config{Opening: true, Record: true})
			must(0, busy.SitHouse(0, games.BotSpec{Level: 1}))
			for range game.ticks {
				idle.Step()
				busy.Step()
			}
			if idle.Match().Hash() != busy.Match().Hash() {
				t.Fatalf("%T, seed %d: a player changed the opening", game.settings, seed)
			}
			distinct[idle.Match().Hash()] = true
			must(0, must(busy.Replay().Play(games.Catalog{busy.config.Game})).Each(nil))
		}
		if len(distinct) < 4 {
			t.Errorf("%T: 20 seeds gave %d positions", game.settings, len(distinct))
		}
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	if racecheck.Enabled {
		t.Skip("the race detector allocates")
	}
	tb := newTable(sshfighter.Settings{}, 1, Config{Opening: true, Limit: TimeLimit{PerTick: time.Hour}})
	must(0, errors.Join(tb.SitHouse(0, games.BotSpec{}), tb.SitHouse(1, games.BotSpec{})))
	if allocs := testing.AllocsPerRun(300, tb.Step); allocs > 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}

func TestARecordingNamesItsHouseBots(t *testing.T) {
	tb := newTable(tug.Settings{TeamSize: 2}, 1, Config{Record: true, Opening: true, Fingerprint: true})
	must(0, tb.SitHouse(0, games.BotSpec{Level: 1}))
	tb.Step()
	must(0, tb.Leave(3))
	if house := tb.Replay().House; len(house) != 2 || house[0].Level != 1 || house[3].Since != 1 {
		t.Errorf("%+v", house)
	}
}

func TestASubstituteSaysNothingUnderTheLeaversName(t *testing.T) {
	tb := newTable(crewrift.Settings{}, 1, Config{})
	for seat := range tb.seats {
		must(0, tb.Leave(seat))
	}
	game := tb.Match().(*crewrift.Match).Game()
	meetings := 0
	for !tb.Decided() && meetings < 1000 {
		tb.Step()
		if game.Phase == rules.Voting {
			meetings++
		}
		if len(game.Meeting.Chat) > 0 {
			t.Fatalf("%+v", game.Meeting.Chat)
		}
	}
	if meetings == 0 {
		t.Error("there was no meeting to speak in")
	}
}
