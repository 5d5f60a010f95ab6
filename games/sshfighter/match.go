package sshfighter

import (
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/sshfighter/house"
	"github.com/arenad/arenad/games/sshfighter/rules"
	"github.com/arenad/arenad/games/sshfighter/wire"
)

// How a match can end, besides games.Forfeit.
const (
	EndKO         = "ko"
	EndTime       = "time"
	EndRoundLimit = "round_limit" // a draw
)

// dummySeat stands still in a practice fight.
const dummySeat = 1

// match adapts a fight to games.Match.
type match struct {
	fight  *rules.Fight
	seed   int64
	stage  int // into rules.Stages
	names  [2]string
	leaver int            // the side that forfeited, or rules.Nobody
	used   [2]rules.Input // by the last tick

	onEvent func(games.Event)
	states  wire.StateEncoder
}

func isSeat(seat int) bool { return seat == 0 || seat == 1 }

func noSuchSeat(seat int) error { return fmt.Errorf("a fight has seats 0 and 1, not %d", seat) }

func (m *match) isDummy(seat int) bool { return m.fight.Endless && seat == dummySeat }

func (m *match) Seat(seat int, event games.SeatEvent) {
	if !isSeat(seat) || m.isDummy(seat) {
		return
	}
	switch event {
	case games.Dropped, games.Replaced, games.Left:
		m.fight.Pending[seat] = rules.Input{Motion: rules.Neutral}
	}
	if event == games.Left && m.Status() == games.Running {
		m.leaver = seat
	}
}

func (m *match) Input(seat int, input []byte) error {
	if !isSeat(seat) {
		return noSuchSeat(seat)
	}
	in, err := wire.UnpackInput(input)
	if err == nil && !m.isDummy(seat) {
		m.fight.Pending[seat].Merge(in)
	}
	return err
}

func (m *match) Step() {
	if m.Status() == games.Over {
		return
	}
	m.used = m.fight.Pending
	wasFighting := m.fight.Phase == rules.Fighting
	m.fight.Step()
	if m.onEvent != nil && wasFighting {
		m.reportEvents()
	}
}

func (m *match) Hash() uint64 { return m.fight.Hash() + uint64(m.leaver-rules.Nobody) }

func (m *match) Status() games.Status {
	switch {
	case m.leaver != rules.Nobody || m.fight.Over():
		return games.Over
	case m.fight.Phase == rules.MatchOver:
		return games.Decided
	}
	return games.Running
}

func (m *match) Result() games.Result {
	f := m.fight
	result := games.Result{Winner: games.Draw, Arena: rules.Stages[m.stage]}
	for side := range f.Fighters {
		tally := &f.Tallies[side]
		result.Seats = append(result.Seats, games.SeatResult{
			Side:  side,
			Role:  f.Fighters[side].Character.Name,
			Score: f.Fighters[side].Wins,
			Stats: map[string]int{
				"damage_dealt": tally.Damage,
				"damage_taken": f.Tallies[1-side].Damage,
				"hits":         tally.Hits,
				"blocks":       tally.Blocks,
				"specials":     tally.Specials,
				"max_combo":    tally.MaxCombo,
			},
		})
	}
	switch {
	case m.leaver != rules.Nobody:
		result.End, result.Winner = games.Forfeit, 1-m.leaver
		result.Seats[result.Winner].Score = rules.RoundsToWin
	case f.Phase != rules.MatchOver:
	case f.Winner() == rules.Nobody:
		result.End = EndRoundLimit
		result.Unrated = fmt.Sprintf("still undecided after %d rounds", f.MaxRounds)
	case f.KnockedOut():
		result.End, result.Winner = EndKO, f.Winner()
	default:
		result.End, result.Winner = EndTime, f.Winner()
	}
	if f.Endless {
		result.Unrated = "practice"
	}
	return result
}

// Reward is the damage dealt less the damage taken, in whole health bars, and 1 more or less on the
// tick that decides the match.
func (m *match) Reward(seat int) float64 {
	if !isSeat(seat) {
		return 0
	}
	f := m.fight
	points := m.damageThisTick(seat) - m.damageThisTick(1-seat)
	if f.Phase == rules.MatchOver && f.PhaseTimer == rules.MatchOverTicks {
		switch f.Winner() {
		case seat:
			points += rules.MaxHP
		case 1 - seat:
			points -= rules.MaxHP
		}
	}
	return float64(points) / rules.MaxHP
}

func (m *match) damageThisTick(side int) int {
	if tally := &m.fight.Tallies[side]; tally.HitFrame == m.fight.Frame {
		return tally.HitDamage
	}
	return 0
}

func (m *match) NewBot(seat int, spec games.BotSpec) (games.Bot, error) {
	if !isSeat(seat) {
		return nil, noSuchSeat(seat)
	}
	if spec.Level < 0 || spec.Level >= len(house.Levels) {
		return nil, fmt.Errorf("there is no house level %d: they run from 0 to %d", spec.Level, len(house.Levels)-1)
	}
	return &houseBot{fight: m.fight, bot: house.New(&house.Levels[spec.Level], seat, m.seed), seat: seat}, nil
}

type houseBot struct {
	fight *rules.Fight
	bot   *house.Bot
	seat  int
}

func (h *houseBot) Act(dst []byte) []byte {
	in := h.bot.Act(h.fight)
	if in == h.fight.Pending[h.seat] {
		return dst // it is still held, and the replay is smaller without it
	}
	return wire.AppendInput(dst, in)
}

// Summary is what Match.Summary returns for this game.
type Summary struct {
	Stage string      `json:"stage"`
	Round int         `json:"round"`
	Phase string      `json:"phase"`
	A     SideSummary `json:"a"`
	B     SideSummary `json:"b"`
}

// SideSummary is one fighter in a Summary.
type SideSummary struct {
	Char string `json:"char"`
	HP   int    `json:"hp"`
	Wins int    `json:"wins"`
}

func (m *match) Summary() any {
	side := func(f *rules.Fighter) SideSummary { return SideSummary{f.Character.Name, f.HP, f.Wins} }
	f := m.fight
	return Summary{rules.Stages[m.stage], f.Round, f.Phase.String(), side(&f.Fighters[0]), side(&f.Fighters[1])}
}

func (m *match) Clone() games.Match {
	clone := &match{
		fight: new(rules.Fight), seed: m.seed, stage: m.stage, names: m.names, leaver: m.leaver, used: m.used,
	}
	clone.fight.CopyFrom(m.fight)
	return clone
}
