package training

import "github.com/arenad/arenad/games/features"

// Starters lists the starter tasks, easiest first.
func Starters() []features.Starter {
	starter := func(name, house string, rotate bool, setup string) features.Starter {
		return features.Starter{
			Name: name, Observation: Senses, ActionSet: Aim, Reward: shaped, Seats: []int{0}, House: house,
			Rotate: rotate, FrameSkip: 4, Setup: []byte(setup),
		}
	}
	return []features.Starter{
		starter("range", "", false, `{"mode":"ffa","players":4,"seconds":20,"unarmed":[1,2,3]}`),
		starter("plant", "", false, `{"players":2,"rounds":1,"warmup_seconds":0.01,"unarmed":[0,1]}`),
		starter("duel", "fair", true, `{"players":2,"rounds":1,"warmup_seconds":0.01}`),
		starter("team", "fair", true, `{"rounds":1,"warmup_seconds":0.01}`),
	}
}
