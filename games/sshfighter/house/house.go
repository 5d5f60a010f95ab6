// Package house is SSH Fighter's house bots.
package house

import (
	"math"
	"math/rand/v2"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// Level is one strength of bot.
type Level struct {
	Name   string
	Rating int
	think  int // ticks between decisions
}

// Levels are the strengths, weakest first.
var Levels = [...]Level{{"easy", 1000, 24}, {"medium", 1200, 12}, {"hard", 1400, 4}}

// Bot plays one side.
type Bot struct {
	level  *Level
	side   int
	random *rand.Rand
}

// New makes a bot whose choices depend only on its arguments and on what it sees.
func New(level *Level, side int, seed int64) *Bot {
	return &Bot{level, side, rand.New(rand.NewPCG(uint64(seed), uint64(side)+1))}
}

// Act is the input for the next tick.
func (b *Bot) Act(f *rules.Fight) rules.Input {
	own, rival := &f.Fighters[b.side], &f.Fighters[1-b.side]
	switch {
	case b.random.IntN(b.level.think) != 0:
		return rules.Input{MoveX: int8(own.Facing), Motion: rules.Neutral}
	case math.Abs(own.X-rival.X) < 42:
		return rules.Input{Buttons: rules.KickButton, Motion: rules.Neutral}
	}
	return own.Character.Specials[b.random.IntN(3)].Input(own.Facing)
}
