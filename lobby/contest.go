package lobby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arenad/arenad/store"
)

const (
	// noShowLimit is how long a contest goes on with nothing being played, before it gives up on
	// the bots that have not come back.
	noShowLimit = 30 * time.Second
	// maxFixtures bounds a contest, and with it the cost of looking for the next match.
	maxFixtures = 20_000
)

// Fixture is one match of a contest. First takes the first side.
type Fixture struct {
	First, Second store.Player
	Match         *store.Match // nil if it was never played
}

// contest is a round robin in progress, which one goroutine runs. There are no rounds to wait for: any
// two who are free and still owe each other a match play it.
type contest struct {
	matchmaker *Matchmaker
	game       string
	bots       []store.Player
	owed       []Fixture     // not yet started
	left       map[int64]int // how many of those each bot has
	running    int
	finished   chan Fixture  // has room for all
	arrived    chan struct{} // one of the bots has begun to wait
}

// RoundRobin has every two bots that are now queued for a game, playing it or in the lounge for it
// meet this many times, changing sides. They need only queue again after each match, as on the ladder.
// report is called for each fixture as it ends, and last for those never played.
func (l *Lobby) RoundRobin(ctx context.Context, gameName string, meetings int, report func(Fixture)) error {
	matchmaker := l.Matchmaker()
	if matchmaker == nil {
		return errors.New("run this on the node that leads the cluster, which `admin status` names")
	}
	game, err := l.findGame(gameName)
	if err != nil {
		return err
	}
	alone := l.roundRobin.TryLock()
	if !alone {
		return errors.New("a round robin is running already")
	}
	defer l.roundRobin.Unlock()
	c, err := newContest(matchmaker, game.Info().Name, meetings)
	if err != nil {
		return err
	}
	for _, bot := range c.bots {
		matchmaker.Reserve(c.game, bot.ID, c.arrived)
		defer matchmaker.Unreserve(c.game, bot.ID)
	}
	c.play(ctx, report)
	for _, f := range c.owed {
		report(f)
	}
	return ctx.Err()
}

func newContest(matchmaker *Matchmaker, game string, meetings int) (*contest, error) {
	bots := slices.DeleteFunc(matchmaker.Players(game), func(p store.Player) bool { return !p.Bot })
	count := len(bots) * (len(bots) - 1) / 2 * min(meetings, maxFixtures+1)
	switch {
	case len(bots) < 2:
		return nil, fmt.Errorf(
			"a round robin needs two bots that are queued for %s, playing it or in the lounge, and there are %d",
			game, len(bots))
	case meetings < 1 || count > maxFixtures:
		return nil, fmt.Errorf("%d bots meeting %d times is not between 1 and %d matches",
			len(bots), meetings, maxFixtures)
	}
	c := &contest{
		matchmaker: matchmaker, game: game, bots: bots, left: map[int64]int{},
		finished: make(chan Fixture, count), arrived: make(chan struct{}, 1),
	}
	for meeting := range meetings {
		for i, first := range bots {
			for j, second := range bots[:i] {
				f := Fixture{First: first, Second: second}
				if (meeting+i+j)%2 == 0 {
					f = Fixture{First: second, Second: first}
				}
				c.owed = append(c.owed, f)
				c.left[first.ID]++
				c.left[second.ID]++
			}
		}
	}
	return c, nil
}

func (c *contest) play(ctx context.Context, report func(Fixture)) {
	noShow := time.NewTimer(noShowLimit)
	defer noShow.Stop()
	for len(c.owed) > 0 || c.running > 0 {
		c.startFixtures()
		select {
		case <-c.arrived:
			continue
		case f := <-c.finished:
			c.running--
			report(f)
		case <-noShow.C:
			if c.running == 0 || c.matchmaker.isClosed() {
				return
			}
		case <-c.matchmaker.stop:
			return
		case <-ctx.Done():
			return
		}
		noShow.Reset(noShowLimit)
	}
}

// startFixtures starts every fixture whose two bots are waiting.
func (c *contest) startFixtures() {
	waiting := map[int64]bool{}
	for _, bot := range c.bots {
		waiting[bot.ID] = c.matchmaker.IsWaiting(c.game, bot.ID)
	}
	stillOwed := c.owed[:0]
	for _, f := range c.owed {
		if !waiting[f.First.ID] || !waiting[f.Second.ID] {
			stillOwed = append(stillOwed, f)
			continue
		}
		if err := c.start(f); err != nil {
			stillOwed = append(stillOwed, f)
		}
		waiting[f.First.ID] = c.matchmaker.IsWaiting(c.game, f.First.ID)
		waiting[f.Second.ID] = c.matchmaker.IsWaiting(c.game, f.Second.ID)
	}
	c.owed = stillOwed
}

func (c *contest) start(f Fixture) error {
	entrants := []Entrant{{Player: f.First}, {Player: f.Second, Side: 1}}
	_, err := c.matchmaker.Start(c.game, entrants, func(result *store.Match) {
		c.finished <- Fixture{First: f.First, Second: f.Second, Match: result}
	})
	if err != nil {
		return err
	}
	c.running++
	for _, id := range []int64{f.First.ID, f.Second.ID} {
		c.left[id]--
		if c.left[id] == 0 {
			c.matchmaker.Unreserve(c.game, id)
		}
	}
	return nil
}
