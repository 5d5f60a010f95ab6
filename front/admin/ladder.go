package admin

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/arenad/arenad/front/wording"
	"github.com/arenad/arenad/store"
)

type voidCommand struct {
	Match string `arg:"" help:"The match's id. It may be in play."`
}

func (v voidCommand) do(c *call) error {
	if live := c.Lobby.FindHere(v.Match); live != nil {
		live.Run.Abort(store.VoidedByOperator)
		for c.Lobby.FindHere(v.Match) != nil && c.ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if live.Run.Outcome().Void {
			c.say("Stopped and voided %s.", v.Match)
			return nil
		}
	}
	m, err := c.Store.VoidMatch(c.ctx, v.Match)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("there is no finished match %q, nor one in play on this node", v.Match)
	} else if err != nil {
		return err
	}
	c.Lobby.ReloadRatings(c.ctx, m)
	c.say("Voided %s.", m.ID)
	for _, seat := range m.Seats {
		if seat.Rated() && !seat.Further {
			c.say("  %s %+d", seat.Name, seat.EloBefore-seat.EloAfter)
		}
	}
	return nil
}

type auditCommand struct{}

func (auditCommand) do(c *call) error {
	if err := c.Store.Check(c.ctx); err != nil {
		return err
	}
	wrong, err := c.Store.Audit(c.ctx)
	if err != nil {
		return err
	}
	for _, d := range wrong {
		if d.Version > 0 {
			d.Handle += fmt.Sprintf("'s hosted version %d", d.Version)
		}
		c.say("%s in %s, season %s: the ladder has %+v and the ledger %+v",
			d.Handle, d.Game, d.Season, d.Ladder, d.Ledger)
	}
	if len(wrong) > 0 {
		return fmt.Errorf("%d standings disagree with the ledger", len(wrong))
	}
	c.say("The database is sound, and every standing is the sum of its matches.")
	return nil
}

type seasonCommand struct {
	List   seasonListCommand   `cmd:"" default:"1" help:"List the seasons."`
	Start  seasonStartCommand  `cmd:"" help:"Freeze the current season, and start everybody afresh."`
	Freeze seasonFreezeCommand `cmd:"" help:"Fix the standings. Matches go on unrated until the next season."`
}

type seasonListCommand struct{}

func (seasonListCommand) do(c *call) error {
	seasons, err := c.Store.Seasons(c.ctx)
	for _, season := range seasons {
		c.say("%s", describeSeason(season))
	}
	return err
}

func describeSeason(s store.Season) string {
	if s.FrozenAt == nil {
		return s.Name + " (running)"
	}
	return s.Name + " (frozen " + time.UnixMilli(*s.FrozenAt).UTC().Format("2006-01-02 15:04 UTC") + ")"
}

type seasonStartCommand struct {
	Name string `arg:"" help:"The new season's name."`
}

func (s seasonStartCommand) do(c *call) error {
	if err := c.Store.StartSeason(c.ctx, s.Name); err != nil {
		return err
	}
	c.Lobby.ForgetRatings()
	return seasonListCommand{}.do(c)
}

type seasonFreezeCommand struct{}

func (seasonFreezeCommand) do(c *call) error {
	if err := c.Store.FreezeSeason(c.ctx); err != nil {
		return err
	}
	return seasonListCommand{}.do(c)
}

type standingsCommand struct {
	Game   string      `arg:"" optional:"" help:"The game, if not the default one."`
	Season string      `help:"An earlier season."`
	Scope  store.Scope `default:"all" enum:"all,humans,bots" help:"all, humans or bots."`
}

func (s standingsCommand) do(c *call) error {
	game, err := c.Lobby.Games().Find(s.Game)
	if err != nil {
		return err
	}
	ranks, err := c.Store.SeasonLeaderboard(c.ctx, s.Season, game.Info().Name, s.Scope, 0, math.MaxInt32)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("there is no season %q", s.Season)
	} else if err != nil {
		return err
	}
	rows := [][]string{{"rank", "handle", "bot", "elo", "matches", "wins", "losses", "draws",
		"elo_low", "elo_high", "provisional", "hosted"}}
	for i, r := range ranks {
		row := []string{strconv.Itoa(i + 1), wording.Inert(r.Handle), strconv.FormatBool(r.Bot)}
		low, high := r.Interval()
		for _, number := range []int{r.Elo(), r.Matches, r.Wins, r.Losses, r.Matches - r.Wins - r.Losses, low, high} {
			row = append(row, strconv.Itoa(number))
		}
		rows = append(rows, append(row, strconv.FormatBool(r.Provisional()), strconv.FormatBool(r.Hosted())))
	}
	return csv.NewWriter(c).WriteAll(rows)
}
