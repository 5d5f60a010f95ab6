package rules

import "math"

// Ticks of stun.
const (
	BlockStun = 7
	HitStun   = 12
	ThrowStun = 24
)

// Ticks of hit-stop.
const (
	absorbedStop = 2
	lightStop    = 3
	heavyStop    = 5
	heavyDamage  = 8 // a clean hit of this much is heavy
)

// Outcome is how a fighter took a strike or a projectile.
type Outcome uint8

// The outcomes.
const (
	Clean Outcome = iota + 1
	Guarded
	Armored
	Reflected
)

// mayLand reports whether the fighter's hit box is live and has not been used.
func (f *Fighter) mayLand() bool { return !f.Connected && f.Striking() }

// strike lands one side's move on the other, if it reaches.
func (f *Fight) strike(side int) {
	attacker, victim := &f.Fighters[side], &f.Fighters[1-side]
	if victim.Intangible > 0 {
		return
	}
	strike := attacker.Move.Data().Strike
	if attacker.Move == MergeComet {
		strike = CometStrike(attacker.VY)
	}
	if !strike.reaches(attacker, victim) {
		return
	}
	attacker.Connected = true
	outcome, stop := Clean, heavyStop
	if attacker.Move == Throw {
		victim.takeThrow(attacker, strike.Damage)
	} else {
		outcome, stop = victim.takeStrike(attacker, &strike)
	}
	f.HitStop = max(f.HitStop, stop)
	chest := victim.Y + clamp(attacker.Y-victim.Y, -16, 12) + 36
	f.Tallies[1-side].took(Impact{f.Frame, outcome, victim.X - float64(attacker.Facing*7), chest})
}

func (s *Strike) reaches(attacker, victim *Fighter) bool {
	gap := victim.X - attacker.X
	return (s.BothSides || gap*attacker.Facing >= 0) &&
		math.Abs(gap) <= s.Reach && math.Abs(victim.Y-attacker.Y) <= s.Height
}

// takeThrow goes through guard and armor, and sends the victim over the attacker's head.
func (f *Fighter) takeThrow(attacker *Fighter, damage int) {
	f.hurt(damage)
	f.endMove()
	f.Stun = ThrowStun
	f.Thrown = ThrowStun
	f.Connected = false
	f.VX = -attacker.Facing * 3
	f.VY = 5.4
	f.Y = max(f.Y, 17)
	attacker.VX = 0
}

func (f *Fighter) takeStrike(attacker *Fighter, strike *Strike) (outcome Outcome, hitStop int) {
	heading := attacker.Facing
	switch f.takeDamage(heading, strike.Damage, strike.Chip) {
	case Guarded:
		f.VX += float64(heading * 1.4)
		return Guarded, absorbedStop
	case Armored:
		f.VX += heading
		return Armored, absorbedStop
	}
	f.VX = heading * strike.Push
	if strike.Lift > 0 {
		f.launch(strike.Lift)
	}
	if attacker.Move == Kick && f.Y <= offFloor {
		f.VY = 1.6
	}
	if strike.Damage >= heavyDamage {
		return Clean, heavyStop
	}
	return Clean, lightStop
}

// takeDamage does what strikes and projectiles have in common: everything but the push.
func (f *Fighter) takeDamage(heading float64, damage, chip int) Outcome {
	switch {
	case f.Blocking && f.Stun == 0 && f.Facing == -heading && f.Y <= lowAltitude:
		f.hurt(chip)
		f.Stun = BlockStun
		return Guarded
	case f.Armor > 0:
		f.hurt((damage + 1) / 2)
		return Armored
	}
	f.hurt(damage)
	f.Stun = HitStun
	f.endMove()
	return Clean
}

func (f *Fighter) hurt(damage int) { f.HP = max(0, f.HP-damage) }
