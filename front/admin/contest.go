package admin

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/arenad/arenad/front/standings"
	"github.com/arenad/arenad/store"
)

type contestCommand struct {
	List   contestListCommand   `cmd:"" default:"1" help:"List the contests."`
	Create contestCreateCommand `cmd:"" help:"Open a contest for entries."`
	Add    contestAddCommand    `cmd:"" help:"Enter players."`
	Remove contestRemoveCommand `cmd:"" help:"Take entries out, before the start."`
	Start  contestStartCommand  `cmd:"" help:"Freeze the entries and begin now."`
	Cancel contestCancelCommand `cmd:"" help:"Call the rest of a contest off."`
	Show   contestShowCommand   `cmd:"" help:"Print the standings."`
	Export contestExportCommand `cmd:"" help:"Print the standings or the games as CSV, or both as JSON."`
}

type contestListCommand struct{}

func (contestListCommand) do(c *call) error {
	list, err := c.Contests.List(c.ctx)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(c, standings.List(list))
	return err
}

type contestCreateCommand struct {
	Name   string        `arg:"" help:"The contest's name, which is also its address on the site."`
	Game   string        `help:"The game, if not the default one."`
	Format string        `default:"round-robin" enum:"round-robin,swiss,knockout" help:"One of ${enum}."`
	Games  int           `default:"2" help:"Games for each two who meet."`
	Rounds int           `help:"Rounds of a Swiss. By default there are enough to find a winner."`
	Start  string        `placeholder:"WHEN" help:"Start by itself, as in 45m or 2027-03-01T14:00+01:00."`
	Wait   time.Duration `default:"1m" help:"How long an absent entry is waited for."`
}

func (n contestCreateCommand) do(c *call) error {
	start, err := parseStart(n.Start)
	if err != nil {
		return err
	}
	err = c.Contests.Create(c.ctx, store.Contest{
		Name: n.Name, Game: n.Game, Format: n.Format, Games: n.Games, Rounds: n.Rounds,
		StartsAt: start, WaitMs: n.Wait.Milliseconds(),
	})
	if err != nil {
		return err
	}
	v, err := c.Contests.View(c.ctx, n.Name)
	if err != nil {
		return err
	}
	c.say("%s: %s. It is %s.", v.Name, standings.Terms(v), standings.Progress(v))
	c.say("Players enter with `ssh HOST contest enter %s`, or on the site at /contests/%[1]s.", v.Name)
	return nil
}

// parseStart insists on a zone, since the daemon's may not be the operator's.
func parseStart(text string) (unixMs int64, err error) {
	if text == "" {
		return 0, nil
	}
	if wait, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(wait).UnixMilli(), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, strings.ToUpper(strings.Replace(text, " ", "T", 1))); err == nil {
			return at.UnixMilli(), nil
		}
	}
	return 0, fmt.Errorf("--start %.40q is neither a wait such as 45m, nor a time with its zone such as "+
		"2027-03-01T14:00+01:00", text)
}

// namedContest is the first argument of the commands that act on one.
type namedContest struct {
	Name string `arg:"" help:"The contest."`
}

func (n namedContest) show(c *call) error {
	v, err := c.Contests.View(c.ctx, n.Name)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(c, standings.Text(v))
	return err
}

// forEach changes nothing unless every handle is known.
func (n namedContest) forEach(c *call, handles []string, change func(store.Player) error) error {
	var players []store.Player
	for _, handle := range handles {
		player, err := c.Store.PlayerByHandle(c.ctx, handle)
		if errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("there is no player %.40q", handle)
		} else if err != nil {
			return err
		}
		players = append(players, player)
	}
	for _, player := range players {
		if err := change(player); err != nil {
			return fmt.Errorf("%s: %w", player.Handle, err)
		}
	}
	return n.show(c)
}

type contestAddCommand struct {
	namedContest
	Players []string `arg:"" help:"Their handles."`
	Live    bool     `help:"They play on a connection, even if they have hosted bots."`
}

func (a contestAddCommand) do(c *call) error {
	return a.forEach(c, a.Players, func(p store.Player) error { return c.Contests.Enter(c.ctx, a.Name, p, a.Live) })
}

type contestRemoveCommand struct {
	namedContest
	Players []string `arg:"" help:"Their handles."`
}

func (r contestRemoveCommand) do(c *call) error {
	return r.forEach(c, r.Players, func(p store.Player) error { return c.Contests.Leave(c.ctx, r.Name, p) })
}

type contestStartCommand struct{ namedContest }

func (s contestStartCommand) do(c *call) error {
	if err := c.Contests.Start(c.ctx, s.Name); err != nil {
		return err
	}
	return s.show(c)
}

type contestCancelCommand struct{ namedContest }

func (n contestCancelCommand) do(c *call) error {
	if err := c.Contests.Cancel(c.ctx, n.Name); err != nil {
		return err
	}
	return n.show(c)
}

type contestShowCommand struct{ namedContest }

func (s contestShowCommand) do(c *call) error { return s.show(c) }

type contestExportCommand struct {
	namedContest
	Games bool `xor:"what" help:"The games, with a row for each entry in each."`
	JSON  bool `xor:"what" help:"The standings and the games, as JSON."`
}

func (e contestExportCommand) do(c *call) error {
	v, err := c.Contests.View(c.ctx, e.Name)
	switch {
	case err != nil:
		return err
	case e.JSON:
		return c.printJSON(v.Report(true))
	case e.Games:
		return standings.GamesCSV(c, v)
	}
	return standings.CSV(c, v)
}
