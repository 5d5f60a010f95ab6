package picture

import (
	"strconv"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

const (
	fightBannerTicks = 20 // before the fighters can move
	causeBannerTicks = 45 // after a round, until its winner is named
)

// Banner is the announcement across the middle of the screen, or "".
func Banner(f *rules.Fight) string {
	switch f.Phase {
	case rules.Fighting:
		return ""
	case rules.Countdown:
		return countdownBanner(f)
	}
	winner := f.RoundWinner()
	switch cause := ticksSinceRound(f) < causeBannerTicks; {
	case cause && !f.KnockedOut():
		return "TIME UP"
	case cause && winner == rules.Nobody:
		return "DOUBLE K.O."
	case cause:
		return "K.O."
	case winner == rules.Nobody || f.Phase == rules.MatchOver && f.Winner() == rules.Nobody:
		return "DRAW"
	case f.Phase == rules.RoundOver && f.Fighters[winner].HP == rules.MaxHP:
		return "PERFECT"
	}
	return f.Fighters[winner].Character.Name + " WINS"
}

func countdownBanner(f *rules.Fight) string {
	const lastChance = rules.RoundsToWin - 1
	switch {
	case f.PhaseTimer <= fightBannerTicks:
		return "FIGHT!"
	case f.Endless:
		return "PRACTICE"
	case f.Round == f.MaxRounds || f.Fighters[0].Wins == lastChance && f.Fighters[1].Wins == lastChance:
		return "FINAL ROUND"
	}
	return "ROUND " + strconv.Itoa(f.Round)
}

// ticksSinceRound is how long ago the round ended, or -1 if it has not.
func ticksSinceRound(f *rules.Fight) int {
	switch f.Phase {
	case rules.RoundOver:
		return rules.RoundOverTicks - f.PhaseTimer
	case rules.MatchOver:
		return rules.MatchOverTicks - f.PhaseTimer
	}
	return -1
}
