package sim

import "github.com/arenad/arenad/games/botstrikes/wire"

// The lengths of the phases.
const (
	FreezeTicks = 320
	LiveTicks   = 7360
	OverTicks   = 320
	endedTicks  = 192
	// fullTableTicks is all that is left of the warmup once every seat is taken.
	fullTableTicks = 128
)

// The ways in which a match ends.
const (
	EndRounds  = "rounds"
	EndTime    = "time"
	EndForfeit = "forfeit"
)

// Outcome is how a match ended.
type Outcome struct {
	End    string    // empty while it runs
	Winner wire.Team // NoTeam for a draw, and in a free-for-all
	Over   bool      // the closing screen has been shown
}

// Decided reports whether the result stands.
func (o Outcome) Decided() bool { return o.End != "" }

// Outcome is how the match ended, if it has.
func (w *World) Outcome() Outcome { return w.outcome }

// Score is a team's rounds won, or its kills in a deathmatch.
func (w *World) Score(team wire.Team) (score int) {
	if w.round.Phase != wire.PhaseNone {
		return int(w.round.Score[team-wire.Team1])
	}
	for seat := range w.config.Seats {
		if p := &w.players[seat]; p.Team == team {
			score += p.stats.Kills
		}
	}
	return score
}

func (w *World) runRound() {
	r := &w.round
	if r.Phase != wire.PhaseWarmup {
		r.TicksLeft -= min(r.TicksLeft, 1)
	}
	switch {
	case r.Phase == wire.PhaseWarmup:
		w.runWarmup()
	case r.Phase == wire.PhaseLive:
		w.judgeRound()
	case r.TicksLeft > 0:
	case r.Phase == wire.PhaseFreeze:
		r.Phase, r.TicksLeft = wire.PhaseLive, LiveTicks
	case r.Phase == wire.PhaseOver:
		w.startRound()
	case r.Phase == wire.PhaseEnded:
		w.outcome.Over = true
	}
	if w.tick == w.config.LimitTicks {
		w.timeUp()
	}
}

func (w *World) runWarmup() {
	first := w.members(wire.Team1)
	second := w.members(wire.Team2)
	if w.config.Start == Never || w.config.Start == WhenReady && (first == 0 || second == 0) {
		w.round.TicksLeft = w.config.WarmupTicks
		return
	}
	if first|second == 1<<len(w.config.Seats)-1 {
		w.round.TicksLeft = min(w.round.TicksLeft, fullTableTicks)
	}
	if w.round.TicksLeft > 1 {
		w.round.TicksLeft--
		return
	}
	for seat := range w.config.Seats {
		p := &w.players[seat]
		p.Kills = 0
		p.Deaths = 0
		p.stats = Stats{ChatDropped: p.stats.ChatDropped}
	}
	w.startRound()
}

func (w *World) startRound() {
	r := &w.round
	r.Phase = wire.PhaseFreeze
	r.TicksLeft = FreezeTicks
	r.Winner = wire.NoTeam
	r.Number++
	if r.Number == r.RoundsToWin && r.Number > 1 {
		r.Attackers = opponent(r.Attackers)
		w.reportRound("side_swap", "")
	}
	for seat := range w.config.Seats {
		if w.players[seat].present {
			w.spawnForRound(seat)
		}
	}
	w.dealBomb()
	w.callRoll()
	w.reportRound("round_start", "")
}

func (w *World) judgeRound() {
	attackers, defenders := w.round.Attackers, opponent(w.round.Attackers)
	planted := w.bomb.state == wire.BombPlanted
	switch {
	case w.bomb.state == wire.BombExploded:
		w.endRound(attackers, "exploded")
	case w.bomb.state == wire.BombDefused:
		w.endRound(defenders, "defused")
	case w.round.Living[attackers-wire.Team1] == 0 && !planted:
		w.endRound(defenders, "eliminated")
	case w.round.Living[defenders-wire.Team1] == 0:
		w.endRound(attackers, "eliminated")
	case w.round.TicksLeft == 0 && !planted:
		w.endRound(defenders, "time")
	}
}

func (w *World) endRound(winner wire.Team, reason string) {
	r := &w.round
	r.Phase = wire.PhaseOver
	r.TicksLeft = OverTicks
	r.Winner = winner
	r.Score[winner-wire.Team1]++
	for seat := range w.config.Seats {
		p := &w.players[seat]
		p.workTicks = 0
		if p.Team == winner {
			p.reward += roundReward
		} else {
			p.reward -= roundReward
		}
	}
	w.reportRound("round_end", reason)
	if r.Score[winner-wire.Team1] == r.RoundsToWin {
		w.endMatch(EndRounds, winner)
	}
}

// timeUp stops the match on the spot, with no closing screen.
func (w *World) timeUp() {
	if !w.outcome.Decided() {
		winner := wire.NoTeam
		if lead := w.Score(wire.Team1) - w.Score(wire.Team2); lead > 0 {
			winner = wire.Team1
		} else if lead < 0 {
			winner = wire.Team2
		}
		w.endMatch(EndTime, winner)
	}
	w.outcome.Over = true
}

func (w *World) endMatch(end string, winner wire.Team) {
	w.outcome = Outcome{End: end, Winner: winner}
	// The wire cannot show a draw, nor an end without a round.
	if r := &w.round; r.Phase != wire.PhaseNone && winner != wire.NoTeam {
		r.Phase = wire.PhaseEnded
		r.TicksLeft = endedTicks
		r.Winner = winner
		r.Number = max(r.Number, 1)
	}
	w.reportRound("match_end", end)
}
