package house

import (
	"math"

	"github.com/arenad/arenad/games/sshfighter/rules"
)

// airborneTicks is how long a fighter who is too high to guard is taken to stay open.
const airborneTicks = 10

// imaginePunishment has the imagined rival attack, if something of its lands before the bot can guard. A rival that
// waits for such a moment shows too little for its habits to tell.
func (b *Bot) imaginePunishment(g guess) {
	f, side := &b.future, 1-b.side
	own, rival := &f.Fighters[b.side], &f.Fighters[side]
	if g == baits && own.Move != rules.NoMove {
		f.Pending[side] = walk(rival, -1)
		if mayYetLand(own) {
			return
		}
	}
	if f.Pending[side].Has(^rules.DownButton) {
		return // it has something else in mind
	}
	press := groundAttack(rival, own, busyTicks(own))
	if press != 0 {
		f.Pending[side] = rules.Input{Buttons: press, Motion: rules.Neutral}
	}
	if !g.usesHabits() {
		return // each doubt is about a normal
	}
	special, damage := b.threats[f.Cursors[side]].worst(rival, own)
	if special > 0 && (press == 0 || damage > rules.Throw.Data().Damage) {
		f.Pending[side] = rival.Character.Specials[special-1].Input(rival.Facing)
	}
}

// mayYetLand reports whether a fighter's move could still hit a rival that began the quickest of answers.
func mayYetLand(f *rules.Fighter) bool {
	move := f.Move.Data()
	spent := f.Connected && move.Pulse == 0
	return move.Damage > 0 && !spent && f.MoveFrame+rules.Punch.Data().Startup < move.Startup+move.Active
}

// intercept is a normal that meets a target which is busy or in the air, with a tick to spare, if there is one.
func intercept(f, target *rules.Fighter) (press rules.Buttons) {
	switch {
	case !f.Grounded() && willReach(f, target, rules.JumpKick):
		return rules.KickButton
	case !f.Grounded():
		return 0
	case !target.LowEnoughToGuard():
		return groundAttack(f, target, airborneTicks)
	}
	return groundAttack(f, target, busyTicks(target)-1)
}

func groundAttack(f, target *rules.Fighter, openTicks int) rules.Buttons {
	switch {
	case openTicks > rules.Throw.Data().Startup && willReach(f, target, rules.Throw):
		return rules.ThrowButton
	case openTicks > rules.Kick.Data().Startup && willReach(f, target, rules.Kick):
		return rules.KickButton
	}
	return 0
}

func busyTicks(f *rules.Fighter) int { return max(f.Stun, f.Move.Data().Total-f.MoveFrame) }

// willReach reports whether a move that starts in the next tick would find the target where it is heading.
func willReach(f, target *rules.Fighter, id rules.MoveID) bool {
	move := id.Data()
	ticks := move.Startup + 1
	return math.Abs(xAfter(target, ticks)-xAfter(f, ticks)) <= move.Reach &&
		math.Abs(target.HeightAfter(ticks)-f.HeightAfter(ticks)) <= move.Height && target.Intangible <= ticks
}

// xAfter supposes that a walk stops, and that a jump or a special goes on.
func xAfter(f *rules.Fighter, ticks int) float64 {
	if f.Grounded() && !f.Move.IsSpecial() {
		return f.X
	}
	return f.X + float64(f.VX*float64(ticks))
}
