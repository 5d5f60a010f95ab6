package training

import (
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/rules"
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

// What the shaped reward pays.
const (
	winPay        = 2.0 // and as much is taken for a loss
	taskPay       = 0.5 // in step with the task's progress, and taken back if that is lost
	killPay       = 1.0
	reportPay     = 0.3 // to the crew
	votePay       = 0.5 // to the crew, for a vote against an imposter, and taken for one against the crew
	missedVotePay = -0.5
	ejectedPay    = -1.0
)

// shaper pays the change in a score of the whole game so far, so that nothing can be earned twice.
type shaper struct {
	game *rules.Game
	slot int
	paid float32

	votes      float32 // earned by them
	votedIn    int     // the number of the last meeting that was paid for
	wasEjected bool
}

func (s *shaper) MoveTo(match games.Match) features.Shaper {
	c := *s
	c.game = match.(Match).Game()
	return &c
}

func (s *shaper) Pay(int, float32) float32 {
	index := s.game.Index(s.slot)
	if index == rules.None {
		return 0
	}
	s.noteMeeting(index)
	before := s.paid
	s.paid = s.score(&s.game.Players[index])
	return s.paid - before
}

func (s *shaper) noteMeeting(index int) {
	g, m := s.game, &s.game.Meeting
	s.wasEjected = s.wasEjected || m.Number > 0 && m.Ejected == index
	if index >= len(m.Votes) || m.Votes[index] < 0 || s.votedIn == m.Number || g.Players[index].Role != rules.Crew {
		return
	}
	s.votedIn = m.Number
	if g.Players[m.Votes[index]].Role == rules.Imposter {
		s.votes += votePay
	} else {
		s.votes -= votePay
	}
}

func (s *shaper) score(p *rules.Player) float32 {
	g, account := s.game, s.game.Account(p)
	tasks := float32(p.TasksDone) + float32(p.TaskProgress)/float32(max(g.Config.TaskCompleteTicks, 1))
	score := s.votes + taskPay*tasks + killPay*float32(account.Kills) + missedVotePay*float32(account.MissedVotes)
	score += ejectedPay * features.Flag(s.wasEjected)
	if p.Role == rules.Crew {
		score += reportPay * float32(account.Reports)
	}
	switch {
	case g.Phase != rules.GameOver || g.Winner == rules.NoRole:
		return score
	case g.Winner == p.Role:
		return score + winPay
	}
	return score - winPay
}
