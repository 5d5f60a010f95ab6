// Package rules is SSH Fighter's combat, engine sf-8. It has no randomness: two fighters and their
// inputs decide everything.
//
// Positions and velocities are doubles that bots see, so the order of operations is part of the
// rules. Products that feed a sum are wrapped in float64 so that no CPU fuses them.
package rules

import (
	"math"
	"slices"
)

// The world. x grows to the right and y is the height of a fighter's feet. Speeds are per tick.
const (
	TickRate      = 30
	WorldWidth    = 240
	WorldHeight   = 160
	LeftWall      = 22
	RightWall     = 218
	FighterHeight = 58
	FloorY        = 150 // from the top of the world
)

// The match.
const (
	MaxHP          = 100
	RoundSeconds   = 60
	RoundsToWin    = 2
	RoundOverTicks = 90
	MatchOverTicks = 240

	firstCountdownTicks = 90
	laterCountdownTicks = 60
)

const (
	bodyWidth     = 20
	lowAltitude   = 14 // above it a fighter neither guards nor pushes
	usualShotRoom = 32 // more projectiles than a fight has at once, so that a tick never allocates
)

// Nobody is the winner of a draw.
const Nobody = -1

// Phase is the part of a round that is playing.
type Phase uint8

// The phases, in order.
const (
	Countdown Phase = iota
	Fighting
	RoundOver
	MatchOver
)

// PhaseNames are the phases' names on the wire.
var PhaseNames = [...]string{"countdown", "fight", "round-over", "match-over"}

func (p Phase) String() string { return PhaseNames[p] }

// Config is what is fixed for a whole fight.
type Config struct {
	Cursors   [2]int // into Roster
	MaxRounds int    // the fight ends undecided after this many
	Endless   bool   // no clock and no score, for practice
}

// Fight is the state of a match. Sides are 0 for a and 1 for b.
type Fight struct {
	Config
	Frame       int
	Round       int
	Phase       Phase
	PhaseTimer  int // ticks left of any phase but Fighting
	Clock       int // seconds left of the round
	HitStop     int // ticks for which everything stands still
	Fighters    [2]Fighter
	Projectiles []Projectile // oldest first
	Pending     [2]Input     // what the next tick will use
	Tallies     [2]Tally     // these report on the fight and never affect it

	lastProjectileID int
}

// NewFight starts a fight at frame 0.
func NewFight(config Config) *Fight {
	f := &Fight{Config: config, Projectiles: make([]Projectile, 0, usualShotRoom)}
	for side, cursor := range config.Cursors {
		f.Fighters[side].Character = &Roster[cursor]
	}
	f.startRound(firstCountdownTicks)
	return f
}

// CopyFrom makes f an independent copy of other, reusing its memory.
func (f *Fight) CopyFrom(other *Fight) {
	room := slices.Grow(f.Projectiles[:0], usualShotRoom)
	*f = *other
	f.Projectiles = append(room, other.Projectiles...)
}

// Over reports whether the last tick has run.
func (f *Fight) Over() bool { return f.Phase == MatchOver && f.PhaseTimer == 0 }

// Winner is the side that has won the match, or Nobody.
func (f *Fight) Winner() int {
	for side := range f.Fighters {
		if f.Fighters[side].Wins >= RoundsToWin {
			return side
		}
	}
	return Nobody
}

// KnockedOut reports whether a fighter is down.
func (f *Fight) KnockedOut() bool { return f.Fighters[0].HP == 0 || f.Fighters[1].HP == 0 }

// Step runs one tick, unless the fight is over.
func (f *Fight) Step() {
	if f.Over() {
		return
	}
	f.Frame++
	switch {
	case f.Phase == Countdown:
		f.PhaseTimer--
		if f.PhaseTimer == 0 {
			f.Phase = Fighting
		}
	case f.Phase != Fighting:
		f.windDown()
	case f.HitStop > 0:
		f.HitStop--
	default:
		f.exchange()
	}
	f.Pending[0].Buttons &= DownButton
	f.Pending[1].Buttons &= DownButton
}

