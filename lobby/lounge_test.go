package lobby

import (
	"errors"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
)

func (c *client) latestView() (view *LoungeView, views int) {
	for {
		next, ok := take[*LoungeView](c)
		if !ok {
			return view, views
		}
		view, views = next, views+1
	}
}

func TestTheChatLimitIsThePlayersAndNamesTheWait(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		first := a.bot("ann").lounge()
		first.must(first.Chat(" \x1b[2Jhé "))
		first.Close(false)
		wait(200 * time.Millisecond)
		second := a.bot("ann").lounge()
		refusal, _ := errors.AsType[*Error](second.Chat("again"))
		if refusal == nil || refusal.Wait != 500*time.Millisecond {
			t.Fatalf("%+v", refusal)
		}
		wait(500 * time.Millisecond)
		second.must(second.Chat("again"))
		if view, _ := second.latestView(); len(view.Chat) != 2 || view.Chat[0].Message != "[2Jhé" {
			t.Errorf("%+v", view.Chat)
		}
	})
}

func TestACrowdedLoungeSendsFewViewsAndTheLastIsWhole(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		first := a.bot("Zed").lounge()
		for range 500 {
			a.connectAs(a.NewGuest(), games.Lines).lounge()
		}
		a.bot("amy").lounge()
		wait(time.Second)
		view, views := first.latestView()
		if views > 5 || len(view.Members) != 502 || view.Members[0].Name != "amy" || view.Members[501].Name != "Zed" {
			t.Errorf("%d views, the last of %d members", views, len(view.Members))
		}
	})
}

func TestAChallengeExpires(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		ann := a.bot("ann").lounge()
		bob := a.bot("bob").lounge()
		ann.must(ann.Challenge(bob.MemberID(), ""))
		wait(challengeLife)
		ann.expectNotice("CHALLENGE TO bob EXPIRED")
		bob.expectNotice("CHALLENGE FROM ann EXPIRED")
		expectNo[MatchStart](bob.must(bob.AcceptChallenge()))
	})
}

func TestChallengesThatAreTurnedAway(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		ann := a.bot("ann").lounge()
		twin := a.bot("ann").lounge()
		bob := a.bot("bob").lounge()
		cat := a.bot("cat").lounge()
		ann.must(ann.Challenge(twin.MemberID(), "")).expectNotice("YOU CANNOT CHALLENGE YOURSELF")
		ann.must(ann.Challenge(bob.MemberID(), "teams")).expectNotice("bob PLAYS ONLY TUG")
		ann.must(ann.Challenge(bob.MemberID(), ""))
		ann.must(ann.Challenge(cat.MemberID(), "")).expectNotice("FINISH YOUR CURRENT CHALLENGE FIRST")
		cat.must(cat.Challenge(bob.MemberID(), "")).expectNotice("bob IS ALREADY BUSY")
		bob.Close(false)
		ann.expectNotice("bob LEFT THE LOUNGE")
		for range challengeBurst {
			ann.must(errors.Join(ann.Challenge(cat.MemberID(), ""), ann.CancelChallenge()))
		}
		ann.expectNotice("TOO MANY CHALLENGES: WAIT 3 S")
	})
}

func TestATeamChallengeSeatsTheTwoOnOppositeSides(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		ann := a.bot("ann").lounge()
		bob := a.connect("bob", false, games.Lines).lounge()
		ann.must(ann.Challenge(bob.MemberID(), "teams"))
		if state := expect[ChallengeState](bob); state.Game != "teams" || state.Incoming.ID != ann.ID {
			t.Errorf("%+v", state)
		}
		bob.must(bob.AcceptChallenge())
		x := expect[MatchStart](ann)
		y := expect[MatchStart](bob)
		if seats := x.Match.Seats; len(seats) != 6 || seats[x.Seat].Side == seats[y.Seat].Side {
			t.Error(seats)
		}
	})
}

func TestAHouseLevelCanBeChallenged(t *testing.T) {
	inArena(t, Never, func(_ *testing.T, a *arena) {
		ann := a.bot("ann").lounge()
		ann.must(ann.Challenge("house:hard", "")).expectTable("[ann HOUSE-HARD]")
		for range challengeBurst {
			ann.Leave()
			ann.must(ann.lounge().Challenge("house:hard", ""))
		}
		ann.expectNotice("TOO MANY CHALLENGES: WAIT 3 S")
	})
}
