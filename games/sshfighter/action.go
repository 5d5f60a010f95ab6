package sshfighter

import "github.com/arenad/arenad/games/sshfighter/rules"

// action is an input message.
type action struct {
	T      string `json:"t"`
	MoveX  int8   `json:"moveX"`
	Down   bool   `json:"down"`
	Jump   bool   `json:"jump"`
	Punch  bool   `json:"punch"`
	Kick   bool   `json:"kick"`
	Throw  bool   `json:"throw"`
	Motion string `json:"motion"`
}

// Action implements games.Explaining, with the one message that has the effect of all the inputs.
func (m *match) Action(seat int, _ [][]byte) any {
	in := m.Used(seat)
	return action{
		T: "input", MoveX: in.MoveX, Down: in.Has(rules.DownButton), Jump: in.Has(rules.JumpButton),
		Punch: in.Has(rules.PunchButton), Kick: in.Has(rules.KickButton), Throw: in.Has(rules.ThrowButton),
		Motion: in.Motion.String(),
	}
}

// Used implements training.Match.
func (m *match) Used(seat int) rules.Input { return m.used[seat] }
