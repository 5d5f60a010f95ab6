package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/testkit/tug"
	"github.com/arenad/arenad/match"
	"github.com/arenad/arenad/rating"
	"github.com/arenad/arenad/share"
	"github.com/arenad/arenad/store"
)

// houseHost plays every hosted bot as the hard house bot, which takes a second to load.
type houseHost struct{}

func (houseHost) SpareWorkers() int { return 8 }

func (houseHost) Reserve(table Table, _ games.Setup, _ share.Client) (BotWorkers, error) {
	workers := houseWorkers{}
	for seat, e := range table.Entrants {
		if e.Bot != nil {
			workers[seat] = &lateBot{}
		}
	}
	return workers, nil
}

type (
	houseWorkers map[int]games.Bot
	lateBot      struct{ games.Bot } // a tick before it is loaded would panic
)

func (w houseWorkers) Bots() map[int]games.Bot { return w }
func (houseWorkers) Close()                    {}

func (w houseWorkers) Start(_ context.Context, run *match.Run) error {
	time.Sleep(time.Second)
	run.Inspect(func(m games.Match, _ int) {
		for seat, bot := range w {
			bot.(*lateBot).Bot, _ = m.NewBot(seat, games.BotSpec{Level: 1, Rated: true})
		}
	})
	return nil
}

// withHosted lists ada's version 2 in both games, where it pulls like the hard house bot.
func withHosted(t *testing.T, test func(*testing.T, *arena, HostedBot)) {
	change := func(c *Config) { c.HouseFill, c.Bots = fiveSeconds, houseHost{} }
	inArenaWith(t, change, func(t *testing.T, a *arena) {
		bot := HostedBot{Owner: a.bot("ada").Player, Game: "tug", Version: 2, Rating: rating.Anchor(1250)}
		teams := bot
		teams.Game = "teams"
		a.ListBots([]HostedBot{bot, teams})
		test(t, a, bot)
	})
}

func TestAHostedBotIsListedAndTakesChallenges(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, _ HostedBot) {
		ann := a.bot("ann").lounge()
		view, _ := ann.latestView()
		if len(view.Members) != 3 || view.Members[1].ID != "hosted:ada" || !view.Members[1].Hosted {
			t.Errorf("%+v", view.Members)
		}
		ann.must(ann.Challenge("hosted:ADA", "")).expectTable("[ann ada]")
		wait(time.Minute)
		if seat := expect[MatchEnd](ann).Match.Seats[1]; seat.Version != 2 || seat.Outcome != store.Win {
			t.Errorf("%+v", seat)
		}
	})
}

func TestAHostedBotFillsAWholeSideButNotForItsOwnerOrFromAfar(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, _ HostedBot) {
		ann := a.bot("ann").queue(Ticket{Game: "teams"})
		wait(5 * time.Second)
		if table := ann.table(); !strings.Contains(table, "ada ada ada") {
			t.Error(table)
		}
		for _, c := range []*client{a.bot("ada"), a.rated("best", 2000)} {
			c.queue(Ticket{})
			wait(5 * time.Second)
			if table := c.table(); !strings.Contains(table, store.HousePrefix) {
				t.Error(table)
			}
		}
	})
}

func TestTheHouseFillsTheTableAfterAWinOverAHostedBot(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, _ HostedBot) {
		ann := a.bot("ann")
		for _, opponent := range []string{"ada", store.HousePrefix} {
			ann.queue(Ticket{})
			wait(5 * time.Second)
			if table := ann.table(); !strings.Contains(table, opponent) {
				t.Fatal(table)
			}
			for len(a.Live("")) > 0 {
				ann.must(ann.Receive([]byte(tug.Pull)))
				wait(100 * time.Millisecond)
			}
			if seat := ann.result(); seat.Outcome != store.Win {
				t.Fatalf("%+v", seat)
			}
		}
	})
}

