package house

import (
	"math"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

const (
	gapSteps     = 8
	gapStep      = 14 // pixels
	nearestGap   = 20
	keptChoices  = 8    // the latest, in each situation
	fading       = 0.98 // of an error, with each choice that is seen
	longestPause = 7    // ticks of being free that are told apart
)

// What the bot is doing, as its rival would see it.
const (
	standingStill = iota
	jumping
	attacking
	helpless
	stances
)

// habits are what the rival has been seen to do in each situation of this match.
type habits struct {
	// What it does next depends on how things stand if it reads the fight, and on what it did last if it does not.
	byPosition [gapSteps][stances][2]choices
	byRhythm   [len(presses)][longestPause + 1][2]choices
	// The squared error of each so far, fading.
	positionError, rhythmError float64
	rhythm                     rhythm
	metronome                  metronome
}

// rhythm is the rival's latest press, and for how long it has been free since.
type rhythm struct{ press, pause uint8 }

// A choice is what a fighter was seen to do in one tick.
type choice struct {
	stride int8
	press  uint8 // into presses
}

var presses = [...]action{
	{}, {buttons: rules.JumpButton}, {buttons: rules.PunchButton}, {buttons: rules.KickButton},
	{buttons: rules.ThrowButton}, {special: 1}, {special: 2}, {special: 3},
}

// choices is a ring of the latest.
type choices struct {
	ring  [keptChoices]choice
	count int
}

func (c *choices) add(made choice) {
	c.ring[c.count%keptChoices] = made
	c.count++
}

// miss is the square of the chance that it gave to other presses than this one.
func (c *choices) miss(press uint8) float64 {
	kept, others := min(c.count, keptChoices), 0
	for _, made := range c.ring[:kept] {
		if made.press != press {
			others++
		}
	}
	if kept == 0 {
		return 0.5
	}
	return float64(others*others) / float64(kept*kept)
}

func (r *rhythm) advance(press uint8) {
	if press != 0 {
		*r = rhythm{press: press}
	} else {
		r.pause = min(r.pause+1, longestPause)
	}
}

// canChoose reports whether a fighter will be free to act in the next tick.
func canChoose(f *rules.Fighter) bool {
	return f.Stun <= 1 && (f.Move == rules.NoMove || f.MoveFrame+1 >= f.Move.Data().Total)
}

func airborne(f *rules.Fighter) int {
	if f.Grounded() {
		return 0
	}
	return 1
}

func (h *habits) atPosition(rival, own *rules.Fighter) *choices {
	stance := standingStill
	switch {
	case own.Stun > 0 || own.MovePhase() == rules.Recovery:
		stance = helpless
	case own.Move != rules.NoMove:
		stance = attacking
	case !own.Grounded():
		stance = jumping
	}
	gap := int(math.Abs(rival.X-own.X)-nearestGap) / gapStep
	return &h.byPosition[max(0, min(gap, gapSteps-1))][stance][airborne(rival)]
}

func (h *habits) atRhythm(rival *rules.Fighter, r rhythm) *choices {
	return &h.byRhythm[r.press][r.pause][airborne(rival)]
}

// readsNothing reports whether the clock explains the rival's choices far better than the fight does.
func (h *habits) readsNothing() bool {
	return h.metronome.errsLessThan(min(h.positionError, h.rhythmError) / 2)
}

// note learns from two ticks in a row.
func (h *habits) note(before, after *rules.Fight, side int) {
	rival, own := &before.Fighters[1-side], &before.Fighters[side]
	if before.Phase != rules.Fighting || before.HitStop > 0 || !canChoose(rival) || after.Fighters[1-side].Stun > 0 {
		return
	}
	made := seenChoice(rival, &after.Fighters[1-side])
	position := h.atPosition(rival, own)
	beat := h.atRhythm(rival, h.rhythm)
	h.positionError = float64(fading*h.positionError) + position.miss(made.press)
	h.rhythmError = float64(fading*h.rhythmError) + beat.miss(made.press)
	if rival.Grounded() {
		h.metronome.note(before.Frame, made)
	}
	position.add(made)
	beat.add(made)
	h.rhythm.advance(made.press)
}

func seenChoice(before, after *rules.Fighter) choice {
	var made choice
	switch speed := after.VX * after.Facing; {
	case after.Blocking:
		made.stride = -1
	case speed > 0 && speed >= before.VX*after.Facing:
		made.stride = +1
	}
	var pressed action
	switch after.Move {
	case rules.NoMove:
		if before.Grounded() && after.VY > 0 {
			pressed.buttons = rules.JumpButton
		}
	case rules.Punch:
		pressed.buttons = rules.PunchButton
	case rules.Kick, rules.JumpKick:
		pressed.buttons = rules.KickButton
	case rules.Throw:
		pressed.buttons = rules.ThrowButton
	}
	for i, special := range after.Character.Specials {
		if special.Move == after.Move {
			pressed.special = i + 1
		}
	}
	for i := range presses {
		if presses[i] == pressed {
			made.press = uint8(i)
		}
	}
	return made
}

// predict is the rival's next input if it keeps to its habits. luck picks among what it has done before.
func (h *habits) predict(f *rules.Fight, side int, r *rhythm, luck uint64) rules.Input {
	rival, own := &f.Fighters[1-side], &f.Fighters[side]
	if !canChoose(rival) {
		return walk(rival, 0)
	}
	if made, known := h.metronome.predict(f.Frame, min(h.positionError, h.rhythmError)); known && rival.Grounded() {
		return made.input(rival, r)
	}
	likelier := h.atPosition(rival, own)
	other := h.atRhythm(rival, *r)
	if h.rhythmError < h.positionError {
		likelier, other = other, likelier
	}
	if likelier.count == 0 {
		likelier = other
	}
	if likelier.count == 0 {
		return poke(rival, own, 0)
	}
	return likelier.ring[luck%uint64(min(likelier.count, keptChoices))].input(rival, r)
}

func (c choice) input(rival *rules.Fighter, r *rhythm) rules.Input {
	r.advance(c.press)
	pressed := presses[c.press]
	pressed.stride = float64(c.stride)
	return pressed.input(rival)
}
