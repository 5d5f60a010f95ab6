package lobby

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

// placeEverybody makes every player established from the start.
func placeEverybody(houseFill Delay) func(*Config) {
	return func(c *Config) {
		c.HouseFill = houseFill
		c.Rating.Established = 0
	}
}

// rated is a bot that the matchmaker takes to be established at a rating.
func (a *arena) rated(name string, elo float64) *client {
	c := a.bot(name)
	known := rating.Rating{Belief: rating.Belief{Mean: elo, Variance: 60 * 60}}
	a.Publish(News{Ratings: []Rating{{PlayerID: c.Player.ID, Game: "tug", Rating: known}}})
	return c
}

// keepQueueing has the clients queue again after each match, and returns each one's results in order.
func keepQueueing(clients []*client, ticket Ticket, long time.Duration) map[*client][]MatchEnd {
	results := map[*client][]MatchEnd{}
	for _, c := range clients {
		c.queue(ticket)
	}
	for began := time.Now(); time.Since(began) < long; {
		wait(time.Second)
		for _, c := range clients {
			end, ended := take[MatchEnd](c)
			if ended {
				results[c] = append(results[c], end)
				c.queue(ticket)
			}
		}
	}
	return results
}

func TestTheNearestInRatingIsPreferredAndAMismatchWaits(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		weak := a.rated("weak", 1000).queue(Ticket{})
		a.rated("strong", 1500).queue(Ticket{})
		a.rated("fair", 1290).queue(Ticket{}).expectTable("[strong fair]")
		a.rated("best", 2000).queue(Ticket{})
		expectNo[MatchStart](weak)
		wait(choiceWait)
		weak.expectTable("[weak best]")
	})
}

func TestThreeWhoKeepQueueingAllMeetAndShareTheSides(t *testing.T) {
	for _, houseFill := range []Delay{Never, fiveSeconds} {
		inArenaWith(t, placeEverybody(houseFill), func(t *testing.T, a *arena) {
			bots := []*client{a.bot("ann"), a.bot("bob"), a.bot("cat")}
			for bot, results := range keepQueueing(bots, Ticket{}, 15*time.Minute) {
				var met []string
				sideLead := 0
				for _, end := range results {
					sideLead += 1 - 2*end.Seat
					if opponent := end.Match.Seats[1-end.Seat]; opponent.Kind != store.House {
						met = append(met, opponent.Name)
					}
				}
				if len(met) < 6 || len(met) < len(results)/3 || distance(sideLead, 0) > 2 {
					t.Errorf("%s met %v in %d matches, with a side lead of %d",
						bot.Player.Handle, met, len(results), sideLead)
				}
				for i := 2; i < len(met); i++ {
					if met[i] == met[i-1] && met[i] == met[i-2] {
						t.Errorf("%s met %v", bot.Player.Handle, met)
					}
				}
			}
		})
	}
}

func TestTwoPlayOnOnceTheThirdHasGone(t *testing.T) {
	inArenaWith(t, placeEverybody(Never), func(t *testing.T, a *arena) {
		a.bot("cat").queue(Ticket{})
		a.bot("dan").queue(Ticket{})
		ann := a.bot("ann")
		bob := a.bot("bob")
		for range maxStreak {
			ann.queue(Ticket{})
			bob.queue(Ticket{})
			wait(choiceWait)
			expect[MatchStart](ann)
			bob.Leave()
			expect[MatchEnd](ann)
		}
		ann.queue(Ticket{})
		bob.queue(Ticket{})
		wait(choiceWait + time.Second)
		expectNo[MatchStart](ann)
		wait(time.Minute)
		expect[MatchStart](ann)
	})
}

func TestNewcomersAloneArePlacedSoon(t *testing.T) {
	for game, count := range map[string]int{"tug": 2, "teams": 6} {
		inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
			var bots []*client
			for i := range count {
				wire := a.Matchmaker().queues[game].game.Wire
				bots = append(bots, a.connect(fmt.Sprint("bot", i), true, wire))
			}
			results := keepQueueing(bots, Ticket{Game: game}, 8*time.Minute)
			for _, bot := range bots {
				placed := slices.IndexFunc(results[bot], func(end MatchEnd) bool {
					return !end.Match.Seats[end.Seat].Rating().Provisional()
				})
				if placed < 0 || placed >= 15 {
					t.Errorf("%s: placed by match %d of %d", game, placed+1, len(results[bot]))
				}
			}
		})
	}
}

func TestAPlayerAmongEndlessNewcomersMostlyMeetsTheEstablished(t *testing.T) {
	inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
		const matches = 22
		ann := a.bot("ann")
		counted := 0
		for i := range matches {
			newcomer := a.bot(fmt.Sprint("new", i)).queue(Ticket{})
			ann.queue(Ticket{})
			wait(70 * time.Second)
			end := expect[MatchEnd](ann)
			if end.Match.Seats[1-end.Seat].Kind == store.House {
				counted++
			}
			newcomer.Close(true)
		}
		if counted != 15 {
			t.Errorf("%d of %d were against the established", counted, matches)
		}
	})
}

func TestProvisionalPlayersShareASideSoThatTheirMatchCounts(t *testing.T) {
	var entrants []Entrant
	for i, needed := range []int{10, 10, 0, 0} {
		entrants = append(entrants, Entrant{Player: store.Player{ID: int64(i + 1)}, Rating: rating.New(needed)})
	}
	assignSides(&games.Info{Seats: 4}, entrants)
	if entrants[0].Side != entrants[1].Side {
		t.Errorf("%+v", entrants)
	}
	entrants[0].mustCount = true
	if canShareTable(&games.Info{Seats: 4, DealsSides: true}, entrants) {
		t.Error("where sides are dealt, another provisional player could be an opponent")
	}
}

