package botstrikes

import (
	"errors"
	"slices"
	"strings"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/treebot"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Match implements games.Match.
type Match struct {
	game    *Game
	setup   games.Setup
	options Options
	config  sim.Config
	arena   *maps.Map
	world   *sim.World
	trees   *treebot.MatchState // nil until the first bot
	view    *wire.Snapshot      // shared by its bots, so that it stays in the cache
}

var (
	errEmptySeat = errors.New("nobody has joined that seat")
	errCheating  = errors.New("cheats need a sandbox")
)

func (m *Match) hasSeat(seat int) bool { return seat >= 0 && seat < len(m.setup.Seats) }

// Arena is the match's map.
func (m *Match) Arena() *maps.Map { return m.arena }

// Seat implements games.Match. A seat may be joined at any time, and again after it was left.
func (m *Match) Seat(seat int, event games.SeatEvent) {
	if !m.hasSeat(seat) {
		return
	}
	switch event {
	case games.Joined:
		if !m.world.Present(seat) {
			m.world.Connect(seat)
		}
	case games.Resumed:
		m.world.Connect(seat)
	case games.Replaced:
		m.world.Substitute(seat)
	case games.Dropped:
		m.world.Disconnect(seat)
	case games.Left:
		m.world.Leave(seat)
	case games.Muted, games.Unmuted:
		m.world.Mute(seat, event == games.Muted)
	}
}

// Input implements games.Match.
func (m *Match) Input(seat int, data []byte) error {
	if !m.hasSeat(seat) || !m.world.Present(seat) {
		return errEmptySeat
	}
	var in input
	if err := in.decode(data, m.world.Tick()); err != nil {
		return err
	}
	if in.cheats != (sim.Cheats{}) {
		if !m.options.Sandbox {
			return errCheating
		}
		m.world.Cheat(seat, in.cheats)
	}
	for i := range in.commands.List() {
		m.world.Command(seat, &in.commands.Cmds[i])
	}
	if len(in.say.Text) > 0 {
		m.world.Say(seat, in.say)
	}
	return nil
}

// Step implements games.Match.
func (m *Match) Step() { m.world.Step() }

// Hash implements games.Match.
func (m *Match) Hash() uint64 { return m.world.Hash() }

// Status implements games.Match.
func (m *Match) Status() games.Status {
	switch outcome := m.world.Outcome(); {
	case outcome.Over:
		return games.Over
	case outcome.Decided():
		return games.Decided
	}
	return games.Running
}

// Result implements games.Match. A free-for-all has no winning side: its seats' scores rank them.
func (m *Match) Result() games.Result {
	outcome := m.world.Outcome()
	result := games.Result{End: outcome.End, Winner: games.Draw, Arena: m.setup.Map.Name}
	if outcome.Winner != wire.NoTeam {
		result.Winner = int(outcome.Winner - wire.Team1)
	}
	if m.options.Sandbox {
		result.Unrated = "a sandbox match"
	} else if m.options.Mode == FreeForAll {
		result.Unrated = "a free-for-all has no sides"
	}
	humans := slices.ContainsFunc(m.setup.Seats, func(s games.Seat) bool { return s.Human })
	for i, seat := range m.setup.Seats {
		stats := m.world.Stats(i)
		row := games.SeatResult{Side: seat.Side, Role: "solo", Score: stats.Kills, Stats: map[string]int{
			"kills": stats.Kills, "deaths": stats.Deaths, "headshots": stats.Headshots,
			"shots": stats.Shots, "hits": stats.Hits,
			"damage": int(stats.Damage), "plants": stats.Plants, "defuses": stats.Defuses,
			games.ChatDropped: stats.ChatDropped,
		}}
		if team := m.config.Seats[i].Team; team != wire.NoTeam {
			row.Role, row.Score = strings.ToLower(sides[seat.Side]), m.world.Score(team)
		}
		if humans && !seat.Human {
			row.Unrated = "a seat played outside the motor limits"
		}
		result.Seats = append(result.Seats, row)
	}
	return result
}

// Round implements games.Rounds.
func (m *Match) Round() int { return int(m.world.Round().Number) }

// Reward implements games.Match.
func (m *Match) Reward(seat int) float64 { return float64(m.world.Reward(seat)) }

// Summary is what lists of live matches show.
type Summary struct {
	Map         string `json:"map"`
	Mode        string `json:"mode"`
	Phase       string `json:"phase"`
	Round       int    `json:"round"` // 0 in the warmup and in a deathmatch
	RoundsToWin int    `json:"roundsToWin"`
	Score       [2]int `json:"score"`
}

var phases = [...]string{"deathmatch", "warmup", "freeze", "live", "over", "ended"}

// Summary implements games.Match, with a Summary.
func (m *Match) Summary() any {
	round := m.world.Round()
	return Summary{
		Map: m.setup.Map.Name, Mode: m.options.Mode, Phase: phases[round.Phase],
		Round: int(round.Number), RoundsToWin: int(round.RoundsToWin),
		Score: [2]int{m.world.Score(wire.Team1), m.world.Score(wire.Team2)},
	}
}

// OnEvent implements games.Match.
func (m *Match) OnEvent(listener func(games.Event)) { m.world.Listener = listener }

// Clone implements games.Match.
func (m *Match) Clone() games.Match {
	world := *m.world
	world.Listener = nil
	return &Match{game: m.game, setup: m.setup, options: m.options, config: m.config, arena: m.arena, world: &world}
}
