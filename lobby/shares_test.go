package lobby

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

var crowded, elsewhere = share.From("192.0.2.1:1"), share.From("192.0.2.2:1")

func (a *arena) botAt(from share.Client, name string) *client {
	player, err := a.config.Store.SignIn(a.t.Context(), "key of "+name, name, true)
	c := &client{t: a.t, wire: games.Lines}
	c.must(err)
	c.Session, err = a.Connect(player, from, c)
	return c.must(err)
}

func (c *client) challengeHouse(game string) *client {
	c.must(c.JoinLounge(Ticket{}))
	return c.must(c.Challenge(HouseTarget+c.lobby.Games()[0].Info().House[0].Name, game))
}

func TestAnAddressThatHangsUpOnTheHouseKeepsOnlyItsShareOfSeats(t *testing.T) {
	inArenaWith(t, func(c *Config) { c.HouseFill, c.MaxMatches = Never, 10 }, func(t *testing.T, a *arena) {
		early := a.botAt(crowded, "early").queue(Ticket{})
		for i := range 20 {
			a.botAt(crowded, fmt.Sprint("hog", i)).challengeHouse("tug").Close(false)
		}
		if live := len(a.Live("")); live != 5 {
			t.Errorf("one address has %d matches of 10", live)
		}
		err := a.botAt(crowded, "late").Queue(Ticket{})
		if !errors.Is(err, ErrFull) || !strings.Contains(err.Error(), "address") {
			t.Errorf("one more: %v", err)
		}
		// A waiter who has gone past its share is passed over, at no cost to its opponent.
		ann := a.botAt(elsewhere, "ann").queue(Ticket{})
		expect[Unseated](early)
		a.botAt(elsewhere, "bob").queue(Ticket{})
		expect[MatchStart](ann)
		wait(time.Hour)
		if used := a.limits.seats.Used(); used != 0 {
			t.Errorf("%d seats are held with no match", used)
		}
	})
}

func TestAClassOfFortyFitsBehindOneAddress(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		for i := range 40 {
			pupil := a.botAt(crowded, fmt.Sprint("pupil", i))
			pupil.must(pupil.JoinLounge(Ticket{})).must(pupil.Chat("hello")).LeaveLounge()
			expect[MatchStart](pupil.challengeHouse("teams"))
		}
	})
}

func TestAPlayerWithAllItsConnectionsStillReachesItsSeat(t *testing.T) {
	inArenaWith(t, func(c *Config) { c.MaxPlayerSessions, c.Shares = 1, share.NewRegistry(nil) },
		func(t *testing.T, a *arena) {
			start := expect[MatchStart](a.bot("ann").challengeHouse("teams"))
			second := a.connect("ann", true, games.WebSocket)
			if err := second.Queue(Ticket{}); !errors.Is(err, ErrTooManySessions) {
				t.Errorf("the connection for the seat queued: %v", err)
			}
			second.must(second.Resume(start.Match.ID))
			if _, err := a.Connect(second.Player, share.Client{}, second); !errors.Is(err, ErrTooManySessions) {
				t.Errorf("a third connection: %v", err)
			}
		})
}

func TestNoMatchStartsOnAPortThatIsOff(t *testing.T) {
	off := func(*games.Info, store.Player) bool { return true }
	inArenaWith(t, func(c *Config) { c.Unreachable = off }, func(t *testing.T, a *arena) {
		if told := expect[Unseated](a.bot("ann").challengeHouse("teams")); told.Reason != ErrPortOff {
			t.Error(told.Reason)
		}
	})
}

func TestAnAddressThatHasStoredItsShareWaits(t *testing.T) {
	inArenaWith(t, func(c *Config) { c.MaxStoredMB, c.HouseFill = 1, Never }, func(t *testing.T, a *arena) {
		a.limits.stored.Charge(crowded, 1<<19)
		hog := a.botAt(crowded, "hog")
		hog.challengeHouse("tug").Leave()
		wait(time.Second)
		if err := hog.Queue(Ticket{}); err == nil || !strings.Contains(err.Error(), "stored") {
			t.Errorf("past its share: %v", err)
		}
		a.botAt(elsewhere, "ann").queue(Ticket{})
	})
}

func TestChurnDoesNotFloodTheLounge(t *testing.T) {
	inArena(t, Never, func(t *testing.T, a *arena) {
		lounge := &a.Matchmaker().lounge
		for range ChatHistory {
			lounge.chat = append(lounge.chat, store.ChatLine{Message: strings.Repeat("x", MaxChatLine)})
		}
		ann := a.bot("ann")
		churner := a.bot("churner")
		ann.must(ann.JoinLounge(Ticket{}))
		for range 2500 {
			churner.must(churner.JoinLounge(Ticket{})).LeaveLounge()
			wait(4 * time.Millisecond)
		}
		wait(time.Second)
		var views []*LoungeView
		for _, event := range ann.events {
			if view, ok := event.(*LoungeView); ok {
				views = append(views, view)
			}
		}
		if last := views[len(views)-1]; len(views) > 120 || len(last.Members) != 1 {
			t.Errorf("%d views in 10 s, the last with %v", len(views), last.Members)
		}
	})
}
