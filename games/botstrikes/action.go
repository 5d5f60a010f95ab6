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

// Sent is the newest command among a tick's inputs, which waits in the seat's queue before it is applied; or if
// there is none, the one that the seat is going on with.
func (m *Match) Sent(seat int, inputs [][]byte) wire.UserCmd {
	cmd, _ := m.readInputs(seat, inputs)
	return cmd
}

func (m *Match) readInputs(seat int, inputs [][]byte) (cmd wire.UserCmd, chat string) {
	cmd = m.world.Applied(seat)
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
	return cmd, chat
}

// Action implements games.Explaining, with the command that was Sent.
func (m *Match) Action(seat int, inputs [][]byte) any {
	cmd, chat := m.readInputs(seat, inputs)
	return action{
		Mask: cmd.Buttons, Buttons: games.PressedNames(uint(cmd.Buttons), buttonNames),
		Yaw: cmd.Yaw.Degrees(), Pitch: cmd.Pitch.Degrees(), Weapon: weaponNames[cmd.Weapon], Chat: chat,
	}
}
