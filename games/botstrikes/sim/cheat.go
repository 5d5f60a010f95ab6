package sim

import (
	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// Cheats are what a behavior tree may do in a sandbox, and no player can.
type Cheats struct {
	Teleport bool
	To       geom.Vec
	Refill   bool // armor and ammunition
	Suicide  bool
}

// Cheat does so for a living player. A teleport needs a floor at its end.
func (w *World) Cheat(seat int, cheats Cheats) {
	p := &w.players[seat]
	if !p.Alive {
		return
	}
	if feet, ok := w.config.Level.Stand(cheats.To); ok && cheats.Teleport {
		p.Position = feet
		p.Velocity = geom.Vec{}
		p.Grounded = true
	}
	if health := p.Health; cheats.Refill {
		p.refill()
		p.Health = health
	}
	if cheats.Suicide {
		w.kill(seat, wire.Event{Other: wire.NoSeat})
		w.callRoll()
	}
}
