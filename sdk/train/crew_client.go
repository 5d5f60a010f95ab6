package train

import (
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/sdk/crewrift"
)

// CrewClient is the Client for Crewrift's features, on Sprite v1. It holds the buttons of an action,
// or else those that its pilot's goal asks for.
type CrewClient struct {
	crewrift.Pilot
	pad pad
}

// Hear implements Client.
func (c *CrewClient) Hear(message []byte) error { return c.Apply(message) }

// Observe implements Player.
func (c *CrewClient) Observe(dst []byte) { featuresIn[crewFeatures](dst).describe(&c.View) }

// Choose implements Player.
func (c *CrewClient) Choose(action int) { c.Press(CrewMask(action)) }

// Press holds any mask, and drops the goal.
func (c *CrewClient) Press(mask rules.Buttons) {
	c.Stop()
	c.pad.Press(mask)
}

// Pursue sets a goal, and lets go of the buttons.
func (c *CrewClient) Pursue(goal string) error {
	err := c.Pilot.Pursue(goal)
	if err == nil {
		c.pad.Press(0)
	}
	return err
}

// Reply implements Client.
func (c *CrewClient) Reply(dst []byte) []byte {
	both := pad{held: c.pad.held | c.Buttons()}
	return both.Reply(dst)
}
