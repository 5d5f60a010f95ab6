package lobby

import (
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/store"
)

func TestPracticeIsPrivateAndEndsWithItsPlayer(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann := a.connect("ann", false, games.WebSocket)
		if _, err := ann.Practice(Ticket{Game: "tug"}); !errors.Is(err, ErrNotCarried) {
			t.Errorf("practising a game of another wire: %v", err)
		}
		for _, end := range []func(){ann.Leave, func() { ann.Close(false) }} {
			run, err := ann.Practice(Ticket{Game: "teams"})
			ann.must(err)
			wait(time.Second)
			if ann.frames.Load() == 0 || len(a.Live("")) != 0 {
				t.Errorf("%d frames, and %d live matches", ann.frames.Load(), len(a.Live("")))
			}
			if err := ann.Queue(Ticket{}); !errors.Is(err, ErrInMatch) {
				t.Errorf("queueing from practice: %v", err)
			}
			end()
			<-run.Done()
			expectNo[MatchEnd](ann)
		}
	})
}

func TestRoomsAreBoundedAndAWaiterWithoutOneStillPlays(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	inArena(t, Delay(time.Second), func(t *testing.T, a *arena) {
		guest := func() *client { return a.connectAs(a.NewGuest(), games.WebSocket) }
		teams := Ticket{Game: "teams"}
		var last *client
		for range roomsPerCore {
			last = guest()
			_, err := last.Practice(teams)
			last.must(err)
		}
		waiter := guest().queue(teams)
		wait(time.Second / 2)
		if waiter.frames.Load() > 0 {
			t.Error("there was a room past the limit")
		}
		wait(time.Second)
		expect[MatchStart](waiter)
		last.Leave()
		_, err := last.Practice(teams)
		last.must(err)
	})
}

func TestAPersonResumesWithoutKnowingTheMatch(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann := a.connect("ann", false, games.Lines)
		if err := ann.Resume(""); !errors.Is(err, ErrNoSeat) {
			t.Errorf("resuming without a seat: %v", err)
		}
		ann.queue(Ticket{})
		a.bot("bob").queue(Ticket{})
		first := expect[MatchStart](ann)
		ann.Close(false)
		back := a.connect("ann", false, games.Lines)
		back.must(back.Resume(""))
		if again := expect[MatchStart](back); again.Match != first.Match || !again.Resumed {
			t.Errorf("came back to %+v", again)
		}
	})
}

func TestAWaiterCanMeetABotAtOnce(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		a.bot("robot").queue(Ticket{})
		for _, c := range []struct{ name, rival string }{{"ann", "robot"}, {"bob", store.HousePrefix}} {
			person := a.connect(c.name, false, games.Lines).queue(Ticket{Opponents: store.Humans})
			if table := person.must(person.MeetBot()).table(); !strings.Contains(table, c.rival) {
				t.Errorf("%s sits at %s", c.name, table)
			}
		}
	})
}
