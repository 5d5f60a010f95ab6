package crewrift

import (
	"fmt"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/crewrift/house"
	"github.com/arenad/arenad/games/crewrift/rules"
	"github.com/arenad/arenad/scene"
)

// bot shows a house bot its seat's view, and turns its answer into packets.
type bot struct {
	game  *rules.Game
	slot  int
	house *house.Bot
	view  *rules.View // shared with the other house bots, which act in turn
}

// NewBot implements games.Match.
func (m *Match) NewBot(slot int, spec games.BotSpec) (games.Bot, error) {
	if spec.Level < 0 || spec.Level >= len(house.Levels) {
		return nil, fmt.Errorf("there is no house level %d", spec.Level)
	}
	if slot < 0 || slot >= len(m.seats) {
		return nil, fmt.Errorf("there is no seat %d", slot)
	}
	return &bot{game: m.game, slot: slot, house: house.New(spec.Level, m.seed, slot), view: &m.botView}, nil
}

func (b *bot) Act(dst []byte) []byte {
	if b.house.Waits(b.game.Round, b.game.Phase, b.game.Tick) {
		return dst
	}
	b.game.View(b.slot, b.view)
	buttons, say := b.house.Act(b.view)
	if p := b.game.Player(b.slot); p != nil && p.Held() != buttons {
		dst = (&scene.Packet{Type: scene.Buttons, Buttons: uint8(buttons)}).Append(dst)
	}
	if say != "" {
		dst = (&scene.Packet{Type: scene.Chat, Data: []byte(say)}).Append(dst)
	}
	return dst
}
