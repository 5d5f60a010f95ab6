package training

import (
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/features"
)

const shaped = "shaped"

// Starters are the batches to begin with.
func Starters() []features.Starter {
	// A learner gains nothing from the opening screens, or from a vote that waits five minutes for it.
	const brisk = `"startWaitTicks":0,"roleRevealTicks":1,"voteResultTicks":12,"voteTimerTicks":360`
	starter := func(name, options string, rotate bool) features.Starter {
		return features.Starter{
			Name: name, Observation: Memory, ActionSet: Goals, Reward: shaped,
			Seats: []int{0}, House: "easy", Rotate: rotate, FrameSkip: 12,
			Setup: fmt.Appendf(nil, "{%s%s}", brisk, options),
		}
	}
	return []features.Starter{
		starter("tasks", `,"minPlayers":1,"buttonCalls":0,"maxTicks":2400`, false),
		starter("crew", `,"slots":[{"role":"crew"}]`, false),
		starter("imposter", `,"slots":[{"role":"imposter"}]`, false),
		starter("game", "", true),
	}
}

// Rewards are those beside the game's own.
func Rewards() []features.Reward {
	return []features.Reward{{Name: shaped, NewShaper: func(match games.Match, slot int) features.Shaper {
		return &shaper{game: match.(Match).Game(), slot: slot}
	}}}
}
