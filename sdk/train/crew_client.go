package train

import (
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/sdk/crewrift"
)

// CrewActions is the size of Crewrift's action table: each direction alone, with A and with B.
const CrewActions = training.Actions

// CrewMask is the buttons of a Crewrift action.
func CrewMask(action int) rules.Buttons { return training.Mask(action) }

// CrewAction is the action nearest to a mask: opposite directions cancel, Select is dropped, and A wins over B.
func CrewAction(mask rules.Buttons) int { return training.Action(mask) }

// CrewClient is the Client for Crewrift's features, on Sprite v1. It holds the buttons of an action,
// or else those that its pilot's goal asks for.
type CrewClient struct {
	crewrift.Pilot
	held rules.Buttons
}

// Hear implements Client.
func (c *CrewClient) Hear(message []byte) error { return c.Apply(message) }

// Observe implements Player.
func (c *CrewClient) Observe(dst []byte) { training.Describe(dst, &c.View) }

// Choose implements Player.
func (c *CrewClient) Choose(action int) { c.Press(CrewMask(action)) }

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
	return training.AppendReply(dst, c.held|c.Buttons())
}
