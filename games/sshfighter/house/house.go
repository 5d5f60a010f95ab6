// Package house is SSH Fighter's house bots.
//
// A bot knows no fighter in particular. It feels its own body at once but sees its rival late, as
// a person does; it guesses what the rival will do, tries a few actions in a copy of the fight, and
// takes the one that turns out best. The levels differ in how late, how often and how well.
package house

import (
	"math"
	"math/rand/v2"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// Level is one strength of bot. Its times are in ticks.
type Level struct {
	Name   string
	Rating int // measured against the level below

	delay    int     // of what it sees
	patience int     // between decisions, on average
	ideas    int     // how many actions it weighs
	whim     float64 // the most that chance adds to an action's worth, in health
}

// Levels are the strengths, weakest first.
var Levels = [...]Level{
	{Name: "easy", Rating: 1000, delay: 14, patience: 20, ideas: 2, whim: 10},
	{Name: "medium", Rating: 1338, delay: 10, patience: 10, ideas: 5, whim: 6},
	{Name: "hard", Rating: 1601, delay: 6, patience: 4, ideas: len(actions), whim: 2.5},
}

// Bot plays one side.
type Bot struct {
	level  *Level
	side   int
	random *rand.Rand

	memory  []rules.Fight // a ring of the latest ticks, each with the input that the bot answered it with
	seen    int           // ticks so far
	stride  float64       // what it holds between decisions: +1 towards the rival, -1 to guard
	waiting int           // ticks until it may decide again

	present, future rules.Fight // scratch
}

// New makes a bot whose choices depend only on its arguments and on what it sees.
func New(level *Level, side int, seed int64) *Bot {
	return &Bot{
		level: level, side: side,
		random: rand.New(rand.NewPCG(uint64(seed), uint64(side)+1)),
		memory: make([]rules.Fight, level.delay+1),
	}
}

// Act is the input for the next tick. Call it once a tick.
func (b *Bot) Act(f *rules.Fight) rules.Input {
	now := b.recall(b.seen)
	now.CopyFrom(f)
	now.Pending = [2]rules.Input{} // the rival's keys are not on the screen
	b.waiting--

	own := &f.Fighters[b.side]
	in := walk(own, b.stride)
	switch {
	case f.Phase != rules.Fighting:
		in = walk(own, 0)
		b.stride = 0
	case b.waiting <= 0 && f.HitStop == 0 && (own.Free() || own.CanDiveCancel()):
		choice := b.decide(own)
		in = choice.input(own)
		b.stride = choice.stride
		b.waiting = b.level.patience/2 + b.random.IntN(b.level.patience+1)
	}
	now.Pending[b.side] = in
	b.seen++
	return in
}

func (b *Bot) recall(tick int) *rules.Fight { return &b.memory[tick%len(b.memory)] }

func (b *Bot) decide(own *rules.Fighter) *action {
	b.imaginePresent(own)
	guess := guesses[b.random.IntN(len(guesses))]
	order := actionOrder
	b.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	best := &actions[0]
	bestWorth := math.Inf(-1)
	for _, i := range order[:b.level.ideas] {
		chance := float64(b.random.Float64() * b.level.whim)
		if worth := b.try(&actions[i], guess) + chance; worth > bestWorth {
			best, bestWorth = &actions[i], worth
		}
	}
	return best
}

// imaginePresent plays forward from the latest tick that the bot has had time to see, supposing that
// the rival has gone on as it was.
func (b *Bot) imaginePresent(own *rules.Fighter) {
	f, first := &b.present, max(0, b.seen-b.level.delay)
	f.CopyFrom(b.recall(first))
	f.Pending[1-b.side] = seenInput(&f.Fighters[1-b.side])
	for tick := first; tick < b.seen; tick++ {
		f.Pending[b.side] = b.recall(tick).Pending[b.side]
		f.Step()
	}
	f.Fighters[b.side] = *own
}

// seenInput is what a fighter appears to be holding.
func seenInput(f *rules.Fighter) rules.Input {
	switch {
	case f.Blocking:
		return walk(f, -1)
	case f.Pose == rules.Walk:
		return walk(f, +1)
	}
	return walk(f, 0)
}

func walk(f *rules.Fighter, stride float64) rules.Input {
	return rules.Input{MoveX: int8(stride * f.Facing), Motion: rules.Neutral}
}
