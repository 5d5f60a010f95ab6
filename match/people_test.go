package match

import (
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes"
	"github.com/arenad/arenad/games/sshfighter"
)

type nowhere struct{}

func (nowhere) Ready() bool { return false }
func (nowhere) Send([]byte) {}
func (nowhere) Flush()      {}

// withPeople starts a match whose first seats are people's, and whose others are the house's.
func withPeople(t *testing.T, settings games.Settings, people int) *Run {
	t.Helper()
	game, err := settings.Open()
	if err != nil {
		t.Fatal(err)
	}
	config := Config{Game: game, Grace: time.Second, HumanGrace: 2 * time.Second, House: map[int]games.BotSpec{}}
	request := games.Request{Purpose: games.Ladder}
	for seat := range game.Info().Seats {
		request.Seats = append(request.Seats, games.Seat{
			Name: string(rune('a' + seat)), Side: seat % 2, Human: seat < people,
		})
		if seat >= people {
			config.House[seat] = games.BotSpec{}
		}
	}
	config.Setup, err = games.Prepare(game, request)
	if err != nil {
		t.Fatal(err)
	}
	run, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestAPersonsSeatIsKeptLongerAndCostsNothingUntilTaken(t *testing.T) {
	for _, taken := range []bool{false, true} {
		run := withPeople(t, sshfighter.Settings{}, 1)
		if taken {
			conn, err := run.Connect(0, Reader{Sink: nowhere{}})
			if err != nil {
				t.Fatal(err)
			}
			conn.Close()
		}
		for run.Tick() {
		}
		want := map[bool]string{false: games.SeatNotTaken, true: games.Forfeit}[taken]
		if got := run.Outcome(); got.End != want || got.Void == taken || got.Ticks != 60 {
			t.Errorf("taken %v: %+v", taken, got)
		}
	}
}

func TestOthersPlayOnBesideASeatThatWasNeverTaken(t *testing.T) {
	run := withPeople(t, botstrikes.Settings{}, 2)
	if _, err := run.Connect(1, Reader{Sink: nowhere{}}); err != nil {
		t.Fatal(err)
	}
	run.Leave(0)
	run.Leave(1)
	if got := run.Outcome(); got.Void || got.Seats[0].Unrated != games.SeatNotTaken || got.Seats[1].Unrated != "" {
		t.Errorf("%+v", got)
	}
}
