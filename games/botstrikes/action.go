package botstrikes

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

var (
	buttonNames = []string{"forward", "back", "left", "right", "jump", "crouch", "walk", "fire", "reload", "use"}
	weaponNames = [...]string{wire.Rifle: "rifle", wire.Pistol: "pistol", wire.Knife: "knife"}
)

type action struct {
	Mask    wire.Buttons `json:"mask"`
	Buttons []string     `json:"buttons"`
	Yaw     float32      `json:"yaw"`              // degrees
	Pitch   float32      `json:"pitch"`            // degrees
	Weapon  string       `json:"weapon,omitempty"` // to draw
	Chat    string       `json:"chat,omitempty"`
}

// Action implements games.Explaining. It is the newest command that the seat sent, which waits in
// its queue before it is applied; or if it sent none, the one that it is going on with.
func (m *Match) Action(seat int, inputs [][]byte) any {
	cmd := m.world.Applied(seat)
	chat := ""
	for _, data := range inputs {
		var in input
		_ = in.decode(data, 0) // the match has taken it
		if in.commands.Count > 0 {
			cmd = in.commands.Cmds[in.commands.Count-1]
		}
		if len(in.say.Text) > 0 {
			chat = string(in.say.Text)
		}
	}
	return action{
		Mask: cmd.Buttons, Buttons: games.PressedNames(uint(cmd.Buttons), buttonNames),
		Yaw: cmd.Yaw.Degrees(), Pitch: cmd.Pitch.Degrees(), Weapon: weaponNames[cmd.Weapon], Chat: chat,
	}
}