// exchange is a tick of the fight proper. Side a acts first throughout, so it wins every trade.
func (f *Fight) exchange() {
	a, b := &f.Fighters[0], &f.Fighters[1]
	beforeA := snapshot{a.HP, a.Move}
	beforeB := snapshot{b.HP, b.Move}
	f.moveFighters()
	if a.mayLand() {
		f.strike(0)
	}
	if b.mayLand() {
		f.strike(1)
	}
	if a.Move.Data().Shots != nil || b.Move.Data().Shots != nil {
		f.spawnProjectiles()
	}
	if len(f.Projectiles) > 0 {
		f.advanceProjectiles()
		f.cancelOpposingShots()
	}
	if f.Frame%TickRate == 0 && !f.Endless {
		f.Clock--
	}
	if beforeA != (snapshot{a.HP, a.Move}) || beforeB != (snapshot{b.HP, b.Move}) {
		f.Tallies[0].note(f.Frame, beforeA, beforeB, a, b)
		f.Tallies[1].note(f.Frame, beforeB, beforeA, b, a)
	}
	if f.KnockedOut() || f.Clock == 0 {
		f.endRound()
	}
}

// windDown is a tick after a round: the fighters still move, but nothing can hit.
func (f *Fight) windDown() {
	f.moveFighters()
	f.PhaseTimer--
	if f.PhaseTimer == 0 && f.Phase == RoundOver {
		f.startRound(laterCountdownTicks)
	}
}

func (f *Fight) moveFighters() {
	a, b := &f.Fighters[0], &f.Fighters[1]
	fighting := f.Phase == Fighting
	a.update(b, f.Pending[0], fighting)
	b.update(a, f.Pending[1], fighting)
	if gap := b.X - a.X; -bodyWidth < gap && gap < bodyWidth {
		pushApart(a, b)
	}
}

func pushApart(a, b *Fighter) {
	if a.Y > lowAltitude || b.Y > lowAltitude || a.Intangible > 0 || b.Intangible > 0 {
		return
	}
	shift := float64(towards(a.X, b.X) * float64((bodyWidth-math.Abs(b.X-a.X))/2))
	a.X, b.X = wall(a.X-shift), wall(b.X+shift)
}

func (f *Fight) startRound(countdownTicks int) {
	f.Round++
	f.Phase, f.PhaseTimer = Countdown, countdownTicks
	f.Clock, f.HitStop = RoundSeconds, 0
	f.Projectiles = f.Projectiles[:0]
	f.Fighters[0].reset(81.60000000000001, +1)
	f.Fighters[1].reset(158.4, -1)
}

// RoundWinner is the side that is ahead on health, or Nobody.
func (f *Fight) RoundWinner() int {
	switch lead := f.Fighters[0].HP - f.Fighters[1].HP; {
	case lead > 0:
		return 0
	case lead < 0:
		return 1
	}
	return Nobody
}

func (f *Fight) endRound() {
	for side := range f.Fighters {
		if f.Fighters[side].HP == 0 {
			f.Fighters[side].Pose = KO
		}
	}
	winner := f.RoundWinner()
	if winner != Nobody && !f.Endless {
		f.Fighters[winner].Wins++
	}
	f.Phase, f.PhaseTimer = RoundOver, RoundOverTicks
	if !f.Endless && (f.Winner() != Nobody || f.Round == f.MaxRounds) {
		f.Phase, f.PhaseTimer = MatchOver, MatchOverTicks
	}
	if winner != Nobody {
		f.Fighters[winner].Victory = f.PhaseTimer
	}
}

// Round is the nearest whole number, with halves going up.
func Round(v float64) int {
	floor := math.Floor(v)
	if v-floor >= 0.5 {
		floor++
	}
	return int(floor)
}

// clamp is cheaper than min and max, which must allow for NaN.
func clamp(v, low, high float64) float64 {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}

func wall(x float64) float64 { return clamp(x, LeftWall, RightWall) }

// towards is the direction from one x to another, and right when they are equal.
func towards(from, to float64) float64 {
	if to >= from {
		return +1
	}
	return -1
}
