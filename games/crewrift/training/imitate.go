package training

import (
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// Pressed is the buttons that a seat had down in the last tick or few, given their inputs.
func Pressed(game *rules.Game, slot int, inputs [][]byte) (mask rules.Buttons) {
	if p := game.Player(slot); p != nil {
		mask = p.Held()
	}
	for _, input := range inputs {
		for packet, err := range scene.Packets(input) {
			if err == nil && packet.Type == scene.Buttons {
				mask |= rules.Buttons(packet.Buttons)
			}
		}
	}
	return mask
}

// Imitate implements features.Imitator.
func (s *crewSeat) Imitate(inputs [][]byte) int { return Action(Pressed(s.game, s.slot, inputs)) }

// Imitate implements features.Imitator.
func (s *pixelSeat) Imitate(inputs [][]byte) int { return Action(Pressed(s.game, s.slot, inputs)) }
