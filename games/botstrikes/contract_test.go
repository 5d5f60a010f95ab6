package botstrikes_test

import (
	"testing"

	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/sim"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/gametest"
)

func TestContract(t *testing.T) {
	packet := wire.Commands{
		Count: 2,
		Cmds:  [wire.MaxCommands]wire.UserCmd{{Sequence: 1}, {Sequence: 2, Buttons: wire.Forward | wire.Fire}},
	}
	request := private(`{"rounds":1}`)
	maxTicks := sim.LiveTicks + sim.FuseTicks + 1000
	if testing.Short() {
		request = private(`{"rounds":1,"seconds":25}`)
		maxTicks = 25 * wire.TickRate
	}
	request.Purpose = games.Ladder
	gametest.Run(t, openGame(t), gametest.Options{
		Request:    request,
		MaxTicks:   maxTicks,
		SteadyTick: 1000,
		Messages:   [][]byte{packet.Append(nil), (&wire.ChatSay{Scope: wire.ScopeAll, Text: []byte("gg")}).Append(nil)},
	})
}
