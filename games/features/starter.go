package features

import (
	"encoding/json"
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/internal/hint/spell"
)

// A Starter is a batch that a game recommends for learning one skill. Its fields are train.Config's.
type Starter struct {
	Name        string
	Observation string
	ActionSet   string
	Reward      string
	Seats       []int  // the learner's
	House       string // the level that plays the others
	Rotate      bool
	FrameSkip   int
	Setup       json.RawMessage
}

// A Reward is a named replacement for the game's own, which pays for progress as well as for results.
type Reward struct {
	Name      string
	NewShaper func(match games.Match, seat int) Shaper
}

// A Shaper pays one seat of one match. It may read what the seat cannot see, as only training uses it.
type Shaper interface {
	// Pay is called after each step, with the step's ticks and the sum of the game's own rewards in them.
	Pay(ticks int, own float32) float32
	// MoveTo makes the same shaper in a clone of its match.
	MoveTo(games.Match) Shaper
}

// Teaching is a Trainable game that helps a learner along.
type Teaching interface {
	Starters() []Starter
	Rewards() []Reward
}

// OwnReward names the game's own rewards, which are the default.
const OwnReward = "game"

// FindStarter looks a game's starter task up by name.
func FindStarter(game games.Game, name string) (Starter, error) {
	teaching, ok := game.(Teaching)
	if !ok || len(teaching.Starters()) == 0 {
		return Starter{}, fmt.Errorf("%s has no starter tasks", game.Info().Name)
	}
	return choose(game.Info().Name+" task", name, teaching.Starters(), func(s Starter) string { return s.Name })
}

// FindReward looks a game's reward up by name. The game's own, or an empty name, has no NewShaper.
func FindReward(game games.Game, name string) (Reward, error) {
	rewards := []Reward{{Name: OwnReward}}
	if name == "" {
		return rewards[0], nil
	}
	if teaching, ok := game.(Teaching); ok {
		rewards = append(rewards, teaching.Rewards()...)
	}
	return choose(game.Info().Name+" reward", name, rewards, func(r Reward) string { return r.Name })
}

// choose is the first item that has the wanted name.
func choose[T any](what, wanted string, items []T, nameOf func(T) string) (item T, err error) {
	var names []string
	first := map[string]T{}
	for _, item := range items {
		name := nameOf(item)
		if _, listed := first[name]; !listed {
			names = append(names, name)
			first[name] = item
		}
	}
	chosen, err := spell.Choose(what, wanted, names)
	if err != nil {
		return item, err
	}
	return first[names[chosen]], nil
}
