package crewrift

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/training"
	"github.com/arenad/arenad/scene"
)

// ButtonNames are the bits of a mask, from the lowest.
var ButtonNames = []string{"up", "down", "left", "right", "select", "a", "b"}

type action struct {
	Mask    uint8    `json:"mask"`
	Buttons []string `json:"buttons"`
	Chat    string   `json:"chat,omitempty"`
}

// Action implements games.Explaining. A button that went down and up again within the tick counts.
func (m *Match) Action(slot int, inputs [][]byte) any {
	a := action{Mask: uint8(training.Pressed(m.game, slot, inputs))}
	for _, input := range inputs {
		var chat []byte
		for packet, err := range scene.Packets(input) {
			if err == nil && packet.Type == scene.Chat { // an error is the host's input rather than the seat's
				chat = append(chat, packet.Data...)
				a.Chat = string(chat)
			}
		}
	}
	a.Buttons = games.PressedNames(uint(a.Mask), ButtonNames)
	return a
}