func TestTheFirstSideOfAChallengeGoesToWhoeverHasHadItLess(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		ann := a.bot("ann")
		bob := a.bot("bob")
		for _, want := range []string{"[ann bob]", "[bob ann]", "[ann bob]"} {
			bob.lounge()
			ann.must(ann.lounge().Challenge(bob.MemberID(), ""))
			bob.must(bob.AcceptChallenge())
			ann.expectTable(want)
			bob.Leave()
			expect[MatchEnd](ann)
		}
	})
}

func TestAPartyWaitsForItsSize(t *testing.T) {
	inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
		ticket := Ticket{Game: "teams", Party: "x", PartySize: 3}
		ann := a.bot("ann").queue(ticket)
		bob := a.bot("bob").queue(ticket)
		wait(time.Minute)
		a.bot("cat").queue(Ticket{Game: "teams", Party: "x"})
		bob.Dequeue()
		wait(time.Minute)
		expectNo[MatchStart](ann)
		bob.queue(ticket)
		wait(5 * time.Second)
		if table := ann.table(); !strings.Contains(table, "ann cat bob") {
			t.Error(table)
		}
		ticket.PartySize = 4
		err := a.bot("dan").Queue(ticket)
		if !errors.Is(err, ErrLongParty) {
			t.Errorf("a party larger than a side: %v", err)
		}
	})
}

func TestOneKeyFieldsATeamWithOneRatingAndEachPassHasItsSeat(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		var team []*client
		for range 3 {
			team = append(team, a.bot("ann").queue(Ticket{Game: "teams", PartySize: 3}))
		}
		for _, c := range slices.Backward(team) {
			offered := expect[MatchStart](c)
			socket := a.connect("ann", true, games.WebSocket)
			socket.must(socket.Resume(offered.Pass))
			if taken := expect[MatchStart](socket); taken.Seat != offered.Seat {
				t.Errorf("the pass of seat %d took seat %d", offered.Seat, taken.Seat)
			}
		}
		// The whole team comes back, before its old connections are known to be dead.
		seats := map[int]bool{}
		for range team {
			socket := a.connect("ann", true, games.WebSocket)
			socket.must(socket.Play(Ticket{Game: "teams", PartySize: 3}))
			seats[expect[MatchStart](socket).Seat] = true
		}
		wait(time.Minute)
		entry := store.Entry{PlayerID: team[0].Player.ID, Game: "teams"}
		standing, err := a.config.Store.Standing(t.Context(), entry)
		if err != nil || standing.Matches != 1 || standing.Proven != 1 || len(seats) != 3 {
			t.Errorf("%+v from the seats %v: %v", standing, seats, err)
		}
	})
}

func TestANewVersionIsMeasuredAfresh(t *testing.T) {
	inArena(t, 0, func(t *testing.T, a *arena) {
		ann := a.bot("ann")
		for _, version := range []string{"v1", "", "v1"} {
			ann.queue(Ticket{Version: version})
			wait(time.Minute)
		}
		before := ann.Rating("tug")
		ann.must(ann.JoinLounge(Ticket{Version: "v2"})).LeaveLounge()
		if after := ann.Rating("tug"); before.Proven != 3 || after.Proven != 0 || after.Mean != before.Mean {
			t.Errorf("%v became %v", before, after)
		}
		for _, bad := range []string{"<b>", "two words", "v1\n", strings.Repeat("v", MaxVersion+1)} {
			err := ann.Queue(Ticket{Version: bad})
			if !errors.Is(err, ErrVersion) {
				t.Errorf("%q: %v", bad, err)
			}
		}
		for i := range versionsPerHour - 2 {
			ann.must(ann.JoinLounge(Ticket{Version: fmt.Sprint(i)})).LeaveLounge()
		}
		refusal, _ := errors.AsType[*Error](ann.Queue(Ticket{Version: "more"}))
		if refusal == nil || refusal.Code != "version_rate_limited" || refusal.Wait == 0 {
			t.Errorf("past the rate: %+v", refusal)
		}
	})
}

func TestTheStakesThatAreShownAreWhatTheMatchPays(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann := a.bot("ann").lounge()
		bob := a.bot("bob").lounge()
		ann.must(ann.Challenge(bob.MemberID(), ""))
		for _, c := range []*client{ann, bob} {
			if stakes := expect[ChallengeState](c).Stakes; *stakes != (Stakes{Game: "tug", Win: 16, Loss: -16}) {
				t.Errorf("%+v", stakes)
			}
		}
		ann.must(ann.CancelChallenge())
		guest := a.connectAs(a.NewGuest(), games.Lines).lounge()
		if stakes := expect[Stakes](ann.must(ann.AskStakes(guest.MemberID(),
			""))); stakes.Unrated != rating.GuestPlayed {
			t.Errorf("against a guest: %+v", stakes)
		}
		stakes := expect[Stakes](ann.must(ann.AskStakes("house:hard", "")))
		ann.must(ann.Challenge("house:hard", ""))
		wait(time.Minute)
		if seat := ann.result(); seat.EloDelta != stakes.Loss || stakes.Win < 100 {
			t.Errorf("shown %+v, and moved by %d", stakes, seat.EloDelta)
		}
	})
}
