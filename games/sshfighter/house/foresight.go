package house

import (
	"math"
	"math/rand/v2"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// An action is a press, and what is held with it and after it.
type action struct {
	stride  float64 // +1 towards the rival, -1 away, which guards
	buttons rules.Buttons
	special int // counted from 1
	// advances means that it goes on closing in, where another action would then guard.
	advances bool
}

var actions = [...]action{
	{stride: -1},
	{stride: -1, buttons: rules.DownButton},
	{stride: +1},
	{stride: +1, buttons: rules.JumpButton},
	{stride: -1, buttons: rules.PunchButton},
	{stride: -1, buttons: rules.KickButton},
	{stride: -1, buttons: rules.ThrowButton},
	{stride: -1, special: 1},
	{stride: -1, special: 2},
	{stride: -1, special: 3},
	{stride: +1, advances: true},
	{stride: +1, buttons: rules.JumpButton, advances: true},
	{stride: -1, advances: true},
	{buttons: rules.JumpButton},
	{stride: -1, buttons: rules.JumpButton},
}

// basicActions are those that the levels without futures know.
const basicActions = 10

var actionOrder = func() (order [basicActions]int) {
	for i := range order {
		order[i] = i
	}
	return order
}()

func (a *action) input(f *rules.Fighter) rules.Input {
	if a.special > 0 {
		return f.Character.Specials[a.special-1].Input(f.Facing)
	}
	in := walk(f, a.stride)
	in.Buttons = a.buttons
	return in
}

// isUseless reports whether the action's press would do nothing, or no more than a plain punch or kick.
func (a *action) isUseless(f *rules.Fighter) bool {
	needsFloor := a.special > 0 || a.buttons&(rules.DownButton|rules.JumpButton|rules.ThrowButton) != 0
	return needsFloor && !f.LowEnoughToGuard() && f.Move == rules.NoMove
}

// A guess is how the rival might play over the next second.
type guess uint8

const (
	carriesOn guess = iota
	attacks
	guards
	grabs
	keepsHabits
	baits // keeps its habits until the bot attacks, and then guards until it is safe to answer
)

func (g guess) usesHabits() bool { return g == keepsHabits || g == baits }

// guesses are drawn from evenly, so that the bot's play cannot be read.
var guesses = [...]guess{carriesOn, carriesOn, attacks, attacks, guards}

// doubts are what a bot that has learnt habits still allows for.
var doubts = [...]guess{attacks, grabs, carriesOn}

const (
	doubtWeight = 0.3 // beside all of the futures with habits

	horizonTicks = 31 // long enough to see a heal
	overrunTicks = 12 // past it, while the bot is being hit
	walkTicks    = 8  // after which the imagined bot guards
	commitTicks  = 6  // after which an advancing bot looks about it
	warningTicks = 3  // of a shot's flight, from which it guards
	halfBody     = 12 // pixels

	// What things are worth, in health.
	busyTickCost  = 0.2  // for each tick of being unable to act
	gapCost       = 0.05 // for each pixel beyond the reach of a kick
	shotShare     = 0.3  // of the damage of a projectile that is still in flight
	turretWorth   = 4
	behindGapCost = 0.3 // the same as gapCost, at the end, when it is not ahead: distance favours the leader
)

// try is how well things stand a second after an action.
func (b *Bot) try(a *action, g guess, luck rand.PCG) float64 {
	f := &b.future
	f.CopyFrom(&b.present)
	own, rival := &f.Fighters[b.side], &f.Fighters[1-b.side]
	ownInput, rivalInput := &f.Pending[b.side], &f.Pending[1-b.side]
	*ownInput = a.input(own)
	worth, rhythm := 0.0, b.rhythm
	rivalPunishes := b.level.punishes && (g != keepsHabits || !b.habits.readsNothing())
	for tick := 0; b.looksFurther(tick); tick++ {
		switch g {
		case attacks:
			*rivalInput = poke(rival, own, 0)
		case guards:
			*rivalInput = walk(rival, -1)
		case grabs:
			*rivalInput = walk(rival, 0)
			if math.Abs(rival.X-own.X) <= rules.Throw.Data().Reach {
				rivalInput.Buttons = rules.ThrowButton
			}
		case keepsHabits, baits:
			*rivalInput = b.habits.predict(f, b.side, &rhythm, luck.Uint64())
		}
		if rivalPunishes && canChoose(rival) && rival.Grounded() {
			b.imaginePunishment(g)
		}
		f.HitStop = 0 // nothing happens in it
		f.Step()
		if tick == walkTicks {
			worth -= float64(gapCost * max(0, math.Abs(own.X-rival.X)-rules.Kick.Data().Reach))
		}
		*ownInput = b.followUp(a, g, tick)
		if own.Move != rules.NoMove {
			worth -= busyTickCost / 2
		}
	}
	if g.usesHabits() && own.HP <= rival.HP {
		worth -= float64(behindGapCost * max(0, math.Abs(own.X-rival.X)-rules.Kick.Data().Reach))
	}
	return worth - b.risk(a) + standing(f, b.side) - standing(f, 1-b.side)
}

// looksFurther reports whether to imagine another tick. The worst of a string of hits may lie just past the horizon.
func (b *Bot) looksFurther(tick int) bool {
	f := &b.future
	if f.Phase != rules.Fighting {
		return false
	}
	if tick < horizonTicks {
		return true
	}
	underAttack := f.Fighters[b.side].Stun > 0 || f.Fighters[1-b.side].Striking()
	return b.level.punishes && underAttack && tick < horizonTicks+overrunTicks
}

// followUp is what the imagined bot does in the ticks after its action.
func (b *Bot) followUp(a *action, g guess, tick int) rules.Input {
	f := &b.future
	own, rival := &f.Fighters[b.side], &f.Fighters[1-b.side]
	if b.level.punishes && canChoose(own) {
		// A guard stops only the first hit of a move that has several, so it is better to strike first.
		if press := intercept(own, rival); press != 0 {
			in := walk(own, -1)
			in.Buttons = press
			return in
		}
	}
	switch {
	case !own.Grounded() && own.VY < 0:
		return poke(own, rival, a.stride)
	case g.usesHabits() && isOpen(rival):
		return poke(own, rival, +1)
	case a.advances && tick >= commitTicks:
		return advance(f, b.side)
	case tick < walkTicks:
		return walk(own, a.stride)
	}
	return walk(own, -1)
}

// advance closes in and attacks, but guards against what is about to land.
func advance(f *rules.Fight, side int) rules.Input {
	own, rival := &f.Fighters[side], &f.Fighters[1-side]
	for i := range f.Projectiles {
		shot := &f.Projectiles[i]
		reach := shot.Style.Data().Radius + halfBody + float64(warningTicks*math.Abs(shot.VX))
		if shot.Owner != side && shot.CanHit() && math.Abs(shot.X-own.X) < reach {
			return walk(own, -1)
		}
	}
	move := rival.Move.Data()
	reach := move.Reach + halfBody + float64(warningTicks*math.Abs(rival.VX))
	if move.Damage > 0 && rival.MovePhase() != rules.Recovery && math.Abs(rival.X-own.X) <= reach {
		return walk(own, -1)
	}
	return poke(own, rival, +1)
}

// isOpen reports whether a fighter will still be unable to guard when a punch lands.
func isOpen(f *rules.Fighter) bool {
	left := f.Stun
	if f.MovePhase() == rules.Recovery {
		left = f.Move.Data().Total - f.MoveFrame
	}
	return left > rules.Punch.Data().Startup+1
}

// poke attacks with the quickest normal that reaches, or else walks.
func poke(f, target *rules.Fighter, stride float64) rules.Input {
	in := walk(f, stride)
	switch gap := math.Abs(f.X - target.X); {
	case gap <= rules.Punch.Data().Reach && f.Grounded():
		in.Buttons = rules.PunchButton
	case gap <= rules.Kick.Data().Reach:
		in.Buttons = rules.KickButton
	}
	return in
}

// standing is what one side has left: its health and its projectiles, less the time until it can act.
func standing(f *rules.Fight, side int) float64 {
	p := &f.Fighters[side]
	worth := float64(p.HP) - float64(busyTickCost*float64(busyTicks(p)))
	for i := range f.Projectiles {
		switch shot := &f.Projectiles[i]; {
		case shot.Owner != side:
		case shot.Style == rules.Turret:
			worth += turretWorth
		case shot.CanHit():
			worth += float64(shotShare * float64(shot.Style.Data().Damage))
		}
	}
	return worth
}
