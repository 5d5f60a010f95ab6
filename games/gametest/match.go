package gametest

import (
	"testing"

	"github.com/arenad/arenad/games"
)

// testMatch is a match with every seat joined, and what drives it.
type testMatch struct {
	t     *testing.T
	match games.Match
	seats int
	bots  []games.Bot
	links []games.Link
	input []byte
}

func newTestMatch(t *testing.T, match games.Match, setup games.Setup) *testMatch {
	for seat := range setup.Seats {
		match.Seat(seat, games.Joined)
	}
	return &testMatch{t: t, match: match, seats: len(setup.Seats)}
}

// withBots gives the seats house bots, going round the levels.
func (tb *testMatch) withBots(info *games.Info) *testMatch {
	for seat := range tb.seats {
		bot, err := tb.match.NewBot(seat, games.BotSpec{Level: seat % len(info.House)})
		if err != nil {
			tb.t.Fatalf("house bot for seat %d: %v", seat, err)
		}
		tb.bots = append(tb.bots, bot)
	}
	return tb
}

func (tb *testMatch) link(seat int, format string) games.Link {
	link, err := tb.match.NewLink(seat, format, nil)
	if err != nil {
		tb.t.Fatalf("link to seat %d in format %q: %v", seat, format, err)
	}
	tb.links = append(tb.links, link)
	return link
}

func (tb *testMatch) step() {
	for seat, bot := range tb.bots {
		tb.input = bot.Act(tb.input[:0])
		if len(tb.input) > 0 {
			if err := tb.match.Input(seat, tb.input); err != nil {
				tb.t.Fatalf("the match refused its own bot's input: %v", err)
			}
		}
	}
	tb.match.Step()
}

func (tb *testMatch) observe() {
	for _, link := range tb.links {
		link.Observe(discard)
	}
}

func discard([]byte) {}

// finish plays to the end, calls visit after every tick, and checks the result.
func (tb *testMatch) finish(maxTicks int, visit func(tick int)) games.Result {
	status := games.Running
	for tick := 1; status != games.Over; tick++ {
		if tick > maxTicks {
			tb.t.Fatalf("the match is not over after %d ticks", maxTicks)
		}
		tb.step()
		if visit != nil {
			visit(tick)
		}
		if tb.match.Status() < status {
			tb.t.Fatalf("tick %d: the status went backwards", tick)
		}
		status = tb.match.Status()
	}
	result := tb.match.Result()
	if result.End == "" || result.Winner < games.Draw || len(result.Seats) != tb.seats {
		tb.t.Fatalf("incomplete result %+v", result)
	}
	return result
}
