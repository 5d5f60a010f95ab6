// Package house is SSH Fighter's house bots.
//
// A bot knows no fighter in particular. It feels its own body at once but sees its rival late, as
// a person does; it guesses what the rival will do, tries a few actions in a copy of the fight, and
// takes the one that turns out best. The levels differ in how late, how often and how well, and the
// upper two learn what the rival tends to do.
package house

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// Level is one strength of bot. Its times are in ticks.
type Level struct {
	Name   string
	Rating int // fitted to a round robin with trained policies

	delay    int     // of what it sees
	patience int     // between decisions, on average
	ideas    int     // how many actions it weighs
	whim     float64 // the most that chance adds to an action's worth, in health
	// futures is how many it imagines for each action, with a rival that keeps to the habits that it has shown.
	// A level with none learns nothing.
	futures int
	// punishes means that in those futures both fighters take an opening, unless they have something else in mind.
	// Such a level also shuns risks.
	punishes bool
}

// Levels are the strengths, weakest first.
var Levels = [...]Level{
	{Name: "easy", Rating: 1000, delay: 14, patience: 20, ideas: 2, whim: 10},
	{Name: "medium", Rating: 1470, delay: 10, patience: 10, ideas: 5, whim: 6},
	{Name: "hard", Rating: 1820, delay: 6, patience: 4, ideas: len(actions), whim: 2, futures: 1},
	{Name: "champion", Rating: 2600, delay: 0, patience: 1, ideas: len(actions), whim: 0.3, futures: 2, punishes: true},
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
	shotAt  int           // ticks until it stops thinking of the rival's latest projectile

	habits  habits
	threats *[len(rules.Roster)]threats // if it punishes

	present, future rules.Fight // scratch
	rhythm          rhythm      // the rival's, in the present
}

// New makes a bot whose choices depend only on its arguments and on what it sees.
func New(level *Level, side int, seed int64) *Bot {
	b := &Bot{
		level: level, side: side,
		random: rand.New(rand.NewPCG(uint64(seed), uint64(side)+1)),
		memory: make([]rules.Fight, level.delay+2),
	}
	if level.punishes {
		b.threats = rosterThreats()
	}
	return b
}

// Act is the input for the next tick. Call it once a tick.
func (b *Bot) Act(f *rules.Fight) rules.Input {
	now := b.recall(b.seen)
	now.CopyFrom(f)
	now.Pending = [2]rules.Input{} // the rival's keys are not on the screen
	if known := b.seen - b.level.delay; b.level.futures > 0 && known > 0 {
		b.habits.note(b.recall(known-1), b.recall(known), b.side)
	}
	b.noteShots(f)
	b.waiting--

	own := &f.Fighters[b.side]
	in := walk(own, b.stride)
	switch {
	case f.Phase != rules.Fighting:
		in = walk(own, 0)
		b.stride = 0
	case b.waiting <= 0 && f.HitStop == 0 && b.mayAct(own):
		choice := b.decide(own)
		in = choice.input(own)
		b.stride = choice.stride
		b.waiting = b.level.patience/2 + b.random.IntN(b.level.patience+1)
	}
	now.Pending[b.side] = in
	b.seen++
	return in
}

// mayAct reports whether there is anything to decide. The upper levels press in time for their first free tick.
func (b *Bot) mayAct(own *rules.Fighter) bool {
	return own.Free() || own.CanDiveCancel() || b.level.futures > 0 && canChoose(own)
}

func (b *Bot) recall(tick int) *rules.Fight { return &b.memory[tick%len(b.memory)] }

func (b *Bot) decide(own *rules.Fighter) *action {
	if b.level.futures > 0 {
		return b.outguess(own)
	}
	b.imaginePresent(own, nil)
	guess := guesses[b.random.IntN(len(guesses))]
	order := actionOrder
	b.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	best := &actions[0]
	bestWorth := math.Inf(-1)
	for _, i := range order[:b.level.ideas] {
		chance := float64(b.random.Float64() * b.level.whim)
		if worth := b.try(&actions[i], guess, rand.PCG{}) + chance; worth > bestWorth {
			best, bestWorth = &actions[i], worth
		}
	}
	return best
}

// outguess weighs every action in the same few futures.
func (b *Bot) outguess(own *rules.Fighter) *action {
	var worths [len(actions)]float64
	weighed := make([]int, 0, len(actions))
	for i := range b.level.ideas {
		if b.level.punishes && actions[i].isUseless(own) {
			worths[i] = math.Inf(-1) // which pays for the longer futures
		} else {
			weighed = append(weighed, i)
		}
	}
	for future := range b.level.futures {
		g := keepsHabits
		if b.level.punishes && future == 0 {
			g = baits
		}
		var luck rand.PCG
		luck.Seed(b.random.Uint64(), 0)
		b.imaginePresent(own, &luck)
		for _, i := range weighed {
			worths[i] += b.try(&actions[i], g, luck)
		}
	}
	b.imaginePresent(own, nil)
	doubt := doubts[b.random.IntN(len(doubts))]
	futures := float64(b.level.futures)
	for _, i := range weighed {
		worths[i] += float64(futures * doubtWeight * b.try(&actions[i], doubt, rand.PCG{}))
		worths[i] += float64(futures * b.level.whim * b.random.Float64())
	}
	known := worths[:b.level.ideas]
	return &actions[slices.Index(known, slices.Max(known))]
}

// imaginePresent plays forward from the latest tick that the bot has had time to see, supposing that
// the rival has gone on as it was, or with some luck that it has kept to its habits.
func (b *Bot) imaginePresent(own *rules.Fighter, luck *rand.PCG) {
	f, first := &b.present, max(0, b.seen-b.level.delay)
	f.CopyFrom(b.recall(first))
	f.Pending[1-b.side] = seenInput(&f.Fighters[1-b.side])
	b.rhythm = b.habits.rhythm
	for tick := first; tick < b.seen; tick++ {
		if luck != nil && f.HitStop == 0 {
			f.Pending[1-b.side] = b.habits.predict(f, b.side, &b.rhythm, luck.Uint64())
		}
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