func TestAnOrganizerStartsAMatchAndHearsItsResult(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, bot HostedBot) {
		ann := a.bot("ann")
		entrants := append(bot.Entrants(a.Games()[0].Info(), 0), Entrant{Player: ann.Player, Side: 1})
		results := make(chan *store.Match, 1)
		ended := func(m *store.Match) { results <- m }
		const id = "m1"
		err := a.Matchmaker().Start("tug", entrants, Terms{MatchID: id}, ended)
		if !errors.Is(err, ErrNotWaiting) {
			t.Errorf("before she waits: %v", err)
		}
		ann.lounge()
		err = a.Matchmaker().Start("tug", entrants, Terms{MatchID: id}, ended)
		ann.must(err).expectTable("[ada ann]")
		if m := <-results; m.ID != id || m.Winner != 0 {
			t.Errorf("%+v", m)
		}
	})
}

func TestAMatchPlayedElsewhereIsSettled(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, bot HostedBot) {
		game := a.Games()[0]
		record, _, err := a.NewTable(game.Info(), ByArena, bot.Entrants(game.Info(), 1)).Prepare(game)
		if err != nil {
			t.Fatal(err)
		}
		result := games.Result{End: "time", Winner: 1, Seats: []games.SeatResult{{Side: 0}, {Side: 1}}}
		record.Match = Conclude(record.Match, match.Outcome{Result: result, Left: make([]bool, 2)})
		end, err := a.Settle(t.Context(), record)
		if err != nil || end.Match.Seats[1].EloDelta <= 0 {
			t.Errorf("%+v, %v", end, err)
		}
	})
}

func TestTheLoungeListsAFewOfManyHostedBotsAndAnyCanBeChallenged(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, bot HostedBot) {
		var bots []HostedBot
		for i := range 1000 {
			bot.Owner.Handle, bot.Rating = fmt.Sprint("p", i), rating.Anchor(1000+i)
			bots = append(bots, bot)
		}
		a.ListBots(bots)
		ann := a.bot("ann").lounge()
		view, _ := ann.latestView()
		shown := view.Members[1:]
		if len(shown) != hostedShown || shown[0].Name != "p999" || shown[hostedShown-1].Name != "p0" {
			t.Errorf("%+v", shown)
		}
		ann.must(ann.Challenge("hosted:p1", "")).expectTable("[ann p1]")
	})
}

func TestAMuteReachesAHostedBotThatIsPlaying(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, bot HostedBot) {
		ann := a.bot("ann").lounge()
		ann.must(ann.Challenge("hosted:ada", "")).expectTable("[ann ada]")
		live := a.Live("")[0]
		a.Mute(bot.Owner, true)
		player, err := live.Run.Outcome().Replay.Play(a.Games())
		ann.must(err)
		var muted []int
		player.OnSeat = func(seat int, event games.SeatEvent) {
			if event == games.Muted {
				muted = append(muted, seat)
			}
		}
		if err := player.Each(nil); err != nil || !slices.Equal(muted, []int{1}) {
			t.Errorf("muted %v, %v", muted, err)
		}
	})
}

func TestAHostedBotPlaysOnWhenEverybodyHasLeftAndTheHouseDoesNot(t *testing.T) {
	withHosted(t, func(t *testing.T, a *arena, _ HostedBot) {
		// The substitute and the other house bots pull as hard as ada does, so a whole match is a draw.
		for target, want := range map[string]store.Outcome{"hosted:ada": store.Draw, "house:hard": store.Void} {
			ann := a.connect("ann", true, games.WebSocket).lounge()
			ann.must(ann.Challenge(target, "teams"))
			id := expect[MatchStart](ann).Match.ID
			ann.Leave()
			wait(2 * time.Minute)
			m, err := a.config.Store.Match(t.Context(), id)
			ann.must(err)
			own := m.SeatOf(store.Entry{PlayerID: ann.Player.ID, Game: "teams"})
			rival := m.Seats[3*(1-own.Side)]
			abandoned := m.End == games.Abandoned
			if own.Outcome != store.Loss || rival.Outcome != want || abandoned != (want == store.Void) {
				t.Errorf("against %s: %+v", target, m)
			}
		}
	})
}
