package admin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/arenad/arenad/contest"
	"github.com/arenad/arenad/contest/format"
	"github.com/arenad/arenad/front/standings"
	"github.com/arenad/arenad/store"
)

const (
	roundRobinWait = 30 * time.Second
	followEvery    = 200 * time.Millisecond
)

// roundRobinCommand is a contest that enters whoever is there.
type roundRobinCommand struct {
	Game     string `arg:"" optional:"" help:"The game, if not the default one."`
	Meetings int    `default:"2" help:"How often each two bots meet, changing sides."`
}

func (r roundRobinCommand) do(c *call) error {
	bots, err := r.bots(c)
	if err != nil {
		return err
	}
	name := "round-robin-" + strconv.FormatInt(time.Now().UnixMilli(), 36)
	err = c.Contests.Create(c.ctx, store.Contest{
		Name: name, Game: r.Game, Format: format.RoundRobin, Games: r.Meetings, WaitMs: roundRobinWait.Milliseconds(),
	})
	if err != nil {
		return err
	}
	v, err := play(c, name, bots)
	if err != nil {
		select {
		case <-c.Lobby.Closed(): // it goes on after a restart
		default:
			_ = c.Contests.Cancel(context.WithoutCancel(c.ctx), name) // it may have ended
		}
		return err
	}
	fmt.Fprint(c, "\n", standings.Text(v))
	if v.Played < v.Total {
		return fmt.Errorf("%d matches were void, or not played because a bot did not come back", v.Total-v.Played)
	}
	return nil
}

func (r roundRobinCommand) bots(c *call) ([]store.Player, error) {
	matchmaker := c.Lobby.Matchmaker()
	if matchmaker == nil {
		return nil, errors.New("run this on the node that leads the cluster, which `admin status` names")
	}
	game, err := c.Lobby.Games().Find(r.Game)
	if err != nil {
		return nil, err
	}
	bots := slices.DeleteFunc(matchmaker.Players(game.Info().Name), func(p store.Player) bool { return !p.Bot })
	if len(bots) < 2 {
		return nil, fmt.Errorf(
			"a round robin needs two bots that are queued for %s, playing it or in the lounge, and there are %d",
			game.Info().Name, len(bots))
	}
	return bots, nil
}

// play enters the bots, starts the contest, and prints each result until it ends.
func play(c *call, name string, bots []store.Player) (*contest.View, error) {
	for _, bot := range bots {
		if err := c.Contests.Enter(c.ctx, name, bot, true); err != nil {
			return nil, err
		}
	}
	if err := c.Contests.Start(c.ctx, name); err != nil {
		return nil, err
	}
	printed := map[int]bool{}
	for {
		v, err := c.Contests.View(c.ctx, name)
		if err != nil {
			return nil, err
		}
		for _, f := range v.Fixtures {
			if f.State != store.Owed && !printed[f.Number] {
				printed[f.Number] = true
				c.say("%s", describeGame(c, v.Public(&f)))
			}
		}
		if v.EndedAt != 0 {
			return v, nil
		}
		select {
		case <-c.ctx.Done():
			return nil, c.ctx.Err()
		case <-c.Lobby.Closed():
			return nil, fmt.Errorf("the arena has stopped, and the contest %s goes on when it is back", name)
		case <-time.After(followEvery):
		}
	}
}

func describeGame(c *call, game contest.Game) string {
	line := "not played:"
	if game.State == store.Played {
		m, _ := c.Store.Match(c.ctx, game.Match) // it may still be in the journal
		line = game.Match + " " + m.End + ":"
	}
	for _, seat := range game.Seats {
		line += " " + seat.Handle
		if seat.Outcome != "" {
			line += " (" + string(seat.Outcome) + ")"
		}
	}
	return line
}
