package train

import (
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/games/features"
	"github.com/arenad/arenad/sdk/crewrift"
)

// CrewActions is the size of Crewrift's action table: each direction alone, with A and with B.
const CrewActions = training.Actions

// CrewMask is the buttons of a Crewrift action.
func CrewMask(action int) rules.Buttons { return training.Mask(action) }

// CrewAction is the action nearest to a mask: opposite directions cancel, Select is dropped, and A wins over B.
func CrewAction(mask rules.Buttons) int { return training.Action(mask) }

// CrewClient is the Client for Crewrift's features and memory, on Sprite v1. It holds the buttons of an action,
// or else those that its pilot's goal asks for.
type CrewClient struct {
	crewrift.Pilot
	held  rules.Buttons
	goals *training.GoalPlayer // nil unless the actions are goals
}

func newGoalClient() Player {
	c := new(CrewClient)
	c.goals = &training.GoalPlayer{Pilot: c.Core()}
	return c
}

// Hear implements Client.
func (c *CrewClient) Hear(message []byte) error { return c.Apply(message) }

// Observe implements Player.
func (c *CrewClient) Observe(dst []byte) {
	if c.goals != nil {
		c.goals.Observe(dst)
	} else {
		training.Describe(dst, &c.View)
	}
}

// Legal implements features.Masked.
func (c *CrewClient) Legal(dst []bool) {
	if c.goals != nil {
		c.goals.Legal(dst)
	} else {
		features.Legal(nil, dst)
	}
}

// Choose implements Player.
func (c *CrewClient) Choose(action int) {
	if c.goals != nil {
		c.held = 0
		c.goals.Choose(action)
	} else {
		c.Press(CrewMask(action))
	}
}

// Press holds any mask, and drops the goal.
func (c *CrewClient) Press(mask rules.Buttons) {
	c.Stop()
	c.held = mask
}

// Pursue sets a goal, and lets go of the buttons.
func (c *CrewClient) Pursue(goal string) error {
	err := c.Pilot.Pursue(goal)
	if err == nil {
		c.held = 0
	}
	return err
}

// Reply implements Client.
func (c *CrewClient) Reply(dst []byte) []byte {
	if c.goals != nil {
		dst = c.goals.AppendChat(dst)
	}
	return training.AppendReply(dst, c.held|c.Buttons())
}
