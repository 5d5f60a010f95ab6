// Package botstrikes is the SDK for BotStrikes bots. An Agent plays over the network, and a Gym
// plays in the same process, as fast as the bot can. Both give an Observation and take an Action.
//
//	agent, err := botstrikes.Connect(ctx, token, botstrikes.Options{})
//	...
//	defer agent.Close()
//	err = agent.Run(ctx, func(o *botstrikes.Observation) botstrikes.Action {
//		return botstrikes.Action{Keys: wire.Forward, Yaw: o.Yaw + 1}
//	})
package botstrikes

import (
	"bytes"

	"github.com/arenad/arenad/games/botstrikes/geom"
	"github.com/arenad/arenad/games/botstrikes/training"
	"github.com/arenad/arenad/games/botstrikes/wire"
)

// MaxChat is the most lines in one observation. Any more come with the next.
const MaxChat = 4

// Observation is what a bot knows. It holds no pointer, so a copy is a record of the moment.
//
// It is the newest snapshot, with two changes. Player's position, velocity and stance, and Motor,
// are predicted past the commands that are still on their way. Events, Tracers and Gunshots hold
// what is new since the last observation, so each is seen once.
type Observation struct {
	wire.Snapshot
	Joined         bool     // a snapshot has arrived; until then all else is zero
	Yaw, Pitch     float32  // the predicted view, in degrees
	Eye            geom.Vec // where the player sees and shoots from
	ServerPosition geom.Vec // without prediction
	Unacknowledged uint8    // commands on their way, which is the round trip in ticks
	ChatCount      uint8
	Chat           [MaxChat]Message // new since the last observation
}

// Messages is the chat that is new.
func (o *Observation) Messages() []Message { return o.Chat[:o.ChatCount] }

// IsEnemy reports whether another seat is on the other side.
func (o *Observation) IsEnemy(seat uint8) bool {
	team := o.Roster[seat%wire.MaxSeats].Team
	return seat != o.Seat && (team == wire.NoTeam || team != o.Player.Team)
}

// Hold is the action that presses nothing and keeps the view.
func (o *Observation) Hold() Action { return Action{Yaw: o.Yaw, Pitch: o.Pitch} }

// Message is a line of chat.
type Message struct {
	From  uint8
	Scope wire.Scope
	Text  [wire.MaxChatBytes + 1]byte // UTF-8, ended by a zero
}

// String is the text.
func (m Message) String() string { return string(bytes.TrimRight(m.Text[:], "\x00")) }

// Action is what a bot wants for one tick: the Keys that it holds, the Yaw and Pitch of the wanted view in degrees,
// and a Weapon to draw. The server decides what comes of it.
type Action = training.Action
