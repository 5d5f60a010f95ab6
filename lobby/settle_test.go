package lobby

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

func (a *arena) duel() (ann, bob *client, id string) {
	ann, bob = a.bot("ann").queue(Ticket{}), a.bot("bob").queue(Ticket{})
	return ann, bob, expect[MatchStart](ann).Match.ID
}

func TestOnlyItsOwnPlayerResumesASeatAndOnlyInTime(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, bob, id := a.duel()
		ann.Close(false)
		wait(2 * time.Second)
		if err := a.bot("thief").Resume(id); !errors.Is(err, ErrNoSeat) {
			t.Errorf("a stranger: %v", err)
		}
		second := a.bot("ann")
		third := a.bot("ann")
		if start := expect[MatchStart](second.must(second.Resume(id))); !start.Resumed || start.Seat != 0 {
			t.Errorf("%+v", start)
		}
		third.must(third.Resume(id))
		expect[Unseated](second)
		second.Close(true)
		wait(10 * time.Second)
		expectNo[MatchEnd](bob)

		third.Close(false)
		wait(3200 * time.Millisecond)
		if seat := bob.result(); seat.Outcome != store.Win || seat.EloAfter != 1216 {
			t.Errorf("%+v", seat)
		}
		if err := a.bot("ann").Resume(id); !errors.Is(err, ErrNoSeat) {
			t.Errorf("too late: %v", err)
		}
	})
}

func TestAPassSeatsAnotherConnectionAndBothHearTheResult(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		lines := a.bot("ann").queue(Ticket{Game: "teams"})
		player, m, err := a.Redeem(expect[MatchStart](lines).Pass)
		if err != nil {
			t.Fatal(err)
		}
		socket := a.connectAs(player, games.WebSocket)
		socket.must(socket.Resume(m.ID))
		wait(time.Minute)
		if socket.frames.Load() == 0 || lines.frames.Load() != 0 || socket.result().Left ||
			lines.result().Outcome != store.Loss {
			t.Errorf("frames: %d and %d", socket.frames.Load(), lines.frames.Load())
		}
	})
}

func TestALeaverLosesThoughItsSideWins(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		var clients []*client
		for i := range 6 {
			clients = append(clients,
				a.connect(fmt.Sprint("bot", i), true, games.WebSocket).queue(Ticket{Game: "teams"}))
		}
		leaver := expect[MatchStart](clients[0]).Seat
		clients[0].Leave() // its substitute is the only one who pulls
		wait(time.Minute)
		expectNo[MatchEnd](clients[0])
		m := expect[MatchEnd](clients[1]).Match
		if seat := m.Seats[leaver]; m.Winner != seat.Side || seat.Outcome != store.Loss || seat.EloDelta != -16 {
			t.Errorf("%+v", m)
		}
	})
}

func TestAGuestsMatchIsUnratedAndSaysSo(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann := a.bot("ann").queue(Ticket{})
		a.connectAs(a.NewGuest(), games.Lines).queue(Ticket{}).Leave()
		seat := ann.result()
		if seat.Outcome != store.Win || seat.Unrated != rating.GuestPlayed || seat.EloAfter != 1200 {
			t.Errorf("%+v", seat)
		}
	})
}

func TestClosingVoidsAMatchAndKeepsItsReplay(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, _, id := a.duel()
		wait(time.Second)
		a.Close()
		if seat := ann.result(); seat.Outcome != store.Void || seat.Unrated != match.ServerStopped {
			t.Errorf("%+v", seat)
		}
		if _, err := a.config.Store.Replay(t.Context(), id); err != nil {
			t.Error(err)
		}
		if err := ann.Queue(Ticket{}); !errors.Is(err, ErrClosing) {
			t.Errorf("queueing afterwards: %v", err)
		}
	})
}

func TestAResultWaitsInTheJournalWhileTheDatabaseFails(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, bob, _ := a.duel()
		db, err := sql.Open("sqlite", filepath.Join(a.dir, "arena.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		exec := func(statement string) {
			if _, err := db.Exec(statement); err != nil {
				t.Fatal(err)
			}
		}
		exec(`CREATE TRIGGER broken BEFORE INSERT ON replays BEGIN SELECT RAISE(FAIL, 'disk full'); END`)
		bob.Leave()
		if end := expect[MatchEnd](ann); !end.Pending || end.Match.Winner != 0 {
			t.Fatalf("%+v", end)
		}
		wait(5 * time.Second)
		exec(`DROP TRIGGER broken`)
		wait(5 * time.Second)
		ranks, err := a.config.Store.Leaderboard(t.Context(), "tug", store.Everyone, 5)
		if err != nil || len(ranks) != 2 || ranks[0].Elo() != 1216 || ranks[0].Matches != 1 ||
			ann.Rating("tug").Elo() != 1216 {
			t.Errorf("%+v, %v", ranks, err)
		}
	})
}

func TestAPassThatIsNeverUsedExpiresAndFreesItsPlayer(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		ann := a.bot("ann").queue(Ticket{Game: "teams"})
		pass := expect[MatchStart](ann).Pass
		wait(5 * time.Minute)
		if _, _, err := a.Redeem(pass); err == nil || a.Unfinished() > 0 {
			t.Errorf("the pass gives %v, with %d matches in play", err, a.Unfinished())
		}
		ann.queue(Ticket{})
		expect[MatchStart](ann)
	})
}

func TestSeedsAndSidesVaryAgainstTheHouse(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		const matches = 40
		ann := a.bot("ann")
		seeds := map[int64]bool{}
		seats := map[int]bool{}
		for range matches {
			ann.queue(Ticket{})
			wait(time.Minute)
			end := expect[MatchEnd](ann)
			seeds[end.Match.Seed], seats[end.Seat] = true, true
		}
		if len(seeds) != matches || len(seats) != 2 {
			t.Errorf("%d seeds, and the seats %v", len(seeds), seats)
		}
	})
}

func TestAMatchTakenForLostDoesNotGiveItsSeedAway(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann, bob, id := a.duel()
		db := a.config.Store
		if err := db.VoidOrphans(t.Context(), a.config.Rating, func(string) bool { return false }); err != nil {
			t.Fatal(err)
		}
		if m, err := db.Match(t.Context(), id); err != nil || m.Seed != 0 {
			t.Errorf("while it is in play: %+v, %v", m, err)
		}
		bob.Leave()
		if m := expect[MatchEnd](ann).Match; m.Seed == 0 || m.Void {
			t.Errorf("after its end: %+v", m)
		}
	})
}

func TestAPassDoesNotBringBackAnOldRatingOrMute(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		player := a.bot("ann").Player
		player.Ratings = map[string]rating.Rating{"teams": rating.Anchor(1300)}
		player.Muted = true
		lines := a.connectAs(player, games.Lines)
		a.ForgetRatings()
		a.Mute(player, false)
		player, _, err := a.Redeem(expect[MatchStart](lines.queue(Ticket{Game: "teams"})).Pass)
		if err != nil {
			t.Fatal(err)
		}
		if now := a.connectAs(player, games.WebSocket).Profile().Player; now.Muted || len(now.Ratings) > 0 {
			t.Errorf("%+v", now)
		}
	})
}
