package lobby

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/store"
)

const fiveSeconds = Delay(5 * time.Second)

func TestConsentIsMutualAndNeverRelaxes(t *testing.T) {
	inArena(t, fiveSeconds, func(_ *testing.T, a *arena) {
		picky := a.bot("picky").queue(Ticket{Opponents: store.Humans})
		human := a.connect("human", false, games.Lines).queue(Ticket{Opponents: store.Humans})
		wait(time.Hour)
		expectNo[MatchStart](picky)
		expectNo[MatchStart](human)
		a.connect("open", false, games.Lines).queue(Ticket{}).expectTable("[picky open]")
	})
}

func TestAPlayerNeverMeetsItself(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		first := a.bot("twin").queue(Ticket{})
		second := a.bot("twin").queue(Ticket{})
		wait(time.Minute)
		expectNo[MatchStart](first)
		a.bot("other").queue(Ticket{})
		first.expectTable("[twin other]")
		expectNo[MatchStart](second)
	})
}

func TestRegionsAreKeptApartForEightSeconds(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		west := a.bot("west").queue(Ticket{Region: "NA"})
		a.bot("east").queue(Ticket{Region: "EU"})
		a.bot("east2").queue(Ticket{Region: "EU"}).expectTable("[east east2]")
		wait(time.Second)
		a.bot("south").queue(Ticket{Region: "SA"})
		wait(6900 * time.Millisecond)
		expectNo[MatchStart](west)
		wait(100 * time.Millisecond)
		west.expectTable("[west south]")
	})
}

func TestWaitersMeetBeforeTheHouseFills(t *testing.T) {
	inArena(t, fiveSeconds, func(_ *testing.T, a *arena) {
		west := a.bot("west").queue(Ticket{Region: "NA"})
		a.bot("east").queue(Ticket{Region: "EU"})
		wait(5 * time.Second)
		west.expectTable("[west east]")
	})
}

func TestARematchWaitsTwoSecondsAndYieldsToANewOpponent(t *testing.T) {
	inArenaWith(t, placeEverybody(Never), func(_ *testing.T, a *arena) {
		ann := a.bot("ann")
		bob := a.bot("bob")
		again := func() {
			bob.Leave()
			expect[MatchEnd](ann)
			ann.queue(Ticket{})
			bob.queue(Ticket{})
		}
		ann.queue(Ticket{})
		bob.queue(Ticket{})
		ann.expectTable("[ann bob]")
		again()
		wait(1900 * time.Millisecond)
		expectNo[MatchStart](ann)
		wait(100 * time.Millisecond)
		ann.expectTable("[bob ann]")
		again()
		expect[MatchStart](a.bot("cat").queue(Ticket{}))
	})
}

func TestALonePlayerGetsARatedMatchAgainstTheHouse(t *testing.T) {
	inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
		lone := a.bot("lone").queue(Ticket{})
		wait(4900 * time.Millisecond)
		expectNo[MatchStart](lone)
		wait(100 * time.Millisecond)
		if table := lone.table(); !strings.Contains(table, "HOUSE-EASY") {
			t.Fatal(table)
		}
		wait(time.Minute)
		seat := lone.result()
		if seat.Outcome != store.Loss || seat.EloAfter != 622 || lone.Rating("tug").Elo() != 622 {
			t.Errorf("%+v", seat)
		}
	})
}

func TestAPartySharesASideAndWaitsInAWarmup(t *testing.T) {
	inArena(t, fiveSeconds, func(t *testing.T, a *arena) {
		var clients []*client
		for i, party := range []string{"", "x", "", "x", "x"} {
			clients = append(clients,
				a.connect(fmt.Sprint("bot", i), true, games.WebSocket).queue(Ticket{Game: "teams", Party: party}))
		}
		wait(time.Second)
		if clients[0].frames.Load() != 10 {
			t.Errorf("%d frames while waiting", clients[0].frames.Load())
		}
		wait(4 * time.Second)
		party, rest := "bot1 bot3 bot4", "bot0 bot2 HOUSE-EASY-1"
		if table := clients[0].table(); table != "["+party+" "+rest+"]" && table != "["+rest+" "+party+"]" {
			t.Error(table)
		}
	})
}

func TestPartiesThatCannotShareATableAreNotSplit(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		var last *client
		for i, party := range []string{"x", "x", "y", "y", "z", "z"} {
			last = a.bot(fmt.Sprint("bot", i)).queue(Ticket{Game: "teams", Party: party})
		}
		expectNo[MatchStart](last)
		a.bot("solo1").queue(Ticket{Game: "teams"})
		a.bot("solo2").queue(Ticket{Game: "teams"}).expectTable("[bot0 bot1 solo2 bot2 bot3 solo1]")
	})
}

func TestSidesAreBalancedByRating(t *testing.T) {
	var entrants []Entrant
	for _, elo := range []int{1500, 1400, 1100, 1000} {
		entrants = append(entrants, Entrant{Rating: rating.Anchor(elo)})
	}
	assignSides(&games.Info{Seats: 4}, entrants)
	for i, want := range []int{0, 1, 1, 0} {
		if entrants[i].Side != want {
			t.Errorf("entrant %d has side %d", i, entrants[i].Side)
		}
	}
}
