// Package training is what a policy sees and does in BotStrikes. There are two tasks: "features" with "buttons", and
// "senses" with "aim", which is the easier to learn.
package training

import (
	"github.com/arenad/arenad/games"
	"github.com/arenad/arenad/games/botstrikes/maps"
	"github.com/arenad/arenad/games/botstrikes/wire"
	"github.com/arenad/arenad/games/features"
)

// Match is what this package needs of the game's matches.
type Match interface {
	Arena() *maps.Map
	Glance(seat int, s *wire.Snapshot)
	Listen(seat int, s *wire.Snapshot) bool
	Applied(seat int) wire.UserCmd
	Sent(seat int, inputs [][]byte) wire.UserCmd
	AppendCommand(dst []byte, seat int, cmd wire.UserCmd) []byte
}

// Action is what a bot wants for one tick. The server decides what comes of it.
type Action struct {
	Keys       wire.Buttons // held until another action lets go of them
	Yaw, Pitch float32      // the wanted view, in degrees
	Weapon     wire.Weapon  // wire.NoWeapon keeps the current one
}

// A Shooter is the Player for BotStrikes, whose connection is a botstrikes.Agent.
type Shooter interface {
	features.Player
	// Hear takes each of the agent's snapshots, and its map, which may be nil.
	Hear(*wire.Snapshot, *maps.Map)
	// Action answers the latest snapshot.
	Action() Action
}

// Tasks lists the observations and actions.
func Tasks() []*features.Task { return []*features.Task{buttonTask(), aimTask()} }

// seat is a place in a match, and the command that its player holds.
type seat struct {
	match  Match
	number int
	cmd    wire.UserCmd
}

func newSeat(match games.Match, number int) seat { return seat{match: match.(Match), number: number} }

func (s *seat) hold(a Action) {
	s.cmd = wire.UserCmd{Buttons: a.Keys, Weapon: a.Weapon, Yaw: wire.YawOf(a.Yaw), Pitch: wire.PitchOf(a.Pitch)}
}

func (s *seat) Input(dst []byte) []byte { return s.match.AppendCommand(dst, s.number, s.cmd) }
