package admin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/arenad/arenad/lobby"
	"github.com/arenad/arenad/store"
)

type roundRobinCommand struct {
	Game     string `arg:"" optional:"" help:"The game, if not the default one."`
	Meetings int    `default:"2" help:"How often each two bots meet, changing sides."`
}

// score is one bot's results in a round robin.
type score struct {
	name     string
	outcomes map[store.Outcome]int
}

func (s score) points() float64 {
	return float64(s.outcomes[store.Win]) + float64(s.outcomes[store.Draw])/2
}

func (r roundRobinCommand) do(c *call) error {
	scores, undecided := map[int64]score{}, 0
	err := c.Lobby.RoundRobin(c.ctx, r.Game, r.Meetings, func(f lobby.Fixture) {
		line := "not played"
		if f.Match != nil {
			line = f.Match.ID + " " + f.Match.End + ":"
		}
		if f.Match == nil || f.Match.Void {
			undecided++
		}
		for _, player := range []store.Player{f.First, f.Second} {
			if scores[player.ID].outcomes == nil {
				scores[player.ID] = score{player.Handle, map[store.Outcome]int{}}
			}
			line += " " + player.Handle
			if f.Match != nil {
				seat := f.Match.Seats[slices.IndexFunc(f.Match.Seats, func(s store.Seat) bool {
					return s.PlayerID == player.ID
				})]
				scores[player.ID].outcomes[seat.Outcome]++
				line += " (" + string(seat.Outcome) + ")"
			}
		}
		c.say("%s", line)
	})
	if err != nil {
		return err
	}
	c.say("\n%-12s %6s %5s %5s %6s", "handle", "points", "wins", "draws", "losses")
	for _, s := range slices.SortedFunc(maps.Values(scores), func(a, b score) int {
		return cmp.Or(cmp.Compare(b.points(), a.points()), cmp.Compare(a.name, b.name))
	}) {
		c.say("%-12s %6.1f %5d %5d %6d", s.name, s.points(), s.outcomes[store.Win], s.outcomes[store.Draw],
			s.outcomes[store.Loss])
	}
	if undecided > 0 {
		return fmt.Errorf("%d matches were void, or not played because a bot did not come back", undecided)
	}
	return nil
}
